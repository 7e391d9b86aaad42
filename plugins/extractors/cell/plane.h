/* Whole images of floats, and filters on them. Beyond the image, its edge pixels repeat. */
#pragma once

#include "common/dispatch.h"
#include <microtome.h>

enum { MT_MOST_SETS = 20 };

typedef struct {
  size_t width, height, count;
  float *at; /* row-major, with room for a vector past the end */
} MtPlane;

/* Uninitialised. */
MtPlane *mt_plane_like (const MtPlane *other);
void mt_plane_free (MtPlane *plane);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtPlane, mt_plane_free)

/* Grey values in 0..1 by their type, not stretched. */
MtPlane *mt_plane_of_grey (const MtImage *image);
/* 1 inside and 0 outside. */
MtPlane *mt_plane_of_mask (const MtImage *image);

MtPlane *mt_blur (const MtPlane *in, double sigma);
void mt_subtract (const MtPlane *from, const MtPlane *amount, MtPlane *out);

/* The least or the greatest value in a square of side 2 * @radius + 1. */
MtPlane *mt_least_around (const MtPlane *in, size_t radius);
MtPlane *mt_greatest_around (const MtPlane *in, size_t radius);
/* mt_least_around() with zeros beyond the image. */
MtPlane *mt_erode (const MtPlane *in, size_t radius);

/* The extremes where @region is not 0. */
typedef struct {
  float low, high;
} MtRange;

MtRange mt_range_in (const MtPlane *plane, const MtPlane *region);

/* Cuts the range in @region into @steps. MT_ABOVE counts the steps whose lower end a value exceeds,
 * and MT_WITHIN is the number of the step that holds it, from 1. Outside @region both give 0. */
typedef enum { MT_ABOVE, MT_WITHIN } MtLevelling;

MtPlane *mt_levels (const MtPlane *plane, const MtPlane *region, size_t steps, MtLevelling how);

MT_KERNEL_DECLARE (void, mt_plane_convolve,
                   (const MtPlane *in, const float *weights, int radius, MtPlane *out));
/* Of each value and those @shift before and after it, across or else down; @sign -1 for the least.
 */
MT_KERNEL_DECLARE (void, mt_plane_extremes,
                   (const MtPlane *in, size_t shift, gboolean across, float sign, MtPlane *out));
/* The length of the gradient by central differences, one-sided at the edges. */
MT_KERNEL_DECLARE (void, mt_plane_gradient, (const MtPlane *in, MtPlane *out));
/* The sample standard deviation of each 3 x 3 square. */
MT_KERNEL_DECLARE (void, mt_plane_deviation, (const MtPlane *in, MtPlane *out));

MT_KERNEL_DECLARE (MtRange, mt_plane_range, (const MtPlane *in, const MtPlane *region));
/* out = the whole part of (in - low) * scale + offset, at most @most, and 0 outside @region. */
MT_KERNEL_DECLARE (void, mt_plane_level,
                   (const MtPlane *in, const MtPlane *region, double low, double scale,
                    double offset, int most, MtPlane *out));
/* A bit for each pixel above @level, or if @inverted for each other one, in @words a row. */
MT_KERNEL_DECLARE (void, mt_plane_mark,
                   (const MtPlane *levels, float level, gboolean inverted, size_t words,
                    guint64 *bits));
/* Adds to sums[k] the @values, or without them ones, of the pixels above level k < MT_MOST_SETS. */
MT_KERNEL_DECLARE (void, mt_plane_sum_above,
                   (const MtPlane *levels, const MtPlane *values, double *sums));
