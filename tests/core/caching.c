/* The cache saves work and never changes a result. */
#include "support/command.h"
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/wait.h>

enum { SIDE = 32 };

static void
prepare (void)
{
  write_stripes ("images", 8, SIDE);
  write_text ("study.yaml", "data: {path: images}\n"
                            "pipeline:\n"
                            "  - dsift: {bins: [3], step: 2}\n"
                            "  - pca: {dims: 8}\n"
                            "  - compare: [fisher: {modes: 4}, bow: {words: 8}]\n"
                            "  - svm: {cost: {tune: [1, 10]}}\n"
                            "evaluate: {folds: 3}\n");
}

static GPtrArray *
list_entries (void)
{
  g_autoptr (GDir) listing = g_dir_open ("cache", 0, NULL);
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);

  for (const char *name; listing && (name = g_dir_read_name (listing));)
    g_ptr_array_add (paths, g_build_filename ("cache", name, NULL));
  return paths;
}

static guint
count_entries (void)
{
  g_autoptr (GPtrArray) paths = list_entries ();

  return paths->len;
}

static void
assert_cache_changes_nothing (const char *options)
{
  microtome (0, "run study.yaml --cache cache --out cached %s", options);
  microtome (0, "run study.yaml --no-cache --out fresh %s", options);
  assert_same_results ("cached", "fresh");
}

START_TEST (jobs_and_memory_change_no_byte)
{
  static const char *const options[] = { "--jobs 2", "--jobs 7", "--memory 1e-6" };

  prepare ();
  microtome (0, "run study.yaml --no-cache --jobs 1 --out one");
  for (size_t i = 0; i < G_N_ELEMENTS (options); i++) {
    microtome (0, "run study.yaml --no-cache %s", options[i]);
    assert_same_results ("one", "results");
  }
}
END_TEST

/* Runs spies, and returns how many fits were computed. */
static size_t
count_fits (const char *classifiers)
{
  g_autofree char *pipeline = g_strdup_printf (
      "pipeline: [spy-extractor, spy-encoder, spy-classifier: {knob: {compare: [%s]}}]",
      classifiers);
  size_t fits = 0;

  write_text ("spies.yaml", pipeline);
  write_text ("spy.log", "");
  microtome (0, "run spies.yaml images --cache cache --set evaluate.folds=3");

  g_autofree char *log = read_text ("spy.log");
  for (const char *c = log; *c; c++)
    fits += *c == '\n';
  return fits;
}

static void
install_spy (gboolean rebuilt)
{
  g_autofree char *bytes = NULL;
  size_t size = 0;

  ck_assert (g_file_get_contents (BUILD_DIR "/tests/core/.libs/spy.so", &bytes, &size, NULL));
  g_mkdir ("plugins", 0700);
  ck_assert (g_file_set_contents ("plugins/spy.so", bytes, (gssize) size + rebuilt, NULL));
  g_setenv ("MICROTOME_PLUGIN_PATH", "plugins", TRUE);
}

START_TEST (only_what_is_new_is_computed)
{
  for (guint8 i = 0; i < 12; i++) {
    g_autofree char *path = g_strdup_printf ("images/%c/%d.png", "ab"[i % 2], i);

    write_grey_png (path, 1, 1, &i);
  }
  install_spy (FALSE);
  ck_assert_uint_eq (count_fits ("1, 2"), 12); /* two shared nodes and two classifiers, 3 folds */
  ck_assert_uint_eq (count_fits ("1, 2"), 0);
  ck_assert_uint_eq (count_fits ("3, 1, 2"), 3);
  install_spy (TRUE);
  ck_assert_uint_eq (count_fits ("1, 2"), 12);
}
END_TEST

static void
write_half_lit (const char *path, size_t lit_rows)
{
  guint8 pixels[SIDE * SIDE] = { 0 };

  memset (pixels, 255, lit_rows * SIDE);
  write_grey_png (path, SIDE, SIDE, pixels);
}

