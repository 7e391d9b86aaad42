/* What holds for every encoder. */
#include "encoders/encoding.h"
#include <math.h>

static const struct {
  const char *name, *parameter;
} encoders[] = { { "fisher", "modes" }, { "bow", "words" }, { "vlad", "words" } };

static MtNode *
fit (int encoder, size_t count, const MtMatrix *x)
{
  return fit_encoder (encoders[encoder].name, encoders[encoder].parameter, count, x);
}

static void
assert_fit_refused (int encoder, size_t count, size_t sample, const MtMatrix *x, const char *part)
{
  g_autofree char *step = g_strdup_printf ("%s: {%s: %zu, sample: %zu}", encoders[encoder].name,
                                           encoders[encoder].parameter, count, sample);
  g_autoptr (GError) error = NULL;

  ck_assert_ptr_null (
      mt_node_fit (config_of (step), training_of (MT_DESCRIPTORS, x, NULL), &error));
  assert_refused (error, part);
}

static double
encoded_length (const MtNode *node, const MtMatrix *x)
{
  g_autofree float *vector = encode (node, x);
  double squares = 0;

  for (size_t at = 0; at < node->cols; at++)
    squares += vector[at] * vector[at];
  return sqrt (squares);
}

START_TEST (length_is_one_or_zero_without_descriptors)
{
  for (guint64 seed = 0; seed < 20; seed++) {
    MtRandom random = mt_random_stream (seed, 0);
    size_t dims = 1 + mt_random_below (&random, 70), count = 1 + mt_random_below (&random, 20);
    g_autoptr (MtMatrix) sample = clumped_rows (count + 10 * seed, dims, 4, 2, seed);
    g_autoptr (MtMatrix) image = random_matrix (1 + mt_random_below (&random, 600), dims, seed);
    g_autoptr (MtNode) node = fit (_i, count, sample);

    ck_assert_double_eq_tol (encoded_length (node, image), 1, 1e-5);
    ck_assert_double_eq (encoded_length (node, &(MtMatrix){ 0, dims }), 0);
  }
}
END_TEST

START_TEST (order_and_repetition_do_not_matter)
{
  enum { ROWS = 500 };
  g_autoptr (MtMatrix) sample = clumped_rows (2000, 24, 6, 1, 1);
  g_autoptr (MtMatrix) image = clumped_rows (ROWS, 24, 6, 1, 1);
  g_autoptr (MtNode) node = fit (_i, 10, sample);
  guint32 order[3 * ROWS];

  for (guint32 i = 0; i < G_N_ELEMENTS (order); i++)
    order[i] = i * 37 % ROWS;

  g_autoptr (MtMatrix) mixed = mt_matrix_pick (image, order, G_N_ELEMENTS (order));
  g_autofree float *once = encode (node, image), *thrice = encode (node, mixed);

  ck_assert_double_gt (cosine (once, thrice, node->cols), 0.999999);
}
END_TEST

START_TEST (threads_change_no_bit)
{
  g_autoptr (MtMatrix) sample = clumped_rows (9000, 16, 30, 1, 2);
  g_autoptr (MtNode) alone = fit (_i, 12, sample);

  mt_pool_set_jobs (7);

  g_autoptr (MtNode) together = fit (_i, 12, sample);
  g_autofree float *expected = encode (alone, sample), *vector = encode (together, sample);

  ck_assert_mem_eq (vector, expected, alone->cols * sizeof (float));
  mt_pool_set_jobs (1);
}
END_TEST

START_TEST (a_wild_descriptor_leaves_the_vector_finite)
{
  g_autoptr (MtMatrix) sample = clumped_rows (1000, 20, 6, 1, 3);
  g_autoptr (MtNode) node = fit (_i, 6, sample);

  for (int exponent = 3; exponent <= 36; exponent += 3) {
    g_autoptr (MtMatrix) image = clumped_rows (100, 20, 6, 1, 3);

    image->row[7][2] = powf (10, (float) exponent);
    ck_assert_double_eq_tol (encoded_length (node, image), 1, 1e-5);
  }
}
END_TEST

START_TEST (too_few_distinct_descriptors_are_refused)
{
  g_autoptr (MtMatrix) x = random_matrix (3000, 16, 4);

  blank_rows (x, x->rows - 4);
  assert_fit_refused (_i, 6, 64000, x, "only 5 distinct values");

  g_autoptr (MtNode) just_enough = fit (_i, 5, x);
  g_autoptr (MtMatrix) image = random_matrix (10, 16, 5);

  ck_assert_double_eq_tol (encoded_length (just_enough, image), 1, 1e-5);
  blank_rows (x, x->rows);
  assert_fit_refused (_i, 2, 64000, x, "only 1 distinct value;");
}
END_TEST

START_TEST (unusable_samples_are_refused)
{
  g_autoptr (MtMatrix) x = random_matrix (10, 4, 6);

  assert_fit_refused (_i, 11, 64000, x, "only 10 descriptors");
  assert_fit_refused (_i, 8, 5, x, "sample is only 5");
  scale_and_shift (x, 1e30f, 0);
  assert_fit_refused (_i, 2, 64000, x, "too large");
}
END_TEST

Suite *
test_suite (void)
{
  const TTest *tests[] = { length_is_one_or_zero_without_descriptors,
                           order_and_repetition_do_not_matter,
                           threads_change_no_bit,
                           a_wild_descriptor_leaves_the_vector_finite,
                           too_few_distinct_descriptors_are_refused,
                           unusable_samples_are_refused };
  Suite *suite = suite_create ("encoders");
  TCase *properties = test_case (suite, "properties");

  for (size_t i = 0; i < G_N_ELEMENTS (tests); i++)
    tcase_add_loop_test (properties, tests[i], 0, G_N_ELEMENTS (encoders));
  return suite;
}
