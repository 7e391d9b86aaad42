/* Decoded pixels in an unlinked temporary file: reading them back is many times faster than
 * decoding, and the system keeps as much of it in memory as it can spare. */
#pragma once

#include "data/picture.h"

typedef struct MtPixelStore {
  int file; /* -1 if none could be made */
  gint64 used, limit;
} MtPixelStore;

MtPixelStore *mt_store_new (void);
void mt_store_free (MtPixelStore *store);

/* Both from any thread. What could not be kept comes back as NULL. */
MtKept mt_store_put (MtPixelStore *store, const MtImage *image, MtDigest digest);
MtImage *mt_store_get (const MtPixelStore *store, const MtKept *item);
