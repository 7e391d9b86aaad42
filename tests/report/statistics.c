#include "evaluate/bootstrap.h"
#include "evaluate/significance.h"
#include "report/study.h"
#include <math.h>

START_TEST (corrected_t_matches_a_worked_example)
{
  const double differences[] = { .02, .05, -.01, .03, .04, .00, .06, .01, .03, .02 };
  MtTest test = mt_corrected_t_test (differences, 10, 0.25);

  ck_assert_double_eq_tol (test.statistic, 1.9446, 5e-5);
  ck_assert_double_eq_tol (test.p, 0.0837, 5e-5);
  ck_assert_double_eq (mt_corrected_t_test ((double[]){ 0, 0, 0 }, 3, 0.5).p, 1);
  ck_assert_double_eq (mt_corrected_t_test ((double[]){ .1, .1, .1 }, 3, 0.5).p, 0);
}
END_TEST

/* The density is cos^(freedom - 1) of the angle whose tangent is t / sqrt(freedom). */
static double
integrated_t_tail (double t, double freedom)
{
  enum { STEPS = 100000 };
  double edge = atan (t / sqrt (freedom)), inner = 0, outer = 0;

  for (int i = 0; i < STEPS; i++) {
    double along = (i + 0.5) / STEPS;

    inner += edge * pow (cos (along * edge), freedom - 1);
    outer += (G_PI_2 - edge) * pow (cos (edge + along * (G_PI_2 - edge)), freedom - 1);
  }
  return outer / (inner + outer);
}

START_TEST (t_tails_match_their_integral)
{
  const double cases[][2] = { { 0.3, 1 },      { 2.5, 4 },     { 1.2, 49 },  { 12, 9 },
                              { 1.96, 13595 }, { 1.7, 13595 }, { 0.01, 200 } };

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    ck_assert_double_eq_tol (mt_t_test (-cases[i][0], 1, cases[i][1]).p /
                                 integrated_t_tail (cases[i][0], cases[i][1]),
                             1, 1e-5);
}
END_TEST

START_TEST (holm_matches_a_worked_example)
{
  double p[] = { .04, .01, .03 }, large[] = { .6, .7 };

  mt_holm (p, 3);
  ck_assert_double_eq_tol (p[0], .06, 1e-12);
  ck_assert_double_eq_tol (p[1], .03, 1e-12);
  ck_assert_double_eq_tol (p[2], .06, 1e-12);
  mt_holm (large, 2);
  ck_assert (large[0] == 1 && large[1] == 1);
}
END_TEST

/* The expected values of these two are SciPy's. */
START_TEST (friedman_matches_scipy)
{
  const double scores[5][4] = { { .9, .8, .7, .7 },
                                { .6, .65, .5, .4 },
                                { .8, .7, .75, .6 },
                                { .95, .9, .9, .9 },
                                { .7, .6, .5, .55 } };
  const MtTest expected[] = { { 6.0000000, 0.0497871 }, { 10.4666667, 0.0149887 } };
  size_t treatments = 3 + _i;
  double ranks[20];

  for (size_t b = 0; b < 5; b++)
    mt_ranks (scores[b], treatments, ranks + b * treatments);
  MtTest test = mt_friedman_test (ranks, 5, treatments);

  ck_assert_double_eq_tol (test.statistic, expected[_i].statistic, 1e-6);
  ck_assert_double_eq_tol (test.p, expected[_i].p, 1e-6);
}
END_TEST

START_TEST (wilcoxon_matches_scipy)
{
  const double maize[] = { 6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75 };
  MtTest test = mt_wilcoxon_test (maize, 15);

  ck_assert_double_eq (test.statistic, 24);
  ck_assert_double_eq_tol (test.p, 0.041259765625, 1e-12);
  /* Ranks 1.5, 1.5, 3, 4: three of the 16 ways to sign them sum to 1.5 or less. */
  ck_assert_double_eq_tol (mt_wilcoxon_test ((double[]){ 1, -1, 0, 2, 3 }, 5).p, 6.0 / 16, 1e-12);
  ck_assert_double_eq (mt_wilcoxon_test ((double[]){ 0, 0 }, 2).p, 1);
}
END_TEST

START_TEST (scores_match_a_worked_example)
{
  const float values[] = { .9F, .1F, .6F, .4F, .5F, .5F, .3F, .7F, .5F, .5F, .2F, .8F };
  g_autoptr (MtMatrix) rows = mt_matrix_wrap (values, 6, 2);
  MtScores scores = mt_scores ((guint32[]){ 0, 0, 0, 0, 1, 1 }, rows);

  ck_assert_double_eq_tol (scores.accuracy, 4.0 / 6, 1e-12);
  ck_assert_double_eq_tol (scores.mean_class_accuracy, (0.75 + 0.5) / 2, 1e-12);
  ck_assert_double_eq_tol (scores.false_positive_rate, (0.5 + 0.25) / 2, 1e-12);
  ck_assert_double_eq_tol (scores.auc, 6.5 / 8, 1e-12);
}
END_TEST

