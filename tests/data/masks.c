/* Masks in every form, a chosen label, and a sample for each object. */
#include "data/opening.h"
#include "data/saving.h"
#include <tiffio.h>

/* What the two squares of a mask hold. */
static double labels[2];
/* What sets a field apart from the others. */
static double background;

/* The squares are 4 and 6 pixels wide, and their centres are at (3.5, 5.5) and (22.5, 18.5). */
static int
square_at (size_t x, size_t y)
{
  return x - 2 < 4 && y - 4 < 4 ? 1 : x - 20 < 6 && y - 16 < 6 ? 2 : 0;
}

static double
squares (size_t x, size_t y, size_t channel)
{
  return channel == 3 ? 255 : square_at (x, y) ? labels[square_at (x, y) - 1] : 0;
}

static double
field (size_t x, size_t y, size_t channel)
{
  return square_at (x, y) ? 102 * square_at (x, y) : background + (double) ((x + y) % 5);
}

static void
save_field (const char *stem, Saving mask, double first, double second)
{
  g_autofree char *mask_stem = g_strconcat (stem, "_cp_masks", NULL);

  labels[0] = first;
  labels[1] = second;
  mask.painter = squares;
  save_picture (stem, &(Saving){ "png", field, 8 });
  save_picture (mask_stem, &mask);
}

static const Saving plain = { "png", .bits = 16 };

static const struct {
  Saving saving;
  double first, second;
  const char *objects;
} forms[] = {
  { { "png", .bits = 8 }, 1, 1, "a/f.png#1|a/f.png#2" },
  { { "png", .bits = 8 }, 255, 255, "a/f.png#1|a/f.png#2" },
  { { "png", .bits = 1 }, 1, 1, "a/f.png#1|a/f.png#2" },
  { { "tif", .bits = 1 }, 1, 1, "a/f.png#1|a/f.png#2" },
  { { "tif", .bits = 1, MIN_IS_WHITE }, 1, 1, "a/f.png#1|a/f.png#2" },
  { { "tif", .bits = 8, MIN_IS_WHITE }, 3, 9, "a/f.png#3|a/f.png#9" },
  { { "tif", .bits = 8, RGB, 1 }, 255, 255, "a/f.png#1|a/f.png#2" },
  { { "png", .bits = 8, RGB }, 255, 255, "a/f.png#1|a/f.png#2" },
  { { "png", .bits = 4, PALETTE }, 3, 9, "a/f.png#3|a/f.png#9" },
  { { "tif", .bits = 8, PALETTE }, 3, 255, "a/f.png#3|a/f.png#255" },
  { { "png", .bits = 16 }, 256, 514, "a/f.png#256|a/f.png#514" },
  { { "tif", .bits = 16, .format = SAMPLEFORMAT_INT }, 2, 300, "a/f.png#2|a/f.png#300" },
  { { "tif", .bits = 32 }, 1, 70000, "a/f.png#1|a/f.png#70000" },
  { { "tif", .bits = 32, .format = SAMPLEFORMAT_INT }, 5, 70000, "a/f.png#5|a/f.png#70000" },
  { { "tif", .bits = 64, .format = SAMPLEFORMAT_INT }, 5, 6, "a/f.png#5|a/f.png#6" },
  { { "tif", .bits = 32, .format = SAMPLEFORMAT_IEEEFP }, 5, 6, "a/f.png#5|a/f.png#6" },
};

/* @wanted has a bit for each square. */
static void
assert_inside (const char *settings, int wanted)
{
  g_autoptr (MtImage) image = mt_dataset_load (open_data (settings), 0, NULL);
  size_t wrong = 0;

  for (size_t y = 0; y < SIDE; y++)
    for (size_t x = 0; x < SIDE; x++)
      wrong += image->mask[y * SIDE + x] != ((square_at (x, y) & wanted) != 0);
  ck_assert_uint_eq (wrong, 0);
}

START_TEST (nonzero_is_inside_unless_a_label_is_chosen)
{
  g_autofree char *chosen = g_strdup_printf ("path: d, mask_label: %.0f", forms[_i].second);

  save_field ("d/a/f", forms[_i].saving, forms[_i].first, forms[_i].second);
  assert_inside ("path: d", 1 | 2);
  assert_inside (chosen, forms[_i].first == forms[_i].second ? 1 | 2 : 2);
}
END_TEST

START_TEST (each_object_is_a_sample)
{
  save_field ("d/a/f", forms[_i].saving, forms[_i].first, forms[_i].second);
  write_text ("p.yaml", "data: {path: d, objects: true}\npipeline: [intensity]");
  microtome (0, "features p.yaml --out f.csv");
  assert_column ("f.csv", "id", forms[_i].objects);
  assert_column ("f.csv", "group", "a/f.png|a/f.png");
  assert_column ("f.csv", "Metadata_x", "3.5|22.5");
  assert_column ("f.csv", "Metadata_y", "5.5|18.5");
  ck_assert_double_eq_tol (csv_number ("f.csv", "min", 0), 0.4, 1e-6);
  ck_assert_double_eq_tol (csv_number ("f.csv", "max", 0), 0.4, 1e-6);
  ck_assert_double_eq_tol (csv_number ("f.csv", "mean", 1), 0.8, 1e-6);
}
END_TEST

