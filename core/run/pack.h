/* A state as bytes, for the cache. They are not portable between machines. */
#pragma once

#include "base/digest.h"
#include "plugin/state.h"

GBytes *mt_state_pack (const MtState *state, MtDigest key);

/* A state that points into @bytes, which are aligned to 64. NULL if they are damaged, or were
 * packed under another key. */
MtState *mt_state_unpack (GBytes *bytes, MtDigest key);

/* Makes the checksum of packed bytes right. */
void mt_state_seal (void *bytes, size_t size, MtDigest key);
