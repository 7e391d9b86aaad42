/* What `predict` takes, what it refuses, and how it ends. */
#include "data/opening.h"
#include "data/saving.h"
#include "model/safetensors.h"
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

static void
write_level (const char *path, guint8 level)
{
  write_grey_png (path, 2, 2, (guint8[]){ level, level + 1, level + 2, level + 3 });
}

/* Under any mask, which leaves out their last pixel, the images of `dark` and `light` are that. */
static void
train_on_images (const char *mask_suffix)
{
  g_autoptr (GString) manifest = g_string_new ("image,outline,patient,label\n");

  for (int i = 0; i < 4; i++) {
    g_autofree char *image = g_strdup_printf ("old/%d.png", i);
    g_autofree char *mask = mask_suffix ? g_strdup_printf ("old/%d%s", i, mask_suffix) : NULL;

    write_level (image, i % 2 ? 200 + i : 10 + i);
    if (mask)
      write_grey_png (mask, 2, 2, (guint8[]){ 1, 1, 1, 0 });
    g_string_append_printf (manifest, "%s,%s,%d,%s\n", image, mask ? mask : "", i,
                            i % 2 ? "light" : "dark");
  }
  write_text ("old.csv", manifest->str);
  write_text (
      "p.yaml",
      "data: {path: old.csv, group: patient, mask: outline}\npipeline: [intensity, knn: {k: 1}]");
  microtome (0, "train p.yaml --out model");
  write_level ("new/patient1-a.png", 20);
  write_level ("new/patient1-b.png", 30);
  write_level ("new/sub/patient2-a.png", 190);
}

static const struct {
  const char *sheet, *arguments, *names, *calls;
} inputs[] = {
  { "", "new/sub/patient2-a.png new/patient1-a.png", "new/sub/patient2-a.png|new/patient1-a.png",
    "light|dark" },
  { "", "new", "patient1-a.png|patient1-b.png|sub/patient2-a.png", "dark|dark|light" },
  { "", "new/sub new/patient1-a.png", "new/sub/patient2-a.png|new/patient1-a.png", "light|dark" },
  { "sep=;\r\nTo be scored\r\nImage\r\nnew\\sub\\patient2-a.png\r\n", "s.csv",
    "new/sub/patient2-a.png", "light" },
  { "id,image,label\nz,new/patient1-a.png,\ny,new/sub/patient2-a.png,unknown\n", "s.csv", "z|y",
    "dark|light" },
  { "", "new --by group --set 'data.group=patient\\d'", "patient1|patient2", "dark|light" },
  { "image,patient\nnew/patient1-a.png,7\nnew/sub/patient2-a.png,3\nnew/patient1-b.png,\"7 \"\n",
    "s.csv --by group", "7|3", "dark|light" },
  { "file,patient,label\npatient1-a,u,\npatient1-b,u,\npatient2-a,v,\n",
    "new --by group --set data.labels=s.csv", "u|v", "dark|light" },
  { "file,patient\npatient1-a,u\npatient1-b,u\npatient2-a,v\n",
    "new --by group --set data.labels=s.csv", "u|v", "dark|light" },
  { "", "new/patient1-a.png new/sub/patient2-a.png --by group --set 'data.group=^patient\\d'",
    "patient1|patient2", "dark|light" },
};

START_TEST (images_come_in_any_way)
{
  train_on_images (NULL);
  write_text ("s.csv", inputs[_i].sheet);
  microtome (0, "predict model %s --out calls.csv", inputs[_i].arguments);
  assert_column ("calls.csv", strstr (inputs[_i].arguments, "--by") ? "group" : "sample",
                 inputs[_i].names);
  assert_column ("calls.csv", "predicted", inputs[_i].calls);
}
END_TEST

