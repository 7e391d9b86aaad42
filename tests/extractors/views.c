/* patches, lbp, and the turned and mirrored views of descriptors. */
#include "base/depth.h"
#include "encoders/encoding.h"
#include "extractors/images.h"
#include <math.h>

/* With all blocks but a view's last full, which extract() would not allow. */
typedef struct {
  MtSink sink;
  GArray *values;
} Keeper;

static void
keep (MtSink *sink, const MtBlock *block)
{
  for (size_t i = 0; i < block->values.rows; i++)
    g_array_append_vals (((Keeper *) sink)->values, block->values.row[i], block->values.cols);
}

static MtMatrix *
describe (const char *step, const MtImage *image, const size_t *picks, size_t n_picks)
{
  MtTraining training = training_of_images ((MtImage **) &image, 1);

  training.shape.cols = image->channels;

  g_autoptr (MtNode) node = fit_node (step, &training);
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (float));

  ck_assert (
      mt_node_extract (node, image, &(Keeper){ { picks, n_picks, keep }, values }.sink, NULL));

  MtMatrix *rows = mt_matrix_new (values->len / node->cols, node->cols);

  memcpy (rows->row[0], values->data, values->len * sizeof (float));
  return rows;
}

/* A quarter turn, and with @mirror a transposition, of a square image. */
static MtImage *
turn (const MtImage *image, gboolean mirror)
{
  size_t side = image->width;
  MtImage *turned = mt_image_crop (image, (MtBox){ 0, 0, side, side }, MT_ALL_CHANNELS, NULL);

  for (size_t i = 0; i < image->channels * side * side; i++) {
    size_t x = i % side, y = i / side % side;

    ((float *) turned->pixels)[i] =
        ((float *) image->pixels)[i - y * side - x + x * side + (mirror ? y : side - 1 - y)];
  }
  return turned;
}

static size_t
count_found (const MtMatrix *wanted, const MtMatrix *among)
{
  size_t found = 0;

  for (size_t i = 0; i < wanted->rows; i++)
    for (size_t j = 0; j < among->rows; j++)
      if (largest_difference (wanted->row[i], among->row[j], wanted->cols) < 0.01) {
        found++;
        break;
      }
  return found;
}

/* Their grids lie evenly on 33 pixels. */
static const char *const extractors[] = { "dsift: {bins: 4, step: 4", "patches: {size: 5, step: 4",
                                          "patches: {size: 9, step: 4, colour: true" };

START_TEST (views_are_the_descriptors_of_turned_images)
{
  mt_cpu_limit (_i / 3);

  g_autoptr (MtImage) image = textured_image (33, 33, 3, MT_PIXEL_FLOAT, 3);
  g_autofree char *plain = g_strconcat (extractors[_i % 3], "}", NULL);
  g_autofree char *four = g_strconcat (extractors[_i % 3], ", views: 4}", NULL);
  g_autofree char *eight = g_strconcat (extractors[_i % 3], ", views: 8}", NULL);
  g_autofree char *aligned = g_strconcat (extractors[_i % 3], ", align: true}", NULL);
  g_autoptr (MtMatrix) quarters = describe (four, image, NULL, 0),
                       all = describe (eight, image, NULL, 0);
  g_autoptr (MtMatrix) standard = describe (aligned, image, NULL, 0);

  for (int mirror = FALSE; mirror <= TRUE; mirror++) {
    g_autoptr (MtImage) other = turn (image, mirror);
    g_autoptr (MtMatrix) seen = describe (plain, other, NULL, 0),
                         same = describe (aligned, other, NULL, 0);

    ck_assert_uint_eq (all->rows, 8 * seen->rows);
    ck_assert_uint_eq (count_found (seen, all), seen->rows);
    ck_assert_uint_eq (count_found (seen, quarters), mirror ? 0 : seen->rows);
    ck_assert_uint_ge (count_found (same, standard), seen->rows - 1);
  }

  size_t picks[] = { 1, all->rows / 2, all->rows - 1 };
  g_autoptr (MtMatrix) picked = describe (eight, image, picks, 3);

  ck_assert_uint_eq (picked->rows, 3);
  for (size_t i = 0; i < 3; i++)
    ck_assert_mem_eq (picked->row[i], all->row[picks[i]], all->cols * sizeof (float));
}
END_TEST

START_TEST (patches_follow_their_formula)
{
  mt_cpu_limit (_i);

  g_autoptr (MtImage) grey = textured_image (20, 9, 1, MT_PIXEL_FLOAT, 1),
                      colour = textured_image (20, 9, 3, MT_PIXEL_FLOAT, 2);
  g_autoptr (MtMatrix) logs = describe ("patches", grey, NULL, 0),
                       raw = describe ("patches: {size: 5, colour: true}", colour, NULL, 0);
  const float *pixels = (const float *) grey->pixels + 2 * 20 + 6;
  double mean = 0, norm = 0;

  for (size_t i = 0; i < 49; i++)
    mean += pixels[i / 7 * 20 + i % 7] / 49.0;
  for (size_t i = 0; i < 49; i++)
    norm = hypot (norm, pixels[i / 7 * 20 + i % 7] - mean);
  for (size_t i = 0; i < 49; i++)
    ck_assert_double_eq_tol (logs->row[7 + 3][i],
                             (pixels[i / 7 * 20 + i % 7] - mean) * log1p (norm / 0.03) / norm,
                             1e-4);
  for (size_t i = 0; i < 75; i++)
    ck_assert_float_eq (
        raw->row[1][i],
        ((const float *) colour->pixels)[i / 25 * 180 + i / 5 % 5 * 20 + i % 5 + 2]);

  add_mask (grey, 1);

  g_autoptr (MtMatrix) inside = describe ("patches", grey, NULL, 0),
                       everywhere = describe ("patches: {everywhere: true}", grey, NULL, 0);

  ck_assert_uint_lt (inside->rows, logs->rows);
  ck_assert (same_bits (everywhere, logs));
}
END_TEST

