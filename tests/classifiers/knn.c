#include "classifiers/samples.h"
#include <math.h>

/* The labels of the @k nearest rows, nearest first, by repeated search in double precision. */
static guint32 *
plain_neighbours (const Samples *known, const float *sample, size_t k)
{
  g_autofree double *distances = g_new0 (double, known->x->rows);
  guint32 *labels = g_new0 (guint32, k);

  for (size_t i = 0; i < known->x->rows; i++)
    for (size_t c = 0; c < known->x->cols; c++)
      distances[i] += pow ((double) known->x->row[i][c] - sample[c], 2);
  for (size_t n = 0; n < k; n++) {
    size_t nearest = 0;

    for (size_t i = 1; i < known->x->rows; i++)
      if (distances[i] < distances[nearest])
        nearest = i;
    labels[n] = known->labels[nearest];
    distances[nearest] = INFINITY;
  }
  return labels;
}

static void
assert_like_plain (const Samples *known, const MtMatrix *x, size_t k)
{
  g_autofree char *step = g_strdup_printf ("knn: {k: %zu}", k);
  g_autoptr (MtMatrix) got = classify (step, known, x);

  for (size_t i = 0; i < x->rows; i++) {
    g_autofree guint32 *labels = plain_neighbours (known, x->row[i], k);
    g_autofree double *votes = g_new0 (double, got->cols);
    size_t winner = labels[0];

    for (size_t n = 0; n < k; n++)
      votes[labels[n]]++;
    for (size_t n = 0; n < k; n++)
      if (votes[labels[n]] > votes[winner])
        winner = labels[n];
    ck_assert_uint_eq (most_probable (got, i), winner);
    for (size_t c = 0; c < got->cols; c++)
      ck_assert_double_eq_tol (got->row[i][c], votes[c] / k, 3e-4);
  }
}

START_TEST (matches_plain_search)
{
  MtRandom random = mt_random_stream (1, _i);

  mt_cpu_limit (_i);
  for (guint64 seed = 0; seed < 8; seed++) {
    size_t rows = 12 + mt_random_below (&random, 300), cols = 1 + mt_random_below (&random, 70);
    g_autoptr (Samples) known = samples_new (rows, cols, 2 + seed % 4, 1, seed);
    g_autoptr (MtMatrix) x = random_matrix (1 + mt_random_below (&random, 40), cols, 100 + seed);

    assert_like_plain (known, x, 1 + mt_random_below (&random, 12));
  }
}
END_TEST

START_TEST (is_exact_at_any_place_and_scale)
{
  const float scales[] = { 1, 1e-25f, 1e19f, 1e30f, 0 }, offsets[] = { 1e5f, 0, 0, 0, 3 };
  g_autoptr (Samples) known = samples_new (400, 9, 3, 1, 1);
  g_autoptr (MtMatrix) x = random_matrix (200, 9, 2);

  shift_values (known->x, scales[_i], offsets[_i]);
  shift_values (x, scales[_i], offsets[_i]);
  assert_like_plain (known, x, 4);
}
END_TEST

START_TEST (is_exact_in_clusters_far_from_their_mean)
{
  g_autoptr (Samples) known = samples_new (200, 9, 3, 1, 1);
  g_autoptr (MtMatrix) x = random_matrix (50, 9, 2);
  MtMatrix half = mt_matrix_slice (known->x, 0, 100);

  shift_values (&half, 1, 1e6f);
  assert_like_plain (known, x, 5);
}
END_TEST

START_TEST (gives_a_tie_to_the_nearest_class)
{
  g_autoptr (MtMatrix) rows = mt_matrix_wrap ((float[]){ 0, 1, 2, 3, 4 }, 5, 1);
  g_autoptr (MtMatrix) x = mt_matrix_wrap ((float[]){ -1 }, 1, 1);
  g_autoptr (MtMatrix) got = classify ("knn", &(Samples){ rows, (guint32[]){ 0, 2, 1, 1, 2 } }, x);

  ck_assert_uint_eq (most_probable (got, 0), 2);
  ck_assert_double_eq_tol (got->row[0][0], 0.2, 1e-3);
  ck_assert_double_eq_tol (got->row[0][1], 0.4, 1e-3);
}
END_TEST

START_TEST (fits_k_to_the_data)
{
  g_autoptr (Samples) known = samples_new (3, 2, 2, 1, 1);
  g_autoptr (MtMatrix) got = classify ("knn", known, known->x);
  g_autoptr (GError) error = NULL;

  ck_assert_double_eq_tol (got->row[1][0], 2.0 / 3, 1e-6);
  ck_assert_ptr_null (mt_node_fit (config_of ("knn: {k: 4}"), training_on (known), &error));
  assert_refused (error, "at most 3");
}
END_TEST

START_TEST (repeats)
{
  g_autoptr (Samples) known = samples_new (300, 21, 4, 1, 1);

  assert_repeatable ("knn: {k: 6}", known, known->x);
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("knn");
  TCase *tcase = test_case (suite, "knn");

  tcase_add_loop_test (tcase, matches_plain_search, 0, mt_cpu_level () + 1);
  tcase_add_loop_test (tcase, is_exact_at_any_place_and_scale, 0, 5);
  tcase_add_test (tcase, is_exact_in_clusters_far_from_their_mean);
  tcase_add_test (tcase, gives_a_tie_to_the_nearest_class);
  tcase_add_test (tcase, fits_k_to_the_data);
  tcase_add_test (tcase, repeats);
  return suite;
}