/* With a name that marks a mask, and with one that only the model knows. */
START_TEST (masks_among_the_files_are_not_samples)
{
  const char *suffix = _i ? "-nucleus.png" : "_mask.png";
  g_autofree char *mask = g_strconcat ("odd/1", suffix, NULL);

  train_on_images (suffix);
  write_grey_png ("odd/1.png", 2, 2, (guint8[]){ 250, 250, 250, 10 });
  write_grey_png (mask, 2, 2, (guint8[]){ 0, 0, 0, 1 });
  write_text ("s.csv", "image\nodd/1.png\n");
  microtome (0, "predict model %s odd/1.png odd odd/1.png s.csv --out calls.csv", mask);
  assert_column ("calls.csv", "predicted", "dark|dark|dark|dark");
  microtome (0, "predict model odd --set data.mask=none --out calls.csv");
  assert_column ("calls.csv", "predicted", "light");
  assert_contains (microtome (2, "predict model new"), "the model was trained with masks");
}
END_TEST

static double
by_channel (size_t x, size_t y, size_t channel)
{
  return (double) channel;
}

START_TEST (bad_files_are_named_and_the_rest_classified)
{
  train_on_images (NULL);
  write_text ("new/broken.png", "x");
  save_picture ("new/colour", &(Saving){ "png", by_channel, 8, RGB });
  write_level ("new/patient1-a_mask.png", 0);
  const char *said = microtome (2, "predict model new absent.png --out calls.csv");

  assert_contains (said, "broken.png: not an image");
  assert_contains (said, "colour.png: it is in colour, but what the model was trained on is grey");
  assert_contains (said, "absent.png: No such file");
  assert_contains (said, "trained on images without");
  assert_contains (said, "3 of 6 samples could not be classified");
  assert_column ("calls.csv", "predicted", "dark|dark|light");
}
END_TEST

/* Only x tells the classes apart, and its median is in `low`. */
static void
train_on_table (void)
{
  write_text ("old.csv", "label,x,y\nlow,1.5,7\nlow,2,7\nlow,2.5,7\nhigh,9,7\nhigh,9.5,7\n");
  write_text ("p.yaml", "pipeline: [knn: {k: 1}]");
  microtome (0, "train p.yaml old.csv --out model");
}

START_TEST (columns_are_matched_by_name)
{
  train_on_table ();
  write_text ("t.csv", "Y;note;X;id\n7;fine;8,5;u\n;;1,0;v\n9;;NA;w\n");
  assert_contains (microtome (0, "predict model t.csv --out calls.csv"), "training medians: 2");
  assert_column ("calls.csv", "sample", "u|v|w");
  assert_column ("calls.csv", "predicted", "high|low|low");
  write_text ("t.csv", "label,x,y\nlow,1,7\nlow,9,7\n,9,7\n");
  assert_contains (microtome (0, "predict model t.csv"), "Of 2 samples with a label, 50");
  write_text ("t.csv", "id,x,y\nu,1,7\nTotal,1,7\n");
  assert_contains (microtome (0, "predict model t.csv"), "t.csv:3: the row 'Total' is taken");
}
END_TEST

/* Its notes span lines, and only its first row shows that the points are decimal. */
START_TEST (a_long_table_is_read_in_pieces)
{
  enum { ROWS = 4500 };
  g_autofree char *words = g_strnfill (1000, 'w');
  g_autoptr (GString) text = g_string_new ("note;x;y\r\n;1.5;7\r\n");

  train_on_table ();
  for (int i = 1; i < ROWS; i++)
    g_string_append_printf (text, "\"%s\r\n\"\"%s\";%s;7\r\n", words, words,
                            i % 3 ? "9.125" : "1.125");
  ck_assert_uint_gt (text->len, 8 << 20);
  write_text ("t.csv", text->str);
  microtome (0, "predict model t.csv --out calls.csv");
  g_auto (GStrv) calls = csv_column ("calls.csv", "predicted");
  size_t wrong = 0;

  ck_assert_uint_eq (g_strv_length (calls), ROWS);
  for (size_t i = 0; i < ROWS; i++)
    wrong += !g_str_equal (calls[i], i % 3 ? "high" : "low");
  ck_assert_uint_eq (wrong, 0);
  ck_assert_double_eq (csv_number ("calls.csv", "sample", ROWS - 1), ROWS);

  write_text ("t.csv", g_string_append (text, ";oops;7\r\n")->str);
  assert_contains (microtome (2, "predict model t.csv"), "line 9001, column 'x'");
}
END_TEST

