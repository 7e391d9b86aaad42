#include "extractors/images.h"
#include <math.h>
#include <vl/dsift.h>
#include <vl/imopv.h>

enum { LENGTH = 128 };

typedef struct {
  const char *step;
  int bins[6], stride; /* the same, for VLFeat; bins ascend, and 0 ends them */
  size_t width, height;
} Case;

static const Case cases[] = {
  { "dsift", { 4, 6, 8, 10, 12 }, 2, 83, 61 },
  { "dsift", { 4, 6, 8, 10, 12 }, 2, 37, 37 },
  { "dsift", { 4, 6, 8, 10, 12 }, 2, 30, 70 },
  { "dsift: {bins: [2, 3, 4, 6], step: 3}", { 2, 3, 4, 6 }, 3, 70, 53 },
  { "dsift: {bins: [1, 5], step: 1}", { 1, 5 }, 1, 41, 33 },
  { "dsift: {bins: [4, 6, 8], step: 4}", { 4, 6, 8 }, 4, 97, 64 },
  { "dsift: {bins: [2, 7], step: 14}", { 2, 7 }, 14, 150, 99 },
  { "dsift: {bins: 64, step: 6}", { 64 }, 6, 215, 200 },
};

static MtNode *
open_dsift (const char *step)
{
  MtTraining training = training_of_images (NULL, 0);

  return fit_node (step, &training);
}

static float *
stretched_grey (const MtImage *image)
{
  float *grey = g_new (float, image->width * image->height), low, high;

  mt_image_range (image, MT_GREY, &low, &high);
  for (size_t y = 0; y < image->height; y++)
    mt_image_read (image, MT_GREY, 0, y, image->width, grey + y * image->width);
  for (size_t i = 0; i < image->width * image->height; i++)
    grey[i] = (grey[i] - low) / (high - low);
  return grey;
}

static void
assert_descriptor_matches (const Descriptors *ours, size_t i, const VlDsiftKeypoint *point,
                           const float *theirs)
{
  static const float zeros[LENGTH];
  const float *found = descriptor_at (ours, i);

  if (centre_at (ours, i).x != point->x || centre_at (ours, i).y != point->y)
    ck_abort_msg ("descriptor %zu is not centred at %g, %g", i, point->x, point->y);
  if (point->norm < 0.00499 && largest_difference (found, zeros, LENGTH) > 0)
    ck_abort_msg ("descriptor %zu lacks contrast, but is not zero", i);
  if (point->norm > 0.00501 && (cosine (found, theirs, LENGTH) < 0.9999 ||
                                largest_difference (found, theirs, LENGTH) > 5e-3))
    ck_abort_msg ("descriptor %zu has a cosine of %f", i, cosine (found, theirs, LENGTH));
}

/* Returns how many descriptors lack contrast. */
static size_t
assert_matches_vlfeat (const Case *c, const MtImage *image)
{
  g_autoptr (MtNode) node = open_dsift (c->step);
  g_autoptr (Descriptors) ours = extract (node, image, NULL, 0);
  int width = (int) image->width, height = (int) image->height, largest = 0;
  g_autofree float *grey = stretched_grey (image);
  g_autofree float *smooth = g_new (float, (size_t) width *height);
  size_t seen = 0, faint = 0;

  for (const int *bin = c->bins; *bin; bin++)
    largest = *bin;
  for (const int *bin = c->bins; *bin; bin++) {
    int offset = 3 * (largest - *bin) / 2;

    if (MIN (width, height) - offset <= 3 * *bin)
      continue;

    VlDsiftFilter *filter = vl_dsift_new_basic (width, height, c->stride, *bin);

    vl_imsmooth_f (smooth, width, grey, width, height, width, *bin / 6.0, *bin / 6.0);
    vl_dsift_set_bounds (filter, offset, offset, width - 1, height - 1);
    vl_dsift_set_flat_window (filter, TRUE);
    vl_dsift_set_window_size (filter, 1.5);
    vl_dsift_process (filter, smooth);
    ck_assert_uint_le (seen + vl_dsift_get_keypoint_num (filter), ours->rows);
    for (int i = 0; i < vl_dsift_get_keypoint_num (filter); i++) {
      const VlDsiftKeypoint *point = vl_dsift_get_keypoints (filter) + i;

      assert_descriptor_matches (ours, seen++, point,
                                 vl_dsift_get_descriptors (filter) + i * LENGTH);
      faint += point->norm < 0.005;
    }
    vl_dsift_delete (filter);
  }
  ck_assert_uint_eq (seen, ours->rows);
  return faint;
}

