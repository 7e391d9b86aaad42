#include <math.h>
#include <microtome/image.h>
#include <string.h>

/* For each new pixel along one axis: `taps` old ones from `first` on, and their weights. */
typedef struct {
  size_t taps;
  size_t *first;
  float *weights;
} Axis;

static void
clear_axis (Axis *axis)
{
  g_free (axis->first);
  g_free (axis->weights);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Axis, clear_axis)

/* A triangle, cut off at the image's edge and scaled to a sum of 1. */
static Axis
plan_axis (double origin, double step, size_t count, size_t length)
{
  double radius = MAX (step, 1);
  size_t taps = MIN ((size_t) ceil (2 * radius), length);
  Axis axis = { taps, g_new0 (size_t, count), g_new (float, count *taps) };

  for (size_t i = 0; i < count; i++) {
    double centre = CLAMP (origin + ((double) i + 0.5) * step - 0.5, 0, (double) length - 1);
    float *weights = axis.weights + i * taps, sum = 0;

    axis.first[i] = (size_t) CLAMP (floor (centre - radius) + 1, 0, (double) (length - taps));
    for (size_t k = 0; k < taps; k++)
      sum += weights[k] =
          (float) fmax (1 - fabs ((double) (axis.first[i] + k) - centre) / radius, 0);
    for (size_t k = 0; k < taps; k++)
      weights[k] /= sum;
  }
  return axis;
}

/* New rows that are made side by side, so that the pass across them vectorises. */
enum { BAND = 4 };
typedef float Band __attribute__ ((vector_size (BAND * sizeof (float)), aligned (4), may_alias));

/* Blends the old rows for the new rows from @top on, reading each only once. */
static void
blend_down (const MtImage *from, int channel, const Axis *down, size_t top, size_t rows,
            float *blends)
{
  size_t width = from->width;
  float *line = blends + BAND * width;

  memset (blends, 0, BAND * width * sizeof *blends);
  for (size_t y = down->first[top]; y < down->first[top + rows - 1] + down->taps; y++) {
    mt_image_read (from, channel, 0, y, width, line);
    for (size_t r = 0; r < rows && down->first[top + r] <= y; r++) {
      size_t tap = y - down->first[top + r];

      if (tap >= down->taps)
        continue;
      float weight = down->weights[(top + r) * down->taps + tap];

      for (size_t x = 0; x < width; x++)
        blends[r * width + x] += weight * line[x];
    }
  }
}

static void
blend_across (const float *restrict blends, size_t width, const Axis *across,
              float *restrict columns, float *restrict out, size_t count)
{
  for (size_t x = 0; x < width; x++)
    for (size_t r = 0; r < BAND; r++)
      columns[x * BAND + r] = blends[r * width + x];
  for (size_t x = 0; x < count; x++) {
    Band sums = { 0 };

    for (size_t k = 0; k < across->taps; k++)
      sums += across->weights[x * across->taps + k] * ((Band *) columns)[across->first[x] + k];
    for (size_t r = 0; r < BAND; r++)
      out[r * count + x] = sums[r];
  }
}

static void
resample_channel (const MtImage *from, int channel, const Axis *across, const Axis *down,
                  MtImage *to)
{
  g_autofree float *blends = g_new (float, (BAND + 1) * from->width);
  g_autofree float *columns = g_new (float, BAND * from->width);
  g_autofree float *out = g_new (float, BAND * to->width);

  for (size_t top = 0; top < to->height; top += BAND) {
    size_t rows = MIN (BAND, to->height - top);

    blend_down (from, channel, down, top, rows, blends);
    blend_across (blends, from->width, across, columns, out, to->width);
    mt_image_write (to, channel, 0, top, rows * to->width, out);
  }
}

static size_t
nearest (double origin, double step, size_t i, size_t length)
{
  return (size_t) CLAMP (origin + ((double) i + 0.5) * step, 0, (double) length - 1);
}

MtImage *
mt_image_resample (const MtImage *image, MtSampling sampling, size_t width, size_t height,
                   GError **error)
{
  MtImage *to = mt_image_new (width, height, image->channels, image->type, error);

  if (!to)
    return NULL;

  g_auto (Axis) across = plan_axis (sampling.x, sampling.step_x, width, image->width);
  g_auto (Axis) down = plan_axis (sampling.y, sampling.step_y, height, image->height);

  to->colour = image->colour;
  for (size_t c = 0; c < image->channels; c++)
    resample_channel (image, (int) c, &across, &down, to);

  to->mask = image->mask ? g_malloc_n (width, height) : NULL;
  for (size_t y = 0; to->mask && y < height; y++) {
    const guint8 *row =
        image->mask + nearest (sampling.y, sampling.step_y, y, image->height) * image->width;

    for (size_t x = 0; x < width; x++)
      to->mask[y * width + x] = row[nearest (sampling.x, sampling.step_x, x, image->width)];
  }
  return to;
}