static void
assert_earlier_output_stands (void)
{
  g_autoptr (GDir) folder = g_dir_open ("out", 0, NULL);

  assert_file_contains ("out/calls.csv", "earlier");
  ck_assert (g_dir_read_name (folder) && !g_dir_read_name (folder));
}

static const struct {
  gboolean images;
  const char *arguments, *message;
} faults[] = {
  { FALSE, "model lacking.csv", "lacks features of the training table; add them:\n  y" },
  { FALSE, "model picture.png", "trained on a feature table" },
  { FALSE, "model old.csv --by group", "needs each sample's group" },
  { FALSE, "model old.csv --set knn.k=3", "only data settings can change" },
  { FALSE, "old.csv model", "it is not a model" },
  { FALSE, "model old.csv --out model", "is an input" },
  { FALSE, "model old.csv --out ./old.csv", "is an input" },
  { TRUE, "model new --out new/patient1-a.png", "is an input" },
  { TRUE, "model lacking.csv", "no column 'image'" },
  { TRUE, "model absent.png", "1 of 1 samples" },
  /* The model's data.group is a column's name, which these paths happen to hold. */
  { TRUE, "model new --by group", "finds no group" },
};

START_TEST (a_refusal_leaves_the_earlier_output)
{
  if (faults[_i].images)
    train_on_images (NULL);
  else
    train_on_table ();
  write_text ("lacking.csv", "x,z\n1.5,2\n");
  write_text ("out/calls.csv", "earlier");
  assert_contains (microtome (2, "predict --out out/calls.csv %s", faults[_i].arguments),
                   faults[_i].message);
  assert_earlier_output_stands ();
}
END_TEST

/* The two texts are of one length. */
static const struct {
  const char *from, *to;
  gboolean sealed;
  const char *message;
} edits[] = {
  { "high", "hugh", FALSE, "its checksum does not match" },
  { "\"format_version\":\"1\"", "\"format_version\":\"9\"", FALSE, "version 9, and microtome" },
  { "\\\"name\\\":\\\"knn", "\\\"name\\\":\\\"cnn", TRUE,
    "the node 'cnn', which no plugin here has" },
  { "\\\"size\\\":2", "\\\"size\\\":3", TRUE, "its description cannot be read" },
  { "\"shape\":[5,2]", "\"shape\":[2,5]", TRUE, "wrong type or shape" },
  { "", "", FALSE, "it is damaged" },
};

START_TEST (a_bad_model_gets_its_cause)
{
  g_autofree char *bytes = NULL;
  size_t size = 0, length = strlen (edits[_i].from);

  train_on_table ();
  ck_assert (g_file_get_contents ("model", &bytes, &size, NULL));
  char *at = memmem (bytes, size, edits[_i].from, length);

  ck_assert_ptr_nonnull (at);
  memcpy (at, edits[_i].to, length);
  if (edits[_i].sealed)
    mt_safetensors_seal ((guint8 *) bytes, size);
  save_bytes ("model", bytes, length ? size : size / 2);
  assert_contains (microtome (2, "predict model old.csv"), edits[_i].message);
}
END_TEST

START_TEST (a_link_and_its_files_mode_are_kept)
{
  GStatBuf status;

  train_on_table ();
  write_text ("out/calls.csv", "earlier");
  ck_assert (g_chmod ("out/calls.csv", 0600) == 0 && symlink ("out/calls.csv", "link") == 0);
  microtome (0, "predict model old.csv --out link");
  assert_column ("out/calls.csv", "predicted", "low|low|low|high|high");
  ck_assert (g_stat ("out/calls.csv", &status) == 0 && (status.st_mode & 0777) == 0600);
}
END_TEST

