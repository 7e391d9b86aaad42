/* Calls an open node as the executor would, and holds it to its contract on the way. */
#pragma once

#include "base/digest.h"
#include "check/samples.h"

typedef enum {
  MT_IN_TURN,  /* whole batches, in order */
  MT_AT_ONCE,  /* the same batches, on all threads */
  MT_BY_ITSELF /* one sample at a time, from the last to the first */
} MtManner;

/* Adds the output for all of @samples to @digest. */
gboolean mt_exercise (const MtNode *node, const MtSamples *samples, MtManner manner,
                      MtDigest *digest, GError **error);

/* That an encoder gives nearly the same from two merged halves as from the whole. */
gboolean mt_exercise_merge (const MtNode *node, const MtSamples *samples, GError **error);
