/* Decoded pixels in an unlinked temporary file: reading them back is many times faster than
 * decoding, and the system keeps as much of it in memory as it can spare. */
#pragma once

#include "data/picture.h"

typedef struct {
  MtImage shape; /* without pixels or mask */
  gboolean masked;
  gint64 offset; /* in the file; -1 if it is not there */
  MtDigest digest;
} MtStored;

typedef struct MtPixelStore {
  int file; /* -1 if none could be made */
  gint64 used, limit;
  int page;
  MtStored *items; /* one a sample */
} MtPixelStore;

MtPixelStore *mt_store_new (size_t count, int page);
void mt_store_free (MtPixelStore *store);

/* Both from any thread. What could not be kept is decoded again, and must match @digest. */
void mt_store_put (MtPixelStore *store, size_t index, const MtImage *image, MtDigest digest);
MtImage *mt_store_get (const MtPixelStore *store, size_t index, const MtSample *sample,
                       GError **error);
