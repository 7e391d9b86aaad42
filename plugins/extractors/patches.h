/* Square patches of an image's pixels. */
#pragma once

#include "common/dispatch.h"

/* Both ways of evening out contrast take a patch's mean away, and keep a blank one's noise small.
 */
typedef enum {
  MT_UNIT_CONTRAST, /* divided by sqrt (its variance + 0.001) */
  MT_LOG_CONTRAST,  /* a norm of r becomes log (1 + r / 0.03) */
  MT_RAW_CONTRAST,
} MtContrast;

typedef struct {
  int size, stride;
  MtList scales;   /* ints; at scale k, a patch's pixel is the mean of k x k of the image's */
  int contrast;    /* MtContrast */
  gboolean colour; /* each channel as it is, one after another; else the stretched grey */
} MtPatches;

/* As a node's count() and extract(). A patch is a row of size x size values for each channel. */
gboolean mt_patches_count (const MtPatches *patches, const MtImage *image, size_t *count,
                           GError **error);
void mt_patches_extract (const MtPatches *patches, const MtImage *image, MtSink *sink);

size_t mt_patches_margin (const MtPatches *patches);

/* Fills @out with equally many patches from each training image, from any place in its mask,
 * whatever the stride. An image that has too few repeats them. */
gboolean mt_patches_sample (const MtPatches *patches, const MtTraining *training, MtMatrix *out,
                            GError **error);

/* Cuts a patch for each row of @out from @band: @size rows of @width values, @step apart.
 * It goes @offset values into the row. */
MT_KERNEL_DECLARE (void, mt_patches_cut,
                   (const float *band, size_t width, size_t size, size_t step, size_t offset,
                    const MtMatrix *out));
MT_KERNEL_DECLARE (void, mt_patches_normalise, (const MtMatrix *patches, MtContrast contrast));
