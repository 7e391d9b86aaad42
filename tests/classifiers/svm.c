#include "classifiers/samples.h"
#include <libsvm/svm.h>
#include <math.h>

typedef struct {
  const char *step;
  int kernel;
  double cost, gamma;
  int degree;
  double coef0;
  double weights[2]; /* of the first two classes, or zeros */
} Setting;

static const Setting linear = { "svm: {cost: 1}", LINEAR, 1 };
static const Setting rbf = { "svm: {kernel: rbf, gamma: 0.05}", RBF, 10, 0.05 };
static const Setting polynomial = {
  "svm: {kernel: polynomial, cost: 2, gamma: 0.04, degree: 3, coef0: 1}", POLY, 2, 0.04, 3, 1
};
static const Setting *const settings[] = { &linear, &rbf, &polynomial };

static struct svm_node *
sparse_rows (const MtMatrix *x)
{
  struct svm_node *nodes = g_new (struct svm_node, x->rows * (x->cols + 1)), *node = nodes;

  for (size_t i = 0; i < x->rows; i++) {
    for (size_t k = 0; k < x->cols; k++)
      *node++ = (struct svm_node){ k + 1, x->row[i][k] };
    *node++ = (struct svm_node){ -1, 0 };
  }
  return nodes;
}

static void
say_nothing (const char *text)
{
}

/* LIBSVM's decision values, or its probabilities. It orders classes as they first appear. */
static MtMatrix *
libsvm_answers (const Setting *setting, const Samples *known, const MtMatrix *x,
                gboolean probability)
{
  struct svm_parameter parameter = { C_SVC,           setting->kernel,
                                     setting->degree, setting->gamma,
                                     setting->coef0,  .cache_size = 100,
                                     .eps = 1e-4,     .C = setting->cost,
                                     .shrinking = 1,  .probability = probability };
  g_autofree struct svm_node *nodes = sparse_rows (known->x), *queries = sparse_rows (x);
  g_autofree struct svm_node **rows = g_new (struct svm_node *, known->x->rows);
  g_autofree double *labels = g_new (double, known->x->rows), *answers = NULL;
  struct svm_problem problem = { known->x->rows, labels, rows };
  struct svm_model *model;
  MtMatrix *out;

  for (size_t i = 0; i < known->x->rows; i++) {
    rows[i] = nodes + i * (x->cols + 1);
    labels[i] = known->labels[i];
  }
  parameter.nr_weight = setting->weights[0] > 0 ? 2 : 0;
  parameter.weight_label = (int[]){ 0, 1 };
  parameter.weight = (double *) setting->weights;
  svm_set_print_string_function (say_nothing);
  model = svm_train (&problem, &parameter);
  out = mt_matrix_new (x->rows,
                       probability ? model->nr_class : model->nr_class * (model->nr_class - 1) / 2);
  answers = g_new (double, out->cols);
  for (size_t i = 0; i < x->rows; i++) {
    (probability ? svm_predict_probability
                 : svm_predict_values) (model, queries + i * (x->cols + 1), answers);
    for (size_t m = 0; m < out->cols; m++)
      out->row[i][m] = answers[m];
  }
  svm_free_and_destroy_model (&model);
  return out;
}

static const void *
stored (const MtNode *node, const char *name)
{
  return mt_state_get (node->state, name)->data;
}

static double
plain_kernel (const Setting *setting, const float *centred, const float *mean, const float *x,
              size_t cols)
{
  double dot = 0, distance = 0;

  for (size_t k = 0; k < cols; k++) {
    double value = (double) centred[k] + mean[k];

    dot += value * x[k];
    distance += (value - x[k]) * (value - x[k]);
  }
  return setting->kernel == RBF ? exp (-setting->gamma * distance)
                                : pow (setting->gamma * dot + setting->coef0, setting->degree);
}

