#include "reducers/reference.h"
#include <math.h>

/* The mean is (3.5, 2), St = [17.5 -4; -4 4] and rho = 0.01 * 21.5 / 2. The first class's mean
 * lies (-1.5, 2/3) from it, so the axis is along (St + rho I)^-1 (-1.5, 2/3). */
START_TEST (lda_matches_a_worked_example)
{
  float values[] = { 1, 2, 4, 1, 2, 3, 5, 1, 3, 3, 6, 2 }, steps[] = { 4.5f, 2, 3.5f, 3 };
  g_autoptr (MtMatrix) x = mt_matrix_wrap (values, 6, 2);
  g_autoptr (MtMatrix) probe = mt_matrix_wrap (steps, 2, 2);
  g_autoptr (MtMatrix) out = reduce ("lda", x, 2, probe);

  ck_assert_uint_eq (out->cols, 1);
  ck_assert_float_eq_tol (out->row[0][0], -0.520130, 1e-5);
  ck_assert_float_eq_tol (out->row[1][0], 0.854087, 1e-5);
}

/* Each row is a group, so D' D = [4 0; 0 0], and the variance is 2: with a ridge of half that, the
 * first column keeps 1 / (4 + 1). By default such groups are too small to count. */
START_TEST (nuisance_matches_a_worked_example)
{
  float values[] = { 1, 0, 1, 2, -1, 0, -1, 2 }, point[] = { 5, 3 };
  g_autoptr (MtMatrix) x = mt_matrix_wrap (values, 4, 2);
  g_autoptr (MtMatrix) probe = mt_matrix_wrap (point, 1, 2);
  g_autoptr (MtMatrix) shrunk = reduce ("nuisance: {ridge: 0.5, least: 1}", x, 2, probe);
  g_autoptr (MtMatrix) kept = reduce ("nuisance", x, 2, probe);

  ck_assert_float_eq_tol (shrunk->row[0][0], 1, 1e-5);
  ck_assert_float_eq_tol (shrunk->row[0][1], 3, 1e-5);
  ck_assert_mem_eq (kept->row[0], point, sizeof point);
}
END_TEST

/* Rows, columns and classes. */
static const size_t shapes[][3] = {
  { 103, 9, 4 }, { 23, 700, 5 }, { 31, 31, 3 }, { 62, 2, 5 }, { 610, 530, 3 },
};

/* Asserts Sb w = e (St + rho I) w, and returns e. */
static double
eigenvalue_of (const float *w, const MtMatrix *x, const double *mean, double rho, size_t classes)
{
  g_autofree double *y = g_new0 (double, x->rows);
  g_autofree double *sums = g_new0 (double, classes);
  g_autofree double *sizes = g_new0 (double, classes);
  g_autofree float *between = g_new (float, x->cols);
  g_autofree float *total = g_new (float, x->cols);
  double explained = 0, all = 0;

  for (size_t i = 0; i < x->rows; i++) {
    for (size_t j = 0; j < x->cols; j++)
      y[i] += (x->row[i][j] - mean[j]) * w[j];
    sums[i % classes] += y[i];
    sizes[i % classes]++;
  }
  for (size_t j = 0; j < x->cols; j++) {
    double b = 0, t = rho * w[j];

    for (size_t i = 0; i < x->rows; i++) {
      b += (x->row[i][j] - mean[j]) * sums[i % classes] / sizes[i % classes];
      t += (x->row[i][j] - mean[j]) * y[i];
    }
    between[j] = b;
    total[j] = t;
    explained += b * w[j];
    all += t * w[j];
  }
  ck_assert_double_gt (cosine (between, total, x->cols), 1 - 1e-8);
  return explained / all;
}

START_TEST (lda_solves_its_eigenproblem)
{
  size_t rows = shapes[_i][0], cols = shapes[_i][1], classes = shapes[_i][2];
  g_autoptr (MtMatrix) x = clusters (rows, cols, classes, 3, _i);
  g_autofree guint32 *labels = cyclic_labels (rows, classes);
  g_autoptr (MtNode) node = fit_node ("lda", training_of (MT_VECTORS, x, labels));
  const float *axes = mt_state_get (node->state, "axes")->data;
  g_autofree double *mean = g_new0 (double, x->cols);
  double rho = 0, previous = 1;

  for (size_t j = 0; j < cols; j++) {
    mean[j] = column_mean (x, j);
    rho += 0.01 * rows * column_covariance (x, j, j) / MIN (rows - 1, cols);
  }
  ck_assert_uint_eq (node->cols, MIN (classes - 1, cols));
  for (size_t k = 0; k < node->cols; k++) {
    double value = eigenvalue_of (axes + k * cols, x, mean, rho, classes);

    ck_assert_double_lt (value, previous);
    previous = value;
  }
  ck_assert_double_gt (previous, 0.1);
}

