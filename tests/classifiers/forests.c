#include "classifiers/samples.h"
#include "forests/tree.h"
#include <math.h>

static const char *const forests[] = { "forest: {trees: 60}", "forest: {trees: 60, replace: false}",
                                       "uniform-forest: {trees: 60}" };

static double
accuracy_on (const MtNode *node, const Samples *samples)
{
  g_autoptr (MtMatrix) out = apply_node (node, samples->x);
  double right = 0;

  assert_probabilities (out);
  for (size_t i = 0; i < out->rows; i++)
    right += most_probable (out, i) == samples->labels[i];
  return right / (double) out->rows;
}

/* Two unit Gaussians whose means lie 2 sqrt 2 apart can be told apart 92.1% of the time. */
START_TEST (a_forest_nears_the_best_accuracy_and_knows_its_own)
{
  g_autoptr (Samples) known = samples_new (1000, 9, 2, 2, 1),
                      fresh = samples_new (3000, 9, 2, 2, 2);
  g_autoptr (MtNode) node = fit_node (forests[_i], training_on (known));
  const MtArray *errors = mt_state_get (node->state, "errors");
  const float *last = (const float *) errors->data + 59 * 3;

  ck_assert_double_eq_tol (accuracy_on (node, fresh), 0.921, 0.025);
  ck_assert_double_gt (accuracy_on (node, known), 0.995);
  ck_assert (errors->rows == 60 && errors->cols == 3);
  ck_assert_double_eq_tol (last[0], 1 - accuracy_on (node, fresh), 0.025);
  ck_assert_double_eq_tol (last[0], (last[1] + last[2]) / 2, 1e-6);
  assert_repeatable (forests[_i], known, known->x);
}
END_TEST

START_TEST (every_level_grows_the_same_uniform_forest)
{
  g_autoptr (Samples) known = samples_new (200, 21, 3, 1, 1);
  g_autoptr (MtMatrix) plain = NULL;

  for (MtCpuLevel level = MT_CPU_BASE; level <= MT_CPU_VNNI && mt_cpu_limit (level); level++) {
    g_autoptr (MtMatrix) out = classify (forests[2], known, known->x);

    if (plain)
      ck_assert (same_bits (plain, out));
    else
      plain = g_steal_pointer (&out);
  }
}
END_TEST

static double
impurity (const Samples *samples, const gboolean *drawn, size_t column, float cut)
{
  double counts[2][3] = { 0 }, sum = 0;

  for (size_t i = 0; i < samples->x->rows; i++)
    counts[samples->x->row[i][column] > cut][samples->labels[i]] += drawn[i];
  for (int side = 0; side < 2; side++) {
    const double *n = counts[side], all = n[0] + n[1] + n[2];

    sum += all ? all - (n[0] * n[0] + n[1] * n[1] + n[2] * n[2]) / all : 0;
  }
  return sum;
}

/* It draws the rows as the tree does, and tries every cut of them. */
START_TEST (the_first_cut_is_the_best_of_all)
{
  enum { ROWS = 90, COLS = 4 };
  g_autoptr (Samples) samples = samples_new (ROWS, COLS, 3, 1, _i);
  MtRandom random = mt_random_stream (1, 0);
  gboolean drawn[ROWS];
  double least = INFINITY;

  for (size_t i = 0, wanted = 57; i < ROWS; i++) {
    wanted -= drawn[i] = mt_random_below (&random, ROWS - i) < wanted;
    samples->x->row[i][0] = roundf (samples->x->row[i][0]);
  }
  g_autoptr (MtNode) node =
      fit_node ("forest: {trees: 1, candidates: 4, replace: false}", training_on (samples));
  const MtTreeNode *root = mt_state_get (node->state, "nodes")->data;

  for (size_t i = 0; i < ROWS * COLS; i++)
    least = fmin (least, impurity (samples, drawn, i % COLS, samples->x->row[0][i]));
  ck_assert_double_eq_tol (impurity (samples, drawn, root->column, root->cut), least, 1e-9);
}
END_TEST

/* With one column that decides between two equal classes, a tree has one cut. Shuffling loses half
 * of its accuracy, and the cut removes an impurity of one half from every row. */
START_TEST (importances_match_a_worked_example)
{
  static const struct {
    const char *step;
    double score, tolerance;
  } cases[] = {
    { "forest-importance: {keep: 1, candidates: 3}", 0.5, 0.01 },
    { "forest-importance: {keep: 1, candidates: 3, importance: gini}", 200, 1 },
    { "uniform-forest-importance: {keep: 1, candidates: 60}", 100, 1e-9 },
  };
  g_autoptr (Samples) samples = samples_new (400, 3, 2, 0, 1);

  for (size_t i = 0; i < 400; i++)
    samples->x->row[i][2] = (float) samples->labels[i];
  g_autoptr (MtNode) node = fit_node (cases[_i].step, training_on (samples));
  MtRanking ranking = mt_ranking_get (node->state);

  ck_assert_uint_eq (ranking.order[0], 2);
  ck_assert_double_eq_tol (ranking.scores[0], cases[_i].score, cases[_i].tolerance);
  ck_assert_double_eq (ranking.scores[1], 0);
}
END_TEST

START_TEST (auto_grows_for_as_long_as_it_helps)
{
  size_t trees[2];

  for (int hard = 0; hard < 2; hard++) {
    g_autoptr (Samples) samples = samples_new (400, hard ? 100 : 8, 8, hard ? 4 : 9, 1);
    g_autoptr (MtNode) node =
        fit_node ("forest: {trees: auto, candidates: 2}", training_on (samples));

    trees[hard] = mt_state_get (node->state, "roots")->cols;
  }
  ck_assert_uint_eq (trees[0], 150);
  ck_assert_uint_gt (trees[1], 200);
}
END_TEST

START_TEST (identical_rows_give_even_odds)
{
  g_autoptr (Samples) samples = samples_new (40, 2, 2, 0, 1);

  shift_values (samples->x, 0, 3);
  g_autoptr (MtMatrix) out = classify (forests[_i], samples, samples->x);

  ck_assert_double_eq_tol (out->row[0][0], 0.5, 0.2);
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("forests");
  TCase *tcase = test_case (suite, "forests");

  tcase_add_loop_test (tcase, a_forest_nears_the_best_accuracy_and_knows_its_own, 0, 3);
  tcase_add_test (tcase, every_level_grows_the_same_uniform_forest);
  tcase_add_loop_test (tcase, the_first_cut_is_the_best_of_all, 0, 8);
  tcase_add_loop_test (tcase, importances_match_a_worked_example, 0, 3);
  tcase_add_test (tcase, auto_grows_for_as_long_as_it_helps);
  tcase_add_loop_test (tcase, identical_rows_give_even_odds, 0, 3);
  return suite;
}
