#include "report/ranking.h"
#include "evaluate/selection.h"
#include "report/files.h"
#include "report/page.h"
#include <math.h>

static const MtMetric metrics[] = { MT_MEAN_CLASS_ACCURACY, MT_ACCURACY, MT_AUC };

static void
add_columns (MtTable *table, const MtAnalysis *analysis, gboolean full)
{
  mt_table_column (table, "#", MT_RIGHT);
  mt_table_column (table, "variant", MT_LEFT);
  mt_table_column (table, mt_metric_words (analysis->metric), MT_RIGHT);
  mt_table_column (table, "95% interval", MT_RIGHT);
  for (size_t m = 0; m < G_N_ELEMENTS (metrics); m++)
    if (metrics[m] != analysis->metric)
      mt_table_column (table, mt_metric_words (metrics[m]), MT_RIGHT);
  if (full) {
    mt_table_column (table, "false positives", MT_RIGHT);
    mt_table_column (table, "features", MT_RIGHT);
  }
  if (analysis->test == MT_NO_TEST)
    return;
  if (full)
    mt_table_column (table, "difference", MT_RIGHT);
  mt_table_column (table, "p", MT_RIGHT);
  mt_table_column (table, "verdict", MT_LEFT);
}

static void
add_comparison (MtTable *table, const MtAnalysis *analysis, const MtEntry *entry, gboolean full)
{
  const MtComparison *comparison = mt_comparison_of (analysis, entry);

  if (full)
    mt_table_cell (table, mt_word ("%s%s", comparison->difference > 0 ? "+" : "",
                                   mt_score_word (analysis->metric, comparison->difference).text)
                              .text);
  mt_table_cell (table, mt_p_value (comparison->adjusted_p).text);
  mt_table_cell (table, mt_verdict_key (comparison->verdict, analysis->baseline != NULL));
}

MtTable *
mt_ranking_table (const MtAnalysis *analysis, gboolean full)
{
  MtTable *table = mt_table_new ();

  add_columns (table, analysis, full);
  for (size_t i = 0; i < analysis->n_ranked; i++) {
    const MtEntry *entry = &analysis->entries[i];
    const MtScores *scores = &entry->by[analysis->unit].mean;

    mt_table_cell (table, mt_word ("%zu", i + 1).text);
    mt_table_link (table, entry->name,
                   mt_is_detailed (analysis, entry) ? mt_word ("variant-%zu", i + 1).text : NULL);
    mt_table_cell (table, mt_score_word (analysis->metric, entry->score).text);
    mt_table_cell (table, mt_interval_word (analysis->metric, entry->interval).text);
    for (size_t m = 0; m < G_N_ELEMENTS (metrics); m++)
      if (metrics[m] != analysis->metric)
        mt_table_cell (table, mt_score_word (metrics[m], mt_scores_get (scores, metrics[m])).text);
    if (full) {
      mt_table_cell (table, mt_percent (scores->false_positive_rate).text);
      mt_table_cell (table, mt_counted ((size_t) round (entry->features), "").text);
    }
    if (analysis->test != MT_NO_TEST)
      add_comparison (table, analysis, entry, full);
  }
  return table;
}

const char mt_search_caption[] =
    "Ah is the highest validation score, first reached with Nh features. As is the validation "
    "score of all features, first matched with Ns. The test scores are those of Nh and Ns "
    "features. "
    "All are means over the splits.";

MtTable *
mt_search_table (const MtAnalysis *analysis)
{
  static const char *const headings[] = { "Ah", "Nh", "As", "Ns", "test Ah", "test As" };
  MtTable *table = mt_table_new ();

  mt_table_column (table, "variant", MT_LEFT);
  for (size_t i = 0; i < G_N_ELEMENTS (headings); i++)
    mt_table_column (table, headings[i], MT_RIGHT);
  for (const MtEntry *e = analysis->entries; e < analysis->entries + analysis->n_ranked; e++) {
    if (!mt_searched (analysis->results, e->result))
      continue;
    MtSearchScores mean = mt_mean_search_scores (analysis->results, e->result);

    mt_table_cell (table, e->name);
    mt_table_cell (table, mt_score_word (analysis->metric, mean.ah).text);
    mt_table_cell (table, mt_word ("%.1f", mean.nh).text);
    mt_table_cell (table, mt_score_word (analysis->metric, mean.as).text);
    mt_table_cell (table, mt_word ("%.1f", mean.ns).text);
    mt_table_cell (table, mt_score_word (analysis->metric, mean.test_ah).text);
    mt_table_cell (table, mt_score_word (analysis->metric, mean.test_as).text);
  }
  return table;
}

void
mt_write_latex (const MtAnalysis *analysis, MtOutput *output)
{
  g_autoptr (MtTable) table = mt_ranking_table (analysis, FALSE);
  g_autoptr (GString) text = g_string_new ("\\begin{table}\n\\centering\n\\small\n\\caption{");
  g_autofree char *run = mt_run_sentence (analysis), *columns = mt_ranking_caption (analysis);
  g_autofree char *caption = g_strjoin (" ", run, columns, NULL);

  mt_append_latex (text, caption);
  g_string_append (text, "}\n");
  mt_table_append_latex (table, text);
  g_string_append (text, "\\end{table}\n");
  mt_output_write (output, "summary.tex", text);
}
