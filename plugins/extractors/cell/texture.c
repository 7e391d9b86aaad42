/* Shapes at 20 thresholds, gradients at 10 scales and co-occurrence at 5 depths, after Strandmark,
 * Ulén and Kahl (2012). docs/cell-features.md defines each. */
#include "common/moments.h"
#include "extractors/cell/sets.h"
#include <math.h>

enum { SHAPES = 13, SCALES = 10, DEPTHS = 5, MOST_DEPTH = 14, LAYERS = 3 };
enum { LAYER_COLUMNS = SHAPES * MT_MOST_SETS + 3 * SCALES + 4 * DEPTHS };
enum { COLUMNS = LAYERS * LAYER_COLUMNS + 2 };
enum { ENTROPY_RADIUS = 4, ENTROPY_SIDE = 2 * ENTROPY_RADIUS + 1 };

static size_t
depth_at (size_t index)
{
  return 2 + 3 * index;
}

static size_t
mirror (ptrdiff_t at, ptrdiff_t size)
{
  at = (at % (2 * size) + 2 * size) % (2 * size);
  return at < size ? at : 2 * size - 1 - at;
}

/* 256 levels over @range, with mirrored margins. */
static guint8 *
quantise (const MtPlane *image, MtRange range)
{
  size_t pitch = image->width + ENTROPY_SIDE - 1, rows = image->height + ENTROPY_SIDE - 1;
  double scale = mt_ratio (255, (double) range.high - range.low);
  g_autofree size_t *columns = g_new (size_t, pitch);
  guint8 *bytes = g_malloc (pitch * rows);

  for (size_t x = 0; x < pitch; x++)
    columns[x] = mirror ((ptrdiff_t) x - ENTROPY_RADIUS, image->width);
  for (size_t y = 0; y < rows; y++) {
    const float *row =
        image->at + mirror ((ptrdiff_t) y - ENTROPY_RADIUS, image->height) * image->width;

    for (size_t x = 0; x < pitch; x++)
      bytes[y * pitch + x] = (guint8) CLAMP ((row[columns[x]] - range.low) * scale + 0.5, 0, 255);
  }
  return bytes;
}

/* In bits, from a histogram that slides along each row. @gains holds the growth of n log2 n, in
 * whole numbers so that a flat square gives exactly 0. */
static MtPlane *
local_entropy (const MtPlane *image, MtRange range, const gint32 *gains)
{
  size_t pitch = image->width + ENTROPY_SIDE - 1;
  g_autofree guint8 *bytes = quantise (image, range);
  MtPlane *entropy = mt_plane_like (image);
  gint32 flat = 0;

  for (size_t n = 0; n < ENTROPY_SIDE * ENTROPY_SIDE; n++)
    flat += gains[n];
  for (size_t y = 0; y < image->height; y++) {
    guint16 counts[256] = { 0 };
    gint32 sum = 0;

    for (size_t x = 0; x < pitch; x++) {
      const guint8 *column = bytes + y * pitch + x;

      for (size_t i = 0; i < ENTROPY_SIDE; i++)
        sum += gains[counts[column[i * pitch]]++];
      if (x + 1 < ENTROPY_SIDE)
        continue;
      entropy->at[y * image->width + x + 1 - ENTROPY_SIDE] =
          (float) (flat - sum) * (0x1p-20f / (ENTROPY_SIDE * ENTROPY_SIDE));
      for (size_t i = 0; i < ENTROPY_SIDE; i++)
        sum -= gains[--counts[(column - (ENTROPY_SIDE - 1))[i * pitch]]];
    }
  }
  return entropy;
}

static gint32 *
entropy_gains (void)
{
  gint32 *gains = g_new (gint32, ENTROPY_SIDE * ENTROPY_SIDE), before = 0;

  for (int n = 1; n <= ENTROPY_SIDE * ENTROPY_SIDE; n++) {
    gains[n - 1] = (gint32) lround (0x1p20 * n * log2 (n)) - before;
    before += gains[n - 1];
  }
  return gains;
}

/* These return the next column. */
static float *
put (float *out, MtPerSet values, const MtPerSet *units)
{
  for (size_t k = 0; k < MT_MOST_SETS; k++)
    *out++ = (float) (units ? mt_ratio (values.of[k], units->of[k]) : values.of[k]);
  return out;
}