START_TEST (a_replaced_file_is_never_stale)
{
  const char *path = _i ? "images/down/3_mask.png" : "images/down/3.png";
  const char *masks = "--set data.mask={stem}_mask.png --set evaluate.folds=2";
  GStatBuf before, after;

  prepare ();
  for (int i = 0; i < 16; i++) {
    g_autofree char *mask =
        g_strdup_printf ("images/%s/%d_mask.png", i % 2 ? "down" : "across", i / 2);

    write_half_lit (mask, 28);
  }
  microtome (0, "run study.yaml --cache cache --out first %s", masks);
  g_stat (path, &before);
  write_half_lit (path, 14);
  ck_assert_int_eq (
      utimensat (AT_FDCWD, path, (struct timespec[]){ before.st_atim, before.st_mtim }, 0), 0);
  g_stat (path, &after);
  ck_assert_int_eq (before.st_size, after.st_size);
  assert_cache_changes_nothing (masks);

  g_autofree char *old = read_text ("first/predictions.csv"),
                  *new = read_text ("cached/predictions.csv");
  ck_assert_str_ne (old, new);
}
END_TEST

START_TEST (changed_settings_and_labels_are_never_stale)
{
  prepare ();
  microtome (0, "run study.yaml --cache cache");
  assert_cache_changes_nothing ("--set evaluate.seed=1");
  assert_cache_changes_nothing ("--set evaluate.metric=auc --set pca.dims=6");
  ck_assert_int_eq (g_rename ("images/across/7.png", "images/down/!.png"), 0);
  assert_cache_changes_nothing ("");
}
END_TEST

START_TEST (damaged_entries_are_computed_again)
{
  prepare ();
  microtome (0, "run study.yaml --cache cache");

  g_autoptr (GPtrArray) paths = list_entries ();
  ck_assert_uint_gt (paths->len, 20);
  for (guint i = 0; i < paths->len; i++) {
    g_autofree char *bytes = NULL;
    size_t size = 0;

    g_file_get_contents (paths->pdata[i], &bytes, &size, NULL);
    bytes[size * 3 / 4] ^= 0x40;
    g_unlink (paths->pdata[i]);
    g_file_set_contents_full (paths->pdata[i], bytes, (gssize) (size * (i % 3) / 2), 0, 0600, NULL);
  }
  assert_cache_changes_nothing ("");
}
END_TEST

START_TEST (a_killed_run_resumes)
{
  prepare ();
  for (guint entries = 1; entries < 24; entries += 5) {
    GPid child = microtome_start ("run study.yaml --cache cache --out cached");
    int status = 0;

    while (count_entries () < entries && waitpid (child, &status, WNOHANG) == 0)
      g_usleep (100);
    if (waitpid (child, &status, WNOHANG) == 0 && kill (child, SIGKILL) == 0)
      waitpid (child, &status, 0);
  }
  assert_cache_changes_nothing ("");
}
END_TEST

START_TEST (two_runs_share_a_cache)
{
  int status = -1;

  prepare ();
  GPid child = microtome_start ("run study.yaml --cache cache --out other");
  assert_cache_changes_nothing ("");
  ck_assert (waitpid (child, &status, 0) == child && status == 0);
  assert_same_results ("other", "fresh");
}
END_TEST

START_TEST (the_cache_is_bounded_and_spares_other_files)
{
  size_t bytes = 0;

  prepare ();
  write_text ("cache/notes.txt", "");
  assert_cache_changes_nothing ("--cache-size 0.00003");

  g_autoptr (GPtrArray) paths = list_entries ();
  for (guint i = 0; i < paths->len; i++) {
    GStatBuf file;

    g_stat (paths->pdata[i], &file);
    bytes += file.st_size;
  }
  ck_assert (bytes > 0 && bytes <= 30000);
  assert_contains (microtome (0, "cache clear --cache cache"), "Removed");
  assert_contains (microtome (0, "cache info --cache cache"), "entries  0");
  ck_assert_uint_eq (count_entries (), 1);
}
END_TEST

START_TEST (an_unusable_cache_is_a_warning)
{
  prepare ();
  assert_contains (microtome (0, "run study.yaml --cache study.yaml/cache"),
                   "without adding to the cache");
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("caching");
  TCase *tcase = test_case (suite, "caching");

  tcase_add_test (tcase, jobs_and_memory_change_no_byte);
  tcase_add_test (tcase, only_what_is_new_is_computed);
  tcase_add_loop_test (tcase, a_replaced_file_is_never_stale, 0, 2);
  tcase_add_test (tcase, changed_settings_and_labels_are_never_stale);
  tcase_add_test (tcase, damaged_entries_are_computed_again);
  tcase_add_test (tcase, a_killed_run_resumes);
  tcase_add_test (tcase, two_runs_share_a_cache);
  tcase_add_test (tcase, the_cache_is_bounded_and_spares_other_files);
  tcase_add_test (tcase, an_unusable_cache_is_a_warning);
  return suite;
}
