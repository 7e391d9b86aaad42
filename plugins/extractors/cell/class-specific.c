/* The HEp-2 paper's 18 measures, three for each staining pattern, at seven thresholds. The paper
 * names them but gives no formulas; docs/cell-features.md has ours. */
#include "common/citations.h"
#include "extractors/cell/sets.h"
#include <math.h>

enum { STEPS = 8, THRESHOLDS = STEPS - 1, MEASURES = 18, COLUMNS = MEASURES * THRESHOLDS + 2 };

static const char *const measure_names[MEASURES] = {
  "homogeneous.moa", "homogeneous.acc", "homogeneous.mp", "speckled.ha",  "speckled.hn",
  "speckled.en",     "nucleolar.moa",   "nucleolar.aoa",  "nucleolar.cc", "centromere.moa",
  "centromere.aoa",  "centromere.cc",   "membrane.bar",   "membrane.iar", "membrane.eacc",
  "golgi.oar",       "golgi.aod",       "golgi.eacc",
};

typedef struct {
  const MtPlane *mask, *inner;
  double area, radius;
  size_t band; /* the width of the rim */
  float *out;  /* the next column */
} Cell;

static double
total (const MtPlane *region)
{
  return mt_set_sums (region, NULL).of[0];
}

static void
put (Cell *cell, MtPerSet values, double unit)
{
  for (size_t k = 1; k <= THRESHOLDS; k++)
    *cell->out++ = (float) mt_ratio (values.of[k], unit);
}

static MtPerSet
quotient (MtPerSet parts, MtPerSet wholes)
{
  for (size_t k = 0; k < STEPS; k++)
    parts.of[k] = mt_ratio (parts.of[k], wholes.of[k]);
  return parts;
}

static MtComponents
components (const MtPlane *levels, MtComponentKind kind)
{
  return mt_set_components (levels, 1, THRESHOLDS, kind);
}

static void
put_homogeneous (Cell *cell, const MtPlane *levels)
{
  MtComponents objects = components (levels, MT_OBJECTS_WITH_PERIMETERS);

  put (cell, objects.largest_area, cell->area);
  put (cell, objects.area, cell->area);
  put (cell, objects.longest_perimeter, cell->radius);
}

static void
put_speckled (Cell *cell, const MtPlane *grey, const MtPlane *smooth)
{
  g_autoptr (MtPlane) detail = mt_blur (grey, 3);

  mt_subtract (smooth, detail, detail);
  g_autoptr (MtPlane) levels = mt_levels (detail, cell->mask, STEPS, MT_ABOVE);
  MtComponents holes = components (levels, MT_HOLES);

  put (cell, holes.area, cell->area);
  put (cell, holes.count, 1);
  put (cell, mt_set_difference (components (levels, MT_OBJECTS).count, holes.count), 1);
}

static void
put_spots (Cell *cell, const MtPlane *image)
{
  g_autoptr (MtPlane) levels = mt_levels (image, cell->mask, STEPS, MT_ABOVE);
  MtComponents objects = components (levels, MT_OBJECTS);

  put (cell, objects.largest_area, cell->area);
  put (cell, quotient (objects.area, objects.count), cell->area);
  put (cell, objects.count, 1);
}

static void
put_centromere (Cell *cell, const MtPlane *smooth)
{
  g_autoptr (MtPlane) floor = mt_least_around (smooth, 3), peaks = mt_greatest_around (floor, 3);

  mt_subtract (smooth, peaks, peaks);
  put_spots (cell, peaks);
}

static void
put_membrane (Cell *cell, const MtPlane *levels)
{
  g_autoptr (MtPlane) core = mt_erode (cell->inner, cell->band);
  MtPerSet inside = mt_set_sums (levels, cell->inner);

  put (cell, mt_set_difference (mt_set_sums (levels, NULL), inside),
       cell->area - total (cell->inner));
  put (cell, inside, total (cell->inner));
  put (cell, mt_set_sums (levels, core), 1);
}

