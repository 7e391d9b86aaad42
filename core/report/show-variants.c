/* Each variant, class by class. */
#include "report/page.h"
#include <math.h>

/* Past this, a matrix is too fine to read. */
enum { MOST_MATRIX_CLASSES = 100 };

static void
draw_count (GString *svg, double x, double y, double side, guint32 count, size_t tested)
{
  double share = (double) count / (double) tested, depth = 0.08 + 0.92 * share;
  MtWord fill = mt_word ("#%02x%02x%02x", (guint) (255 - 255 * depth), (guint) (255 - 160 * depth),
                         (guint) (255 - 95 * depth));

  mt_svg_box (svg, x + 0.5, y + 0.5, side - 1, side - 1, fill.text);
  mt_svg_text (svg, x + side / 2, y + side / 2, MT_MIDDLE, share > 0.6 ? "#ffffff" : MT_INK,
               mt_word ("%u", count).text);
}

static GString *
draw_confusion (const MtDataset *data, const MtEntry *entry, const guint32 *counts)
{
  size_t classes = data->n_classes;
  guint32 largest = 0;

  for (size_t i = 0; i < classes * classes; i++)
    largest = MAX (largest, counts[i]);
  double names = mt_svg_widest ((const char **) data->classes, classes);
  double side = MAX (mt_svg_width (mt_word ("%u", largest).text) + 8, 240.0 / MAX (classes, 4));
  gboolean upright = names <= side;
  double left = names + 36, size = side * (double) classes, below = upright ? 14 : 0.71 * names + 8;
  GString *svg = mt_svg_new (left + size + 10, size + below + 42);

  for (size_t c = 0; c <= classes; c++) {
    double offset = side * (double) c;

    mt_svg_line (svg, left + offset, 8, left + offset, 8 + size, MT_RULE, 1);
    mt_svg_line (svg, left, 8 + offset, left + size, 8 + offset, MT_RULE, 1);
  }
  for (size_t c = 0; c < classes; c++) {
    double middle = side * ((double) c + 0.5);

    mt_svg_name (svg, left - 6, 8 + middle, MT_END, data->classes[c]);
    mt_svg_name (svg, left + middle, size + 19, upright ? MT_MIDDLE : MT_SLANTED_END,
                 data->classes[c]);
    for (size_t predicted = 0; predicted < classes; predicted++, counts++)
      if (*counts)
        draw_count (svg, left + side * (double) predicted, 8 + side * (double) c, side, *counts,
                    entry->by_class[c].tested);
  }
  mt_svg_text (svg, 12, 8 + size / 2, MT_UPWARD_MIDDLE, MT_INK, "true class");
  mt_svg_text (svg, left + size / 2, size + below + 28, MT_MIDDLE, MT_INK, "predicted class");
  return svg;
}

/* How many classes have a smaller area, ties going by their order. */
static size_t
weaker_classes (const MtClassScores *scores, size_t classes, size_t of)
{
  size_t weaker = 0;

  for (size_t c = 0; c < classes; c++)
    weaker += scores[c].auc < scores[of].auc || (scores[c].auc == scores[of].auc && c < of);
  return weaker;
}

static void
draw_roc_curve (const MtChart *chart, const MtClassScores *scores, size_t series)
{
  double points[2 * (MT_ROC_STEPS + 2)] = { 0 };

  for (size_t i = 0; i <= MT_ROC_STEPS; i++) {
    points[2 * i + 2] = (double) i / MT_ROC_STEPS;
    points[2 * i + 3] = scores->curve[i];
  }
  mt_chart_curve (chart, points, MT_ROC_STEPS + 2, series);
}

static gboolean
colours_all_classes (const MtDataset *data)
{
  return data->n_classes <= MT_COLOURS + 3;
}

