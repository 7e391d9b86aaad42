/* Folders, manifests, masks and image formats. */
#include "data/opening.h"
#include "data/picture.h"
#include <glib/gstdio.h>
#include <math.h>

static const guint8 picture[] = { 10, 20, 30, 40 }, other[] = { 9, 8, 7, 6 };

static void
write_two_classes (void)
{
  write_grey_png ("d/a/1.png", 2, 2, picture);
  write_grey_png ("d/b, ü/deep/2.PNG", 2, 2, other);
}

static void
write_masks (const guint8 *first, const guint8 *second)
{
  write_grey_png ("d/a/1_Mask.png", 2, 2, first);
  write_grey_png ("d/b, ü/deep/2_Mask.png", 2, 2, second);
}

static void
assert_first_mask (const MtDataset *data, const guint8 *expected)
{
  g_autoptr (MtImage) image = mt_dataset_load (data, 0, NULL);

  ck_assert_uint_eq (data->n_samples, 2);
  ck_assert_mem_eq (image->pixels, picture, 4);
  ck_assert_mem_eq (image->mask, expected, 4);
}

START_TEST (clutter_is_neither_sample_nor_class)
{
  write_two_classes ();
  write_text ("d/.DS_Store", "x");
  write_text ("d/a/._1.png", "x");
  write_text ("d/a/Thumbs.db", "x");
  write_text ("d/a/notes.txt", "x");
  write_grey_png ("d/.cache/3.png", 2, 2, picture);
  const MtDataset *data = open_data ("path: d, group: '(\\d)\\.'");

  assert_names (data->classes, "a|b, ü");
  assert_names (data->groups, "1|2");
  ck_assert_uint_eq (data->n_samples, 2);
  assert_noted (data, "(1): a/notes.txt");
}
END_TEST

START_TEST (masks_pair_with_or_without_a_setting)
{
  write_two_classes ();
  write_masks ((guint8[]){ 0, 255, 1, 7 }, (guint8[]){ 1, 1, 1, 1 });
  assert_first_mask (open_data ("path: d"), (guint8[]){ 0, 1, 1, 1 });
  const MtDataset *data = open_data ("path: d, mask: '{stem}_Mask.png'");
  g_autoptr (MtImage) covered = mt_dataset_load (data, 1, NULL);

  assert_first_mask (data, (guint8[]){ 0, 1, 1, 1 });
  ck_assert_ptr_null (covered->mask);
}
END_TEST

START_TEST (a_manifest_gives_what_its_folder_gives)
{
  write_two_classes ();
  write_masks ((guint8[]){ 0, 1, 0, 1 }, (guint8[]){ 1, 1, 0, 1 });
  MtDigest of_folder = open_data ("path: d")->digest;

  write_text ("d/list.csv", "Image;Mask;Label\r\nb, ü\\deep\\2.PNG;b, ü/deep/2_Mask.png;b, ü\r\n"
                            "a\\1.png;a\\1_Mask.png;a\r\n");
  ck_assert_mem_eq (&open_data ("path: d/list.csv")->digest, &of_folder, sizeof of_folder);
}
END_TEST

START_TEST (a_manifest_finds_files_however_it_spells_them)
{
  write_two_classes ();
  write_grey_png ("d/a/ 3.png", 2, 2, other);
  write_text ("d/a/list.csv",
              "image,label\n\"1.png \",a\n\" 3.png\",a\n\"../b, u\u0308/deep/2.PNG\",b\n");
  ck_assert_uint_eq (open_data ("path: d/a/list.csv")->n_samples, 3);
}
END_TEST

START_TEST (the_order_of_a_listing_changes_nothing)
{
  g_autoptr (GString) forward = g_string_new (NULL), backward = g_string_new (NULL);

  write_stripes ("d", 6, 8);
  for (int i = 0; i < 12; i++) {
    const char *label = i % 2 ? "down" : "across";
    g_autofree char *row = g_strdup_printf ("%s/%d.png,%s\n", label, i / 2, label);

    g_string_append (forward, row);
    g_string_prepend (backward, row);
  }
  write_text ("d/forward.csv", g_string_prepend (forward, "image,label\n")->str);
  write_text ("d/backward.csv", g_string_prepend (backward, "image,label\n")->str);
  write_text ("p.yaml", "pipeline: [intensity, knn]");
  microtome (0, "run p.yaml d/forward.csv --out one");
  microtome (0, "run p.yaml d/backward.csv --out other");
  assert_same_results ("one", "other");
}
END_TEST

START_TEST (odd_names_reach_the_output_and_come_back)
{
  write_two_classes ();
  write_grey_png ("d/=1+1/$(x) <b>.JPEG", 2, 2, picture);
  write_grey_png ("d/-1/a_b%.TIF", 2, 2, other);
  write_text ("p.yaml", "pipeline: [intensity]");
  microtome (0, "features p.yaml d --out f.csv");
  const MtDataset *data = open_data ("path: f.csv");

  assert_file_contains ("f.csv", "\n'=1+1/$(x) <b>.JPEG,'=1+1,");
  assert_file_contains ("f.csv", "\n'-1/a_b%.TIF,-1,");
  assert_names (data->classes, "-1|=1+1|a|b, ü");
  assert_samples (data, "-1/a_b%.TIF -1|=1+1/$(x) <b>.JPEG =1+1|a/1.png a|b, ü/deep/2.PNG b, ü");
}
END_TEST

