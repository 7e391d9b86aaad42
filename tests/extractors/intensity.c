#include "extractors/images.h"
#include <math.h>

static MtNode *
open_intensity (const char *step, MtImage *image)
{
  MtTraining training = training_of_images (&image, 1);

  return fit_node (step, &training);
}

static float *
measure (const MtNode *node, const MtImage *image)
{
  float *out = g_new (float, node->cols);

  ck_assert (mt_node_class (node)->measure (node, image, out, NULL));
  return out;
}

static int
ascending (const void *a, const void *b)
{
  float x = *(const float *) a, y = *(const float *) b;

  return (x > y) - (x < y);
}

static void
measure_by_sorting (const MtImage *image, int channel, float out[9])
{
  const double shares[] = { 0, 1, 0.05, 0.25, 0.5, 0.75, 0.95 };
  size_t pixels = image->width * image->height, count = 0;
  g_autofree float *values = g_new (float, pixels);
  double sum = 0, squares = 0;

  for (size_t i = 0; i < pixels; i++)
    if (!image->mask || image->mask[i])
      mt_image_read (image, channel, i % image->width, i / image->width, 1, values + count++);
  qsort (values, count, sizeof *values, ascending);
  for (size_t i = 0; i < count; i++) {
    sum += values[i];
    squares += (double) values[i] * values[i];
  }
  out[0] = sum / count;
  out[1] = sqrt (squares / count - pow (sum / count, 2));
  for (size_t k = 0; k < G_N_ELEMENTS (shares); k++) {
    double place = shares[k] * (count - 1), below = values[(size_t) place];

    out[2 + k] = below + fmod (place, 1) * (values[(size_t) ceil (place)] - below);
  }
}

START_TEST (agrees_with_sorting)
{
  g_autoptr (MtImage) image = textured_image (9 + 3 * _i, 11, _i % 4 < 2 ? 1 : 3, _i / 4, _i);
  g_autoptr (MtNode) node = open_intensity ("intensity", image);

  if (_i % 2)
    add_mask (image, _i);

  g_autofree float *found = measure (node, image);

  ck_assert_uint_eq (node->cols, 9 * image->channels);
  for (size_t channel = 0; channel < image->channels; channel++) {
    float expected[9];

    measure_by_sorting (image, (int) channel, expected);
    ck_assert_double_lt (largest_difference (found + 9 * channel, expected, 9), 1e-6);
  }
}

START_TEST (takes_floats_as_stored)
{
  const float pixels[] = { 700, -100, 300, 300 };
  const float expected[] = { 300, 282.8427f, -100, 700, 50, 700 };
  g_autoptr (MtImage) image = mt_image_new (2, 2, 1, MT_PIXEL_FLOAT, NULL);
  g_autoptr (MtNode) node = open_intensity ("intensity: {percentiles: [12.5, 100]}", image);
  g_autofree char *names = g_strjoinv (" ", node->names);

  memcpy (image->pixels, pixels, sizeof pixels);

  g_autofree float *found = measure (node, image);

  ck_assert_str_eq (names, "mean std min max p12.5 p100");
  ck_assert_double_lt (largest_difference (found, expected, 6), 1e-4);
}

START_TEST (a_flat_image_has_no_spread)
{
  g_autoptr (MtImage) image = textured_image (7, 1, 3, _i, 1);
  g_autoptr (MtNode) node = open_intensity ("intensity", image);

  fill_image (image, 0.2);

  g_autofree float *found = measure (node, image);

  for (size_t i = 0; i < node->cols; i++)
    ck_assert (found[i] == (i % 9 == 1 ? 0 : 0.2f));
  ck_assert_str_eq (node->names[0], "red.mean");
  ck_assert_str_eq (node->names[26], "blue.p95");
}

START_TEST (refuses_an_empty_mask)
{
  g_autoptr (MtImage) image = textured_image (5, 5, 1, MT_PIXEL_U8, 1);
  g_autoptr (MtNode) node = open_intensity ("intensity", image);
  g_autoptr (GError) error = NULL;
  float out[9];

  image->mask = g_malloc0 (25);
  ck_assert (!mt_node_class (node)->measure (node, image, out, &error));
  assert_refused (error, "the mask is empty");
}

START_TEST (refuses_a_repeated_percentile)
{
  MtTraining training = training_of_images (NULL, 0);
  g_autoptr (GError) error = NULL;

  ck_assert (!mt_node_fit (config_of ("intensity: {percentiles: [5, 9, 5]}"), &training, &error));
  assert_refused (error, "1 and 3 of the list are equal");
}

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("intensity");
  TCase *tcase = test_case (suite, "intensity");

  tcase_add_loop_test (tcase, agrees_with_sorting, 0, 12);
  tcase_add_test (tcase, takes_floats_as_stored);
  tcase_add_loop_test (tcase, a_flat_image_has_no_spread, MT_PIXEL_U8, MT_PIXEL_FLOAT + 1);
  tcase_add_test (tcase, refuses_an_empty_mask);
  tcase_add_test (tcase, refuses_a_repeated_percentile);
  return suite;
}
