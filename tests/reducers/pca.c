/* The data is built from cosines, so its principal components are known exactly. */
#include "reducers/reference.h"
#include <math.h>

/* Orthonormal over @k, and of mean 0. */
static double
wave (size_t k, size_t i, size_t count)
{
  return sqrt (2.0 / count) * cos (G_PI * (k + 1) * (i + 0.5) / count);
}

/* Falls as slowly as the spectrum of Fisher vectors. */
static double
singular_value (size_t k)
{
  return 100 / sqrt (k + 1);
}

typedef struct {
  MtFlow flow;
  size_t rows, cols, rank, dims;
  float offset;
  double tolerance; /* of a column's error, as a share of its length */
} Case;

static const Case cases[] = {
  { MT_VECTORS, 37, 301, 36, 36, 0, 1e-3 },      /* the Gram matrix */
  { MT_VECTORS, 1100, 23, 22, 7, 1, 1e-4 },      /* the scatter matrix */
  { MT_VECTORS, 200, 9, 8, 8, 1e4f, 2e-3 },      /* far from the origin */
  { MT_VECTORS, 21, 40, 8, 8, 1e4f, 2e-3 },      /* and wide */
  { MT_VECTORS, 30, 50, 3, 6, 0, 1e-4 },         /* dims past the rank */
  { MT_VECTORS, 523, 601, 250, 12, 0.1f, 5e-3 }, /* Lanczos on the rows */
  { MT_VECTORS, 601, 523, 250, 12, 0.1f, 5e-3 }, /* and on the columns */
  { MT_VECTORS, 523, 601, 3, 12, 0, 1e-3 },      /* and past the rank */
  { MT_DESCRIPTORS, 1500, 128, 90, 64, 0.1f, 5e-3 },
  { MT_DESCRIPTORS, 300, 27, 20, 5, 500, 2e-3 },
};

static MtMatrix *
planted (const Case *c)
{
  MtMatrix *x = mt_matrix_new (c->rows, c->cols);
  g_autoptr (MtMatrix) axes = mt_matrix_new (c->rank, c->cols);

  for (size_t k = 0; k < c->rank; k++)
    for (size_t j = 0; j < c->cols; j++)
      axes->row[k][j] = wave (k, j, c->cols);
  for (size_t i = 0; i < c->rows; i++) {
    float *row = x->row[i];

    for (size_t k = 0; k < c->rank; k++) {
      float score = singular_value (k) * wave (k, i, c->rows);
      const float *axis = axes->row[k];

      for (size_t j = 0, cols = c->cols; j < cols; j++)
        row[j] += score * axis[j];
    }
    for (size_t j = 0; j < c->cols; j++)
      row[j] += c->offset;
  }
  return x;
}

static void
assert_planted_scores (const Case *c, const MtMatrix *out)
{
  ck_assert_uint_eq (out->cols, c->dims);
  for (size_t k = 0; k < c->dims; k++) {
    double size = k < c->rank ? copysign (singular_value (k), out->row[0][k]) : 0, error = 0;

    for (size_t i = 0; i < c->rows; i++)
      error += pow (out->row[i][k] - size * wave (k, i, c->rows), 2);
    ck_assert_msg (sqrt (error) <= c->tolerance * fabs (size), "column %zu errs by %g in %g", k,
                   sqrt (error), size);
  }
}

START_TEST (finds_planted_components)
{
  const Case *c = &cases[_i];
  g_autoptr (MtMatrix) x = planted (c);
  g_autofree char *step = g_strdup_printf ("pca: {dims: %zu}", c->dims);

  for (MtCpuLevel level = MT_CPU_BASE; level <= MT_CPU_VNNI && mt_cpu_limit (level); level++) {
    g_autoptr (MtNode) node = fit_node (step, training_of (c->flow, x, NULL));
    g_autoptr (MtMatrix) out = apply_node (node, x);

    assert_planted_scores (c, out);
  }
}

/* Most columns are constant, so the Krylov space runs out of the data's directions at once. */
START_TEST (lanczos_survives_constant_columns)
{
  g_autoptr (MtMatrix) few = random_matrix (600, 2, 1);
  g_autoptr (MtMatrix) x = mt_matrix_new (600, _i ? 520 : 700);

  for (size_t i = 0; i < x->rows; i++) {
    x->row[i][0] = few->row[i][0];
    x->row[i][5] = few->row[i][1] *= 3;
  }

  g_autoptr (MtMatrix) expected = reduce ("pca", few, 2, few);
  g_autoptr (MtMatrix) out = reduce ("pca: {dims: 3}", x, 2, x);

  for (size_t i = 0; i < x->rows; i++) {
    ck_assert_double_lt (squared_distance (out->row[i], expected->row[i], 2), 1e-4);
    ck_assert_float_eq (out->row[i][2], 0);
  }
}

START_TEST (the_largest_entry_of_an_axis_is_positive)
{
  float values[] = { 3, -4, 0, 0, -3, 4 };
  g_autoptr (MtMatrix) x = mt_matrix_wrap (values, 3, 2);
  g_autoptr (MtMatrix) out = reduce ("pca", x, 2, x);

  ck_assert_float_eq_tol (out->row[2][0], 5, 1e-5);
}

START_TEST (auto_is_64_or_what_the_data_has)
{
  const size_t shapes[][3] = { { 100, 80, 64 }, { 100, 7, 7 }, { 10, 80, 9 } };
  g_autoptr (MtMatrix) x = random_matrix (shapes[_i][0], shapes[_i][1], 1);
  g_autoptr (MtMatrix) out = reduce ("pca", x, 2, x);

  ck_assert_uint_eq (out->cols, shapes[_i][2]);
}

START_TEST (too_many_dims_are_refused_with_the_limit)
{
  g_autoptr (MtMatrix) tall = random_matrix (30, 7, 1);
  g_autoptr (MtMatrix) wide = random_matrix (10, 30, 1);
  g_autoptr (GError) few_columns = fit_error ("pca: {dims: 40}", tall, 2);
  g_autoptr (GError) few_rows = fit_error ("pca: {dims: 40}", wide, 2);

  assert_refused (few_columns, "at most 7");
  assert_refused (few_rows, "at most 9");
}

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("pca");
  TCase *tests = test_case (suite, "pca");

  tcase_add_loop_test (tests, finds_planted_components, 0, G_N_ELEMENTS (cases));
  tcase_add_loop_test (tests, lanczos_survives_constant_columns, 0, 2);
  tcase_add_test (tests, the_largest_entry_of_an_axis_is_positive);
  tcase_add_loop_test (tests, auto_is_64_or_what_the_data_has, 0, 3);
  tcase_add_test (tests, too_many_dims_are_refused_with_the_limit);
  return suite;
}
