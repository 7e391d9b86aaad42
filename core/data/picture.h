/* An image file and its mask in one form, whichever way they were saved. */
#pragma once

#include "data/dataset.h"

typedef struct {
  gboolean transparent, coarse; /* as in MtReading */
  gboolean empty;               /* nothing is inside the mask */
  MtDigest content;             /* of the pixels */
  MtDigest digest;              /* of the pixels and the mask */
} MtPictureFacts;

/* Colour with equal channels is grey, 16 bits that only repeat 8 are 8, and a mask that covers
 * everything is none. An error names the file. Any thread. */
MtImage *mt_picture_read (const MtSample *sample, int page, MtPictureFacts *facts, GError **error);

/* The bytes of one channel's pixels. */
size_t mt_picture_plane_bytes (const MtImage *image);

static inline guint8 *
mt_picture_plane (const MtImage *image, size_t channel)
{
  return (guint8 *) image->pixels + channel * image->plane_size;
}
