#include "extractors/images.h"
#include "extractors/patches.h"
#include <math.h>

#define QUICK "patches: 530, epochs: 2"

typedef struct {
  const char *step;
  size_t size, stride, scales[3], layers, cols; /* 0 ends the scales */
} Case;

static const Case cases[] = {
  { "dbn: {" QUICK "}", 8, 4, { 1 }, 2, 128 },
  { "dbn: {size: 5, stride: 3, scales: [1, 3], units: [70, 9, 21], " QUICK "}",
    5,
    3,
    { 1, 3 },
    3,
    100 },
  { "dbn: {size: 3, stride: 5, scales: 2, units: [20, 7], output: last, " QUICK "}",
    3,
    5,
    { 2 },
    2,
    7 },
  { "dbn: {stride: 1, layers: 1, units: 17, batch: 7, " QUICK "}", 8, 1, { 1 }, 1, 17 },
};

static MtNode *
fit_dbn (const char *step)
{
  g_autoptr (MtImage) first = textured_image (60, 50, 1, MT_PIXEL_U8, 1);
  g_autoptr (MtImage) second = textured_image (33, 70, 1, MT_PIXEL_U8, 2);
  MtImage *images[] = { first, second };
  MtTraining training = training_of_images (images, 2);

  return fit_node (step, &training);
}

static const MtArray *
layer_array (const MtNode *node, const char *kind, size_t layer)
{
  g_autofree char *name = g_strdup_printf ("%s%zu", kind, layer);

  return mt_state_get (node->state, g_str_equal (name, "weights1") ? "filters" : name);
}

/* The image spans 0..1 already. */
static void
plain_patch (const MtImage *image, size_t left, size_t top, size_t size, size_t scale,
             double *patch)
{
  const float *pixels = image->pixels;
  size_t length = size * size;
  double mean = 0, variance = 0;

  memset (patch, 0, length * sizeof *patch);
  for (size_t y = 0; y < size * scale; y++)
    for (size_t x = 0; x < size * scale; x++)
      patch[y / scale * size + x / scale] +=
          pixels[(top + y) * image->width + left + x] / (double) (scale * scale);
  for (size_t i = 0; i < length; i++)
    mean += patch[i] / length;
  for (size_t i = 0; i < length; i++)
    variance += pow (patch[i] - mean, 2) / length;
  for (size_t i = 0; i < length; i++)
    patch[i] = (patch[i] - mean) / sqrt (variance + 0.001);
}

/* @values holds a patch, and gets each layer after it. */
static void
assert_is_network_output (const MtNode *node, size_t layers, double *values, const float *found)
{
  double *in = values, *out = values + layer_array (node, "weights", 1)->cols;
  float expected[128];

  for (size_t layer = 1; layer <= layers; layer++) {
    const MtArray *weights = layer_array (node, "weights", layer);

    for (size_t j = 0; j < weights->rows; j++) {
      double sum = ((const float *) layer_array (node, "bias", layer)->data)[j];

      for (size_t i = 0; i < weights->cols; i++)
        sum += ((const float *) weights->data)[j * weights->cols + i] * in[i];
      out[j] = 1 / (1 + exp (-sum));
    }
    in = out;
    out += weights->rows;
  }
  for (size_t j = 0; j < node->cols; j++)
    expected[j] = (float) (out - node->cols)[j];
  ck_assert_double_lt (largest_difference (found, expected, node->cols), 1e-4);
}

START_TEST (agrees_with_a_plain_network)
{
  const Case *c = cases + _i % G_N_ELEMENTS (cases);

  if (!mt_cpu_limit (_i / G_N_ELEMENTS (cases)))
    return;

  g_autoptr (MtNode) node = fit_dbn (c->step);
  g_autoptr (MtImage) image = textured_image (79, 23, 1, MT_PIXEL_FLOAT, 3);
  g_autoptr (Descriptors) found = extract (node, image, NULL, 0);
  size_t seen = 0;

  ck_assert_uint_eq (node->cols, c->cols);
  for (const size_t *scale = c->scales; *scale; scale++) {
    size_t side = c->size * *scale, step = c->stride * *scale;

    for (size_t y = 0; y + side <= image->height; y += step)
      for (size_t x = 0; x + side <= image->width; x += step, seen++) {
        double values[256], half = (side - 1) / 2.0;

        ck_assert (seen < found->rows && centre_at (found, seen).x == x + half &&
                   centre_at (found, seen).y == y + half);
        plain_patch (image, x, y, c->size, *scale, values);
        assert_is_network_output (node, c->layers, values, descriptor_at (found, seen));
      }
  }
  ck_assert_uint_eq (seen, found->rows);
}

START_TEST (mask_and_picks_only_select)
{
  g_autoptr (MtNode) node = fit_dbn (cases[_i].step);

  assert_mask_and_picks_select (node, 71, 58, _i);
  assert_mask_and_picks_select (node, 1300, 17, _i);
}

START_TEST (depth_and_brightness_do_not_matter)
{
  g_autoptr (MtNode) node = fit_dbn (cases[0].step);

  assert_blind_to_depth (node);
}

START_TEST (threads_do_not_change_the_model)
{
  g_autoptr (MtNode) alone = fit_dbn (cases[1].step);

  mt_pool_set_jobs (3);

  g_autoptr (MtNode) together = fit_dbn (cases[1].step);

  mt_pool_set_jobs (1);
  for (size_t i = 0; i < mt_state_length (alone->state); i++) {
    const MtArray *array = mt_state_at (alone->state, i);

    ck_assert (
        !memcmp (array->data, mt_state_at (together->state, i)->data, mt_array_bytes (array)));
  }
}