/* Worked out from the stored model. */
static double
decision_value (const Setting *setting, const MtNode *node, size_t machine, const float *x)
{
  const float *mean = stored (node, "mean");
  double sum = ((const double *) stored (node, "bias"))[machine];
  size_t cols = node->in.cols;

  if (setting->kernel == LINEAR) {
    const float *weights = stored (node, "weights");

    for (size_t k = 0; k < cols; k++)
      sum += weights[machine * cols + k] * ((double) x[k] - mean[k]);
  } else {
    const gint32 *end = stored (node, "end"), *support = stored (node, "support");
    const float *vectors = stored (node, "vectors");
    const double *coef = stored (node, "coef");

    for (gint32 i = machine ? end[machine - 1] : 0; i < end[machine]; i++)
      sum += coef[i] * plain_kernel (setting, vectors + support[i] * cols, mean, x, cols);
  }
  return sum;
}

static void
assert_like_libsvm (const Setting *setting, const Samples *known, const MtMatrix *x)
{
  g_autoptr (MtNode) node = fit_node (setting->step, training_on (known));
  g_autoptr (MtMatrix) expected = libsvm_answers (setting, known, x, FALSE);
  double worst = 0;

  for (size_t i = 0; i < x->rows; i++)
    for (size_t m = 0; m < expected->cols; m++)
      worst =
          fmax (worst, fabs (decision_value (setting, node, m, x->row[i]) - expected->row[i][m]) /
                           fmax (1, fabsf (expected->row[i][m])));
  ck_assert_double_lt (worst, 0.01);
}

START_TEST (decision_values_match_libsvm)
{
  mt_cpu_limit (_i);
  for (size_t s = 0; s < 2 * G_N_ELEMENTS (settings); s++) {
    g_autoptr (Samples) known = samples_new (61 + 37 * s, 19 + s, 2 + s % 4, 1.5, s);
    g_autoptr (MtMatrix) x = random_matrix (30, known->x->cols, 100);

    shift_values (known->x, 1, 0.5f);
    assert_like_libsvm (settings[s / 2], known, x);
  }
}
END_TEST

/* In turn: a set that grows; one that overflows; the same without a Gram matrix; and a pair of
 * classes that a set holds whole, without one. */
START_TEST (working_sets_match_libsvm)
{
  const Setting soft_rbf = { "svm: {kernel: rbf, gamma: 0.3, cost: 0.1}", RBF, 0.1, 0.3 };
  const size_t rows[] = { 4200, 4500, 8300, 8300 }, classes[] = { 3, 2, 2, 5 };
  const double apart[] = { 3, 0.2, 1, 6 };
  g_autoptr (Samples) known = samples_new (rows[_i], 5, classes[_i], apart[_i], 1);
  g_autoptr (MtMatrix) x = random_matrix (30, 5, 2);

  assert_like_libsvm (_i ? &soft_rbf : &linear, known, x);
}
END_TEST

/* Columns of zeros change no distance, but make the rows wide enough for their values to be cached.
 * The second case has more support vectors than the cache holds. */
START_TEST (cached_kernel_rows_match_libsvm)
{
  const Setting soft_rbf = { "svm: {kernel: rbf, gamma: 0.3, cost: 0.1}", RBF, 0.1, 0.3 };
  g_autoptr (Samples) narrow = samples_new (8300, 5, 2, _i ? 0.5 : 4, 1),
                      wide = samples_new (8300, 256, 2, 0, 1);
  g_autoptr (MtMatrix) x = random_matrix (30, 5, 2),
                       expected = libsvm_answers (&soft_rbf, narrow, x, FALSE);
  float row[256] = { 0 };

  for (size_t i = 0; i < wide->x->rows; i++) {
    memcpy (row, narrow->x->row[i], 5 * sizeof (float));
    memcpy (wide->x->row[i], row, sizeof row);
    wide->labels[i] = narrow->labels[i];
  }

  g_autoptr (MtNode) node = fit_node (soft_rbf.step, training_on (wide));

  for (size_t i = 0; i < x->rows; i++) {
    memcpy (row, x->row[i], 5 * sizeof (float));
    ck_assert_double_eq_tol (decision_value (&soft_rbf, node, 0, row), expected->row[i][0], 0.01);
  }
}
END_TEST

