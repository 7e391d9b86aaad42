#include "encoders/encoding.h"
#include <math.h>
#include <vl/fisher.h>

static MtNode *
fit_fisher (size_t modes, const MtMatrix *x)
{
  return fit_encoder ("fisher", "modes", modes, x);
}

static size_t
modes_of (const MtNode *node)
{
  return mt_state_get (node->state, "weights")->cols;
}

static void
assert_matches_vlfeat (size_t modes, const MtMatrix *sample, const MtMatrix *image)
{
  g_autoptr (MtNode) node = fit_fisher (modes, sample);
  g_autofree float *vector = encode (node, image);
  g_autofree float *expected = g_new (float, 2 * modes * image->cols);

  ck_assert_uint_eq (node->cols, 2 * modes * image->cols);
  vl_fisher_encode (expected, VL_TYPE_FLOAT, learned (node, "means"), image->cols, modes,
                    learned (node, "variances"), learned (node, "weights"), image->row[0],
                    image->rows, VL_FISHER_FLAG_IMPROVED);
  ck_assert_double_ge (cosine (vector, expected, node->cols), 0.999);
}

START_TEST (any_shape_matches_vlfeat)
{
  const size_t shapes[][3] = { { 64, 64, 700 }, { 1, 1, 1 },    { 3, 1, 50 },    { 5, 3, 257 },
                               { 7, 17, 63 },   { 9, 130, 33 }, { 70, 24, 513 }, { 16, 64, 1 } };

  mt_cpu_limit (_i);
  for (size_t i = 0; i < G_N_ELEMENTS (shapes); i++) {
    size_t modes = shapes[i][0], dims = shapes[i][1], rows = shapes[i][2];
    g_autoptr (MtMatrix) sample = clumped_rows (2000, dims, 20, 0.4f, i);
    g_autoptr (MtMatrix) image = clumped_rows (rows, dims, 20, 0.4f, i);

    assert_matches_vlfeat (modes, sample, image);
  }
}
END_TEST

START_TEST (any_units_match_vlfeat)
{
  const float units[][2] = { { 1e-9f, 0 }, { 1e9f, 0 }, { 1, 1e4f } };

  mt_cpu_limit (_i);
  for (size_t i = 0; i < G_N_ELEMENTS (units); i++) {
    g_autoptr (MtMatrix) sample = clumped_rows (2000, 20, 12, 0.7f, 1);
    g_autoptr (MtMatrix) image = clumped_rows (300, 20, 5, 0.7f, 1);

    scale_and_shift (sample, units[i][0], units[i][1]);
    scale_and_shift (image, units[i][0], units[i][1]);
    assert_matches_vlfeat (8, sample, image);
  }
}
END_TEST

START_TEST (blank_regions_match_vlfeat)
{
  g_autoptr (MtMatrix) sample = clumped_rows (3000, 64, 12, 0.5f, 2);
  g_autoptr (MtMatrix) image = clumped_rows (900, 64, 12, 0.5f, 2);

  mt_cpu_limit (_i);
  blank_rows (sample, 2400);
  blank_rows (image, 300);
  assert_matches_vlfeat (16, sample, image);
}
END_TEST

START_TEST (unfamiliar_descriptors_match_vlfeat)
{
  g_autoptr (MtMatrix) sample = clumped_rows (2000, 32, 12, 0.5f, 3);
  g_autoptr (MtMatrix) image = clumped_rows (500, 32, 50, 10, 4);

  mt_cpu_limit (_i);
  assert_matches_vlfeat (16, sample, image);
}
END_TEST

START_TEST (real_descriptors_match_vlfeat)
{
  g_autoptr (MtMatrix) sample = NULL;
  g_autoptr (MtMatrix) image = NULL;

  real_descriptors (_i, &sample, &image);
  for (int level = mt_cpu_level (); level >= 0; level--) {
    mt_cpu_limit (level);
    assert_matches_vlfeat (64, sample, image);
  }
}
END_TEST