START_TEST (matches_vlfeat)
{
  if (!mt_cpu_limit (_i))
    return;
  for (size_t k = 0; k < G_N_ELEMENTS (cases); k++) {
    g_autoptr (MtImage) image =
        textured_image (cases[k].width, cases[k].height, k % 2 ? 1 : 3, MT_PIXEL_U8, k);

    assert_matches_vlfeat (cases + k, image);
  }
}

START_TEST (zeroes_descriptors_without_contrast)
{
  g_autoptr (MtImage) image = textured_image (200, 44, 1, MT_PIXEL_FLOAT, 1);
  float *pixels = image->pixels;

  for (size_t i = 0; i < image->width * image->height; i++)
    pixels[i] *= expf (-(float) (i % image->width) / 20);
  ck_assert_uint_gt (assert_matches_vlfeat (cases, image), 500);
}

START_TEST (matches_vlfeat_on_real_images)
{
  const char *patterns[] = { "ucsb/*/*.png", "kather/*/*.tif", "hep2/*/*[0-9].png" };
  g_autoptr (GPtrArray) images = read_images (patterns[_i], _i == 0 ? 1 : 8);

  for (size_t i = 0; i < images->len; i++) {
    MtImage *image = images->pdata[i];

    image->height = MIN (image->height, 150);
    assert_matches_vlfeat (cases, image);
  }
}

START_TEST (gives_the_worked_example)
{
  const float start[] = { 0.008f, 0, 0, 0, 0.048f, 0.162f, 0.028f, 0.025f, 0.202f };
  const size_t per_scale[] = { 96, 77, 45, 32, 12 };
  g_autoptr (MtNode) node = open_dsift ("dsift");
  g_autoptr (MtImage) image = mt_image_new (48, 40, 1, MT_PIXEL_FLOAT, NULL);
  size_t first = 0;

  for (size_t y = 0; y < 40; y++)
    for (size_t x = 0; x < 48; x++)
      set_pixel (image, 0, y * 48 + x,
                 0.5 + 0.25 * sin (0.3 * x + 0.1 * y) + 0.25 * cos (0.01 * x * y));

  g_autoptr (Descriptors) found = extract (node, image, NULL, 0);

  ck_assert_uint_eq (found->rows, 262);
  for (size_t i = 0; i < G_N_ELEMENTS (per_scale); first += per_scale[i++])
    ck_assert (centre_at (found, first).x == 18 && centre_at (found, first).y == 18);
  ck_assert_double_lt (largest_difference (descriptor_at (found, 0), start, 9), 0.002);
}

START_TEST (root_is_the_root_of_each_share)
{
  if (!mt_cpu_limit (_i))
    return;

  g_autoptr (MtImage) image = textured_image (60, 45, 1, MT_PIXEL_U8, 2);
  g_autoptr (MtNode) plain_node = open_dsift ("dsift");
  g_autoptr (MtNode) root_node = open_dsift ("dsift: {root: true}");
  g_autoptr (Descriptors) plain = extract (plain_node, image, NULL, 0);
  g_autoptr (Descriptors) root = extract (root_node, image, NULL, 0);

  for (size_t i = 0; i < plain->rows; i++) {
    float expected[LENGTH], sum = 0;

    for (size_t k = 0; k < LENGTH; k++)
      sum += descriptor_at (plain, i)[k];
    for (size_t k = 0; k < LENGTH; k++)
      expected[k] = sqrtf (descriptor_at (plain, i)[k] / sum);
    ck_assert_double_lt (largest_difference (descriptor_at (root, i), expected, LENGTH), 1e-6);
  }
}

START_TEST (mask_and_picks_only_select)
{
  if (!mt_cpu_limit (_i))
    return;
  for (size_t k = 0; k < G_N_ELEMENTS (cases) - 1; k++) {
    g_autoptr (MtNode) node = open_dsift (cases[k].step);

    assert_mask_and_picks_select (node, cases[k].width + 9, cases[k].height + 9, k);
  }
}