static GString *
draw_roc (const MtDataset *data, const MtClassScores *scores)
{
  g_auto (GStrv) keys = g_new0 (char *, data->n_classes + 1);
  g_autofree size_t *series = g_new (size_t, data->n_classes);
  size_t named = 0;

  for (size_t c = 0; c < data->n_classes; c++) {
    g_autofree char *name = mt_shorten (data->classes[c], 36);

    series[c] = MT_BACKGROUND;
    if (isnan (scores[c].auc) ||
        (!colours_all_classes (data) && weaker_classes (scores, data->n_classes, c) >= MT_COLOURS))
      continue;
    keys[named] = g_strdup_printf ("%s (AUC %.3f)", name, scores[c].auc);
    series[c] = named++;
  }
  MtChart chart =
      mt_chart_plane ((MtAxis){ "false-positive rate", 0, 1, TRUE },
                      (MtAxis){ "true-positive rate", 0, 1, TRUE }, (const char **) keys, TRUE);

  mt_chart_curve (&chart, (double[]){ 0, 0, 1, 1 }, 2, MT_BACKGROUND);
  for (int in_front = FALSE; in_front <= TRUE; in_front++)
    for (size_t c = 0; c < data->n_classes; c++)
      if (!isnan (scores[c].auc) && (series[c] != MT_BACKGROUND) == in_front)
        draw_roc_curve (&chart, &scores[c], series[c]);
  return chart.svg;
}

static GString *
draw_classes (const MtDataset *data, const MtClassScores *scores)
{
  static const char *const keys[] = { "precision", "recall", NULL };
  g_auto (GStrv) notes = g_new0 (char *, data->n_classes + 1);
  MtAxis axis = { "", 1, 1, TRUE };

  for (size_t c = 0; c < data->n_classes; c++) {
    notes[c] =
        g_strdup_printf ("%s, %s, AUC %s", mt_percent (scores[c].precision).text,
                         mt_percent (scores[c].recall).text, mt_decimal (scores[c].auc).text);
    mt_axis_cover (&axis, scores[c].precision);
    mt_axis_cover (&axis, scores[c].recall);
  }
  MtChart chart = mt_chart_rows (axis, (const char **) data->classes, (const char **) notes,
                                 data->n_classes, keys);

  for (size_t i = 0; i < 2 * data->n_classes; i++) {
    size_t c = i / 2, series = i % 2;
    double value = series ? scores[c].recall : scores[c].precision;

    if (!isnan (value))
      mt_svg_mark (chart.svg, mt_chart_x (&chart, value),
                   mt_chart_y (&chart, (double) c + (series ? 0.16 : -0.16)), 3.5, series);
  }
  return chart.svg;
}

static void
show_variant (MtPage *page, const MtEntry *entry)
{
  const MtAnalysis *analysis = page->analysis;
  const MtDataset *data = analysis->results->data;
  size_t rank = mt_rank_of (analysis, entry);

  /* A browser opens the details when a link leads to something inside them. */
  g_string_append (page->body, rank == 1 ? "<details open>" : "<details>");
  mt_page_element (page, "summary", "%zu. %s: %s", rank, entry->name,
                   mt_score_word (analysis->metric, entry->score).text);
  g_string_append_printf (page->body, "<div id=\"variant-%zu\">\n", rank);
  if (data->n_classes <= MOST_MATRIX_CLASSES)
    mt_page_figure (page, draw_confusion (data, entry, entry->by[analysis->unit].confusion),
                    mt_word ("confusion-%zu", rank).text,
                    "Confusion matrix (%s), shaded by the share of the true class.",
                    mt_confusion_words (analysis).text);
  mt_page_figure (page, draw_roc (data, entry->by_class), mt_word ("roc-%zu", rank).text,
                  "ROC curves of each class against the rest%s.",
                  colours_all_classes (data) ? "" : "; the weakest classes are in colour");
  mt_page_figure (page, draw_classes (data, entry->by_class), mt_word ("classes-%zu", rank).text,
                  "Precision and recall by class.");
  mt_show_kept_features (page, entry);
  g_string_append (page->body, "</div></details>\n");
}

void
mt_show_variants (MtPage *page)
{
  const MtAnalysis *analysis = page->analysis;

  mt_page_section (page, "By class");
  for (const MtEntry *e = analysis->entries; e < analysis->entries + analysis->n_ranked; e++)
    if (mt_is_detailed (analysis, e))
      show_variant (page, e);
  if (analysis->n_ranked > MT_DETAILED)
    mt_page_element (page, "p", "results.json has these numbers for all %zu variants.",
                     analysis->n_ranked);
}