/* The image is 120 x 60, and its top left 40 x 20 has no descriptors. */
START_TEST (each_region_is_encoded_as_if_alone)
{
  enum { ROWS = 3000, REGIONS = 1 + 4 + 9, FILLED = REGIONS - 1 };
  g_autoptr (MtMatrix) x = clumped_rows (ROWS, 10, 7, 1, 8);
  g_autoptr (MtNode) whole = fit_fisher (5, x);
  g_autoptr (MtNode) pyramid =
      fit_node ("fisher: {modes: 5, regions: [1, 2, 3]}", training_of (MT_DESCRIPTORS, x, NULL));
  MtRandom random = mt_random_stream (8, 0);
  MtPoint centres[ROWS];

  for (size_t i = 0; i < ROWS; i += centres[i].x >= 40 || centres[i].y >= 20) {
    centres[i].x = (float) mt_random_below (&random, 120);
    centres[i].y = (float) mt_random_below (&random, 60);
  }

  g_autofree float *vector = encode_placed (pyramid, &(MtBlock){ *x, centres, 120, 60 });
  const float *part = vector;

  ck_assert_uint_eq (pyramid->cols, REGIONS * whole->cols);
  for (int side = 1; side <= 3; side++)
    for (int region = 0; region < side * side; region++, part += whole->cols) {
      float *rows[ROWS];
      MtMatrix inside = { 0, x->cols, rows };

      for (size_t i = 0; i < ROWS; i++)
        if ((int) centres[i].y / (60 / side) * side + (int) centres[i].x / (120 / side) == region)
          rows[inside.rows++] = x->row[i];

      g_autofree float *alone = encode (whole, &inside);

      for (size_t at = 0; at < whole->cols; at++)
        ck_assert_double_eq_tol (part[at] * sqrt (FILLED), alone[at], 0.01);
    }
}
END_TEST

static void
plain_posteriors (const MtNode *node, const float *x, double *posteriors)
{
  const float *means = learned (node, "means"), *variances = learned (node, "variances");
  size_t modes = modes_of (node), dims = node->in.cols;
  double best = -INFINITY, total = 0;

  for (size_t k = 0; k < modes; k++) {
    posteriors[k] = log ((double) learned (node, "weights")[k]);
    for (size_t d = 0; d < dims; d++) {
      double gap = x[d] - means[k * dims + d], variance = variances[k * dims + d];

      posteriors[k] -= (log (2 * G_PI * variance) + gap * gap / variance) / 2;
    }
    best = fmax (best, posteriors[k]);
  }
  for (size_t k = 0; k < modes; k++)
    total += posteriors[k] = exp (posteriors[k] - best);
  for (size_t k = 0; k < modes; k++)
    posteriors[k] /= total;
}

/* The modes overlap, so k-means alone is far from where expectation-maximisation settles. */
START_TEST (a_plain_step_leaves_the_mixture_where_it_is)
{
  enum { ROWS = 6000, DIMS = 6, MODES = 4 };
  g_autoptr (MtMatrix) x = clumped_rows (ROWS, DIMS, MODES, 1, 5);
  double mass[MODES] = { 0 }, first[MODES * DIMS] = { 0 }, second[MODES * DIMS] = { 0 };

  mt_cpu_limit (_i);

  g_autoptr (MtNode) node = fit_fisher (MODES, x);

  for (size_t i = 0; i < ROWS; i++) {
    double posteriors[MODES] = { 0 };

    plain_posteriors (node, x->row[i], posteriors);
    for (size_t k = 0; k < MODES; k++) {
      mass[k] += posteriors[k];
      for (size_t d = 0; d < DIMS; d++) {
        first[k * DIMS + d] += posteriors[k] * x->row[i][d];
        second[k * DIMS + d] += posteriors[k] * x->row[i][d] * x->row[i][d];
      }
    }
  }
  for (size_t at = 0; at < (size_t) MODES * DIMS; at++) {
    size_t k = at / DIMS;
    double mean = first[at] / mass[k];

    ck_assert_double_eq_tol (learned (node, "weights")[k], mass[k] / ROWS, 0.003);
    ck_assert_double_eq_tol (learned (node, "means")[at], mean, 0.02);
    ck_assert_double_eq_tol (learned (node, "variances")[at], second[at] / mass[k] - mean * mean,
                             0.02);
  }
}
END_TEST

