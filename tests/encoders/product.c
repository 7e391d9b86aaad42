/* Products and Gram matrices against sums in double precision. */
#include "common/product.h"
#include "support/support.h"
#include <math.h>

static double
dot (const float *a, const float *b, size_t count)
{
  double sum = 0;

  for (size_t k = 0; k < count; k++)
    sum += (double) a[k] * b[k];
  return sum;
}

static void
assert_product (const MtMatrix *a, const MtMatrix *b, const float *bias, MtPrecision precision,
                const MtMatrix *out)
{
  double tolerance = precision == MT_NARROW ? 1e-4 : 3e-6;

  for (size_t i = 0; i < a->rows; i++)
    for (size_t j = 0; j < b->rows; j++) {
      double offset = bias ? bias[j] : 0, exact = dot (a->row[i], b->row[j], a->cols) + offset;
      double size =
          sqrt (dot (a->row[i], a->row[i], a->cols) * dot (b->row[j], b->row[j], a->cols));

      if (!(fabs (out->row[i][j] - exact) <= tolerance * (size + fabs (offset))))
        ck_abort_msg ("%zu x %zu by %zu: entry %zu, %zu is %g, not %g", a->rows, a->cols, b->rows,
                      i, j, out->row[i][j], exact);
    }
}

static MtMatrix *
product_of (const MtMatrix *a, const MtMatrix *b, const float *bias, MtPrecision precision)
{
  g_autoptr (MtPanel) panel = mt_panel_new (b, precision);
  MtMatrix *out = mt_matrix_new (a->rows, b->rows);

  mt_product (a, panel, bias, out);
  return out;
}

/* A loop's index stands for a level and a precision. */
static MtPrecision
set_up (int index)
{
  mt_cpu_limit (index / 2);
  return index % 2 ? MT_NARROW : MT_FULL;
}

START_TEST (any_shape_is_right)
{
  static const size_t shapes[][3] = { { 1, 1, 1 },      { 256, 128, 64 }, { 7, 1025, 15 },
                                      { 270, 33, 530 }, { 31, 513, 97 },  { 30, 600, 520 } };
  MtPrecision precision = set_up (_i);
  MtRandom random = mt_random_stream (1, _i);

  for (size_t n = 0; n < 40; n++) {
    size_t shape[3];

    for (int s = 0; s < 3; s++)
      shape[s] = n < G_N_ELEMENTS (shapes) ? shapes[n][s] : 1 + mt_random_below (&random, 70);

    g_autoptr (MtMatrix) a = random_matrix (shape[0], shape[1], n);
    g_autoptr (MtMatrix) b = random_matrix (shape[2], shape[1], n + 100);
    g_autoptr (MtMatrix) offsets = random_matrix (1, shape[2], n + 200);
    const float *bias = n % 2 ? offsets->row[0] : NULL;
    g_autoptr (MtMatrix) out = product_of (a, b, bias, precision);

    assert_product (a, b, bias, precision, out);
  }
}
END_TEST

START_TEST (extreme_rows_do_not_overflow)
{
  MtPrecision precision = set_up (_i);
  g_autoptr (MtMatrix) a = mt_matrix_new (6, 1100);
  g_autoptr (MtMatrix) b = mt_matrix_new (3, 1100);

  for (size_t k = 0; k < a->cols; k++) {
    a->row[0][k] = b->row[0][k] = 1;
    a->row[1][k] = 1e25f;
    a->row[2][k] = -1e-25f;
  }
  a->row[3][5] = b->row[1][5] = -3;
  a->row[4][1099] = 7;

  g_autoptr (MtMatrix) out = product_of (a, b, NULL, precision);

  /* Equal values all round the same way, so their errors add up. */
  for (size_t i = 0; i < a->rows; i++)
    for (size_t j = 0; j < b->rows; j++) {
      double exact = dot (a->row[i], b->row[j], a->cols);

      ck_assert_double_le (fabs (out->row[i][j] - exact), 1e-3 * fabs (exact));
    }
}
END_TEST

START_TEST (a_row_does_not_depend_on_its_batch)
{
  MtPrecision precision = set_up (_i);
  g_autoptr (MtMatrix) a = random_matrix (300, 601, 1);
  g_autoptr (MtMatrix) b = random_matrix (403, 601, 2);
  g_autoptr (MtMatrix) all = product_of (a, b, b->row[0], precision);

  for (size_t i = 0; i < a->rows; i += 37) {
    MtMatrix few = mt_matrix_slice (a, i, 1 + i % 5), expected = mt_matrix_slice (all, i, few.rows);
    g_autoptr (MtMatrix) out = product_of (&few, b, b->row[0], precision);

    ck_assert (same_bits (out, &expected));
  }
}
END_TEST

START_TEST (gram_is_right_and_symmetric)
{
  static const size_t shapes[][2] = { { 1, 3 }, { 70, 530 }, { 590, 21 } };
  MtPrecision precision = set_up (_i);

  for (size_t n = 0; n < G_N_ELEMENTS (shapes); n++) {
    g_autoptr (MtMatrix) x = random_matrix (shapes[n][0], shapes[n][1], n);
    g_autoptr (MtMatrix) out = mt_matrix_new (x->rows, x->rows);
    size_t unequal = 0;

    mt_gram (x, precision, out);
    assert_product (x, x, NULL, precision, out);
    for (size_t i = 0; i < x->rows; i++)
      for (size_t j = 0; j < i; j++)
        unequal += out->row[i][j] != out->row[j][i];
    ck_assert_uint_eq (unequal, 0);
  }
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("product");
  TCase *tests = test_case (suite, "product");
  int loops = 2 * ((int) mt_cpu_level () + 1);

  tcase_add_loop_test (tests, any_shape_is_right, 0, loops);
  tcase_add_loop_test (tests, extreme_rows_do_not_overflow, 0, loops);
  tcase_add_loop_test (tests, a_row_does_not_depend_on_its_batch, 0, loops);
  tcase_add_loop_test (tests, gram_is_right_and_symmetric, 0, loops);
  return suite;
}
