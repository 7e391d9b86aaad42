/* Selectors that search on validation samples, and `keep`. */
#include "classifiers/samples.h"
#include "support/command.h"
#include <math.h>

enum { COLS = 12, SIGNALS = 3 };

static Samples *known, *held;

static MtTraining *
validating (void)
{
  static MtHoldout holdout;
  static MtTraining training;

  known = samples_new (150, COLS, SIGNALS, 1.5, 1);
  held = samples_new (120, COLS, SIGNALS, 1.5, 2);
  holdout = (MtHoldout){ training_on (known), held->x, held->labels };
  training = *holdout.training;
  training.holdouts = &holdout;
  training.n_holdouts = 1;
  training.metric = MT_ACCURACY;
  return &training;
}

/* By a fresh knn, with the columns whose bit is clear set to 0. */
static double
count_right (const Samples *from, const Samples *to, guint columns)
{
  g_autoptr (MtMatrix) x = mt_matrix_new (from->x->rows, COLS),
                       probe = mt_matrix_new (to->x->rows, COLS);
  double right = 0;

  for (size_t i = 0; i < x->rows * COLS; i++)
    x->row[0][i] = columns >> i % COLS & 1 ? from->x->row[0][i] : 0;
  for (size_t i = 0; i < probe->rows * COLS; i++)
    probe->row[0][i] = columns >> i % COLS & 1 ? to->x->row[0][i] : 0;
  g_autoptr (MtMatrix) out = classify ("knn", &(Samples){ x, from->labels }, probe);

  for (size_t i = 0; i < out->rows; i++)
    right += most_probable (out, i) == to->labels[i];
  return right;
}

START_TEST (sfs_takes_the_best_column_each_round)
{
  g_autoptr (MtNode) node = fit_node ("sfs: {patience: 2}", validating ());
  MtRanking ranking = mt_ranking_get (node->state);
  guint taken = 0;

  ck_assert_uint_eq (ranking.count, ranking.chosen + 3);
  ck_assert_uint_eq (node->cols, ranking.chosen);
  for (size_t r = 0; r < ranking.count; r++) {
    double best = 0;
    guint column = 0;

    for (guint j = 0; j < COLS; j++) {
      double right =
          count_right (known, held, taken | 1 << j) + count_right (held, known, taken | 1 << j);

      if (!(taken >> j & 1) && right > best) {
        best = right;
        column = j;
      }
    }
    ck_assert_uint_eq (ranking.order[r], column);
    ck_assert_double_eq_tol (ranking.scores[r], best / 270, 1e-12);
    ck_assert_double_le (ranking.scores[r], ranking.scores[ranking.chosen - 1]);
    taken |= 1 << column;
  }
}
END_TEST

/* With two filters, a column is tried only where both put it in one block. The blocks of 12 ranks
 * end at 6, 9, 11 and 12. */
START_TEST (hybrid_follows_the_papers_steps)
{
  static const size_t block_of[COLS] = { 0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3 };
  const MtTraining *training = validating ();
  g_autoptr (MtNode) node =
      fit_node ("hybrid: {filters: [anova, info-gain], classifier: knn}", training);
  g_autoptr (MtNode) a = fit_node ("anova", training), b = fit_node ("info-gain", training);
  size_t ranks[COLS][2];
  guint expected = 0, chosen = 0;

  for (size_t r = 0; r < COLS; r++)
    ranks[mt_ranking_get (a->state).order[r]][0] = ranks[mt_ranking_get (b->state).order[r]][1] = r;
  for (size_t block = 0; block < 4; block++)
    for (size_t sum = 0; sum < 2 * COLS; sum++)
      for (guint j = 0; j < COLS; j++)
        if (ranks[j][0] + ranks[j][1] == sum && block_of[ranks[j][0]] == block &&
            block_of[ranks[j][1]] == block &&
            (!block ||
             count_right (known, held, expected | 1 << j) > count_right (known, held, expected)))
          expected |= 1 << j;
  for (size_t r = 0; r < node->cols; r++)
    chosen |= 1 << mt_ranking_get (node->state).order[r];
  ck_assert_uint_eq (chosen, expected);
  ck_assert_uint_eq (chosen & 7, 7);
}
END_TEST

START_TEST (wrappers_find_the_signal_with_any_classifier)
{
  static const char *const steps[] = { "rsfs: {trials: 2000}",
                                       "rsfs: {trials: 500, classifier: {forest: {trees: 5}}}",
                                       "sfs: {classifier: svm}",
                                       "sfs: {classifier: {svm: {kernel: rbf, cost: 1}}}" };
  g_autoptr (MtNode) node = fit_node (steps[_i], validating ());
  MtRanking ranking = mt_ranking_get (node->state);

  ck_assert (ranking.chosen >= 2 && ranking.chosen <= 6);
  ck_assert (ranking.order[0] < SIGNALS && ranking.order[1] < SIGNALS);
}
END_TEST

