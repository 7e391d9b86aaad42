/* Each channel's mean, standard deviation, extremes and percentiles inside the mask. Integers are
 * scaled to 0..1 by their type, and floats are as stored. The deviation divides by the number of
 * pixels, and percentiles interpolate linearly between ranks, as NumPy's do. */
#include "common/moments.h"
#include <math.h>
#include <string.h>

enum { MEAN, STD, MINIMUM, MAXIMUM, FIXED_MEASURES };

typedef struct {
  MtList percentiles;
} Intensity;

static const MtParam params[] = {
  { MT_REALS (Intensity, percentiles), "[5, 25, 50, 75, 95]", .min = 0, .max = 100,
    .help = "Percentiles to give after each channel's mean, std, min and max" },
  { 0 },
};

static size_t
per_channel (const Intensity *self)
{
  return FIXED_MEASURES + self->percentiles.count;
}

static char *
measure_name (const Intensity *self, size_t measure)
{
  static const char *const fixed[] = { "mean", "std", "min", "max" };
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  if (measure < FIXED_MEASURES)
    return g_strdup (fixed[measure]);
  g_ascii_formatd (number, sizeof number, "%.15g",
                   self->percentiles.reals[measure - FIXED_MEASURES]);
  return g_strconcat ("p", number, NULL);
}

static gboolean
intensity_check (const void *parameters, const MtShape *in, size_t rows, size_t *cols,
                 GError **error)
{
  const Intensity *self = parameters;
  const MtList *list = &self->percentiles;

  for (size_t i = 0; i < list->count; i++)
    for (size_t j = 0; j < i; j++)
      if (list->reals[i] == list->reals[j])
        return mt_refuse (error, "percentiles %zu and %zu of the list are equal; remove one", j + 1,
                          i + 1);
  *cols = in->cols * per_channel (self);
  return TRUE;
}

static gboolean
intensity_open (MtNode *node, GError **error)
{
  static const char *const colours[] = { "red.", "green.", "blue." };
  const Intensity *self = node->params;
  size_t each = per_channel (self);

  node->cols = node->in.cols * each;
  node->names = g_new0 (char *, node->cols + 1);
  for (size_t i = 0; i < node->cols; i++) {
    g_autofree char *name = measure_name (self, i % each);

    node->names[i] = g_strconcat (node->in.cols == 3 ? colours[i / each] : "", name, NULL);
  }
  return TRUE;
}

/* How often each integer level occurs. */
typedef struct {
  size_t *counts;
  size_t levels, total;
} Histogram;

/* Four tables in turn: runs of one level would otherwise wait on one counter. */
static void
count_bytes (const guint8 *values, const guint8 *mask, size_t pixels, size_t *counts)
{
  size_t tables[4][256] = { 0 }, i = 0;

  for (; i + 4 <= pixels; i += 4)
    for (size_t k = 0; k < 4; k++)
      tables[k][values[i + k]] += mask ? mask[i + k] : 1;
  for (; i < pixels; i++)
    tables[0][values[i]] += mask ? mask[i] : 1;
  for (size_t level = 0; level < 256; level++)
    counts[level] = tables[0][level] + tables[1][level] + tables[2][level] + tables[3][level];
}

static Histogram
histogram_of (const MtImage *image, size_t channel)
{
  const void *plane = (const char *) image->pixels + channel * image->plane_size;
  const guint8 *mask = image->mask;
  const guint16 *words = plane;
  size_t pixels = image->width * image->height;
  guint16 largest = G_MAXUINT8;

  /* Most 16-bit files use a small part of their range. */
  if (image->type == MT_PIXEL_U16)
    for (size_t i = 0; i < pixels; i++)
      largest = MAX (largest, words[i]);

  Histogram histogram = { g_new0 (size_t, largest + 1), largest + 1 };

  if (image->type == MT_PIXEL_U8)
    count_bytes (plane, mask, pixels, histogram.counts);
  else
    for (size_t i = 0; i < pixels; i++)
      histogram.counts[words[i]] += mask ? mask[i] : 1;
  return histogram;
}

/* @histogram is cumulative. */
static double
level_at_rank (const Histogram *histogram, size_t rank)
{
  size_t low = 0, high = histogram->levels - 1;

  while (low < high) {
    size_t middle = (low + high) / 2;

    if (histogram->counts[middle] > rank)
      high = middle;
    else
      low = middle + 1;
  }
  return (double) low;
}

static double
level_at_share (const Histogram *histogram, double share)
{
  double place = share * (double) (histogram->total - 1);
  size_t rank = (size_t) place;
  double below = level_at_rank (histogram, rank), above = level_at_rank (histogram, rank + 1);

  return below + (place - (double) rank) * (above - below);
}

static void
measure_integers (const Intensity *self, const MtImage *image, size_t channel, float *out)
{
  Histogram histogram = histogram_of (image, channel);
  double white = image->type == MT_PIXEL_U8 ? G_MAXUINT8 : G_MAXUINT16;
  guint64 sum = 0;
  double squares = 0;

  for (size_t level = 0; level < histogram.levels; level++) {
    sum += histogram.counts[level] * level;
    histogram.total += histogram.counts[level];
  }

  double mean = (double) sum / (double) histogram.total;

  for (size_t level = 0, so_far = 0; level < histogram.levels; level++) {
    if (histogram.counts[level] > 0)
      squares += (double) histogram.counts[level] * pow ((double) level - mean, 2);
    histogram.counts[level] = so_far += histogram.counts[level];
  }
  out[MEAN] = (float) (mean / white);
  out[STD] = (float) (sqrt (squares / (double) histogram.total) / white);
  out[MINIMUM] = (float) (level_at_share (&histogram, 0) / white);
  out[MAXIMUM] = (float) (level_at_share (&histogram, 1) / white);
  for (size_t i = 0; i < self->percentiles.count; i++)
    out[FIXED_MEASURES + i] =
        (float) (level_at_share (&histogram, self->percentiles.reals[i] / 100) / white);
  g_free (histogram.counts);
}

