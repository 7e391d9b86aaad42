/* The sections that set all variants side by side. */
#include "report/page.h"
#include "report/ranking.h"
#include <math.h>

static MtChart
chart_of_variants (const MtAnalysis *analysis, MtAxis axis, const char *const *keys)
{
  g_autofree const char **names = g_new (const char *, analysis->n_ranked);
  g_auto (GStrv) scores = g_new0 (char *, analysis->n_ranked + 1);

  for (size_t i = 0; i < analysis->n_ranked; i++) {
    names[i] = analysis->entries[i].name;
    scores[i] = g_strdup (mt_score_word (analysis->metric, analysis->entries[i].score).text);
  }
  return mt_chart_rows (axis, names, (const char **) scores, analysis->n_ranked, keys);
}

static GString *
draw_ranking (const MtAnalysis *analysis)
{
  static const char *const against_best[] = { "best, or tied with it", "worse", NULL };
  static const char *const against_baseline[] = { "baseline, or tied with it", "worse", "better",
                                                  NULL };
  const char *const *keys = analysis->baseline ? against_baseline : against_best;
  MtAxis axis = mt_score_axis (analysis);

  for (const MtEntry *e = analysis->entries; e < analysis->entries + analysis->n_ranked; e++) {
    mt_axis_cover (&axis, e->score);
    mt_axis_cover (&axis, e->interval.low);
    mt_axis_cover (&axis, e->interval.high);
  }
  MtChart chart = chart_of_variants (analysis, axis, analysis->test == MT_NO_TEST ? NULL : keys);

  for (size_t i = 0; i < analysis->n_ranked; i++) {
    const MtEntry *entry = &analysis->entries[i];
    MtVerdict verdict = mt_comparison_of (analysis, entry)->verdict;
    size_t series = verdict == MT_WORSE ? 1 : verdict == MT_BETTER ? 2 : 0;

    mt_chart_estimate (&chart, i, entry->score, entry->interval.low, entry->interval.high, series);
  }
  return chart.svg;
}

void
mt_show_ranking (MtPage *page)
{
  g_autoptr (MtTable) table = mt_ranking_table (page->analysis, TRUE);
  g_autofree char *caption = mt_ranking_caption (page->analysis);

  mt_page_section (page, "Ranking");
  mt_page_figure (page, draw_ranking (page->analysis), "ranking",
                  "Scores on test %ss, with 95%% intervals.", mt_unit_key (page->analysis->unit));
  mt_table_append_html (table, page->body);
  mt_page_element (page, "small", "%s", caption);
}

static double
part_score (const MtAnalysis *analysis, size_t rank, size_t part)
{
  const MtEntry *entry = &analysis->entries[rank];
  gboolean repeated = analysis->results->splits->repeats > 1;

  return mt_scores_get (&(repeated ? entry->by[analysis->unit].by_repeat : entry->by_split)[part],
                        analysis->metric);
}

void
mt_show_spread (MtPage *page)
{
  const MtAnalysis *analysis = page->analysis;
  const MtSplits *splits = analysis->results->splits;
  size_t parts = splits->repeats > 1 ? splits->repeats : splits->folds;
  const char *part = splits->repeats > 1 ? "repeat" : "fold";
  MtAxis axis = mt_score_axis (analysis);

  if (parts < 2)
    return;
  for (size_t i = 0; i < analysis->n_ranked * parts; i++)
    mt_axis_cover (&axis, part_score (analysis, i / parts, i % parts));
  MtChart chart = chart_of_variants (analysis, axis, NULL);

  for (size_t v = 0; v < analysis->n_ranked; v++)
    for (size_t p = 0; p < parts; p++) {
      double score = part_score (analysis, v, p);
      /* Each part has a height of its own, so that equal scores do not hide each other. */
      double row = (double) v + 0.5 * ((double) p / (double) (parts - 1) - 0.5);

      if (!isnan (score))
        mt_svg_mark (chart.svg, mt_chart_x (&chart, score), mt_chart_y (&chart, row), 2.5, 0);
    }
  mt_page_section (page, "Spread");
  mt_page_figure (page, chart.svg, "spread", "The score in each of the %s.",
                  mt_counted (parts, part).text);
}

/* "10 (3 times), 1 (once)" */
static char *
tally_choices (const MtEntry *entry, size_t splits, size_t setting)
{
  g_autoptr (GPtrArray) values = g_ptr_array_new_with_free_func (g_free);
  g_autofree size_t *counts = g_new0 (size_t, splits);
  GString *text = g_string_new (NULL);

  for (size_t s = 0; s < splits; s++)
    counts[mt_add_distinct (values, g_strdup (entry->result->outcomes[s].tuned_values[setting]))]++;
  for (size_t count = splits; count > 0; count--)
    for (guint i = 0; i < values->len; i++)
      if (counts[i] == count)
        g_string_append_printf (text, "%s%s (%s)", text->len ? ", " : "", (char *) values->pdata[i],
                                count == 1 ? "once" : mt_counted (count, "time").text);
  return g_string_free (text, FALSE);
}

void
mt_show_tuning (MtPage *page)
{
  const MtAnalysis *analysis = page->analysis;
  size_t splits = analysis->results->splits->count;
  g_autoptr (MtTable) table = mt_table_new ();

  mt_table_column (table, "variant", MT_LEFT);
  mt_table_column (table, "parameter", MT_LEFT);
  mt_table_column (table, mt_word ("chosen in %s", mt_counted (splits, "training part").text).text,
                   MT_LEFT);
  for (const MtEntry *e = analysis->entries; e < analysis->entries + analysis->n_ranked; e++) {
    GStrv names = e->result->outcomes[0].tuned_names;

    for (size_t i = 0; names && names[i]; i++) {
      g_autofree char *tally = tally_choices (e, splits, i);

      mt_table_cell (table, i ? "" : e->name);
      mt_table_cell (table, names[i]);
      mt_table_cell (table, tally);
    }
  }
  if (!mt_table_rows (table))
    return;
  mt_page_section (page, "Tuned values");
  mt_table_append_html (table, page->body);
}

void
mt_show_times (MtPage *page)
{
  static const char *const keys[] = { "fitting", "applying", NULL };
  const MtResults *results = page->analysis->results;
  const MtNodeTime *times = (const MtNodeTime *) results->times->data;
  size_t count = results->times->len;
  g_autofree const char **names = g_new (const char *, count);
  g_auto (GStrv) notes = g_new0 (char *, count + 1);
  MtAxis axis = { "seconds, summed over threads" };

  mt_page_section (page, "Time");
  mt_page_element (page, "p",
                   "The run took %.2f s on %s. It computed %s and found %s in the cache.",
                   results->wall_seconds, mt_counted (results->jobs, "thread").text,
                   mt_counted (results->tasks_computed, "task").text,
                   mt_counted (results->tasks_cached, "").text);
  for (size_t i = 0; i < count; i++) {
    double seconds = times[i].fit_seconds + times[i].apply_seconds;

    names[i] = times[i].class->name;
    notes[i] = g_strdup_printf ("%.2f s", seconds);
    mt_axis_cover (&axis, seconds);
  }
  if (axis.high == 0)
    return;
  MtChart chart = mt_chart_rows (axis, names, (const char **) notes, count, keys);

  for (size_t i = 0; i < count; i++) {
    mt_chart_bar (&chart, i, 0, times[i].fit_seconds, 0);
    mt_chart_bar (&chart, i, times[i].fit_seconds, times[i].fit_seconds + times[i].apply_seconds,
                  1);
  }
  mt_page_figure (page, chart.svg, "time", "Time in each node, over all variants and folds.");
}
