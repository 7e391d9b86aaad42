#include "common/grey.h"
#include <math.h>
#include <string.h>

/* Up to this many pixels are converted once and kept. */
#define MOST_KEPT (1 << 21)

struct MtGrey {
  const MtImage *image;
  float low, high;
  float *kept; /* or NULL */
};

static void
stretch (const MtGrey *grey, float *values, size_t count)
{
  /* Halved, because the difference of two floats can overflow. */
  float low = grey->low / 2, span = grey->high / 2 - low;

  if (span <= 0)
    span = 1;
  for (size_t i = 0; i < count; i++)
    values[i] = (values[i] / 2 - low) / span;
}

MtGrey *
mt_grey_new (const MtImage *image)
{
  MtGrey *grey = g_new0 (MtGrey, 1);
  size_t width = image->width, pixels = width * image->height;

  grey->image = image;
  if (pixels > MOST_KEPT) {
    mt_image_range (image->swatch ? image->swatch : image, MT_GREY, &grey->low, &grey->high);
    return grey;
  }
  grey->kept = g_new (float, pixels);
  for (size_t y = 0; y < image->height; y++)
    mt_image_read (image, MT_GREY, 0, y, width, grey->kept + y * width);

  MtImage converted = { width, image->height, 1, .type = MT_PIXEL_FLOAT, .pixels = grey->kept };

  mt_image_range (image->swatch ? image->swatch : &converted, MT_GREY, &grey->low, &grey->high);
  stretch (grey, grey->kept, pixels);
  return grey;
}

void
mt_grey_free (MtGrey *grey)
{
  if (grey)
    g_free (grey->kept);
  g_free (grey);
}

void
mt_grey_read (const MtGrey *grey, ptrdiff_t x, ptrdiff_t y, size_t count, float *out)
{
  const MtImage *image = grey->image;
  size_t row = CLAMP (y, 0, (ptrdiff_t) image->height - 1);
  size_t first = MAX (x, 0), before = first - x;
  size_t inside = MIN (count - before, image->width - first);

  if (grey->kept) {
    memcpy (out + before, grey->kept + row * image->width + first, inside * sizeof (float));
  } else {
    mt_image_read (image, MT_GREY, first, row, inside, out + before);
    stretch (grey, out + before, inside);
  }
  mt_repeat_edges (out, before, inside, count);
}

void
mt_fill_gaussian (float *weights, int radius, double sigma)
{
  double sum = 0;

  for (int u = -radius; u <= radius; u++)
    sum += exp (-0.5 * u * u / (sigma * sigma));
  for (int u = -radius; u <= radius; u++)
    weights[u + radius] = (float) (exp (-0.5 * u * u / (sigma * sigma)) / sum);
}