static double
between_pixels (const MtImage *image, double x, double y)
{
  double sum = 0;

  for (int corner = 0; corner < 4; corner++) {
    double u = floor (x) + (corner & 1), v = floor (y) + (corner >> 1);

    sum +=
        (1 - fabs (x - u)) * (1 - fabs (y - v)) *
        ((const guint8 *) image->pixels)[(size_t) CLAMP (v, 0, image->height - 1) * image->width +
                                         (size_t) CLAMP (u, 0, image->width - 1)];
  }
  return sum;
}

static int
plain_pattern (const MtImage *image, double x, double y, int radius, int points)
{
  int bright = 0, changes = 0, first = 0, last = 0;

  for (int p = 0; p < points; p++) {
    double angle = 2 * G_PI * p / points;
    int bit = between_pixels (image, x + radius * cos (angle), y + radius * sin (angle)) >=
              between_pixels (image, x, y) - 1e-4;

    first = p ? first : bit;
    changes += p && bit != last;
    bright += last = bit;
  }
  return changes + (first != last) <= 2 ? bright : points + 1;
}

START_TEST (lbp_counts_what_a_plain_version_counts)
{
  mt_cpu_limit (_i);

  g_autoptr (MtImage) image = textured_image (45, 70, 1, MT_PIXEL_U8, 5);
  MtTraining training = training_of_images (&image, 1);
  g_autoptr (MtNode) node = fit_node ("lbp: {radii: [1, 4]}", &training);
  float shares[10 + 26];
  double expected[10 + 26] = { 0 }, area = 0;

  add_mask (image, 2);
  ck_assert (mt_node_measure (node, image, shares, NULL));
  for (size_t y = 0; y < 70; y++)
    for (size_t x = 0; x < 45; x++)
      if (image->mask[y * 45 + x]) {
        expected[plain_pattern (image, (double) x, (double) y, 1, 8)]++;
        expected[10 + plain_pattern (image, (double) x, (double) y, 4, 24)]++;
        area++;
      }
  ck_assert_str_eq (node->names[9], "lbp1.other");
  for (size_t k = 0; k < node->cols; k++)
    ck_assert_double_eq_tol (shares[k] * area, expected[k], 1.5);
}
END_TEST

START_TEST (a_ring_is_the_vector_of_its_descriptors)
{
  g_autoptr (MtMatrix) x = clumped_rows (200, 6, 3, 3, 1), more = clumped_rows (900, 6, 3, 3, 1);
  const MtTraining *training = training_of (MT_DESCRIPTORS, more, NULL);
  g_autoptr (MtNode) ringed = fit_node ("fisher: {modes: 3, regions: [rings, 1]}", training),
                     plain = fit_node ("fisher: {modes: 3}", training);
  g_autofree void *sums = mt_alloc0 (ringed->sums_size, 1);
  MtPoint centres[200] = { 0 };
  float depths[200], vector[3 * 36];

  for (size_t i = 0; i < 200; i++)
    depths[i] = i < 80 ? 0.3f : 0.4f;
  mt_node_class (ringed)->accumulate (ringed, sums, &(MtBlock){ *x, centres, 9, 9, depths });
  mt_node_class (ringed)->finish (ringed, sums, vector);

  MtMatrix parts[] = { mt_matrix_slice (x, 0, 80), mt_matrix_slice (x, 80, 120), *x };

  for (size_t region = 0; region < 3; region++) {
    g_autofree float *alone = encode (plain, &parts[region]);

    ck_assert_double_gt (cosine (alone, vector + 36 * region, 36), 0.9999);
  }
}
END_TEST

START_TEST (depth_in_a_disc_is_the_distance_from_its_rim)
{
  guint8 mask[61 * 61];

  for (int i = 0; i < 61 * 61; i++)
    mask[i] = hypot (i % 61 - 30, (i - i % 61) / 61.0 - 30) < 25;

  g_autofree float *depths = mt_mask_depths (&(MtImage){ 61, 61, .mask = mask });

  for (int i = 0; i < 61 * 61; i++)
    ck_assert_double_eq_tol (
        depths[i], fmax (1 - hypot (i % 61 - 30, (i - i % 61) / 61.0 - 30) / 25, 0), 0.06);
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("views");
  TCase *tcase = test_case (suite, "views");

  tcase_add_loop_test (tcase, views_are_the_descriptors_of_turned_images, 0, 12);
  add_test_at_each_level (tcase, patches_follow_their_formula);
  add_test_at_each_level (tcase, lbp_counts_what_a_plain_version_counts);
  tcase_add_test (tcase, a_ring_is_the_vector_of_its_descriptors);
  tcase_add_test (tcase, depth_in_a_disc_is_the_distance_from_its_rim);
  return suite;
}