START_TEST (a_lone_object_keeps_its_label_unless_that_is_white)
{
  save_field ("d/a/p1", plain, 7, 0);
  save_field ("d/a/p2", plain, 0, 65535);
  assert_samples (open_data ("path: d, objects: true, group: 'p\\d'"),
                  "a/p1.png#7 a p1|a/p2.png#1 a p2");
}
END_TEST

START_TEST (objects_have_their_centroids_in_predictions)
{
  for (int i = 0; i < 4; i++) {
    g_autofree char *stem = g_strdup_printf ("d/%c/%d", "ab"[i % 2], i);

    background = i;
    save_field (stem, plain, i % 2 ? 0 : 4, i % 2 ? 9 : 0);
  }
  save_field ("new/f", plain, 300, 2);
  write_text ("p.yaml", "data: {path: d, objects: true}\npipeline: [intensity, knn: {k: 1}]\n"
                        "evaluate: {folds: 2}");
  microtome (0, "run p.yaml");
  g_auto (GStrv) names = csv_column ("results/predictions.csv", "sample");

  ck_assert_uint_eq (g_strv_length (names), 4);
  for (size_t i = 0; names[i]; i++)
    ck_assert_double_eq (csv_number ("results/predictions.csv", "y", i),
                         g_str_has_suffix (names[i], ".png#4") ? 5.5 : 18.5);

  microtome (0, "train p.yaml --out model");
  microtome (0, "predict model new --out calls.csv");
  assert_column ("calls.csv", "sample", "f.png#2|f.png#300");
  assert_column ("calls.csv", "predicted", "b|a");
  assert_column ("calls.csv", "x", "22.5|3.5");
  microtome (0, "predict model new --by group --out calls.csv");
  assert_column ("calls.csv", "group", "f.png");
  assert_column ("calls.csv", "samples", "2");
}
END_TEST

START_TEST (a_changed_mask_is_never_stale)
{
  write_text ("p.yaml", "data: {path: d}\npipeline: [intensity]");
  for (int second = FALSE; second <= TRUE; second++) {
    save_field ("d/f", plain, 1 + second, 2 - second);
    microtome (0, "features p.yaml --out f.csv --cache cache --set data.%s",
               _i ? "objects=true" : "mask_label=1");
    ck_assert_double_eq_tol (csv_number ("f.csv", "mean", 0), second ? 0.8 : 0.4, 1e-6);
  }
}
END_TEST

START_TEST (an_absent_label_lists_those_present)
{
  save_field ("d/a/1", plain, 3, 700);
  save_field ("d/a/2", plain, 3, 5);
  assert_data_refused ("path: d, mask_label: 5",
                       "no label 5, which data.mask_label names; its labels are: 3, 700");
  assert_samples (open_data ("path: d, mask_label: 5, skip_unusable: true"), "a/2.png a");
}
END_TEST

static double
coloured (size_t x, size_t y, size_t channel)
{
  return square_at (x, y) == (int) channel + 1 ? 255 : 0;
}

START_TEST (what_has_no_labels_is_refused)
{
  save_picture ("d/a/f", &(Saving){ "png", field, 8 });
  assert_data_refused ("path: d, objects: true", "data.objects needs a label image");
  assert_data_refused ("path: d, mask_label: 2", "data.mask_label needs a label image");
  save_field ("d/a/f", (Saving){ "tif", .bits = 32, .format = SAMPLEFORMAT_IEEEFP }, 0.5, 1);
  assert_data_refused ("path: d, objects: true", "it holds 0.5");
  save_picture ("d/a/f_cp_masks", &(Saving){ "tif", coloured, 8, RGB });
  assert_data_refused ("path: d, objects: true", "it is in colour");
}
END_TEST

START_TEST (one_message_lists_every_unusable_mask)
{
  save_field ("d/empty", plain, 0, 0);
  save_field ("d/good", plain, 0, 1);
  save_field ("d/outside", plain, 1, 0);
  write_text ("p.yaml", "data: {path: d}\npipeline: [dsift: {bins: [6]}, pool]");
  for (int skip = FALSE; skip <= TRUE; skip++) {
    const char *said =
        microtome (skip ? 0 : 2, "features p.yaml --out f.csv --set data.skip_unusable=%s",
                   skip ? "true" : "false");

    assert_contains (said, "empty.png: its mask");
    assert_contains (said, "outside.png: dsift");
  }
  assert_column ("f.csv", "id", "good.png");
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("masks");
  TCase *tcase = test_case (suite, "masks");

  tcase_add_loop_test (tcase, nonzero_is_inside_unless_a_label_is_chosen, 0, G_N_ELEMENTS (forms));
  tcase_add_loop_test (tcase, each_object_is_a_sample, 0, G_N_ELEMENTS (forms));
  tcase_add_test (tcase, a_lone_object_keeps_its_label_unless_that_is_white);
  tcase_add_test (tcase, objects_have_their_centroids_in_predictions);
  tcase_add_test (tcase, an_absent_label_lists_those_present);
  tcase_add_test (tcase, what_has_no_labels_is_refused);
  tcase_add_test (tcase, one_message_lists_every_unusable_mask);
  tcase_add_loop_test (tcase, a_changed_mask_is_never_stale, 0, 2);
  return suite;
}
