/* What holds for every reducer that projects. */
#include "reducers/reference.h"
#include <math.h>
#include <string.h>

static const char *const steps[] = { "pca", "lda", "gda", "gda: {kernel: linear}",
                                     "ddr: {epochs: 3}" };

static void
assert_bounded (const MtMatrix *out, float bound)
{
  float largest = 0;

  for (size_t i = 0; i < out->rows * out->cols; i++)
    largest = fmaxf (largest, fabsf (out->row[0][i]));
  ck_assert_float_le (largest, bound);
}

/* Few distinct rows, which classes share; constant columns; classes of one row. */
START_TEST (degenerate_data_gives_modest_values)
{
  for (guint64 seed = 0; seed < 150; seed++) {
    MtRandom random = mt_random_stream (seed, 1);
    size_t classes = 2 + mt_random_below (&random, 4);
    size_t rows = classes + mt_random_below (&random, 25), cols = 1 + mt_random_below (&random, 40);
    size_t distinct = 1 + mt_random_below (&random, rows);
    size_t constant = mt_random_below (&random, cols);
    g_autoptr (MtMatrix) x = random_matrix (rows, cols, seed);
    g_autoptr (MtMatrix) probe = random_matrix (5, cols, seed + 1);

    for (size_t i = 0; i < rows; i++)
      for (size_t j = 0; j < cols; j++)
        x->row[i][j] = j < constant ? 0.1f : x->row[i % distinct][j];

    g_autoptr (MtMatrix) out = reduce (steps[_i], x, classes, probe);

    assert_bounded (out, 1e4f);
  }
}

START_TEST (constant_data_gives_zeros)
{
  const size_t sizes[][2] = { { 6, 3 }, { 6, 30 }, { 520, 530 } };

  for (size_t s = 0; s < G_N_ELEMENTS (sizes); s++) {
    g_autoptr (MtMatrix) x = mt_matrix_new (sizes[s][0], sizes[s][1]);
    g_autoptr (MtMatrix) probe = random_matrix (5, x->cols, 1);
    g_autoptr (MtMatrix) out = reduce (steps[_i], x, 3, probe);

    assert_bounded (out, 0);
  }
}

START_TEST (values_too_large_to_square_are_refused)
{
  g_autoptr (MtMatrix) x = clusters (10, 4, 2, 1e25f, 1);
  g_autoptr (GError) error = fit_error (steps[_i], x, 2);

  assert_refused (error, "standardize");
}

START_TEST (threads_batches_and_sharing_change_no_bit)
{
  const size_t sizes[][2] = { { 90, 1100 }, { 560, 530 } };

  for (size_t s = 0; s < G_N_ELEMENTS (sizes); s++) {
    g_autoptr (MtMatrix) x = clusters (sizes[s][0], sizes[s][1], 3, 4, 1);
    g_autofree guint32 *labels = cyclic_labels (x->rows, 3);
    MtTraining *training = training_of (MT_VECTORS, x, labels);

    mt_pool_set_jobs (1);

    g_autoptr (MtMatrix) alone = reduce (steps[_i], x, 3, x);

    mt_pool_set_jobs (3);
    training->shared = mt_shared_new (x);

    g_autoptr (MtNode) earlier = fit_node ("pca: {dims: 2}", training);
    g_autoptr (MtNode) node = fit_node (steps[_i], training);

    mt_shared_free (training->shared);

    MtMatrix few = mt_matrix_slice (x, 7, 3), expected = mt_matrix_slice (alone, 7, 3);
    g_autoptr (MtMatrix) all = apply_node (node, x);
    g_autoptr (MtMatrix) part = apply_node (node, &few);

    ck_assert (same_bits (all, alone));
    ck_assert (same_bits (part, &expected));
  }
}

START_TEST (a_view_gives_what_a_copy_gives)
{
  g_autoptr (MtMatrix) all = clusters (60, 25, 3, 3, 1);
  MtRandom random = mt_random_stream (1, 0);
  g_autofree guint32 *order = mt_random_permutation (&random, all->rows);

  for (size_t rows = 15; rows < all->rows; rows += 30) {
    g_autoptr (MtMatrix) view = mt_matrix_pick (all, order, rows);
    g_autoptr (MtMatrix) copy = mt_matrix_new (rows, all->cols);

    for (size_t i = 0; i < rows; i++)
      memcpy (copy->row[i], view->row[i], all->cols * sizeof (float));

    g_autoptr (MtMatrix) of_view = reduce (steps[_i], view, 3, all);
    g_autoptr (MtMatrix) of_copy = reduce (steps[_i], copy, 3, all);

    ck_assert (same_bits (of_view, of_copy));
  }
}

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("reducers");
  TCase *tests = test_case (suite, "properties");
  int count = G_N_ELEMENTS (steps);

  tcase_add_loop_test (tests, degenerate_data_gives_modest_values, 0, count);
  tcase_add_loop_test (tests, constant_data_gives_zeros, 0, count);
  tcase_add_loop_test (tests, values_too_large_to_square_are_refused, 0, count);
  tcase_add_loop_test (tests, threads_batches_and_sharing_change_no_bit, 0, count);
  tcase_add_loop_test (tests, a_view_gives_what_a_copy_gives, 0, count);
  return suite;
}
