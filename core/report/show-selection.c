/* What selectors kept, and how that scored. */
#include "evaluate/selection.h"
#include "report/page.h"
#include "report/ranking.h"
#include <math.h>

enum { MOST_FEATURES = 25 };

/* Over the splits that scored as many features at this point as the first did. */
static double
mean_point (const MtResults *results, const MtVariantResult *result, size_t point)
{
  double sum = 0;
  size_t splits = 0;

  for (size_t s = 0; s < results->splits->count; s++) {
    const MtCurve *curve = &result->outcomes[s].curve;

    if (point < curve->points && curve->counts[point] == result->outcomes[0].curve.counts[point]) {
      sum += curve->scores[point];
      splits++;
    }
  }
  return sum / (double) splits;
}

static void
show_curves (MtPage *page)
{
  const MtAnalysis *analysis = page->analysis;
  const char *keys[MT_DETAILED + 1] = { NULL };
  double *curves[MT_DETAILED];
  size_t points[MT_DETAILED], count = 0;
  MtAxis x = { "features kept", .whole = TRUE }, y = mt_score_axis (analysis);

  for (size_t v = 0; v < analysis->n_ranked && count < MT_DETAILED; v++) {
    const MtVariantResult *result = analysis->entries[v].result;

    if (!mt_searched (analysis->results, result))
      continue;
    keys[count] = analysis->entries[v].name;
    points[count] = result->outcomes[0].curve.points;
    curves[count] = g_new (double, 2 * points[count]);
    for (size_t i = 0; i < points[count]; i++) {
      mt_axis_cover (&x, curves[count][2 * i] = (double) result->outcomes[0].curve.counts[i]);
      mt_axis_cover (&y, curves[count][2 * i + 1] = mean_point (analysis->results, result, i));
    }
    count++;
  }
  MtChart chart = mt_chart_plane (x, y, keys, TRUE);

  while (count-- > 0) {
    mt_chart_curve (&chart, curves[count], points[count], count);
    g_free (curves[count]);
  }
  mt_page_figure (page, chart.svg, "curves",
                  "The validation score of the top features, as a mean over the splits.");
}

static void
show_stability (MtPage *page, const GPtrArray *selecting)
{
  const MtResults *results = page->analysis->results;
  g_autofree const char **names = g_new (const char *, selecting->len);
  g_autofree double *stability = g_new (double, selecting->len);
  g_auto (GStrv) notes = g_new0 (char *, selecting->len + 1);

  for (guint i = 0; i < selecting->len; i++) {
    const MtEntry *entry = selecting->pdata[i];
    g_autoptr (GArray) kept = mt_kept_features (results, entry->result);

    names[i] = entry->name;
    stability[i] = mt_selection_stability (kept, results->splits->count);
    notes[i] = g_strdup_printf ("%s, keeping %.0f of %zu", mt_percent (stability[i]).text,
                                entry->features, entry->result->outcomes[0].selection.of);
  }
  MtChart chart = mt_chart_rows ((MtAxis){ "overlap between splits", 0, 1, TRUE }, names,
                                 (const char **) notes, selecting->len, NULL);

  for (guint i = 0; i < selecting->len; i++)
    mt_chart_bar (&chart, i, 0, stability[i], 0);
  mt_page_figure (page, chart.svg, "stability",
                  "Stability: of the features that either of two splits kept, the share that both "
                  "did. It rises by itself as more features are kept.");
}

void
mt_show_selection (MtPage *page)
{
  const MtAnalysis *analysis = page->analysis;
  g_autoptr (GPtrArray) selecting = g_ptr_array_new ();
  g_autoptr (MtTable) searches = mt_search_table (analysis);

  for (size_t v = 0; v < analysis->n_ranked; v++)
    if (analysis->entries[v].result->outcomes[0].selection.count)
      g_ptr_array_add (selecting, &analysis->entries[v]);
  if (!mt_table_rows (searches) && (!selecting->len || analysis->results->splits->count < 2))
    return;
  mt_page_section (page, "Feature selection");
  if (mt_table_rows (searches)) {
    mt_table_append_html (searches, page->body);
    mt_page_element (page, "small", "%s", mt_search_caption);
    g_string_append (page->body, "<br>");
    show_curves (page);
  }
  if (selecting->len && analysis->results->splits->count > 1)
    show_stability (page, selecting);
}

void
mt_show_kept_features (MtPage *page, const MtEntry *entry)
{
  const MtResults *results = page->analysis->results;
  g_autoptr (GArray) kept = mt_kept_features (results, entry->result);
  const MtKeptFeature *features = (const MtKeptFeature *) kept->data;
  size_t count = MIN (kept->len, MOST_FEATURES);
  g_auto (GStrv) notes = g_new0 (char *, count + 1);
  const char *names[MOST_FEATURES];
  MtAxis axis = { "the selector's score" };

  if (!count)
    return;
  for (size_t i = 0; i < count; i++) {
    names[i] = features[i].name;
    notes[i] = g_strdup_printf ("rank %.1f, kept in %zu of %zu", features[i].rank,
                                features[i].splits, results->splits->count);
    mt_axis_cover (&axis, features[i].score);
  }
  MtChart chart = mt_chart_rows (axis, names, (const char **) notes, count, NULL);

  for (size_t i = 0; i < count; i++)
    mt_chart_bar (&chart, i, 0, features[i].score, 0);
  mt_page_figure (page, chart.svg,
                  mt_word ("features-%zu", mt_rank_of (page->analysis, entry)).text,
                  "The features kept most often, by mean rank. selected.csv has them all.");
}