/* A quarter of the rows are N (0, 9) and the rest N (1, 1/4): one mode lies inside the other. */
START_TEST (recovers_a_known_mixture)
{
  enum { ROWS = 20000, DIMS = 5 };
  g_autoptr (MtMatrix) x = random_matrix (ROWS, DIMS, 6);
  MtMatrix wide = mt_matrix_slice (x, 0, ROWS / 4), tight = mt_matrix_slice (x, ROWS / 4, ROWS);

  mt_cpu_limit (_i);
  scale_and_shift (&wide, 3, 0);
  scale_and_shift (&tight, 0.5f, 1);

  g_autoptr (MtNode) node = fit_fisher (2, x);
  const float *weights = learned (node, "weights");
  size_t light = weights[1] < weights[0], heavy = 1 - light;

  ck_assert_double_eq_tol (weights[light], 0.25, 0.01);
  ck_assert_double_eq_tol (weights[heavy], 0.75, 0.01);
  for (size_t d = 0; d < DIMS; d++) {
    ck_assert_double_eq_tol (learned (node, "means")[light * DIMS + d], 0, 0.2);
    ck_assert_double_eq_tol (learned (node, "means")[heavy * DIMS + d], 1, 0.02);
    ck_assert_double_eq_tol (learned (node, "variances")[light * DIMS + d], 9, 0.8);
    ck_assert_double_eq_tol (learned (node, "variances")[heavy * DIMS + d], 0.25, 0.015);
  }
}
END_TEST

START_TEST (a_mode_on_blank_descriptors_stops_at_the_floor)
{
  enum { ROWS = 4000, DIMS = 16, MODES = 4 };
  g_autoptr (MtMatrix) x = random_matrix (ROWS, DIMS, 7);

  mt_cpu_limit (_i);
  scale_and_shift (x, 2, 0);
  blank_rows (x, ROWS * 3 / 4);

  g_autoptr (MtNode) node = fit_fisher (MODES, x);
  const float *weights = learned (node, "weights");
  size_t heaviest = 0;

  for (size_t k = 0; k < MODES; k++)
    heaviest = weights[k] > weights[heaviest] ? k : heaviest;
  ck_assert_double_eq_tol (weights[heaviest], 0.75, 1e-3);
  for (size_t d = 0; d < DIMS; d++)
    ck_assert_double_eq_tol (learned (node, "variances")[heaviest * DIMS + d], 1.1e-4, 0.1e-4);
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("fisher");
  TCase *vector = test_case (suite, "vector"), *mixture = test_case (suite, "mixture");

  add_test_at_each_level (vector, any_shape_matches_vlfeat);
  add_test_at_each_level (vector, any_units_match_vlfeat);
  add_test_at_each_level (vector, blank_regions_match_vlfeat);
  add_test_at_each_level (vector, unfamiliar_descriptors_match_vlfeat);
  tcase_add_test (vector, each_region_is_encoded_as_if_alone);
  if (have_real_data ())
    tcase_add_loop_test (vector, real_descriptors_match_vlfeat, 0, REAL_SETS);
  add_test_at_each_level (mixture, a_plain_step_leaves_the_mixture_where_it_is);
  add_test_at_each_level (mixture, recovers_a_known_mixture);
  add_test_at_each_level (mixture, a_mode_on_blank_descriptors_stops_at_the_floor);
  return suite;
}
