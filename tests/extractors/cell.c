/* class-specific and texture. */
#include "extractors/images.h"
#include "extractors/plain-cell.h"
#include <math.h>

static const struct {
  const char *step;
  void (*plain) (const MtImage *, double *);
  size_t cols;
  const char *names[3]; /* the first, the 22nd and the last */
} extractors[] = {
  { "class-specific",
    plain_class_specific,
    128,
    { "homogeneous.moa.t1", "speckled.ha.t1", "intensity_range" } },
  { "texture", plain_texture, 932, { "raw.objects.t0", "raw.area.t1", "mask_area" } },
};

static MtNode *
open_extractor (size_t which, MtImage *image)
{
  MtTraining training = training_of_images (&image, 1);

  return fit_node (extractors[which].step, &training);
}

static void
measure (const MtNode *node, const MtImage *image, float *out)
{
  g_autoptr (GError) error = NULL;

  mt_node_measure (node, image, out, &error);
  assert_no_error (error);
}

START_TEST (every_level_matches_the_plain_version)
{
  size_t which = _i % 2;
  g_autoptr (MtImage) image = textured_image (PLAIN_WIDTH, PLAIN_HEIGHT, 1, MT_PIXEL_U8, _i);
  double expected[932];
  float values[932];

  if (_i >= 2)
    add_mask (image, _i);
  extractors[which].plain (image, expected);
  for (MtCpuLevel level = MT_CPU_BASE; level <= MT_CPU_VNNI && mt_cpu_limit (level); level++) {
    g_autoptr (MtNode) node = open_extractor (which, image);

    ck_assert_uint_eq (node->cols, extractors[which].cols);
    ck_assert_str_eq (node->names[0], extractors[which].names[0]);
    ck_assert_str_eq (node->names[21], extractors[which].names[1]);
    ck_assert_str_eq (node->names[node->cols - 1], extractors[which].names[2]);
    measure (node, image, values);
    for (size_t j = 0; j < node->cols; j++)
      ck_assert_msg (fabs (values[j] - expected[j]) < 5e-6 * (1 + fabs (expected[j])),
                     "%s is %.8g, not %.8g", node->names[j], values[j], expected[j]);
  }
}
END_TEST

START_TEST (flat_and_tiny_images_give_finite_values)
{
  static const size_t sides[][2] = { { 1, 1 }, { 1, 9 }, { 17, 2 }, { 20, 20 } };
  float values[932];

  for (size_t s = 0; s < 2 * G_N_ELEMENTS (sides); s++) {
    g_autoptr (MtImage) image = mt_image_new (sides[s / 2][0], sides[s / 2][1], 1,
                                              s % 2 ? MT_PIXEL_FLOAT : MT_PIXEL_U8, NULL);
    g_autoptr (MtNode) node = open_extractor (_i, image);

    fill_image (image, 0.4);
    measure (node, image, values);
    for (size_t j = 0; j < node->cols; j++)
      ck_assert_msg (values[j] == 0 || (isfinite (values[j]) &&
                                        g_regex_match_simple ("aspect|mask_area|energy|homogeneity",
                                                              node->names[j], 0, 0)),
                     "%s is %g", node->names[j], values[j]);
  }
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("cell");
  TCase *tcase = test_case (suite, "cell");

  tcase_add_loop_test (tcase, every_level_matches_the_plain_version, 0, 6);
  tcase_add_loop_test (tcase, flat_and_tiny_images_give_finite_values, 0, 2);
  return suite;
}
