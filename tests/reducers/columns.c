#include "reducers/reference.h"
#include <math.h>
#include <stdlib.h>

START_TEST (standardize_gives_mean_0_and_variance_1)
{
  g_autoptr (MtMatrix) x = random_matrix (50, 4, 1);

  for (size_t i = 0; i < x->rows; i++) {
    x->row[i][0] += 1e6f;
    x->row[i][1] *= 1e30f;
    x->row[i][2] *= 1e-30f;
  }

  g_autoptr (MtMatrix) out = reduce ("standardize", x, 2, x);

  for (size_t j = 0; j < x->cols; j++) {
    ck_assert_double_eq_tol (column_mean (out, j), 0, 1e-6);
    ck_assert_double_eq_tol (column_covariance (out, j, j), 1, 1e-6);
  }
}

START_TEST (constant_columns_give_0_and_outliers_stay_finite)
{
  float values[] = { 0.1f, 0, 0.1f, 1e-30f, 0.1f, 0 };
  g_autoptr (MtMatrix) x = mt_matrix_wrap (values, 3, 2);
  float far[] = { 7, 1e30f };
  g_autoptr (MtMatrix) probe = mt_matrix_wrap (far, 1, 2);
  g_autoptr (MtMatrix) out = reduce ("standardize", x, 2, probe);

  ck_assert_float_eq (out->row[0][0], 0);
  ck_assert_float_finite (out->row[0][1] * out->row[0][1]);
}

START_TEST (balance_scales_all_columns_alike)
{
  /* The variances are 9 and 16. */
  float values[] = { 7, -4, 13, 4 };
  g_autoptr (MtMatrix) x = mt_matrix_wrap (values, 2, 2);
  g_autoptr (MtMatrix) out = reduce ("balance", x, 2, x);

  ck_assert_float_eq_tol (out->row[0][0], -0.6, 1e-6);
  ck_assert_float_eq_tol (out->row[1][1], 0.8, 1e-6);
}

START_TEST (impute_takes_the_training_median)
{
  float values[] = { 9, NAN, NAN, 1, 4, NAN, 2, 1, NAN }, missing[] = { NAN, NAN, NAN, 5, 6, 7 };
  g_autoptr (MtMatrix) x = mt_matrix_wrap (values, 3, 3);
  g_autoptr (MtMatrix) probe = mt_matrix_wrap (missing, 2, 3);
  g_autoptr (MtMatrix) out = reduce ("impute", x, 2, probe);

  ck_assert_mem_eq (out->row[0], ((float[]){ 2, 2.5f, 0, 5, 6, 7 }), sizeof missing);
}

static int
ascending (const void *a, const void *b)
{
  return (*(const float *) a > *(const float *) b) - (*(const float *) a < *(const float *) b);
}

START_TEST (medians_agree_with_sorting)
{
  float missing = NAN;
  g_autoptr (MtMatrix) probe = mt_matrix_wrap (&missing, 1, 1);

  for (size_t rows = 2; rows < 200; rows++) {
    g_autoptr (MtMatrix) x = random_matrix (rows, 1, rows);

    for (size_t i = 0; i < rows; i++)
      x->row[i][0] = roundf (x->row[i][0] * (rows % 3 ? 100 : 2));

    g_autoptr (MtMatrix) out = reduce ("impute", x, 2, probe);

    qsort (x->row[0], rows, sizeof (float), ascending);
    ck_assert_float_eq (out->row[0][0], (x->row[(rows - 1) / 2][0] + x->row[rows / 2][0]) / 2);
  }
}

static const char *const steps[] = { "standardize", "balance", "impute" };

START_TEST (names_survive)
{
  const char *const names[] = { "area", "perimeter", NULL };
  g_autoptr (MtMatrix) x = random_matrix (5, 2, 1);
  MtTraining *training = training_of (MT_VECTORS, x, NULL);

  training->shape.names = names;

  g_autoptr (MtNode) node = fit_node (steps[_i], training);

  ck_assert (g_strv_equal ((const char *const *) node->names, names));
}

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("columns");
  TCase *tests = test_case (suite, "columns");

  tcase_add_test (tests, standardize_gives_mean_0_and_variance_1);
  tcase_add_test (tests, constant_columns_give_0_and_outliers_stay_finite);
  tcase_add_test (tests, balance_scales_all_columns_alike);
  tcase_add_test (tests, impute_takes_the_training_median);
  tcase_add_test (tests, medians_agree_with_sorting);
  tcase_add_loop_test (tests, names_survive, 0, G_N_ELEMENTS (steps));
  return suite;
}