/* Lists every case as often as it was drawn, and scores the list. */
static double
literal_score (const MtCases *cases, MtMetric metric, const MtMatrix *rows, const float *weights)
{
  double by_repeat[8];

  for (size_t r = 0; r < cases->splits->repeats; r++) {
    g_autoptr (GArray) picks = g_array_new (FALSE, FALSE, sizeof (guint32));
    g_autoptr (GArray) labels = g_array_new (FALSE, FALSE, sizeof (guint32));
    MtSpan span = mt_cases_of_repeat (cases, r);

    for (guint32 i = span.first; i < span.first + span.count; i++)
      for (int k = 0; k < (int) weights[cases->clusters[i]]; k++) {
        g_array_append_val (picks, i);
        g_array_append_val (labels, cases->labels[i]);
      }
    g_autoptr (MtMatrix) drawn = mt_matrix_pick (rows, (guint32 *) picks->data, picks->len);
    MtScores scores = mt_scores ((guint32 *) labels->data, drawn);

    by_repeat[r] = mt_scores_get (&scores, metric);
  }
  return mt_spread (by_repeat, cases->splits->repeats).mean;
}

static void
assert_same_score (double fast, double literal)
{
  ck_assert_msg (isnan (literal) ? isnan (fast) : fabs (fast - literal) < 1e-9, "%g, not %g", fast,
                 literal);
}

