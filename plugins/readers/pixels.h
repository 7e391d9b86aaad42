/* What the readers share: from a decoder's interleaved rows to planes. */
#pragma once

#include <math.h>
#include <microtome.h>
#include <string.h>

static inline size_t
mt_sample_size (MtPixelType type)
{
  return type == MT_PIXEL_U8 ? 1 : type == MT_PIXEL_U16 ? 2 : 4;
}

static inline void *
mt_pixel_at (const MtImage *image, size_t channel, size_t x, size_t y)
{
  return (guint8 *) image->pixels + channel * image->plane_size +
         (y * image->width + x) * mt_sample_size (image->type);
}

/* Copies every @stride-th sample of @size bytes. */
static inline void
mt_gather (void *restrict to, const void *restrict from, size_t count, size_t stride, size_t size)
{
  if (stride == 1)
    memcpy (to, from, count * size);
  else if (size == 1)
    for (size_t i = 0; i < count; i++)
      ((guint8 *) to)[i] = ((const guint8 *) from)[i * stride];
  else
    for (size_t i = 0; i < count; i++)
      ((guint16 *) to)[i] = ((const guint16 *) from)[i * stride];
}

/* For formats that hold one picture. One mask may serve whichever page the images use. */
static inline gboolean
mt_check_single_page (const MtReading *reading, GError **error)
{
  return reading->page <= 1 || reading->as_mask ||
         mt_refuse (error, "data.page is %d, but the file has one page", reading->page);
}

static inline double
mt_half_value (guint16 half)
{
  int exponent = (half >> 10) & 31, fraction = half & 1023;
  double size = exponent == 31  ? INFINITY
                : exponent == 0 ? ldexp (fraction, -24)
                                : (fraction + 1024) * (double) (1u << exponent) * 0x1p-25;

  return half >> 15 ? -size : size;
}

/* Room for an array of descriptors. Axes of length 1 before its last two do not count, and a
 * vector is one descriptor. */
static inline MtImage *
mt_descriptors_new (const guint64 *shape, size_t axes, GError **error)
{
  enum { MOST = 1000000 };

  for (; axes > 2 && *shape == 1; axes--)
    shape++;

  guint64 rows = axes == 2 ? shape[0] : 1, cols = axes ? shape[axes - 1] : 0;

  if (axes < 1 || axes > 2)
    mt_refuse (error, "the array has %zu axes; save a matrix with a row for each descriptor", axes);
  else if (!rows || !cols)
    mt_refuse (error, "the array is empty");
  else if (rows > MOST || cols > MOST || rows * cols > 3u << 29)
    mt_refuse (error,
               "the array claims %" G_GUINT64_FORMAT " x %" G_GUINT64_FORMAT
               " values; the limits are %d a side and 6 GiB",
               rows, cols, MOST);
  else
    return mt_image_new (cols, rows, 1, MT_PIXEL_FLOAT, error);
  return NULL;
}
