#include "base/depth.h"

/* One sweep of a chamfer distance (Borgefors 1986) over a padded map, forwards or backwards. */
static void
sweep (float *at, ptrdiff_t count, ptrdiff_t stride, ptrdiff_t way)
{
  for (; count > 0; count--, at += way) {
    float straight = MIN (at[-way], at[-way * stride]) + 1;
    float slanted = MIN (at[-way * (stride - 1)], at[-way * (stride + 1)]) + (float) G_SQRT2;

    *at = MIN (*at, MIN (straight, slanted));
  }
}

float *
mt_mask_depths (const MtImage *image)
{
  size_t width = image->width, height = image->height, stride = width + 2;
  size_t count = height * stride - 2;
  g_autofree float *padded = g_new0 (float, stride *(height + 2));
  float *first = padded + stride + 1, *depths = g_new (float, width *height), deepest = 1;

  for (size_t y = 0; y < height; y++)
    for (size_t x = 0; x < width; x++)
      first[y * stride + x] = image->mask[y * width + x] ? G_MAXFLOAT : 0;
  sweep (first, count, stride, 1);
  sweep (first + count - 1, count, stride, -1);

  for (size_t i = 0; i < count; i++)
    deepest = MAX (deepest, first[i]);
  for (size_t y = 0; y < height; y++)
    for (size_t x = 0; x < width; x++)
      depths[y * width + x] = first[y * stride + x] / deepest;
  return depths;
}

float
mt_box_depth (float x, float y, size_t width, size_t height)
{
  size_t deepest = (MIN (width, height) + 1) / 2;
  float across = MIN (x + 1, (float) width - x), down = MIN (y + 1, (float) height - y);

  return MIN (across, down) / (float) deepest;
}