/* Overlapping classes and a high cost, which the interior-point method takes over. */
START_TEST (hard_linear_machines_match_libsvm)
{
  const Setting costly = { "svm: {cost: 30}", LINEAR, 30 };
  g_autoptr (Samples) known = samples_new (240, 11, 3, 0.7, 1);
  g_autoptr (MtMatrix) x = random_matrix (30, 11, 2);

  mt_cpu_limit (_i);
  assert_like_libsvm (&costly, known, x);
}
END_TEST

/* Forty copies of each row are the problem of one copy at forty times the cost. There are enough
 * for the interior-point method to leave rows out. */
START_TEST (a_tall_linear_machine_matches_libsvm)
{
  const Setting costly = { "svm: {cost: 10}", LINEAR, 400 };
  g_autoptr (Samples) few = samples_new (240, 11, 2, 2.3, 1);
  g_autoptr (Samples) many = samples_new (40 * 240, 11, 2, 2.3, 1);
  g_autoptr (MtMatrix) x = random_matrix (30, 11, 2);
  g_autoptr (MtMatrix) expected = libsvm_answers (&costly, few, x, FALSE);

  for (size_t i = 0; i < many->x->rows; i++)
    memcpy (many->x->row[i], few->x->row[i % 240], 11 * sizeof (float));

  g_autoptr (MtNode) node = fit_node (costly.step, training_on (many));

  for (size_t i = 0; i < x->rows; i++)
    ck_assert_double_eq_tol (decision_value (&costly, node, 0, x->row[i]), expected->row[i][0],
                             0.02 * fmax (1, fabsf (expected->row[i][0])));
}
END_TEST

/* Ten rows of the first class to 230 of the second, by SMO and by the interior-point method. */
START_TEST (class_weights_match_libsvm)
{
  const Setting weighted[] = {
    { "svm: {kernel: rbf, gamma: 0.05, weights: [5, 0.5]}", RBF, 10, 0.05, .weights = { 5, 0.5 } },
    { "svm: {cost: 30, weights: balanced}", LINEAR, 30, .weights = { 240 / 20.0, 240 / 460.0 } },
  };
  g_autoptr (Samples) known = samples_new (240, 6, 2, 0.7, 1);
  g_autoptr (MtMatrix) x = random_matrix (30, 6, 2);

  for (size_t i = 20; i < 240; i++)
    known->labels[i] = 1;
  assert_like_libsvm (&weighted[_i], known, x);
}
END_TEST

/* Once errors outweigh the margin, more cost changes nothing, with dependent columns too. */
START_TEST (a_huge_cost_still_finds_the_best_plane)
{
  g_autoptr (Samples) known = samples_new (400, 12, 2, 1, 1);
  g_autoptr (MtNode) high = NULL, huge = NULL;

  for (size_t i = 0; i < known->x->rows; i++) {
    known->x->row[i][10] = known->x->row[i][0];
    known->x->row[i][11] = 7;
  }
  high = fit_node ("svm: {cost: 1e4}", training_on (known));
  huge = fit_node ("svm: {cost: 1e12}", training_on (known));
  for (size_t i = 0; i < known->x->rows; i++)
    ck_assert_double_eq_tol (decision_value (&linear, high, 0, known->x->row[i]),
                             decision_value (&linear, huge, 0, known->x->row[i]), 0.01);
}
END_TEST

