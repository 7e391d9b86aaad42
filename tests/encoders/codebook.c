#include "encoders/encoding.h"
#include <math.h>

static size_t
plain_nearest (const float *x, const MtArray *centres)
{
  const float *values = centres->data;
  double least = INFINITY;
  size_t nearest = 0;

  for (size_t k = 0; k < centres->rows; k++) {
    double distance = 0;

    for (size_t d = 0; d < centres->cols; d++) {
      double gap = (double) x[d] - values[k * centres->cols + d];

      distance += gap * gap;
    }
    if (distance < least) {
      least = distance;
      nearest = k;
    }
  }
  return nearest;
}

static void
normalise (double *values, size_t count)
{
  double squares = 0;

  for (size_t i = 0; i < count; i++)
    squares += values[i] * values[i];
  for (size_t i = 0; squares > 0 && i < count; i++)
    values[i] /= sqrt (squares);
}

static double *
plain_bow (const MtArray *centres, const MtMatrix *x)
{
  double *counts = g_new0 (double, centres->rows);

  for (size_t i = 0; i < x->rows; i++)
    counts[plain_nearest (x->row[i], centres)]++;
  for (size_t k = 0; k < centres->rows; k++)
    counts[k] = sqrt (counts[k] / (double) x->rows);
  return counts;
}

/* The sums of each centre's rows less the centre. */
static double *
plain_residuals (const MtArray *centres, const MtMatrix *x)
{
  double *sums = g_new0 (double, centres->rows * x->cols);

  for (size_t i = 0; i < x->rows; i++) {
    size_t at = plain_nearest (x->row[i], centres) * x->cols;

    for (size_t d = 0; d < x->cols; d++)
      sums[at + d] += (double) x->row[i][d] - ((const float *) centres->data)[at + d];
  }
  return sums;
}

static double *
plain_vlad (const MtArray *centres, const MtMatrix *x)
{
  double *sums = plain_residuals (centres, x);

  for (size_t at = 0; at < centres->rows * x->cols; at++)
    sums[at] = copysign (sqrt (fabs (sums[at])), sums[at]);
  for (size_t k = 0; k < centres->rows; k++)
    normalise (sums + k * x->cols, x->cols);
  normalise (sums, centres->rows * x->cols);
  return sums;
}

/* One descriptor with the wrong centre would show. */
static void
assert_both_match_plain (size_t words, const MtMatrix *sample, const MtMatrix *image)
{
  for (int vlad = 0; vlad < 2; vlad++) {
    g_autoptr (MtNode) node = fit_encoder (vlad ? "vlad" : "bow", "words", words, sample);
    const MtArray *centres = mt_state_get (node->state, "centres");
    g_autofree double *expected = (vlad ? plain_vlad : plain_bow) (centres, image);
    g_autofree float *vector = encode (node, image);
    double error = 0;

    ck_assert_uint_eq (node->cols, vlad ? words * image->cols : words);
    for (size_t at = 0; at < node->cols; at++)
      error += (vector[at] - expected[at]) * (vector[at] - expected[at]);
    ck_assert_double_lt (sqrt (error), 3e-5);
  }
}

START_TEST (any_shape_matches_plain)
{
  const size_t shapes[][3] = { { 64, 64, 700 }, { 1, 1, 1 },    { 30, 1, 500 },  { 5, 3, 257 },
                               { 7, 17, 63 },   { 9, 130, 33 }, { 301, 8, 2000 } };

  mt_cpu_limit (_i);
  for (size_t i = 0; i < G_N_ELEMENTS (shapes); i++) {
    g_autoptr (MtMatrix) sample = clumped_rows (1500, shapes[i][1], 20, 0.4f, i);
    g_autoptr (MtMatrix) image = clumped_rows (shapes[i][2], shapes[i][1], 20, 0.4f, i);

    assert_both_match_plain (shapes[i][0], sample, image);
  }
}
END_TEST