/* Too wide for one strip, and too large to be kept in grey. A crop is neither. */
START_TEST (large_images_have_no_seams)
{
  enum { WIDTH = 4200, HEIGHT = 260, LEFT = 1800, CROP = 480, MARGIN = 24 };
  g_autoptr (MtNode) node = open_dsift ("dsift: {bins: 4, step: 12}");
  g_autoptr (MtImage) image = textured_image (WIDTH, HEIGHT, 1, MT_PIXEL_U8, 4);
  g_autoptr (MtImage) crop = mt_image_new (CROP, HEIGHT, 1, MT_PIXEL_U8, NULL);
  size_t compared = 0;

  for (size_t y = 0; y < HEIGHT; y++)
    memcpy ((guint8 *) crop->pixels + y * CROP, (guint8 *) image->pixels + y * WIDTH + LEFT, CROP);
  set_pixel (crop, 0, 0, 0);
  set_pixel (crop, 0, 1, 1);

  g_autoptr (Descriptors) whole = extract (node, image, NULL, 0);
  g_autoptr (Descriptors) part = extract (node, crop, NULL, 0);

  for (size_t i = 0; i < whole->rows; i++) {
    size_t x = (size_t) centre_at (whole, i).x, y = (size_t) centre_at (whole, i).y;

    if (x < LEFT + MARGIN || x > LEFT + CROP - MARGIN)
      continue;

    const float *expected = descriptor_at (part, y / 12 * 39 + (x - LEFT) / 12);

    ck_assert (largest_difference (descriptor_at (whole, i), expected, LENGTH) == 0);
    compared++;
  }
  ck_assert_uint_eq (compared, 36 * 21);
  assert_mask_and_picks_select (node, WIDTH, 60, 5);
}

START_TEST (depth_and_brightness_do_not_matter)
{
  g_autoptr (MtNode) node = open_dsift ("dsift");

  assert_blind_to_depth (node);
}

START_TEST (a_flat_image_gives_zeros)
{
  static const float zeros[LENGTH];
  g_autoptr (MtNode) node = open_dsift (_i ? "dsift: {root: true}" : "dsift");
  g_autoptr (MtImage) image = textured_image (40, 40, 3, MT_PIXEL_U16, 1);

  fill_image (image, 0.3);

  g_autoptr (Descriptors) found = extract (node, image, NULL, 0);

  for (size_t i = 0; i < found->rows; i++)
    ck_assert (largest_difference (descriptor_at (found, i), zeros, LENGTH) == 0);
}

START_TEST (refuses_what_has_no_descriptor)
{
  const MtConfig *config = config_of ("dsift");
  g_autoptr (MtImage) small = textured_image (24, 90, 1, MT_PIXEL_U8, 1);
  g_autoptr (MtImage) least = textured_image (25, 25, 1, MT_PIXEL_U8, 1);
  g_autoptr (GError) error = NULL;
  size_t count;

  ck_assert (!config->class->count (config->params, small, &count, &error));
  assert_refused (error, "24x90 pixels, and a descriptor needs at least 25x25");
  g_clear_error (&error);
  ck_assert (config->class->count (config->params, least, &count, &error) && count == 1);
  least->mask = g_malloc0 (25 * 25);
  least->mask[0] = 1;
  ck_assert (!config->class->count (config->params, least, &count, &error));
  assert_refused (error, "the mask holds no descriptor's centre");
}

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("dsift");
  TCase *tcase = test_case (suite, "dsift");

  tcase_add_loop_test (tcase, matches_vlfeat, MT_CPU_BASE, MT_CPU_VNNI + 1);
  tcase_add_loop_test (tcase, root_is_the_root_of_each_share, MT_CPU_BASE, MT_CPU_VNNI + 1);
  tcase_add_loop_test (tcase, mask_and_picks_only_select, MT_CPU_BASE, MT_CPU_VNNI + 1);
  tcase_add_test (tcase, zeroes_descriptors_without_contrast);
  tcase_add_test (tcase, gives_the_worked_example);
  tcase_add_test (tcase, large_images_have_no_seams);
  tcase_add_test (tcase, depth_and_brightness_do_not_matter);
  tcase_add_loop_test (tcase, a_flat_image_gives_zeros, 0, 2);
  tcase_add_test (tcase, refuses_what_has_no_descriptor);
  if (have_real_data ())
    tcase_add_loop_test (tcase, matches_vlfeat_on_real_images, 0, 3);
  return suite;
}
