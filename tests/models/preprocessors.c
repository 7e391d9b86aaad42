/* channel, resize, stain and augment, against worked examples and what they are for. */
#include "models/pictures.h"
#include <math.h>

static MtImage *
transform (const char *step, const MtImage *image, size_t copy)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (MtState) state = mt_state_new ();
  g_autoptr (MtNode) node =
      mt_node_open (config_of (step), state, &(MtShape){ MT_IMAGES, image->channels }, &error);
  MtImage *made = node ? mt_node_transform (node, image, copy, 1, &error) : NULL;

  assert_no_error (error);
  return made;
}

static float
pixel (const MtImage *image, int channel, size_t x, size_t y)
{
  float value;

  mt_image_read (image, channel, x, y, 1, &value);
  return value;
}

static double
mean_difference (const MtImage *a, const MtImage *b)
{
  double sum = 0;

  for (size_t i = 0; i < a->width * a->height * a->channels; i++) {
    size_t c = i % a->channels, x = i / a->channels % a->width, y = i / a->channels / a->width;

    sum += fabsf (pixel (a, (int) c, x, y) - pixel (b, (int) c, x, y));
  }
  return sum / (double) (a->width * a->height * a->channels);
}

/* Pillow's bilinear filter gives these for the same row. */
START_TEST (resize_averages_and_interpolates)
{
  MtImage row = { 6,
                  1,
                  1,
                  .type = MT_PIXEL_FLOAT,
                  (float[]){ 0, 8, 16, 0, 0, 56 },
                  .mask = (guint8[]){ 0, 0, 1, 1, 0, 0 } };
  g_autoptr (MtImage) half = transform ("resize", &row, 0),
                      twice = transform ("resize: {size: [12, 1]}", &row, 0);
  const float halved[] = { 40 / 7.0f, 7, 24 },
              doubled[] = { 0, 2, 6, 10, 14, 12, 4, 0, 0, 14, 42, 56 };

  ck_assert_uint_eq (half->width, 3);
  ck_assert_mem_eq (half->mask, ((guint8[]){ 0, 1, 0 }), 3);
  for (size_t x = 0; x < 12; x++) {
    ck_assert_float_eq_tol (pixel (half, 0, x % 3, 0), halved[x % 3], 1e-5);
    ck_assert_float_eq_tol (pixel (twice, 0, x, 0), doubled[x], 1e-5);
  }
}
END_TEST

START_TEST (channel_picks_by_name_or_number)
{
  write_tissue ("images", 1, 16);
  write_text ("p.yaml", "pipeline: [intensity]");
  microtome (0, "features p.yaml images --out all.csv");
  write_text ("p.yaml", "pipeline: [channel: {name: Blue}, intensity]");
  microtome (0, "features p.yaml images --out blue.csv");
  microtome (0, "features p.yaml images --out second.csv --set channel.name=2");
  microtome (0, "features p.yaml images --out igg.csv --set channel.name=igg --set "
                "'data.channels=[igg, none, dapi]'");
  ck_assert_double_eq (csv_number ("blue.csv", "std", 1), csv_number ("all.csv", "blue.std", 1));
  ck_assert_double_eq (csv_number ("second.csv", "std", 1), csv_number ("all.csv", "green.std", 1));
  ck_assert_double_eq (csv_number ("igg.csv", "std", 1), csv_number ("all.csv", "red.std", 1));
  assert_contains (microtome (2, "features p.yaml images --out x.csv --set channel.name=dapi"),
                   "red, green, blue");
}
END_TEST

START_TEST (fixed_vectors_recover_the_amounts_that_were_mixed)
{
  static const float vectors[2][3] = { { 0.5626f, 0.7201f, 0.4062f },
                                       { 0.2159f, 0.8012f, 0.5581f } };
  float colours[3];
  MtImage image = { 1, 1, 3, TRUE, MT_PIXEL_FLOAT, colours, sizeof (float) };

  for (int c = 0; c < 3; c++)
    colours[c] = (256 * expf (-0.8f * vectors[0][c] - 0.3f * vectors[1][c]) - 1) / 255;

  g_autoptr (MtImage) nuclei =
      transform ("stain: {output: haematoxylin, vectors: fixed}", &image, 0);
  g_autoptr (MtImage) stroma = transform ("stain: {output: eosin, vectors: fixed}", &image, 0);

  ck_assert_float_eq_tol (pixel (nuclei, 0, 0, 0), 0.8, 1e-4);
  ck_assert_float_eq_tol (pixel (stroma, 0, 0, 0), 0.3, 1e-4);
}
END_TEST