START_TEST (linear_gda_is_lda)
{
  size_t rows = shapes[_i][0], cols = shapes[_i][1], classes = shapes[_i][2];
  g_autoptr (MtMatrix) x = clusters (rows, cols, classes, 3, _i);
  g_autoptr (MtMatrix) probe = clusters (20, cols, classes, 3, 99);

  for (MtCpuLevel level = MT_CPU_BASE; level <= MT_CPU_VNNI && mt_cpu_limit (level); level++) {
    g_autoptr (MtMatrix) lda = reduce ("lda", x, classes, probe);
    g_autoptr (MtMatrix) gda = reduce ("gda: {kernel: linear}", x, classes, probe);

    ck_assert_uint_eq (gda->cols, lda->cols);
    for (size_t i = 0; i < probe->rows; i++)
      ck_assert_double_lt (squared_distance (lda->row[i], gda->row[i], lda->cols), 1e-3);
  }
}

enum { ROWS = 25 };

/* The row's kernel values, centred in the kernel's space. */
static void
centred_kernel (const MtMatrix *x, const float *row, double gamma, double *out)
{
  double mean = 0;

  for (size_t i = 0; i < ROWS; i++) {
    out[i] = exp (-gamma * squared_distance (x->row[i], row, x->cols));
    for (size_t j = 0; j < ROWS; j++)
      out[i] -= exp (-gamma * squared_distance (x->row[i], x->row[j], x->cols)) / ROWS;
    mean += out[i] / ROWS;
  }
  for (size_t i = 0; i < ROWS; i++)
    out[i] -= mean;
}

static double
weigh (double system[ROWS][ROWS + 1], const double *kernel)
{
  double sum = 0;

  for (size_t i = 0; i < ROWS; i++)
    sum += system[i][ROWS] * kernel[i];
  return sum;
}

/* For two classes the weights are along (Kc + rho I)^-1 times the first class's indicator. */
START_TEST (gaussian_gda_matches_a_plain_version)
{
  g_autoptr (MtMatrix) x = clusters (ROWS, 6, 2, 1, 1);
  g_autoptr (MtMatrix) probe = clusters (10, 6, 2, 1, 2);
  g_autoptr (MtMatrix) out = reduce (_i ? "gda: {gamma: 0.3}" : "gda", x, 2, probe);
  double system[ROWS][ROWS + 1], kernel[ROWS], distance = 0, rho = 0, square = 0;

  for (size_t i = 0; i < ROWS; i++)
    for (size_t j = 0; j < ROWS; j++)
      distance += squared_distance (x->row[i], x->row[j], x->cols) / (ROWS * (ROWS - 1));

  double gamma = _i ? 0.3 : 1 / distance;

  for (size_t i = 0; i < ROWS; i++) {
    centred_kernel (x, x->row[i], gamma, system[i]);
    system[i][ROWS] = i % 2 == 0;
    rho += 0.01 * system[i][i] / (ROWS - 1);
  }
  for (size_t i = 0; i < ROWS; i++)
    system[i][i] += rho;
  solve ((double *) system, ROWS);
  for (size_t i = 0; i < ROWS; i++) {
    centred_kernel (x, x->row[i], gamma, kernel);
    square += system[i][ROWS] * weigh (system, kernel);
  }
  for (size_t i = 0; i < probe->rows; i++) {
    centred_kernel (x, probe->row[i], gamma, kernel);
    ck_assert_double_eq_tol (out->row[i][0], weigh (system, kernel) / sqrt (square), 1e-5);
  }
}

static MtMatrix *
rings (size_t rows, guint64 seed)
{
  MtMatrix *x = random_matrix (rows, 2, seed);

  for (size_t i = 0; i < rows; i++) {
    float scale = (1 + i % 2) / hypotf (x->row[i][0], x->row[i][1]);

    x->row[i][0] *= scale;
    x->row[i][1] *= scale;
  }
  return x;
}

static double
accuracy_on_rings (const MtNode *node)
{
  g_autoptr (MtMatrix) first = rings (200, 2);
  g_autoptr (MtMatrix) second = rings (200, 3);
  g_autoptr (MtMatrix) known = apply_node (node, first);
  g_autoptr (MtMatrix) unknown = apply_node (node, second);

  return centroid_accuracy (known, unknown, 2);
}

START_TEST (gda_separates_rings_from_a_sample_of_many_rows)
{
  g_autoptr (MtMatrix) x = rings (9000, 1);
  g_autofree guint32 *labels = cyclic_labels (x->rows, 2);
  g_autoptr (MtNode) lda = fit_node ("lda", training_of (MT_VECTORS, x, labels));
  g_autoptr (MtNode) gda = fit_node ("gda", training_of (MT_VECTORS, x, labels));

  ck_assert_uint_eq (mt_state_get (gda->state, "rows")->rows, 4000);
  ck_assert_double_lt (accuracy_on_rings (lda), 0.65);
  ck_assert_double_eq (accuracy_on_rings (gda), 1);
}

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("discriminants");
  TCase *tests = test_case (suite, "discriminants");

  tcase_add_test (tests, lda_matches_a_worked_example);
  tcase_add_test (tests, nuisance_matches_a_worked_example);
  tcase_add_loop_test (tests, lda_solves_its_eigenproblem, 0, G_N_ELEMENTS (shapes));
  tcase_add_loop_test (tests, linear_gda_is_lda, 0, G_N_ELEMENTS (shapes));
  tcase_add_loop_test (tests, gaussian_gda_matches_a_plain_version, 0, 2);
  tcase_add_test (tests, gda_separates_rings_from_a_sample_of_many_rows);
  return suite;
}