static float *
put_shapes (float *out, const MtPlane *image, const MtPlane *mask, const MtPlane *entropy)
{
  g_autoptr (MtPlane) levels = mt_levels (image, mask, MT_MOST_SETS, MT_ABOVE);
  g_autoptr (MtPlane) inner = mt_erode (levels, 2), deviation = mt_plane_like (image);
  g_autoptr (MtPlane) least = mt_least_around (image, 1), range = mt_greatest_around (image, 1);
  MtPerSet areas = mt_set_sums (levels, NULL), inner_areas = mt_set_sums (inner, NULL);
  MtPerSet objects = mt_set_components (levels, 0, MT_MOST_SETS, MT_OBJECTS).count;
  MtPerSet holes = mt_set_components (levels, 0, MT_MOST_SETS, MT_HOLES).count;
  const MtPlane *local[] = { deviation, entropy, range };

  MT_CALL (mt_plane_deviation) (image, deviation);
  mt_subtract (range, least, range);
  out = put (out, objects, NULL);
  out = put (out, areas, NULL);
  out = put (out, mt_set_convex_areas (levels), NULL);
  out = put (out, mt_set_eccentricities (levels), NULL);
  out = put (out, mt_set_difference (objects, holes), NULL);
  out = put (out, mt_set_perimeters (levels), NULL);
  out = put (out, mt_set_sums (levels, image), &areas);
  for (size_t i = 0; i < G_N_ELEMENTS (local); i++)
    out = put (out, mt_set_sums (levels, local[i]), &areas);
  for (size_t i = 0; i < G_N_ELEMENTS (local); i++)
    out = put (out, mt_set_sums (inner, local[i]), &inner_areas);
  return out;
}

static float *
put_gradients (float *out, const MtPlane *image, const MtPlane *mask)
{
  g_autoptr (MtPlane) gradient = mt_plane_like (image);

  for (size_t s = 0; s < SCALES; s++) {
    g_autoptr (MtPlane) smooth = mt_blur (image, 0.6 + 1.1 * (double) s);
    float *values = gradient->at;
    double sum = 0, squares = 0;
    size_t count = 0;

    MT_CALL (mt_plane_gradient) (smooth, gradient);
    for (size_t i = 0; i < image->count; i++) {
      values[count] = values[i];
      count += mask->at[i] > 0;
    }
    for (size_t i = 0; i < count; i++) {
      sum += values[i];
      squares += (double) values[i] * values[i];
    }
    double mean = sum / (double) count;

    out[s] = (float) mean;
    out[SCALES + s] = (float) mt_quantile (values, count, 0.5);
    out[2 * SCALES + s] = (float) sqrt (fmax (squares / (double) count - mean * mean, 0));
  }
  return out + 3 * SCALES;
}

static void
put_co_occurrence (float *out, const MtPlane *levels)
{
  guint32 counts[MOST_DEPTH + 1][MOST_DEPTH + 1] = { 0 };
  double n = 0, a = 0, b = 0, aa = 0, ab = 0, bb = 0, energy = 0, homogeneity = 0;

  for (size_t y = 1; y < levels->height; y++) {
    const float *row = levels->at + y * levels->width, *above = row - levels->width;

    for (size_t x = 0; x + 1 < levels->width; x++)
      counts[(int) row[x]][(int) above[x + 1]]++;
  }
  for (int i = 1; i <= MOST_DEPTH; i++)
    for (int j = 1; j <= MOST_DEPTH; j++) {
      double count = counts[i][j];

      n += count;
      a += count * i;
      b += count * j;
      aa += count * i * i;
      ab += count * i * j;
      bb += count * j * j;
      energy += count * count;
      homogeneity += count / (1 + ABS (i - j));
    }
  out[0] = (float) mt_ratio (aa - 2 * ab + bb, n);
  out[DEPTHS] = (float) mt_ratio (n * ab - a * b, sqrt ((n * aa - a * a) * (n * bb - b * b)));
  out[2 * DEPTHS] = (float) mt_ratio (energy, n * n);
  out[3 * DEPTHS] = (float) mt_ratio (homogeneity, n);
}