/* With two classes and no calibration, the log-odds are twice the decision value. */
START_TEST (apply_gives_the_decision_values)
{
  g_autoptr (Samples) known = samples_new (1500, 17, 2, 0.3, 1);
  g_autoptr (MtMatrix) x = random_matrix (21, 17, 2);
  MtTraining *training = training_on (known);

  mt_cpu_limit (_i);
  training->search = TRUE;
  shift_values (known->x, 0.5f, 0.2f);
  for (size_t s = 0; s < G_N_ELEMENTS (settings); s++) {
    g_autoptr (MtNode) node = fit_node (settings[s]->step, training);
    g_autoptr (MtMatrix) got = apply_node (node, x);

    for (size_t i = 0; i < x->rows; i++) {
      double value = decision_value (settings[s], node, 0, x->row[i]);

      ck_assert_double_eq_tol (got->row[i][0], 1 / (1 + exp (-2 * value)),
                               fabs (value) < 0.01 ? 3e-3 : 2e-4);
    }
  }
}
END_TEST

START_TEST (the_vote_picks_the_most_probable_class)
{
  enum { CLASSES = 5 };
  g_autoptr (Samples) known = samples_new (90, 6, CLASSES, 0.7, _i);
  g_autoptr (MtMatrix) x = random_matrix (500, 6, 100), got = NULL;
  g_autoptr (MtNode) node = fit_node (settings[_i]->step, training_on (known));

  got = apply_node (node, x);
  assert_probabilities (got);
  for (size_t i = 0; i < x->rows; i++) {
    size_t votes[CLASSES] = { 0 }, machine = 0, most = 0;

    for (size_t a = 0; a < CLASSES; a++)
      for (size_t b = a + 1; b < CLASSES; b++)
        votes[decision_value (settings[_i], node, machine++, x->row[i]) > 0 ? a : b]++;
    for (size_t c = 0; c < CLASSES; c++)
      most = MAX (most, votes[c]);
    ck_assert_uint_eq (votes[most_probable (got, i)], most);
  }
}
END_TEST

/* So the area under the ROC curve is that of the decision values. */
START_TEST (probability_rises_with_the_decision_value)
{
  g_autoptr (Samples) known = samples_new (24, 1, 2, 0, _i);
  g_autoptr (MtMatrix) x = mt_matrix_new (200, 1), got = NULL;
  g_autoptr (MtNode) node = NULL;

  for (size_t i = 0; i < 24; i++) {
    known->labels[i] = i % 4 == 0;
    known->x->row[i][0] += 2 * known->labels[i];
  }
  for (size_t i = 0; i < x->rows; i++)
    x->row[i][0] = i * 0.02 - 1;
  node = fit_node (rbf.step, training_on (known));
  got = apply_node (node, x);
  for (size_t i = 1; i < x->rows; i++) {
    double rise =
        decision_value (&rbf, node, 0, x->row[i]) - decision_value (&rbf, node, 0, x->row[i - 1]);

    if (fabs (rise) > 1e-3)
      ck_assert_double_gt (rise * (got->row[i][0] - got->row[i - 1][0]), 0);
  }
}
END_TEST

static double
log_loss (const MtMatrix *probabilities, const guint32 *labels)
{
  double sum = 0;

  for (size_t i = 0; i < probabilities->rows; i++)
    sum -= logf (probabilities->row[i][labels[i]]);
  return sum / probabilities->rows;
}

START_TEST (log_loss_is_as_low_as_that_of_libsvm)
{
  const size_t rows[] = { 44, 150, 200 }, classes[] = { 2, 5, 3 };
  double ours = 0, theirs = 0;

  for (guint64 seed = 0; seed < 6; seed++) {
    g_autoptr (Samples) known = samples_new (rows[_i], 30, classes[_i], 2, seed);
    g_autoptr (Samples) test = samples_new (200, 30, classes[_i], 2, 100 + seed);
    g_autoptr (MtMatrix) got = classify (settings[_i]->step, known, test->x);
    g_autoptr (MtMatrix) expected = libsvm_answers (settings[_i], known, test->x, TRUE);

    ours += log_loss (got, test->labels);
    theirs += log_loss (expected, test->labels);
  }
  ck_assert_double_lt (ours, 1.05 * theirs);
}
END_TEST

/* The true log-odds are apart * (x[0] - x[1]). In turn: a working set that holds all support
 * vectors, one that does not, and the interior-point method. */
