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

/* The matrix in an array of descriptors, within the limits. Axes of length 1 do not count while
 * there are more than two, and a vector is one descriptor. */
static inline gboolean
mt_descriptors_shape (const guint64 *shape, size_t axes, size_t *rows, size_t *cols, GError **error)
{
  enum { MOST = 1000000 };
  size_t left = axes, kept = 0;

  *rows = *cols = 1;
  for (size_t i = axes; i-- > 0;)
    if (shape[i] == 1 && left > 2)
      left--;
    else
      *(kept++ ? rows : cols) = shape[i];

  if (kept < 1 || kept > 2)
    return mt_refuse (error, "the array has %zu axes; save a matrix with a row for each descriptor",
                      axes);
  if (!*rows || !*cols)
    return mt_refuse (error, "the array is empty");
  return (*rows <= MOST && *cols <= MOST && *rows * *cols <= 3u << 29) ||
         mt_refuse (error, "the array claims %zu x %zu values; the limits are %d a side and 6 GiB",
                    *rows, *cols, MOST);
}
