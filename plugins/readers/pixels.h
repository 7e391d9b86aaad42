/* What the readers share: from a decoder's interleaved rows to planes. */
#pragma once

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