START_TEST (a_full_disk_leaves_the_earlier_output)
{
  train_on_table ();
  write_text ("out/calls.csv", "earlier");
  microtome_cap (RLIMIT_FSIZE, 50);
  assert_contains (microtome (1, "predict model old.csv --out out/calls.csv"),
                   "calls.csv cannot be written");
  assert_earlier_output_stands ();
}
END_TEST

START_TEST (an_interrupt_leaves_the_earlier_output)
{
  int status = 0;

  train_on_table ();
  write_text ("out/calls.csv", "earlier");
  ck_assert_int_eq (mkfifo ("slow.csv", 0600), 0);
  (void) signal (SIGINT, SIG_DFL);
  GPid child = microtome_start ("predict model old.csv slow.csv --out out/calls.csv");
  /* This waits until the first table is done, and the second is being read. */
  int pipe = open ("slow.csv", O_WRONLY);

  ck_assert (kill (child, SIGINT) == 0 && waitpid (child, &status, 0) == child);
  ck_assert (WIFSIGNALED (status) && WTERMSIG (status) == SIGINT);
  close (pipe);
  assert_earlier_output_stands ();
}
END_TEST

START_TEST (a_group_that_depends_on_the_typed_path_is_refused)
{
  train_on_images (NULL);
  assert_contains (
      microtome (2, "predict model new/sub/patient2-a.png --by group --set 'data.group=^(\\w+)/'"),
      "'new' or 'sub'");
}
END_TEST

static size_t bright_channel;

static double
one_bright (size_t x, size_t y, size_t channel)
{
  return channel == bright_channel ? 200 : (double) x;
}

START_TEST (channels_are_matched_by_name)
{
  for (bright_channel = 0; bright_channel < 3; bright_channel += 2)
    save_picture (bright_channel ? "old/actin/1" : "old/dapi/1",
                  &(Saving){ "png", one_bright, 8, RGB });
  write_text ("p.yaml",
              "data: {channels: [dapi, none, actin]}\npipeline: [intensity, knn: {k: 1}]");
  microtome (0, "train p.yaml old --out model");
  microtome (0, "predict model old/dapi --set 'data.channels=[actin, none, dapi]' --out calls.csv");
  assert_column ("calls.csv", "predicted", "actin");
  assert_contains (microtome (2, "predict model old --set 'data.channels=[dapi, gfp, none]'"),
                   "the model's channels (dapi, actin)");
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("predict");
  TCase *tcase = test_case (suite, "predict");

  tcase_add_loop_test (tcase, images_come_in_any_way, 0, G_N_ELEMENTS (inputs));
  tcase_add_loop_test (tcase, masks_among_the_files_are_not_samples, 0, 2);
  tcase_add_test (tcase, bad_files_are_named_and_the_rest_classified);
  tcase_add_test (tcase, columns_are_matched_by_name);
  tcase_add_test (tcase, channels_are_matched_by_name);
  tcase_add_test (tcase, a_group_that_depends_on_the_typed_path_is_refused);
  tcase_add_test (tcase, a_long_table_is_read_in_pieces);
  tcase_add_loop_test (tcase, a_refusal_leaves_the_earlier_output, 0, G_N_ELEMENTS (faults));
  tcase_add_loop_test (tcase, a_bad_model_gets_its_cause, 0, G_N_ELEMENTS (edits));
  tcase_add_test (tcase, a_link_and_its_files_mode_are_kept);
  tcase_add_test (tcase, a_full_disk_leaves_the_earlier_output);
  tcase_add_test (tcase, an_interrupt_leaves_the_earlier_output);
  return suite;
}