START_TEST (bad_masks_are_named)
{
  write_two_classes ();
  write_masks ((guint8[]){ 0, 0, 0, 0 }, (guint8[]){ 1, 1, 0, 1 });
  assert_data_refused ("path: d", "1_Mask.png is empty");
  ck_assert_uint_eq (open_data ("path: d, skip_unusable: true")->n_samples, 1);
  write_grey_png ("d/a/1_Mask.png", 4, 1, picture);
  assert_data_refused ("path: d", "the mask is 4 x 1 pixels, but its image is 2 x 2");
  g_remove ("d/a/1_Mask.png");
  assert_data_refused ("path: d", "a/1.png has no mask");
}
END_TEST

START_TEST (bad_folders_are_named)
{
  write_two_classes ();
  assert_data_refused ("path: d, group: 'a/(\\d)'", "deep/2.PNG");
  g_mkdir ("d/empty", 0777);
  assert_data_refused ("path: d", "empty/");
  g_rmdir ("d/empty");
  write_grey_png ("d/loose.png", 2, 2, picture);
  assert_data_refused ("path: d", "loose.png");
}
END_TEST

static double
first_channel_mean (const MtImage *image)
{
  g_autofree float *line = g_new (float, image->width);
  double sum = 0;

  for (size_t y = 0; y < image->height; y++) {
    mt_image_read (image, 0, 0, y, image->width, line);
    for (size_t x = 0; x < image->width; x++)
      sum += line[x];
  }
  return sum / (double) (image->width * image->height);
}

/* Their pages are neither channels nor a pyramid. */
static gboolean
is_stack (const char *path)
{
  return strstr (path, "multipage") || strstr (path, "_3d_") || strstr (path, "tiled_multi");
}

/* Its cells are path, width, height, channels, bits, pages and mean, by other readers. */
static void
check_format (GStrv cells, GString *wrong)
{
  g_autofree char *relative = g_build_filename ("formats", cells[0], NULL);
  g_autofree char *path = real_data (relative);
  g_autoptr (GError) error = NULL;
  g_auto (MtPicture) read = { 0 };
  MtSample sample = { .image = path };

  if (is_stack (cells[0])) {
    mt_picture_read (&read, &sample, &(MtDataSpec){ .tile = MT_AUTO }, FALSE, &error);
    assert_refused (error, "choose one with data.page");
    g_clear_error (&error);
  }

  MtDataSpec spec = { .page = is_stack (cells[0]), .tile = MT_AUTO };
  const MtImage *image = mt_picture_read (&read, &sample, &spec, FALSE, &error) ? read.image : NULL;
  /* The table has the ink of these, and we read the colour that it shows: no more than the ink
   * leaves. */
  gboolean inked = strstr (cells[0], "cmyk") || strstr (cells[0], "separated");
  double mean = g_ascii_strtod (cells[6], NULL), tolerance = strstr (cells[0], "jp") ? 0.005 : 1e-4;

  if (!image)
    g_string_append_printf (wrong, "%s\n", error->message);
  else if (image->width != g_ascii_strtoull (cells[1], NULL, 10) ||
           image->height != g_ascii_strtoull (cells[2], NULL, 10) ||
           (inked ? first_channel_mean (image) - (1 - mean)
                  : fabs (first_channel_mean (image) - mean)) > tolerance * MAX (1, mean))
    g_string_append_printf (wrong, "%s: %zu x %zu, mean %g\n", cells[0], image->width,
                            image->height, first_channel_mean (image));
}

START_TEST (files_of_other_programs_have_the_right_pixels)
{
  g_autofree char *path = real_data ("formats/expected.tsv"), *text = read_text (path);
  g_auto (GStrv) lines = g_strsplit (g_strstrip (text), "\n", -1);
  g_autoptr (GString) wrong = g_string_new (NULL);

  ck_assert_uint_gt (g_strv_length (lines), 200);
  for (char **line = lines + 1; *line; line++) {
    g_auto (GStrv) cells = g_strsplit (*line, "\t", -1);

    check_format (cells, wrong);
  }
  ck_assert_str_eq (wrong->str, "");
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("images");
  TCase *tcase = test_case (suite, "images");

  tcase_add_test (tcase, clutter_is_neither_sample_nor_class);
  tcase_add_test (tcase, masks_pair_with_or_without_a_setting);
  tcase_add_test (tcase, a_manifest_gives_what_its_folder_gives);
  tcase_add_test (tcase, a_manifest_finds_files_however_it_spells_them);
  tcase_add_test (tcase, the_order_of_a_listing_changes_nothing);
  tcase_add_test (tcase, odd_names_reach_the_output_and_come_back);
  tcase_add_test (tcase, bad_masks_are_named);
  tcase_add_test (tcase, bad_folders_are_named);
  if (have_real_data ())
    tcase_add_test (tcase, files_of_other_programs_have_the_right_pixels);
  return suite;
}