/* Beside the gaps between the clumps, those within one are too fine for 16 bits. */
START_TEST (close_centres_far_from_the_rest_match_plain)
{
  g_autoptr (MtMatrix) sample = clumped_rows (1500, 12, 3, 1000, 1);
  g_autoptr (MtMatrix) image = clumped_rows (600, 12, 3, 1000, 1);

  mt_cpu_limit (_i);
  assert_both_match_plain (24, sample, image);
}
END_TEST

START_TEST (blank_regions_match_plain)
{
  g_autoptr (MtMatrix) sample = clumped_rows (2000, 32, 10, 1, 2);
  g_autoptr (MtMatrix) image = clumped_rows (600, 32, 10, 1, 2);

  mt_cpu_limit (_i);
  blank_rows (sample, 1900);
  blank_rows (image, 300);
  assert_both_match_plain (32, sample, image);
}
END_TEST

START_TEST (real_descriptors_match_plain)
{
  g_autoptr (MtMatrix) sample = NULL;
  g_autoptr (MtMatrix) image = NULL;

  real_descriptors (_i, &sample, &image);
  assert_both_match_plain (100, sample, image);
}
END_TEST

/* The first clump has most of the rows, so seeds that were drawn evenly would miss others. */
START_TEST (each_clump_gets_a_centre_at_its_mean)
{
  enum { CLUMPS = 40, EACH = 100, DIMS = 10 };
  g_autoptr (MtMatrix) all = clumped_rows ((size_t) CLUMPS * EACH, DIMS, CLUMPS, 1000, 3);
  guint32 kept[CLUMPS * EACH];
  size_t rows = 0;

  mt_cpu_limit (_i);
  for (guint32 i = 0; i < all->rows; i++)
    if (i < 2 * CLUMPS || i % CLUMPS == 0)
      kept[rows++] = i;

  g_autoptr (MtMatrix) x = mt_matrix_pick (all, kept, rows);
  g_autoptr (MtNode) node = fit_encoder ("bow", "words", CLUMPS, x);
  const MtArray *centres = mt_state_get (node->state, "centres");
  g_autofree double *residuals = plain_residuals (centres, x);
  gboolean taken[CLUMPS] = { 0 };

  for (size_t i = 0; i < CLUMPS; i++)
    taken[plain_nearest (all->row[i], centres)] = TRUE;
  for (size_t at = 0; at < (size_t) CLUMPS * DIMS; at++) {
    ck_assert (taken[at / DIMS]);
    ck_assert_double_eq_tol (residuals[at], 0, 0.02);
  }
}
END_TEST

/* On an even line, the best two centres are at a quarter and three quarters of the way. */
START_TEST (iterations_move_the_centres_to_the_optimum)
{
  g_autoptr (MtMatrix) x = mt_matrix_new (4001, 1);

  mt_cpu_limit (_i);
  for (size_t i = 0; i < x->rows; i++)
    x->row[i][0] = (float) i / 4000;

  g_autoptr (MtNode) node = fit_encoder ("bow", "words", 2, x);
  const float *centres = learned (node, "centres");

  ck_assert_double_eq_tol (MIN (centres[0], centres[1]), 0.25, 0.001);
  ck_assert_double_eq_tol (MAX (centres[0], centres[1]), 0.75, 0.001);
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("codebook");
  TCase *vectors = test_case (suite, "vectors"), *kmeans = test_case (suite, "k-means");

  add_test_at_each_level (vectors, any_shape_matches_plain);
  add_test_at_each_level (vectors, close_centres_far_from_the_rest_match_plain);
  add_test_at_each_level (vectors, blank_regions_match_plain);
  if (have_real_data ())
    tcase_add_loop_test (vectors, real_descriptors_match_plain, 0, REAL_SETS);
  add_test_at_each_level (kmeans, each_clump_gets_a_centre_at_its_mean);
  add_test_at_each_level (kmeans, iterations_move_the_centres_to_the_optimum);
  return suite;
}