/* Equal steps from the least value to the greatest. */
enum { BINS = 4096 };

static int
bin_of (float value, double low, double scale)
{
  return (int) ((value - low) * scale);
}

/* Selects only among the values in the bins that hold a percentile's two ranks. Overwrites @values.
 */
static void
find_percentiles (const MtList *wanted, float *values, size_t count, float *out)
{
  double low = out[MINIMUM], range = out[MAXIMUM] - low, scale = range > 0 ? (BINS - 1) / range : 0;
  size_t counts[BINS] = { 0 }, skipped[BINS] = { 0 }, kept = 0;
  Histogram histogram = { counts, BINS, count };
  guint8 needed[BINS] = { 0 };

  for (size_t i = 0; i < count; i++)
    counts[bin_of (values[i], low, scale)]++;
  for (size_t bin = 1; bin < BINS; bin++)
    counts[bin] += counts[bin - 1];
  for (size_t i = 0; i < 2 * wanted->count; i++) {
    size_t rank = (size_t) (wanted->reals[i / 2] / 100 * (double) (count - 1)) + i % 2;

    needed[(size_t) level_at_rank (&histogram, rank)] = TRUE;
  }
  for (size_t bin = 1; bin < BINS; bin++)
    skipped[bin] = skipped[bin - 1] +
                   (needed[bin - 1] ? 0 : counts[bin - 1] - (bin > 1 ? counts[bin - 2] : 0));
  for (size_t i = 0; i < count; i++) {
    float value = values[kept] = values[i];

    kept += needed[bin_of (value, low, scale)];
  }
  for (size_t i = 0; i < wanted->count; i++) {
    double place = wanted->reals[i] / 100 * (double) (count - 1);

    place -= (double) skipped[(size_t) level_at_rank (&histogram, (size_t) place)];
    out[FIXED_MEASURES + i] =
        (float) mt_quantile (values, kept, place / (double) MAX (kept - 1, 1));
  }
}

static void
measure_floats (const Intensity *self, const MtImage *image, size_t channel, float *out)
{
  const float *plane = (const void *) ((const char *) image->pixels + channel * image->plane_size);
  size_t pixels = image->width * image->height, count = 0;
  g_autofree float *values = g_new (float, pixels);
  double sum = 0, squares = 0;
  float low = G_MAXFLOAT, high = -G_MAXFLOAT;

  for (size_t i = 0; i < pixels; i++)
    if (!image->mask || image->mask[i]) {
      sum += values[count++] = plane[i];
      low = MIN (low, plane[i]);
      high = MAX (high, plane[i]);
    }
  out[MINIMUM] = low;
  out[MAXIMUM] = high;

  double mean = sum / (double) count;

  for (size_t i = 0; i < count; i++)
    squares += (values[i] - mean) * (values[i] - mean);
  out[MEAN] = (float) mean;
  out[STD] = (float) sqrt (squares / (double) count);
  find_percentiles (&self->percentiles, values, count, out);
}

static gboolean
intensity_measure (const MtNode *node, const MtImage *image, float *out, GError **error)
{
  const Intensity *self = node->params;

  if (image->mask && !memchr (image->mask, 1, image->width * image->height))
    return mt_refuse (error, "the mask is empty; mark at least one pixel");
  for (size_t channel = 0; channel < image->channels; channel++, out += per_channel (self))
    if (image->type == MT_PIXEL_FLOAT)
      measure_floats (self, image, channel, out);
    else
      measure_integers (self, image, channel, out);
  return TRUE;
}

/* The mean, deviation and extremes are those of the whole. A percentile stays the tiles' mean. */
static void
intensity_join (const MtNode *node, const MtMatrix *tiles, const double *shares, float *out)
{
  for (size_t first = 0; first < node->cols; first += per_channel (node->params)) {
    float *whole = out + first;
    double variance = 0;

    for (size_t t = 0; t < tiles->rows; t++) {
      const float *tile = tiles->row[t] + first;
      double gap = (double) tile[MEAN] - whole[MEAN];

      variance += shares[t] * ((double) tile[STD] * tile[STD] + gap * gap);
      whole[MINIMUM] = MIN (whole[MINIMUM], tile[MINIMUM]);
      whole[MAXIMUM] = MAX (whole[MAXIMUM], tile[MAXIMUM]);
    }
    whole[STD] = (float) sqrt (variance);
  }
}

static const MtNodeClass intensity_class = {
  .size = sizeof (MtNodeClass),
  .name = "intensity",
  .kind = MT_EXTRACTOR,
  .version = 1,
  .traits = MT_GIVES_MIXED_UNITS,
  .summary = "Mean, deviation, extremes and percentiles of each channel",
  .method = "Each channel was described by the mean, standard deviation, minimum, maximum and "
            "percentiles {percentiles} of its intensities.",
  .params = params,
  .params_size = sizeof (Intensity),
  .check = intensity_check,
  .open = intensity_open,
  .measure = intensity_measure,
  .join = intensity_join,
};

MT_PLUGIN_NODES (&intensity_class);
