#include "extractors/cell/plane.h"
#include "common/grey.h"
#include <math.h>

/* Of a step. Integer pixels often lie exactly on a threshold, and rounding must not move them. */
#define ON_THRESHOLD 2e-5

MtPlane *
mt_plane_like (const MtPlane *other)
{
  MtPlane plane = { other->width, other->height, other->width * other->height };

  plane.at = mt_alloc (plane.count + MT_MOST_LANES, sizeof (float));
  memset (plane.at + plane.count, 0, MT_MOST_LANES * sizeof (float));
  return g_memdup2 (&plane, sizeof plane);
}

void
mt_plane_free (MtPlane *plane)
{
  g_free (plane->at);
  g_free (plane);
}

MtPlane *
mt_plane_of_grey (const MtImage *image)
{
  MtPlane *plane = mt_plane_like (&(MtPlane){ image->width, image->height });

  for (size_t y = 0; y < image->height; y++)
    mt_image_read (image, MT_GREY, 0, y, image->width, plane->at + y * image->width);
  return plane;
}

MtPlane *
mt_plane_of_mask (const MtImage *image)
{
  MtPlane *plane = mt_plane_like (&(MtPlane){ image->width, image->height });

  for (size_t i = 0; i < plane->count; i++)
    plane->at[i] = image->mask ? image->mask[i] : 1;
  return plane;
}

MtPlane *
mt_blur (const MtPlane *in, double sigma)
{
  int radius = (int) ceil (3 * sigma - 1e-9);
  g_autofree float *weights = g_new (float, 2 * radius + 1);
  MtPlane *out = mt_plane_like (in);

  mt_fill_gaussian (weights, radius, sigma);
  MT_CALL (mt_plane_convolve) (in, weights, radius, out);
  return out;
}

void
mt_subtract (const MtPlane *from, const MtPlane *amount, MtPlane *out)
{
  for (size_t i = 0; i < from->count; i++)
    out->at[i] = from->at[i] - amount->at[i];
}

/* Each pass triples the side of the square. */
static MtPlane *
extreme_around (const MtPlane *in, size_t radius, float sign)
{
  g_autoptr (MtPlane) halfway = mt_plane_like (in);
  MtPlane *out = mt_plane_like (in);
  size_t reached = 0;

  do {
    size_t shift = MIN (2 * reached + 1, radius - reached);

    MT_CALL (mt_plane_extremes) (reached ? out : in, shift, TRUE, sign, halfway);
    MT_CALL (mt_plane_extremes) (halfway, shift, FALSE, sign, out);
    reached += shift;
  } while (reached < radius);
  return out;
}

MtPlane *
mt_least_around (const MtPlane *in, size_t radius)
{
  return extreme_around (in, radius, -1);
}

MtPlane *
mt_greatest_around (const MtPlane *in, size_t radius)
{
  return extreme_around (in, radius, 1);
}

MtPlane *
mt_erode (const MtPlane *in, size_t radius)
{
  MtPlane *out = mt_least_around (in, radius);

  for (size_t y = 0; y < in->height; y++) {
    float *row = out->at + y * in->width;
    size_t margin = y < radius || y + radius >= in->height ? in->width : MIN (radius, in->width);

    memset (row, 0, margin * sizeof *row);
    memset (row + in->width - margin, 0, margin * sizeof *row);
  }
  return out;
}

MtRange
mt_range_in (const MtPlane *plane, const MtPlane *region)
{
  return MT_CALL (mt_plane_range) (plane, region);
}

MtPlane *
mt_levels (const MtPlane *plane, const MtPlane *region, size_t steps, MtLevelling how)
{
  MtRange range = mt_range_in (plane, region);
  double scale = range.high > range.low ? (double) steps / ((double) range.high - range.low) : 0;
  double offset = how == MT_ABOVE ? 1 - ON_THRESHOLD : 1 + ON_THRESHOLD;
  MtPlane *levels = mt_plane_like (plane);

  MT_CALL (mt_plane_level) (plane, region, range.low, scale, offset, (int) steps, levels);
  return levels;
}