START_TEST (many_rows_give_the_true_probabilities)
{
  const char *const steps[] = { "svm: {cost: 0.1}", "svm: {kernel: rbf, gamma: 0.01, cost: 1}",
                                "svm: {cost: 1000}" };
  double apart = _i ? 0.6 : 2, error = 0;
  g_autoptr (Samples) known = samples_new (7000, 4, 2, apart, 1),
                      test = samples_new (200, 4, 2, apart, 2);
  g_autoptr (MtMatrix) got = classify (steps[_i], known, test->x);

  for (size_t i = 0; i < got->rows; i++)
    error +=
        fabs (got->row[i][0] - 1 / (1 + exp (apart * (test->x->row[i][1] - test->x->row[i][0]))));
  ck_assert_double_lt (error / got->rows, 0.025);
}
END_TEST

/* Rows give away their group, and the label says nothing about a new group. */
START_TEST (calibration_keeps_groups_whole)
{
  enum { GROUPS = 60, ROWS = 4 * GROUPS, COLS = 100 };
  g_autoptr (Samples) known = samples_new (ROWS, COLS, 2, 0, 1),
                      test = samples_new (300, COLS, 2, 0, 2);
  MtTraining *training = training_on (known);
  guint32 groups[ROWS];
  double loss[2];

  for (size_t i = 0; i < ROWS; i++) {
    groups[i] = i % GROUPS;
    memmove (known->x->row[i], known->x->row[groups[i]], COLS * sizeof (float));
  }
  for (int grouped = 0; grouped < 2; grouped++) {
    g_autoptr (MtNode) node = fit_node ("svm", training);
    g_autoptr (MtMatrix) got = apply_node (node, test->x);

    loss[grouped] = log_loss (got, test->labels);
    training->groups = groups;
  }
  ck_assert_double_gt (loss[0], 1);
  ck_assert_double_lt (loss[1], 0.75);
}
END_TEST

static void
assert_close (const MtMatrix *a, const MtMatrix *b)
{
  for (size_t i = 0; i < a->rows; i++)
    ck_assert_float_eq_tol (a->row[i][0], b->row[i][0], 0.02f);
}

START_TEST (the_origin_does_not_matter)
{
  g_autoptr (Samples) known = samples_new (100, 20, 2, 2, 1);
  g_autoptr (MtMatrix) x = random_matrix (50, 20, 2), far = NULL;
  g_autoptr (MtMatrix) near = classify (settings[_i]->step, known, x);

  shift_values (known->x, 1, 3000);
  shift_values (x, 1, 3000);
  far = classify (settings[_i]->step, known, x);
  assert_close (near, far);
}
END_TEST

START_TEST (auto_gamma_is_one_over_the_summed_variance)
{
  g_autoptr (MtMatrix) x = mt_matrix_wrap ((float[]){ 0, 10, 2, 10, 0, 14, 2, 14 }, 4, 2);
  g_autoptr (MtNode) node =
      fit_node ("svm: {kernel: rbf}", training_on (&(Samples){ x, (guint32[]){ 0, 0, 1, 1 } }));

  ck_assert_float_eq (*(const float *) stored (node, "gamma"), 1.0f / (1 + 4));
}
END_TEST

static const char *const extreme_steps[] = {
  "svm",
  "svm: {cost: 1e12}",
  "svm: {cost: 1e-12}",
  "svm: {kernel: rbf, cost: 1e12}",
  "svm: {kernel: rbf, gamma: 1e30}",
  "svm: {kernel: rbf, gamma: 1e-30, cost: 1e12}",
  "svm: {kernel: polynomial, degree: 10, gamma: 1e30, cost: 1e12}",
  "svm: {kernel: polynomial, degree: 2, coef0: -5}",
};

