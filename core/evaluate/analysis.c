#include "evaluate/analysis.h"
#include "evaluate/inference.h"
#include "evaluate/significance.h"
#include <math.h>
#include <stdlib.h>

static MtScores
scores_of_span (const MtCases *cases, const MtScored *scored, MtSpan span)
{
  MtMatrix rows = mt_matrix_slice (scored->probabilities, span.first, span.count);

  return mt_scores (cases->labels + span.first, &rows);
}

/* Over the repeats in which each score is defined. */
static MtScores
mean_scores (const MtScores *scores, size_t count)
{
  MtScores sum = { 0 };
  double with_negatives = 0;

  for (size_t r = 0; r < count; r++) {
    sum.accuracy += scores[r].accuracy;
    sum.mean_class_accuracy += scores[r].mean_class_accuracy;
    if (!isnan (scores[r].auc)) {
      sum.false_positive_rate += scores[r].false_positive_rate;
      sum.auc += scores[r].auc;
      with_negatives++;
    }
  }
  return (MtScores){ sum.accuracy / (double) count, sum.mean_class_accuracy / (double) count,
                     sum.false_positive_rate / with_negatives, sum.auc / with_negatives };
}

static void
score_cases (MtScored *scored, const MtCases *cases, const MtOutcome *outcomes)
{
  size_t classes = cases->classes, repeats = cases->splits->repeats;

  scored->probabilities = mt_cases_probabilities (cases, outcomes);
  scored->by_repeat = g_new (MtScores, repeats);
  for (size_t r = 0; r < repeats; r++)
    scored->by_repeat[r] = scores_of_span (cases, scored, mt_cases_of_repeat (cases, r));
  scored->mean = mean_scores (scored->by_repeat, repeats);
  scored->confusion = g_new0 (guint32, classes * classes);
  for (size_t i = 0; i < cases->count; i++)
    scored->confusion[cases->labels[i] * classes +
                      mt_most_probable (scored->probabilities->row[i], classes)]++;
}

static void
score_entry (size_t index, void *data)
{
  const MtAnalysis *analysis = data;
  const MtVariantResult *result = &analysis->results->variants[index];
  size_t splits = analysis->results->splits->count;
  MtEntry *entry = &analysis->entries[index];

  entry->name = result->variant->name;
  entry->result = result;
  if (result->error)
    return;
  for (size_t unit = 0; unit < G_N_ELEMENTS (entry->by); unit++)
    if (analysis->cases[unit])
      score_cases (&entry->by[unit], analysis->cases[unit], result->outcomes);
  const MtCases *cases = analysis->cases[analysis->unit];
  const MtScored *scored = &entry->by[analysis->unit];

  entry->score = mt_scores_get (&scored->mean, analysis->metric);
  entry->by_class = mt_class_scores (cases, scored->probabilities, scored->confusion);
  entry->by_split = g_new (MtScores, splits);
  for (size_t s = 0; s < splits; s++) {
    entry->by_split[s] = scores_of_span (cases, scored, mt_cases_of_split (cases, s));
    entry->features += (double) result->outcomes[s].features;
  }
  entry->features /= (double) splits;
}

/* Rounded, so that the order of a sum cannot part equals. */
static double
standing (const MtEntry *entry)
{
  if (entry->result->error)
    return -2;
  return isnan (entry->score) ? -1 : round (entry->score / MT_SAME_SCORE);
}

static int
compare_entries (const void *first, const void *second)
{
  const MtEntry *a = first, *b = second;

  if (standing (a) != standing (b))
    return standing (a) > standing (b) ? -1 : 1;
  return (a->result > b->result) - (a->result < b->result);
}

MtAnalysis *
mt_analysis_new (const MtResults *results)
{
  const MtEvaluateSpec *spec = &results->spec->evaluate;
  MtAnalysis *analysis = g_new (MtAnalysis, 1);

  *analysis = (MtAnalysis){ .results = results,
                            .metric = spec->metric,
                            .unit = spec->unit,
                            .entries = g_new0 (MtEntry, results->n_variants),
                            .n_entries = results->n_variants };
  analysis->cases[MT_UNIT_SAMPLE] = mt_cases_new (results->data, results->splits, MT_UNIT_SAMPLE);
  if (spec->unit == MT_UNIT_GROUP || mt_groups_can_be_scored (results->data))
    analysis->cases[MT_UNIT_GROUP] = mt_cases_new (results->data, results->splits, MT_UNIT_GROUP);

  mt_parallel_for (analysis->n_entries, score_entry, analysis);
  qsort (analysis->entries, analysis->n_entries, sizeof (MtEntry), compare_entries);
  for (size_t i = 0; i < analysis->n_entries && !analysis->entries[i].result->error; i++) {
    analysis->n_ranked++;
    if (g_strcmp0 (analysis->entries[i].name, spec->baseline) == 0)
      analysis->baseline = &analysis->entries[i];
  }
  mt_infer (analysis);
  return analysis;
}

void
mt_analysis_free (MtAnalysis *analysis)
{
  for (size_t unit = 0; unit < G_N_ELEMENTS (analysis->cases); unit++) {
    for (size_t i = 0; i < analysis->n_entries; i++) {
      MtScored *scored = &analysis->entries[i].by[unit];

      mt_matrix_free (scored->probabilities);
      g_free (scored->by_repeat);
      g_free (scored->confusion);
    }
    g_clear_pointer (&analysis->cases[unit], mt_cases_free);
  }
  for (size_t i = 0; i < analysis->n_entries; i++) {
    g_free (analysis->entries[i].by_split);
    g_free (analysis->entries[i].by_class);
  }
  g_free (analysis->entries);
  g_free (analysis);
}