START_TEST (normalising_undoes_another_laboratorys_staining)
{
  g_autoptr (MtImage) ours = paint_tissue (96, 96, 1, 0, _i);
  g_autoptr (MtImage) theirs =
      transform ("augment: {turn: false, gamma: 0.6, colour: 0.3}", ours, _i + 1);
  g_autoptr (MtImage) first = transform ("stain", ours, 0), second = transform ("stain", theirs, 0);

  ck_assert_double_lt (mean_difference (first, second), mean_difference (ours, theirs) / 3);
}
END_TEST

START_TEST (glass_stays_glass)
{
  g_autoptr (MtImage) glass = paint_tissue (40, 40, 0, 2, 1), after = transform ("stain", glass, 0);

  ck_assert_float_gt (pixel (after, MT_GREY, 0, 0), 0.9);
}
END_TEST

START_TEST (seven_copies_are_the_other_views)
{
  MtImage image = { 3,
                    2,
                    1,
                    .type = MT_PIXEL_FLOAT,
                    (float[]){ 1, 2, 3, 4, 5, 6 },
                    .mask = (guint8[]){ 0, 1, 0, 0, 0, 0 } };
  g_autoptr (GString) seen = g_string_new (NULL);

  for (size_t copy = 1; copy <= 7; copy++) {
    g_autoptr (MtImage) view = transform ("augment: {copies: 7}", &image, copy);

    for (size_t i = 0; i < 6; i++) {
      g_string_append_printf (seen, "%g%s", ((float *) view->pixels)[i], i == 5 ? " " : "");
      ck_assert (view->mask[i] == (((float *) view->pixels)[i] == 2));
    }
  }
  ck_assert_str_eq (seen->str, "415263 654321 362514 321654 456123 142536 635241 ");
}
END_TEST

/* A quarter turn makes one class the other. The copies' labels then mislead, which shows that they
 * are trained on. With labels that mean nothing, a copy of a test sample would give it away. */
START_TEST (copies_are_trained_on_and_never_leak)
{
  g_autoptr (GString) manifest = g_string_new ("image,label\n");

  write_stripes ("stripes", 10, 24);
  write_text ("p.yaml",
              "pipeline: [compare: [none, augment], dsift: {bins: 3}, pool, knn: {k: 9}]");
  microtome (0, "run p.yaml stripes");
  ck_assert_double_eq (csv_number ("results/summary.csv", "accuracy", 0), 1);
  ck_assert_double_lt (csv_number ("results/summary.csv", "accuracy", 1), 0.85);
  ck_assert_double_eq (csv_number ("results/predictions.csv", "fold", 39), 5);

  write_tissue ("images", 40, 16);
  for (size_t i = 0; i < 40; i++)
    g_string_append_printf (manifest, "images/sparse/%02zu.tif,%zu\n", i, i % 2);
  write_text ("list.csv", manifest->str);
  write_text ("p.yaml", "pipeline: [augment, intensity, anova: {step: 9}, knn: {k: {tune: [1, "
                        "2]}}]\nevaluate: {repeats: 3}");
  microtome (0, "run p.yaml list.csv");
  ck_assert_double_lt (csv_number ("results/summary.csv", "accuracy", 0), 0.75);

  g_auto (GStrv) scores = csv_column ("results/curves.csv", "score");

  for (char **score = scores; *score; score++)
    ck_assert_double_lt (g_ascii_strtod (*score, NULL), 0.95);
}
END_TEST

START_TEST (misplaced_steps_are_refused)
{
  write_stripes ("grey", 5, 24);
  write_text ("p.yaml", "pipeline: [stain, intensity, svm]");
  assert_contains (microtome (2, "check p.yaml grey"), "needs colour images");
  write_text ("p.yaml", "pipeline: [intensity, resize, svm]");
  assert_contains (microtome (2, "check p.yaml grey"), "resize takes images, but gets vectors");
  write_text ("p.yaml", "pipeline: [resize: {scale: 0.25}, dsift: {bins: 3}, pool, svm]");
  assert_contains (microtome (2, "run p.yaml grey"), "has 6x6 pixels");
  write_text ("p.yaml", "pipeline: [resize: {size: 48}, dsift, pool, svm]");
  microtome (0, "run p.yaml grey");
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("preprocessors");
  TCase *tcase = test_case (suite, "preprocessors");

  tcase_add_test (tcase, resize_averages_and_interpolates);
  tcase_add_test (tcase, channel_picks_by_name_or_number);
  tcase_add_test (tcase, fixed_vectors_recover_the_amounts_that_were_mixed);
  tcase_add_loop_test (tcase, normalising_undoes_another_laboratorys_staining, 0, 4);
  tcase_add_test (tcase, glass_stays_glass);
  tcase_add_test (tcase, seven_copies_are_the_other_views);
  tcase_add_test (tcase, copies_are_trained_on_and_never_leak);
  tcase_add_test (tcase, misplaced_steps_are_refused);
  return suite;
}