static void
measure_layer (float *out, const MtPlane *image, const MtPlane *mask, const MtPlane *entropy)
{
  out = put_gradients (put_shapes (out, image, mask, entropy), image, mask);
  for (size_t d = 0; d < DEPTHS; d++) {
    g_autoptr (MtPlane) levels = mt_levels (image, mask, depth_at (d), MT_WITHIN);

    put_co_occurrence (out + d, levels);
  }
}

static gboolean
measure (const MtNode *node, const MtImage *image, float *out, GError **error)
{
  static const double sigmas[LAYERS] = { 0, 1, 2.5 };
  g_autoptr (MtPlane) grey = mt_plane_of_grey (image), mask = mt_plane_of_mask (image);
  MtRange range = { 0, 1 };

  /* Deeper images often fill a small part of their type, and would leave entropy few levels. */
  if (image->type != MT_PIXEL_U8)
    mt_image_range (image, MT_GREY, &range.low, &range.high);
  for (size_t layer = 0; layer < LAYERS; layer++) {
    g_autoptr (MtPlane) smooth = layer ? mt_blur (grey, sigmas[layer]) : NULL;
    g_autoptr (MtPlane) entropy = local_entropy (layer ? smooth : grey, range, node->prepared);

    measure_layer (out + layer * LAYER_COLUMNS, layer ? smooth : grey, mask, entropy);
  }
  for (size_t i = LAYERS * LAYER_COLUMNS; i-- > LAYER_COLUMNS;)
    out[i] -= out[i - LAYER_COLUMNS];
  out[COLUMNS - 2] = (float) image->height / (float) image->width;
  out[COLUMNS - 1] = (float) mt_set_sums (mask, NULL).of[0];
  return TRUE;
}

static gboolean
check (const void *params, const MtShape *in, size_t rows, size_t *cols, GError **error)
{
  *cols = COLUMNS;
  return TRUE;
}

static gboolean
texture_open (MtNode *node, GError **error)
{
  static const char *const layers[LAYERS] = { "raw", "fine", "coarse" };
  static const char *const shapes[SHAPES] = {
    "objects", "area",    "convex_area", "eccentricity", "euler",         "perimeter",  "intensity",
    "sd",      "entropy", "range",       "inner_sd",     "inner_entropy", "inner_range"
  };
  static const char *const gradients[] = { "mean", "median", "sd" };
  static const char *const pairs[] = { "contrast", "correlation", "energy", "homogeneity" };
  char **name = node->names = g_new0 (char *, COLUMNS + 1);

  for (const char *const *layer = layers; layer < layers + LAYERS; layer++) {
    for (int i = 0; i < SHAPES * MT_MOST_SETS; i++)
      *name++ = g_strdup_printf ("%s.%s.t%d", *layer, shapes[i / MT_MOST_SETS], i % MT_MOST_SETS);
    for (int i = 0; i < 3 * SCALES; i++)
      *name++ = g_strdup_printf ("%s.grad_%s.s%d", *layer, gradients[i / SCALES], i % SCALES);
    for (int i = 0; i < 4 * DEPTHS; i++)
      *name++ =
          g_strdup_printf ("%s.glcm_%s.l%zu", *layer, pairs[i / DEPTHS], depth_at (i % DEPTHS));
  }
  *name++ = g_strdup ("aspect");
  *name = g_strdup ("mask_area");
  node->cols = COLUMNS;
  node->prepared = entropy_gains ();
  node->free_prepared = g_free;
  return TRUE;
}

static const MtNodeClass texture_class = {
  .size = sizeof (MtNodeClass),
  .name = "texture",
  .kind = MT_EXTRACTOR,
  .version = 1,
  .traits = MT_GIVES_MIXED_UNITS,
  .summary = "932 named measures of shape, gradient and co-occurrence at three smoothings",
  .method = "Each image was described by 932 measures of thresholded shapes, gradients and "
            "grey-level co-occurrence, at three degrees of smoothing.",
  .citation =
      "Strandmark P, Ulén J, Kahl F (2012). HEp-2 staining pattern classification. ICPR, 33-36.",
  .check = check,
  .open = texture_open,
  .measure = measure,
};

MT_PLUGIN_NODES (&texture_class);
