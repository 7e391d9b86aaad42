/* What nodes show of their fit on the first split. */
#include "report/page.h"
#include <math.h>
#include <microtome/random.h>

enum { MOST_EXHIBITS = 12, MOST_FILTERS = 256, MOST_POINTS = 1000, FILTERS_WIDTH = 720 };

static GString *
draw_filters (const MtMatrix *filters)
{
  size_t side = (size_t) sqrt ((double) filters->cols), count = MIN (filters->rows, MOST_FILTERS);
  size_t across = MIN (count, 16), down = (count + across - 1) / across;
  /* Enlarged here, since not every viewer of SVG keeps pixels sharp. */
  size_t zoom = MAX (FILTERS_WIDTH / 16 / (side + 1), 1), pitch = (side + 1) * zoom;
  size_t width = across * pitch, height = down * pitch;
  g_autofree guint8 *pixels = memset (g_malloc (width * height), 255, width * height);
  GString *svg = mt_svg_new ((double) width, (double) height);

  for (size_t f = 0; f < count; f++) {
    guint8 *corner = pixels + f / across * pitch * width + f % across * pitch;
    float largest = G_MINFLOAT;

    for (size_t i = 0; i < side * side; i++)
      largest = MAX (largest, fabsf (filters->row[f][i]));
    for (size_t y = 0; y < side * zoom; y++)
      for (size_t x = 0; x < side * zoom; x++)
        corner[y * width + x] =
            (guint8) (128 + 127 * (filters->row[f][y / zoom * side + x / zoom] / largest));
  }
  g_string_append_printf (svg, "<image width=\"%zu\" height=\"%zu\" href=\"", width, height);
  mt_append_png (svg, pixels, width, height, 1);
  g_string_append (svg, "\"/>\n");
  return svg;
}

static void
draw_samples (const MtChart *chart, const MtDataset *data, const MtMatrix *space, const MtSet *set,
              gboolean faint)
{
  size_t count = MIN (set->count, MOST_POINTS);
  MtRandom random = mt_random_stream (0, faint);
  /* In random order, so that no class covers the others. */
  g_autofree guint32 *order = mt_random_permutation (&random, set->count);

  g_string_append_printf (chart->svg, "<g fill-opacity=\"%s\">\n", faint ? "0.2" : "0.9");
  for (size_t i = 0; i < count; i++) {
    guint32 sample = set->samples[order[i]], label = data->samples[sample].label;
    double y =
        space->cols > 1 ? space->row[sample][1] : label + 0.6 * (mt_random_uniform (&random) - 0.5);

    mt_svg_mark (chart->svg, mt_chart_x (chart, space->row[sample][0]), mt_chart_y (chart, y),
                 space->rows > 200 ? 2 : 3.5, label);
  }
  g_string_append (chart->svg, "</g>\n");
}

static GString *
draw_space (const MtResults *results, const MtMatrix *space)
{
  const MtDataset *data = results->data;
  const char *const *classes = (const char **) data->classes;
  MtAxis x = mt_axis ("first dimension", FALSE), y = mt_axis ("second dimension", FALSE);

  for (size_t i = 0; i < space->rows; i++) {
    mt_axis_cover (&x, space->row[i][0]);
    mt_axis_cover (&y, space->row[i][space->cols - 1]);
  }
  MtChart chart = space->cols > 1 ? mt_chart_plane (x, y, classes, FALSE)
                                  : mt_chart_rows (x, classes, NULL, data->n_classes, NULL);

  draw_samples (&chart, data, space, &results->splits->at[0].train, TRUE);
  draw_samples (&chart, data, space, &results->splits->at[0].test, FALSE);
  return chart.svg;
}

static GString *
draw_errors (const MtDataset *data, const MtMatrix *errors)
{
  /* A training part that lacks a class has fewer columns, and then they cannot be named. */
  size_t curves = errors->cols == data->n_classes + 1 ? errors->cols : 1;
  g_autofree const char **keys = g_new0 (const char *, curves + 1);
  g_autofree double *points = g_new (double, 2 * errors->rows);
  MtAxis x = { "rounds of the fit (trees)", 0, (double) errors->rows, .whole = TRUE };
  MtAxis y = { "error on held-out rows", 0, 0, TRUE };

  for (size_t c = 0; c < curves; c++) {
    keys[c] = c ? data->classes[c - 1] : "all classes";
    for (size_t i = 0; i < errors->rows; i++)
      mt_axis_cover (&y, errors->row[i][c]);
  }
  MtChart chart = mt_chart_plane (x, y, keys, TRUE);

  for (size_t c = curves; c-- > 0;) {
    for (size_t i = 0; i < errors->rows; i++) {
      points[2 * i] = (double) i + 1;
      points[2 * i + 1] = errors->row[i][c];
    }
    mt_chart_curve (&chart, points, errors->rows, c);
  }
  return chart.svg;
}

static void
show_exhibit (MtPage *page, const MtEntry *entry, const MtExhibit *exhibit, guint number)
{
  const MtResults *results = page->analysis->results;
  const char *node = exhibit->class->name;

  switch (exhibit->kind) {
  case MT_EXHIBIT_FILTERS:
    mt_page_figure (page, draw_filters (exhibit->values), mt_word ("filters-%u", number).text,
                    "Filters that %s learned, in %s.", node, entry->name);
    break;
  case MT_EXHIBIT_SPACE:
    mt_page_figure (page, draw_space (results, exhibit->values), mt_word ("space-%u", number).text,
                    "Samples after %s, in %s. Test samples are solid, training samples faint.",
                    node, entry->name);
    break;
  case MT_EXHIBIT_ERRORS:
    mt_page_figure (page, draw_errors (results->data, exhibit->values),
                    mt_word ("errors-%u", number).text, "Out-of-bag error of %s, in %s.", node,
                    entry->name);
    break;
  }
}

void
mt_show_exhibits (MtPage *page)
{
  const MtAnalysis *analysis = page->analysis;
  g_autoptr (GPtrArray) seen = g_ptr_array_new_with_free_func (g_free);
  guint shown[MT_EXHIBIT_ERRORS + 1] = { 0 };

  for (const MtEntry *e = analysis->entries; e < analysis->entries + analysis->n_ranked; e++)
    for (guint i = 0; i < e->result->exhibits->len; i++) {
      const MtExhibit *exhibit = &g_array_index (e->result->exhibits, MtExhibit, i);
      guint before = seen->len;

      if (!exhibit->values->rows || !exhibit->values->cols ||
          shown[exhibit->kind] == MOST_EXHIBITS ||
          mt_add_distinct (seen, mt_digest_text (exhibit->digest)) < before)
        continue;
      if (!before) {
        mt_page_section (page, "What was learned");
        mt_page_element (page, "p", "From the first training part.");
      }
      show_exhibit (page, e, exhibit, ++shown[exhibit->kind]);
    }
}