static MtPlane *
distances_from_centroid (const Cell *cell)
{
  MtPlane *distances = mt_plane_like (cell->mask);
  size_t width = distances->width;
  double x0 = 0, y0 = 0;

  for (size_t y = 0; y < distances->height; y++)
    for (size_t x = 0; x < width; x++) {
      x0 += cell->mask->at[y * width + x] * (double) x;
      y0 += cell->mask->at[y * width + x] * (double) y;
    }
  for (size_t y = 0; y < distances->height; y++)
    for (int x = 0; x < (int) width; x++) {
      float dx = (float) (x - x0 / cell->area), dy = (float) ((double) y - y0 / cell->area);

      distances->at[y * width + x] = sqrtf (dx * dx + dy * dy);
    }
  return distances;
}

static void
put_golgi (Cell *cell, const MtPlane *soft)
{
  g_autoptr (MtPlane) wide = mt_greatest_around (cell->mask, cell->band);
  g_autoptr (MtPlane) levels = mt_levels (soft, wide, STEPS, MT_ABOVE);
  g_autoptr (MtPlane) distances = distances_from_centroid (cell);
  MtPerSet all = mt_set_sums (levels, NULL), inside = mt_set_sums (levels, cell->inner);

  put (cell, mt_set_difference (all, inside), total (wide) - total (cell->inner));
  put (cell, quotient (mt_set_sums (levels, distances), all), cell->radius);
  put (cell, inside, 1);
}

static gboolean
measure (const MtNode *node, const MtImage *image, float *out, GError **error)
{
  g_autoptr (MtPlane) grey = mt_plane_of_grey (image), mask = mt_plane_of_mask (image);
  g_autoptr (MtPlane) smooth = mt_blur (grey, 1), soft = mt_blur (grey, 2);
  g_autoptr (MtPlane) levels = mt_levels (smooth, mask, STEPS, MT_ABOVE);
  double area = total (mask), radius = sqrt (area / G_PI);
  size_t band = MAX (lround (radius / 5), 1);
  g_autoptr (MtPlane) inner = mt_erode (mask, band);
  Cell cell = { mask, inner, area, radius, band, out };
  MtRange range = mt_range_in (smooth, mask);

  put_homogeneous (&cell, levels);
  put_speckled (&cell, grey, smooth);
  put_spots (&cell, soft);
  put_centromere (&cell, smooth);
  put_membrane (&cell, levels);
  put_golgi (&cell, soft);
  *cell.out++ = (float) area;
  *cell.out = range.high - range.low;
  return TRUE;
}

static gboolean
check (const void *params, const MtShape *in, size_t rows, size_t *cols, GError **error)
{
  *cols = COLUMNS;
  return TRUE;
}

static gboolean
name_columns (MtNode *node, GError **error)
{
  char **name = node->names = g_new0 (char *, COLUMNS + 1);

  node->cols = COLUMNS;
  for (size_t m = 0; m < MEASURES; m++)
    for (int k = 1; k <= THRESHOLDS; k++)
      *name++ = g_strdup_printf ("%s.t%d", measure_names[m], k);
  *name++ = g_strdup ("mask_area");
  *name = g_strdup ("intensity_range");
  return TRUE;
}

static const MtNodeClass class_specific_class = {
  .size = sizeof (MtNodeClass),
  .name = "class-specific",
  .kind = MT_EXTRACTOR,
  .version = 1,
  .traits = MT_GIVES_MIXED_UNITS,
  .summary = "128 named measures of objects, holes and rims that suit HEp-2 staining patterns",
  .method = "Each cell was described by 128 measures of the objects, holes and rims in its "
            "thresholded image.",
  .citation = MT_HEP2_CITATION,
  .check = check,
  .open = name_columns,
  .measure = measure,
};

MT_PLUGIN_NODES (&class_specific_class);
