#include "evaluate/inference.h"
#include "evaluate/bootstrap.h"
#include "evaluate/significance.h"
#include <math.h>

typedef struct {
  MtAnalysis *analysis;
  const MtCases *cases;
  MtDraws *draws;   /* for each ranked entry */
  double *by_split; /* for each ranked entry, what the t-test pairs */
  double ratio;     /* of test samples to training samples */
} Evidence;

/* The value that a @share of the draws lies below, interpolated; with @sign -1, above. Only that
 * tail is put in order. */
static double
tail_quantile (const double *values, double share, double sign)
{
  double tail[MT_DRAWS];
  size_t room = (size_t) (share * MT_DRAWS) + 2, kept = 0, defined = 0;

  g_assert (room > 0);
  for (size_t d = 0; d < MT_DRAWS; d++) {
    double value = sign * values[d];

    defined += !isnan (value);
    if (isnan (value) || (kept == room && value >= tail[kept - 1]))
      continue;
    size_t at = kept < room ? kept++ : kept - 1;

    for (; at > 0 && tail[at - 1] > value; at--)
      tail[at] = tail[at - 1];
    tail[at] = value;
  }
  if (kept < 2)
    return NAN;
  double place = share * (double) (defined - 1);
  size_t below = (size_t) place;

  return sign * (tail[below] + (place - (double) below) * (tail[below + 1] - tail[below]));
}

static MtInterval
interval_of (const Evidence *evidence, const double *draws)
{
  if (evidence->cases->n_clusters < 2)
    return (MtInterval){ NAN, NAN };
  return (MtInterval){ tail_quantile (draws, MT_SIGNIFICANCE / 2, 1),
                       tail_quantile (draws, MT_SIGNIFICANCE / 2, -1) };
}

static void
subtract (const double *a, const double *b, size_t count, double *differences)
{
  for (size_t i = 0; i < count; i++)
    differences[i] = a[i] - b[i];
}

/* Adds to @members, and returns how many classes have any. */
static size_t
count_classes (const MtCases *cases, MtSpan span, double *members)
{
  size_t present = 0;

  for (size_t i = span.first; i < span.first + span.count; i++)
    present += members[cases->labels[i]]++ == 0;
  return present;
}

static size_t
classes_in (const MtCases *cases, MtSpan span)
{
  g_autofree double *members = g_new0 (double, cases->classes);

  return count_classes (cases, span, members);
}

static gboolean
a_fold_lacks_a_class (const MtCases *cases)
{
  for (size_t s = 0; s < cases->splits->count; s++)
    if (classes_in (cases, mt_cases_of_split (cases, s)) <
        classes_in (cases, mt_cases_of_repeat (cases, s / cases->splits->folds)))
      return TRUE;
  return FALSE;
}

/* Each fold's part of its repeat's pooled mean class accuracy, times the number of folds. The
 * fold's own would weigh a rare class by how many folds it reached. */
static void
share_among_folds (const MtCases *cases, const MtMatrix *probabilities, double *by_split)
{
  size_t folds = cases->splits->folds;

  for (size_t r = 0; r < cases->splits->repeats; r++) {
    g_autofree double *members = g_new0 (double, cases->classes);
    size_t present = count_classes (cases, mt_cases_of_repeat (cases, r), members);

    for (size_t s = r * folds; s < (r + 1) * folds; s++)
      for (size_t i = cases->starts[s]; i < cases->starts[s + 1]; i++)
        if (mt_most_probable (probabilities->row[i], cases->classes) == cases->labels[i])
          by_split[s] += (double) folds / ((double) present * members[cases->labels[i]]);
  }
}

/* NULL where the splits have no scores that can be paired. */
static double *
scores_by_split (const MtAnalysis *analysis)
{
  const MtCases *cases = analysis->cases[analysis->unit];
  size_t splits = cases->splits->count;
  gboolean lacking = a_fold_lacks_a_class (cases);
  gboolean groups_span_folds = analysis->unit == MT_UNIT_GROUP && cases->splits->folds > 1 &&
                               analysis->results->spec->evaluate.groups == MT_GROUPS_IGNORE;

  if (splits < 2 || groups_span_folds || (lacking && analysis->metric == MT_AUC))
    return NULL;
  double *scores = g_new0 (double, analysis->n_ranked *splits);

  for (size_t v = 0; v < analysis->n_ranked; v++) {
    const MtEntry *entry = &analysis->entries[v];

    if (lacking && analysis->metric == MT_MEAN_CLASS_ACCURACY)
      share_among_folds (cases, entry->by[analysis->unit].probabilities, scores + v * splits);
    else
      for (size_t s = 0; s < splits; s++)
        scores[v * splits + s] = mt_scores_get (&entry->by_split[s], analysis->metric);
  }
  return scores;
}

static double
test_ratio (const MtSplits *splits)
{
  double tested = 0, trained = 0;

  for (size_t s = 0; s < splits->count; s++) {
    tested += (double) splits->at[s].test.count;
    trained += (double) splits->at[s].train.count;
  }
  return tested / trained;
}