START_TEST (keep_follows_the_curve)
{
  static const char *const metrics[] = { "accuracy", "auc" };

  write_table ("t.csv", (TableShape){ 300, 20, 1.2, 0, 3 });
  write_text ("p.yaml", "pipeline:\n- compare: {best: [anova: {step: 3}], match: [anova: {keep: "
                        "match, step: 3}]}\n- svm: {kernel: rbf}\nevaluate: {split: [40, 30, 30]}");
  microtome (0, "run p.yaml t.csv --set evaluate.metric=%s", metrics[_i]);
  g_auto (GStrv) variants = csv_column ("results/summary.csv", "variant");
  g_auto (GStrv) features = csv_column ("results/selected.csv", "feature");
  double best = 0, best_count = 0, match_count = 0,
         all = csv_number ("results/curves.csv", "score", 6);

  ck_assert_double_eq (csv_number ("results/curves.csv", "features", 6), 20);
  for (size_t p = 7; p-- > 0;) {
    double score = csv_number ("results/curves.csv", "score", p),
           count = csv_number ("results/curves.csv", "features", p);

    best_count = score >= best ? count : best_count;
    match_count = score >= all ? count : match_count;
    best = fmax (best, score);
  }
  size_t row_of_best = !g_str_equal (variants[0], "best");

  ck_assert_double_eq (csv_number ("results/summary.csv", "features", row_of_best), best_count);
  ck_assert_double_eq (csv_number ("results/summary.csv", "features", !row_of_best), match_count);
  ck_assert_double_eq (g_strv_length (features), best_count + match_count);
  ck_assert (g_file_test ("results/figures/curves.svg", G_FILE_TEST_EXISTS));
}
END_TEST

START_TEST (a_search_skips_counts_that_later_steps_refuse)
{
  write_table ("t.csv", (TableShape){ 60, 8, 2, 0, 1 });
  write_text ("p.yaml", "pipeline: [anova, pca: {dims: 5}, svm]");
  microtome (0, "run p.yaml t.csv");
  ck_assert_double_eq (csv_number ("results/curves.csv", "features", 0), 5);
  ck_assert_double_eq (csv_number ("results/curves.csv", "features", 3), 8);
  assert_contains (microtome (2, "run p.yaml t.csv --set pca.dims=9"), "pca: dims is 9");
}
END_TEST

START_TEST (every_branch_lists_its_selection)
{
  write_table ("t.csv", (TableShape){ 60, 8, 3, 0, 1 });
  write_text ("p.yaml", "pipeline: [concat: [[anova: {keep: 3}], [chi2: {keep: 1}]], "
                        "knn]\nevaluate: {split: [70, 30]}");
  microtome (0, "run p.yaml t.csv");
  g_auto (GStrv) features = csv_column ("results/selected.csv", "feature");
  g_autofree char *again = g_strconcat (features[0], "#2", NULL);

  ck_assert_uint_eq (g_strv_length (features), 4);
  ck_assert_str_eq (features[3], again);
}
END_TEST

/* Each holdout has one class, and so no AUC of its own. */
START_TEST (rsfs_pools_its_holdouts)
{
  MtTraining training = *validating ();
  MtHoldout holdouts[60];
  MtMatrix rows[G_N_ELEMENTS (holdouts)];

  for (size_t h = 0; h < G_N_ELEMENTS (holdouts); h++) {
    rows[h] = mt_matrix_slice (held->x, h, 1);
    holdouts[h] = (MtHoldout){ training.holdouts->training, &rows[h], held->labels + h };
  }
  training.holdouts = holdouts;
  training.n_holdouts = G_N_ELEMENTS (holdouts);
  training.metric = MT_AUC;
  g_autoptr (MtNode) node = fit_node ("rsfs: {trials: 250, rows: 60}", &training);
  MtRanking ranking = mt_ranking_get (node->state);

  ck_assert (ranking.chosen >= 2 && ranking.order[0] < SIGNALS && ranking.order[1] < SIGNALS);
}
END_TEST

START_TEST (forests_find_the_signal_in_madelon)
{
  static const char signal[] = " f29 f49 f65 f106 f129 f154 f242 f282 f319 f337 f339 f379 f434 "
                               "f443 f452 f454 f456 f473 f476 f494 ";
  g_autofree char *path = real_data ("tables/madelon.csv");
  size_t found = 0;

  write_text ("p.yaml", "pipeline: [compare: [none, forest-importance: {keep: 20}], svm: {kernel: "
                        "rbf}]\nevaluate: {split: [75, 25]}");
  microtome (0, "run p.yaml '%s'", path);
  g_auto (GStrv) features = csv_column ("results/selected.csv", "feature");

  for (size_t i = 0; features[i]; i++) {
    g_autofree char *word = g_strconcat (" ", features[i], " ", NULL);

    found += strstr (signal, word) != NULL;
  }
  ck_assert_uint_ge (found, 18);
  ck_assert_double_gt (csv_number ("results/summary.csv", "accuracy", 0), 0.82);
  ck_assert_double_lt (csv_number ("results/summary.csv", "accuracy", 1), 0.65);
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("searches");
  TCase *tcase = test_case (suite, "searches");

  tcase_add_test (tcase, sfs_takes_the_best_column_each_round);
  tcase_add_test (tcase, hybrid_follows_the_papers_steps);
  tcase_add_loop_test (tcase, wrappers_find_the_signal_with_any_classifier, 0, 4);
  tcase_add_loop_test (tcase, keep_follows_the_curve, 0, 2);
  tcase_add_test (tcase, a_search_skips_counts_that_later_steps_refuse);
  tcase_add_test (tcase, every_branch_lists_its_selection);
  tcase_add_test (tcase, rsfs_pools_its_holdouts);
  if (have_real_data ())
    tcase_add_test (tcase, forests_find_the_signal_in_madelon);
  return suite;
}