/* A large image that rises to the right; one patch that rises downwards; and one whose mask holds
 * only the part that falls to the right. */
START_TEST (samples_equally_and_inside_masks)
{
  g_autoptr (MtImage) large = textured_image (90, 80, 1, MT_PIXEL_FLOAT, 1);
  g_autoptr (MtImage) tiny = textured_image (2, 2, 1, MT_PIXEL_FLOAT, 1);
  g_autoptr (MtImage) masked = textured_image (40, 40, 1, MT_PIXEL_FLOAT, 1);
  g_autoptr (MtMatrix) sample = mt_matrix_new (300, 4);
  MtImage *images[] = { large, tiny, masked };
  MtTraining training = training_of_images (images, 3);
  MtPatches patches = { 2, 2, { 1, .ints = (const int[]){ 1 } } };

  masked->mask = g_malloc (40 * 40);
  for (size_t i = 0; i < 90 * 80; i++)
    set_pixel (large, 0, i, i % 90);
  for (size_t i = 0; i < 4; i++)
    set_pixel (tiny, 0, i, i >= 2);
  for (size_t i = 0; i < 40 * 40; i++) {
    set_pixel (masked, 0, i, fabs (i % 40 - 20.0));
    masked->mask[i] = i % 40 < 20;
  }
  ck_assert (mt_patches_sample (&patches, &training, sample, NULL));
  for (size_t i = 0; i < sample->rows; i++) {
    const float *patch = sample->row[i];

    ck_assert (i < 100 ? patch[1] > patch[0] : i < 200 ? patch[2] > patch[0] : patch[1] < patch[0]);
  }
}

START_TEST (flat_images_give_one_finite_descriptor)
{
  g_autoptr (MtImage) image = textured_image (20, 20, 1, MT_PIXEL_U8, 1);
  MtTraining training = training_of_images (&image, 1);

  fill_image (image, 0.7);

  g_autoptr (MtNode) node = fit_node (cases[0].step, &training);
  g_autoptr (Descriptors) found = extract (node, image, NULL, 0);

  for (size_t i = 1; i < found->rows; i++)
    ck_assert (largest_difference (descriptor_at (found, i), descriptor_at (found, 0), 128) == 0);
}

START_TEST (refuses_bad_input)
{
  const char *const refusals[][2] = {
    { "dbn: {layers: 2, units: [8, 8, 8]}", "units lists 3 numbers, but layers is 2" },
    { "dbn: {units: [1, 1, 1, 1, 1, 1, 1, 1, 1]}", "give 1 to 8" },
    { "dbn: {size: 64, patches: 200000}", "set patches to at most 131072" },
    { "dbn: {scales: [3, 4]}", "30x20 pixels, and a descriptor needs at least 24x24" },
    { "dbn: {" QUICK "}", "the image is gone" },
  };
  g_autoptr (MtImage) image = textured_image (30, 20, 1, MT_PIXEL_U8, 1);
  MtImage *images[] = { image, NULL };
  MtTraining training = training_of_images (images, 2);

  for (size_t i = 0; i < G_N_ELEMENTS (refusals); i++) {
    g_autoptr (GError) error = NULL;

    ck_assert (!mt_node_fit (config_of (refusals[i][0]), &training, &error));
    assert_refused (error, refusals[i][1]);
  }
}

START_TEST (learns_real_tissue)
{
  g_autoptr (GPtrArray) images = read_images ("ucsb/*/*.png", 8);
  MtTraining training = training_of_images ((MtImage **) images->pdata, images->len);
  g_autoptr (MtNode) node = fit_node ("dbn: {patches: 20000}", &training);
  g_autoptr (Descriptors) found = extract (node, images->pdata[0], NULL, 0);
  const double *errors = mt_state_get (node->state, "reconstruction_errors")->data;

  ck_assert_double_eq_tol (errors[0], 0.27, 0.04);
  ck_assert_double_eq_tol (errors[1], 0.026, 0.008);
  for (size_t j = 0; j < found->cols; j++) {
    float low = 1, high = 0;

    for (size_t i = 0; i < found->rows; i++) {
      low = MIN (low, descriptor_at (found, i)[j]);
      high = MAX (high, descriptor_at (found, i)[j]);
    }
    ck_assert_msg (high - low > 0.3, "unit %zu is dead", j);
  }
}

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("dbn");
  TCase *tcase = test_case (suite, "dbn");

  tcase_add_loop_test (tcase, agrees_with_a_plain_network, 0,
                       G_N_ELEMENTS (cases) * (MT_CPU_VNNI + 1));
  tcase_add_loop_test (tcase, mask_and_picks_only_select, 0, G_N_ELEMENTS (cases));
  tcase_add_test (tcase, depth_and_brightness_do_not_matter);
  tcase_add_test (tcase, threads_do_not_change_the_model);
  tcase_add_test (tcase, samples_equally_and_inside_masks);
  tcase_add_test (tcase, flat_images_give_one_finite_descriptor);
  tcase_add_test (tcase, refuses_bad_input);
  if (have_real_data ())
    tcase_add_test (tcase, learns_real_tissue);
  return suite;
}