static MtTest
test_pair (const Evidence *evidence, size_t a, size_t b)
{
  const MtEntry *entries = evidence->analysis->entries;
  size_t splits = evidence->cases->splits->count;
  g_autofree double *differences = g_new (double, MAX (splits, MT_DRAWS));

  if (evidence->by_split) {
    subtract (evidence->by_split + a * splits, evidence->by_split + b * splits, splits,
              differences);
    return mt_corrected_t_test (differences, splits, evidence->ratio);
  }

  /* The draws give the standard error. Counting them could give no p below 1 / MT_DRAWS, which
   * Holm's correction over many pairs would never let pass. */
  double clusters = (double) evidence->cases->n_clusters;

  subtract (evidence->draws[a].drawn, evidence->draws[b].drawn, MT_DRAWS, differences);
  return mt_t_test (entries[a].score - entries[b].score,
                    mt_spread (differences, MT_DRAWS).variance * clusters / (clusters - 1),
                    clusters - 1);
}

static MtVerdict
judge (const MtComparison *comparison, double statistic)
{
  /* Folds of unequal size can lean one way and the pooled scores the other. */
  if (comparison->adjusted_p >= MT_SIGNIFICANCE || comparison->difference * statistic <= 0)
    return MT_TIED;
  return comparison->difference < 0 ? MT_WORSE : MT_BETTER;
}

/* Compares every entry with the @reference. The best was @picked from all, so the family of tests
 * is then every pair. */
static void
compare_with (const Evidence *evidence, size_t reference, gboolean picked)
{
  MtAnalysis *analysis = evidence->analysis;
  size_t count = analysis->n_ranked, family = 0;
  g_autofree double *adjusted = g_new0 (double, picked ? count *(count + 1) / 2 : count);
  g_autofree MtTest *tests = g_new0 (MtTest, count);
  gboolean tested = analysis->test != MT_NO_TEST;

  for (size_t v = 0; tested && v < count; v++)
    if (v != reference) {
      tests[v] = test_pair (evidence, v, reference);
      adjusted[family++] = tests[v].p;
    }
  for (size_t a = 1; tested && picked && a < count; a++)
    for (size_t b = a + 1; b < count; b++)
      adjusted[family++] = test_pair (evidence, a, b).p;
  mt_holm (adjusted, family);

  for (size_t v = 0; v < count; v++) {
    MtEntry *entry = &analysis->entries[v];
    MtComparison *comparison = picked ? &entry->with_best : &entry->with_baseline;
    double differences[MT_DRAWS];

    *comparison = (MtComparison){ NAN, { NAN, NAN }, NAN, NAN, MT_IS_REFERENCE };
    if (v == reference)
      continue;
    subtract (evidence->draws[v].drawn, evidence->draws[reference].drawn, MT_DRAWS, differences);
    comparison->difference = entry->score - analysis->entries[reference].score;
    comparison->interval = interval_of (evidence, differences);
    comparison->verdict = MT_UNTESTED;
    if (tested) {
      comparison->p = tests[v].p;
      comparison->adjusted_p = adjusted[v - (v > reference)];
      comparison->verdict = judge (comparison, tests[v].statistic);
    }
  }
}

/* What the best on the drawn clusters scores on the others. Equals are averaged: taking the first
 * would favour the winner on all clusters. */
static double
score_of_pick (const MtDraws *draws, size_t count, size_t d)
{
  double best = -1, sum = 0, equals = 0;

  for (size_t v = 0; v < count; v++)
    best = MAX (best, draws[v].drawn[d]);
  for (size_t v = 0; v < count; v++)
    if (draws[v].drawn[d] > best - MT_SAME_SCORE) {
      sum += draws[v].left_out[d];
      equals++;
    }
  return sum / equals;
}

static void
correct_for_picking (const Evidence *evidence)
{
  MtAnalysis *analysis = evidence->analysis;
  double scores[MT_DRAWS];

  for (size_t d = 0; d < MT_DRAWS; d++)
    scores[d] =
        analysis->n_ranked > 1 ? score_of_pick (evidence->draws, analysis->n_ranked, d) : NAN;
  analysis->corrected = mt_spread (scores, MT_DRAWS).mean;
  analysis->corrected_interval = interval_of (evidence, scores);
}

void
mt_infer (MtAnalysis *analysis)
{
  const MtCases *cases = analysis->cases[analysis->unit];
  size_t count = analysis->n_ranked;
  g_autofree const MtMatrix **probabilities = g_new (const MtMatrix *, count);

  for (size_t v = 0; v < count; v++)
    probabilities[v] = analysis->entries[v].by[analysis->unit].probabilities;
  g_autofree MtDraws *draws = mt_bootstrap (cases, analysis->metric, probabilities, count,
                                            analysis->results->spec->evaluate.seed);
  g_autofree double *by_split = scores_by_split (analysis);
  Evidence evidence = { analysis, cases, draws, by_split, test_ratio (cases->splits) };

  if (count > 1 && cases->n_clusters > 1 && !isnan (analysis->entries[0].score))
    analysis->test = by_split ? MT_CORRECTED_T_TEST : MT_PAIRED_BOOTSTRAP;
  for (size_t v = 0; v < count; v++)
    analysis->entries[v].interval = interval_of (&evidence, draws[v].drawn);
  compare_with (&evidence, 0, TRUE);
  if (analysis->baseline)
    compare_with (&evidence, analysis->baseline - analysis->entries, FALSE);
  correct_for_picking (&evidence);
}