static int
compare_doubles (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static double
quantile (const double *sorted, size_t count, double share)
{
  double below, rest = modf (share * (double) (count - 1), &below);

  return (1 - rest) * sorted[(size_t) below] + rest * sorted[(size_t) below + 1];
}

START_TEST (bootstrap_matches_literal_resampling)
{
  static const char *const protocols[] = { "folds: 3", "split: [40, 20, 40]" };
  MtMetric metric = _i % 3;
  g_autofree char *evaluate =
      g_strdup_printf ("%s, repeats: 2, metric: %s", protocols[_i / 3], mt_metric_key (metric));
  g_autoptr (Study) study = study_new (&(StudyPlan){ 80, 3, 1, 4, evaluate });

  for (size_t s = 0; s < study->splits->count; s++) {
    MtMatrix *rows = study->results->variants[0].outcomes[s].probabilities;

    for (size_t i = 0; i < rows->rows * rows->cols; i++)
      rows->row[0][i] = roundf (rows->row[0][i] * 5) / 5; /* for ties */
  }
  g_autoptr (MtAnalysis) analysis = mt_analysis_new (study->results);
  const MtCases *cases = analysis->cases[MT_UNIT_SAMPLE];
  const MtMatrix *rows = analysis->entries[0].by[MT_UNIT_SAMPLE].probabilities;
  g_autofree MtDraws *draws = mt_bootstrap (cases, metric, &rows, 1, 0);

  for (size_t d = 0; d < MT_DRAWS; d += 7) {
    guint32 counts[20] = { 0 };
    float weights[20];

    mt_bootstrap_draw (cases->n_clusters, 0, d, counts);
    for (size_t g = 0; g < G_N_ELEMENTS (weights); g++)
      weights[g] = (float) counts[g];
    assert_same_score (draws->drawn[d], literal_score (cases, metric, rows, weights));
    for (size_t g = 0; g < G_N_ELEMENTS (weights); g++)
      weights[g] = weights[g] == 0 ? 1.0F : 0.0F;
    assert_same_score (draws->left_out[d], literal_score (cases, metric, rows, weights));
  }
  size_t defined = 0;

  /* A draw of one class has no AUC. */
  for (size_t d = 0; d < MT_DRAWS; d++)
    if (!isnan (draws->drawn[d]))
      draws->drawn[defined++] = draws->drawn[d];
  qsort (draws->drawn, defined, sizeof (double), compare_doubles);
  assert_same_score (analysis->entries[0].interval.low, quantile (draws->drawn, defined, 0.025));
  assert_same_score (analysis->entries[0].interval.high, quantile (draws->drawn, defined, 0.975));
}
END_TEST

START_TEST (curves_enclose_their_auc)
{
  g_autoptr (Study) study = study_new (&(StudyPlan){ 900, 4, 1, 0, "repeats: 2" });
  g_autoptr (MtAnalysis) analysis = mt_analysis_new (study->results);

  for (size_t c = 0; c < 4; c++) {
    const MtClassScores *scores = &analysis->entries[0].by_class[c];
    double area = 0;

    for (size_t i = 0; i < MT_ROC_STEPS; i++)
      area += (scores->curve[i] + scores->curve[i + 1]) / (2 * MT_ROC_STEPS);
    ck_assert_double_eq_tol (area, scores->auc, 1e-3);
  }
}
END_TEST

START_TEST (holm_covers_all_pairs_only_against_the_best)
{
  g_autoptr (Study) study = study_new (&(StudyPlan){ 600, 3, 4, 0, "repeats: 3, baseline: v4" });
  g_autoptr (MtAnalysis) analysis = mt_analysis_new (study->results);
  const MtEntry *best = &analysis->entries[0], *last = &analysis->entries[3];
  double differences[15];

  for (size_t s = 0; s < 15; s++)
    differences[s] = last->by_split[s].mean_class_accuracy - best->by_split[s].mean_class_accuracy;
  double p = mt_corrected_t_test (differences, 15, 0.25).p;

  ck_assert_ptr_eq (analysis->baseline, last);
  ck_assert_double_eq_tol (last->with_best.adjusted_p / p, 6, 1e-9);
  ck_assert_double_eq_tol (best->with_baseline.adjusted_p / p, 3, 1e-9);
  ck_assert (last->with_best.verdict == MT_WORSE && best->with_baseline.verdict == MT_BETTER);
}
END_TEST

static const struct {
  StudyPlan plan;
  MtPairedTest test;
} designs[] = {
  { { 120, 2, 6, 0, "folds: 5" }, MT_CORRECTED_T_TEST },
  { { 120, 3, 6, 4, "folds: 4, repeats: 3" }, MT_CORRECTED_T_TEST },
  { { 120, 3, 6, 5, "folds: groups" }, MT_CORRECTED_T_TEST },
  { { 300, 2, 6, 0, "split: [40, 30, 30]" }, MT_PAIRED_BOOTSTRAP },
  { { 120, 2, 4, 3, "folds: groups, metric: auc, unit: group" }, MT_PAIRED_BOOTSTRAP },
};

START_TEST (equal_variants_are_seldom_called_worse)
{
  enum { RUNS = 200 };
  g_autoptr (Study) study = study_new (&designs[_i].plan);
  size_t count = study->results->n_variants, alarms = 0;

  for (size_t run = 0; run < RUNS; run++) {
    gboolean alarmed = FALSE;

    for (size_t v = 0; v < count; v++)
      study_predict (study, v, 1, run * count + v);
    g_autoptr (MtAnalysis) analysis = mt_analysis_new (study->results);

    for (size_t v = 0; v < count; v++)
      alarmed |= analysis->entries[v].with_best.verdict == MT_WORSE;
    alarms += alarmed;
  }
  g_printerr ("%s: %zu of %d runs\n", designs[_i].plan.evaluate, alarms, RUNS);
  /* 5%, and two standard errors of a count of this many runs. */
  ck_assert_double_le ((double) alarms / RUNS, 0.05 + 2 * sqrt (0.05 * 0.95 / RUNS));
}
END_TEST

START_TEST (a_poor_variant_is_called_worse)
{
  g_autoptr (Study) study = study_new (&designs[_i].plan);

  study_predict (study, 0, -1, 0);
  g_autoptr (MtAnalysis) analysis = mt_analysis_new (study->results);
  const MtEntry *last = &analysis->entries[analysis->n_ranked - 1];

  ck_assert_int_eq (analysis->test, designs[_i].test);
  ck_assert_str_eq (last->name, "v1");
  ck_assert_int_eq (last->with_best.verdict, MT_WORSE);
  ck_assert_double_lt (last->with_best.interval.high, 0);
}
END_TEST

START_TEST (the_winner_among_guesses_is_corrected_to_chance)
{
  enum { RUNS = 40, VARIANTS = 20 };
  g_autoptr (Study) study = study_new (&(StudyPlan){ 90, 2, VARIANTS });
  double raw[RUNS], corrected[RUNS];

  for (size_t run = 0; run < RUNS; run++) {
    for (size_t v = 0; v < VARIANTS; v++)
      study_predict (study, v, 0, run * VARIANTS + v);
    g_autoptr (MtAnalysis) analysis = mt_analysis_new (study->results);

    raw[run] = analysis->entries[0].score;
    corrected[run] = analysis->corrected;
  }
  MtSpread spread = mt_spread (corrected, RUNS);

  ck_assert_double_gt (mt_spread (raw, RUNS).mean, 0.58);
  ck_assert_double_eq_tol (spread.mean, 0.5, 3 * sqrt (spread.variance / RUNS));
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("statistics");
  TCase *tests = test_case (suite, "statistics");

  tcase_add_test (tests, corrected_t_matches_a_worked_example);
  tcase_add_test (tests, t_tails_match_their_integral);
  tcase_add_test (tests, holm_matches_a_worked_example);
  tcase_add_loop_test (tests, friedman_matches_scipy, 0, 2);
  tcase_add_test (tests, wilcoxon_matches_scipy);
  tcase_add_test (tests, scores_match_a_worked_example);
  tcase_add_loop_test (tests, bootstrap_matches_literal_resampling, 0, 6);
  tcase_add_test (tests, curves_enclose_their_auc);
  tcase_add_test (tests, holm_covers_all_pairs_only_against_the_best);
  tcase_add_loop_test (tests, equal_variants_are_seldom_called_worse, 0, G_N_ELEMENTS (designs));
  tcase_add_loop_test (tests, a_poor_variant_is_called_worse, 0, G_N_ELEMENTS (designs));
  tcase_add_test (tests, the_winner_among_guesses_is_corrected_to_chance);
  return suite;
}
