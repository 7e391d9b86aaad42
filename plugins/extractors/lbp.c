/* Rotation-invariant uniform local binary patterns (Ojala, Pietikäinen and Mäenpää 2002): for each
 * radius, the share of the mask's pixels that has each pattern. Beyond the image its edge repeats.
 */
#include "extractors/lbp.h"
#include "common/grey.h"
#include <math.h>

enum { BAND_ROWS = 64 };

typedef struct {
  MtList radii;
  int points;
} Lbp;

static const MtParam params[] = {
  { MT_INTS (Lbp, radii), "[1, 2, 3]", .min = 1, .max = 32,
    .help = "Of the circles of neighbours, in pixels" },
  { MT_INT (Lbp, points), "auto", .min = 4, .max = LBP_MOST_POINTS, .words = "auto",
    .help = "Neighbours on a circle; auto is 8 for each pixel of radius, up to 24" },
  { 0 },
};

static int
points_on (const Lbp *self, size_t circle)
{
  return self->points == MT_AUTO ? 8 * MIN (self->radii.ints[circle], 3) : self->points;
}

static gboolean
lbp_check (const void *parameters, const MtShape *in, size_t rows, size_t *cols, GError **error)
{
  const Lbp *self = parameters;

  *cols = 0;
  for (size_t i = 0; i < self->radii.count; i++) {
    *cols += points_on (self, i) + 2;
    for (size_t j = 0; j < i; j++)
      if (self->radii.ints[i] == self->radii.ints[j])
        return mt_refuse (error, "radii has %d twice; remove one", self->radii.ints[i]);
  }
  return TRUE;
}

static void
place_points (LbpCircle *circle, int radius, int points)
{
  *circle = (LbpCircle){ points };
  for (int p = 0; p < points; p++) {
    double x = round (1e5 * radius * cos (2 * G_PI * p / points)) / 1e5;
    double y = round (-1e5 * radius * sin (2 * G_PI * p / points)) / 1e5;

    circle->at[p] = (LbpPoint){ (ptrdiff_t) floor (x), (ptrdiff_t) floor (y),
                                (float) (x - floor (x)), (float) (y - floor (y)) };
  }
}

static gboolean
lbp_open (MtNode *node, GError **error)
{
  const Lbp *self = node->params;
  LbpCircle *circles = node->prepared = g_new (LbpCircle, self->radii.count);
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  node->free_prepared = g_free;
  for (size_t i = 0; i < self->radii.count; i++) {
    int radius = self->radii.ints[i], points = points_on (self, i);

    place_points (&circles[i], radius, points);
    for (int bright = 0; bright <= points; bright++)
      g_ptr_array_add (names, g_strdup_printf ("lbp%d.%d", radius, bright));
    g_ptr_array_add (names, g_strdup_printf ("lbp%d.other", radius));
  }
  node->cols = names->len;
  node->names = (char **) g_ptr_array_free (g_steal_pointer (&names), FALSE);
  return TRUE;
}

static size_t
lbp_margin (const void *parameters, size_t after)
{
  const Lbp *self = parameters;
  size_t margin = 0;

  for (size_t i = 0; i < self->radii.count; i++)
    margin = MAX (margin, (size_t) self->radii.ints[i] + 1);
  return margin;
}

/* Two tables in turn: runs of one pattern would otherwise wait on one counter. */
static void
count_row (const gint32 *patterns, const guint8 *mask, size_t width, size_t *counts)
{
  guint32 tables[2][LBP_MOST_POINTS + 2] = { 0 };

  for (size_t x = 0; x < width; x++)
    tables[x % 2][patterns[x]] += mask ? mask[x] : 1;
  for (size_t k = 0; k < LBP_MOST_POINTS + 2; k++)
    counts[k] += tables[0][k] + tables[1][k];
}

static void
write_shares (const size_t *counts, size_t patterns, float *out)
{
  size_t total = 0;

  for (size_t k = 0; k < patterns; k++)
    total += counts[k];
  for (size_t k = 0; k < patterns; k++)
    out[k] = (float) ((double) counts[k] / (double) MAX (total, 1));
}

static gboolean
lbp_measure (const MtNode *node, const MtImage *image, float *out, GError **error)
{
  const LbpCircle *circles = node->prepared;
  size_t n_circles = ((const Lbp *) node->params)->radii.count,
         reach = lbp_margin (node->params, 0);
  size_t width = image->width, stride = width + 2 * reach + MT_MOST_LANES;
  g_autoptr (MtGrey) grey = mt_grey_new (image);
  g_autofree float *band = g_new (float, stride *(BAND_ROWS + 2 * reach));
  g_autofree gint32 *patterns = g_new (gint32, width + MT_MOST_LANES);
  g_autofree size_t *counts = g_new0 (size_t, n_circles * (LBP_MOST_POINTS + 2));

  for (size_t top = 0; top < image->height; top += BAND_ROWS) {
    size_t rows = MIN (BAND_ROWS, image->height - top);

    for (size_t y = 0; y < rows + 2 * reach; y++)
      mt_grey_read (grey, -(ptrdiff_t) reach, (ptrdiff_t) (top + y) - (ptrdiff_t) reach, stride,
                    band + y * stride);
    for (size_t y = 0; y < rows; y++)
      for (size_t i = 0; i < n_circles; i++) {
        MT_CALL (mt_lbp_patterns)
        (&circles[i], band + (y + reach) * stride + reach, stride, width, patterns);
        count_row (patterns, image->mask ? image->mask + (top + y) * width : NULL, width,
                   counts + i * (LBP_MOST_POINTS + 2));
      }
  }
  for (size_t i = 0; i < n_circles; out += circles[i++].points + 2)
    write_shares (counts + i * (LBP_MOST_POINTS + 2), circles[i].points + 2, out);
  return TRUE;
}

static const MtNodeClass lbp_class = {
  .size = sizeof (MtNodeClass),
  .name = "lbp",
  .kind = MT_EXTRACTOR,
  .version = 1,
  .traits = MT_GIVES_MIXED_UNITS,
  .summary = "Histograms of rotation-invariant local binary patterns",
  .method = "Texture was described by histograms of rotation-invariant uniform local binary "
            "patterns at radii of {radii} pixels.",
  .citation =
      "Ojala T, Pietikäinen M, Mäenpää T (2002). Multiresolution gray-scale and rotation invariant "
      "texture classification with local binary patterns. IEEE Transactions on Pattern Analysis "
      "and Machine Intelligence 24(7), 971-987.",
  .params = params,
  .params_size = sizeof (Lbp),
  .check = lbp_check,
  .open = lbp_open,
  .measure = lbp_measure,
  .margin = lbp_margin,
};

MT_PLUGIN_NODES (&lbp_class);