START_TEST (degenerate_data_gives_probabilities)
{
  enum { LONE_ROWS, LONE_CLASS, CONTRADICTIONS, CONSTANT, TINY, HUGE_VALUES, KINDS };

  for (int kind = 0; kind < KINDS; kind++) {
    g_autoptr (Samples) known = samples_new (kind == LONE_ROWS ? 2 : 40, 3, 2, 1, kind);
    g_autoptr (MtMatrix) x = random_matrix (10, 3, 100), got = NULL;

    if (kind == LONE_CLASS)
      known->labels[7] = 2;
    for (size_t i = 0; kind == CONTRADICTIONS && i < 40; i++)
      memmove (known->x->row[i], known->x->row[i % 5], 3 * sizeof (float));
    if (kind >= CONSTANT)
      shift_values (known->x, kind == CONSTANT ? 0 : kind == TINY ? 1e-30f : 1e12f, 0);
    x->row[0][0] = 3e38f;
    got = classify (extreme_steps[_i], known, x);
    ck_assert_uint_eq (got->cols, kind == LONE_CLASS ? 3 : 2);
  }
}
END_TEST

START_TEST (a_class_of_one_row_can_win)
{
  g_autoptr (Samples) known = samples_new (21, 30, 2, 3, 1);
  g_autoptr (MtMatrix) got = NULL;

  known->labels[20] = 2;
  got = classify (settings[_i]->step, known, known->x);
  ck_assert_uint_eq (most_probable (got, 20), 2);
}
END_TEST

START_TEST (refuses_values_that_overflow)
{
  g_autoptr (Samples) known = samples_new (10, 3, 2, 1, 1);
  g_autoptr (GError) error = NULL;

  shift_values (known->x, 1e25f, 0);
  ck_assert_ptr_null (mt_node_fit (config_of ("svm"), training_on (known), &error));
  assert_refused (error, "standardize");
}
END_TEST

START_TEST (repeats)
{
  g_autoptr (Samples) known = samples_new (_i ? 300 : 4200, 21, 3, 4, 1);
  g_autoptr (MtMatrix) x = random_matrix (300, 21, 2);

  assert_repeatable (settings[_i]->step, known, x);
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("svm");
  TCase *tcase = test_case (suite, "machines");
  int levels = mt_cpu_level () + 1, kernels = G_N_ELEMENTS (settings);

  tcase_add_loop_test (tcase, decision_values_match_libsvm, 0, levels);
  tcase_add_loop_test (tcase, cached_kernel_rows_match_libsvm, 0, 2);
  tcase_add_loop_test (tcase, working_sets_match_libsvm, 0, 4);
  tcase_add_loop_test (tcase, hard_linear_machines_match_libsvm, 0, levels);
  tcase_add_test (tcase, a_tall_linear_machine_matches_libsvm);
  tcase_add_test (tcase, a_huge_cost_still_finds_the_best_plane);
  tcase_add_loop_test (tcase, apply_gives_the_decision_values, 0, levels);
  tcase_add_loop_test (tcase, the_origin_does_not_matter, 0, 2);
  tcase_add_test (tcase, auto_gamma_is_one_over_the_summed_variance);
  tcase_add_loop_test (tcase, repeats, 0, kernels);

  tcase = test_case (suite, "probabilities");
  tcase_add_loop_test (tcase, the_vote_picks_the_most_probable_class, 0, kernels);
  tcase_add_loop_test (tcase, probability_rises_with_the_decision_value, 0, 4);
  tcase_add_loop_test (tcase, log_loss_is_as_low_as_that_of_libsvm, 0, kernels);
  tcase_add_loop_test (tcase, many_rows_give_the_true_probabilities, 0, 3);
  tcase_add_test (tcase, calibration_keeps_groups_whole);

  tcase = test_case (suite, "extremes");
  tcase_add_loop_test (tcase, degenerate_data_gives_probabilities, 0, G_N_ELEMENTS (extreme_steps));
  tcase_add_loop_test (tcase, a_class_of_one_row_can_win, 0, kernels);
  tcase_add_test (tcase, refuses_values_that_overflow);
  TCase *weights = test_case (suite, "weights");

  tcase_add_loop_test (weights, class_weights_match_libsvm, 0, 2);
  return suite;
}
