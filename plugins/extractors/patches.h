/* Square patches of the stretched grey image. Each has its mean taken away and is divided by
 * sqrt (its variance + 0.001), so that the noise of a blank patch stays small. */
#pragma once

#include "common/dispatch.h"

typedef struct {
  int size, stride;
  MtList scales; /* ints; at scale k, a patch's pixel is the mean of k x k of the image's */
} MtPatches;

/* As a node's count() and extract(). A patch is a row of size x size values. */
gboolean mt_patches_count (const MtPatches *patches, const MtImage *image, size_t *count,
                           GError **error);
void mt_patches_extract (const MtPatches *patches, const MtImage *image, MtSink *sink);

size_t mt_patches_margin (const MtPatches *patches);

/* Fills @out with equally many patches from each training image, from any place in its mask,
 * whatever the stride. An image that has too few repeats them. */
gboolean mt_patches_sample (const MtPatches *patches, const MtTraining *training, MtMatrix *out,
                            GError **error);

/* Cuts a patch for each row of @out from @band: @size rows of @width values, @step apart. */
MT_KERNEL_DECLARE (void, mt_patches_cut,
                   (const float *band, size_t width, size_t size, size_t step,
                    const MtMatrix *out));
MT_KERNEL_DECLARE (void, mt_patches_normalise, (const MtMatrix *patches));
