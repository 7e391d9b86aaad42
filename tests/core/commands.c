/* The commands, from a pipeline file to the files that they write. */
#include "support/command.h"
#include <glib/gstdio.h>

static const char image_pipeline[] = "data: {path: images}\n"
                                     "pipeline:\n"
                                     "  - concat:\n"
                                     "    - intensity\n"
                                     "    - - dsift: {bins: 3}\n"
                                     "      - compare: [none, pca: {dims: 8}]\n"
                                     "      - concat: [[fisher: {modes: 2}], [bow: {words: 2}]]\n"
                                     "  - compare: {'a: b': [lda, knn], 'no': svm}\n";

static void
prepare_images (const char *pipeline)
{
  write_stripes ("images", 10, 24);
  write_text ("p.yaml", pipeline);
}

static void
assert_variants (const char *const *expected)
{
  g_auto (GStrv) names = csv_column ("results/summary.csv", "variant");

  ck_assert_uint_eq (g_strv_length (names), g_strv_length ((GStrv) expected));
  for (; *expected; expected++)
    ck_assert_msg (g_strv_contains ((const char *const *) names, *expected), "no %s", *expected);
}

START_TEST (the_resolved_pipeline_gives_the_same_results)
{
  prepare_images (image_pipeline);
  microtome (0, "run p.yaml --no-cache");
  assert_variants ((const char *[]){ "none / a: b", "none / no", "pca / a: b", "pca / no", NULL });
  ck_assert_double_gt (csv_number ("results/summary.csv", "accuracy", 0), 0.9);
  microtome (0, "run results/pipeline.yaml --no-cache --out again");
  assert_same_results ("results", "again");

  g_autofree char *resolved = read_text ("results/pipeline.yaml");
  assert_contains (resolved, "standardize");
  assert_contains (resolved, "balance");
}
END_TEST

START_TEST (a_variant_scores_the_same_alone_and_in_company)
{
  prepare_images (
      "pipeline: [dsift: {bins: 3}, fisher: {modes: 2, sample: {compare: [300, 90]}}, svm]");
  microtome (0, "run p.yaml images --no-cache --out both");
  microtome (0, "run p.yaml images --no-cache --set fisher.sample=90");

  g_auto (GStrv) both = csv_column ("both/predictions.csv", "variant");
  for (size_t i = 0, row = 0; both[i]; i++)
    if (g_str_equal (both[i], "sample=90"))
      ck_assert_double_eq (csv_number ("both/predictions.csv", "p_down", i),
                           csv_number ("results/predictions.csv", "p_down", row++));
  ck_assert (g_strv_contains ((const char *const *) both, "sample=90"));
}
END_TEST

START_TEST (tuning_finds_the_setting_that_works)
{
  write_table ("t.csv", (TableShape){ 80, 3, 5 });
  write_text ("p.yaml",
              "pipeline:\n"
              "  - svm: {kernel: rbf, gamma: {compare: [1e4, {tune: [1e4, 0.1, 1e5]}]}}\n");
  microtome (0, "run p.yaml t.csv");
  ck_assert_double_gt (csv_number ("results/summary.csv", "accuracy", 0), 0.9);
  ck_assert_double_lt (csv_number ("results/summary.csv", "accuracy", 1), 0.7);
}
END_TEST

START_TEST (a_failed_variant_does_not_stop_the_others)
{
  write_table ("t.csv", (TableShape){ 30, 3, 5 });
  write_text ("p.yaml", "pipeline: [pca: {dims: {compare: [9, 010, 2]}}, svm]");
  assert_contains (microtome (2, "run p.yaml t.csv"), "2 of 3 variants failed");
  ck_assert_double_gt (csv_number ("results/summary.csv", "accuracy", 0), 0.6);
  ck_assert_double_eq (csv_number ("results/summary.csv", "features", 0), 2);
}
END_TEST

START_TEST (check_shows_variants_and_shared_work)
{
  prepare_images (image_pipeline);

  g_autofree char *shown = g_strdup (microtome (0, "check p.yaml --cache cache"));
  assert_contains (shown, "20 images");
  assert_contains (shown, "pca / no");
  ck_assert (g_regex_match_simple ("fisher +20 +10\n", shown, 0, 0));
  ck_assert (!g_file_test ("cache", G_FILE_TEST_EXISTS));
}
END_TEST

START_TEST (exported_features_score_like_their_images)
{
  prepare_images ("data: {path: images}\npipeline: [intensity, knn]");
  write_text ("table.yaml", "pipeline: [knn]");
  microtome (0, "features p.yaml --out f.csv");
  microtome (0, "run p.yaml --out images-run");
  microtome (0, "run table.yaml f.csv");

  g_auto (GStrv) direct = csv_column ("images-run/predictions.csv", "p_down");
  g_auto (GStrv) exported = csv_column ("results/predictions.csv", "p_down");
  ck_assert (g_strv_equal ((const char *const *) direct, (const char *const *) exported));
}
END_TEST

/* Bins of 3 pixels fit 8 times along 24 pixels at step 2. */
START_TEST (descriptors_export_as_rows)
{
  g_autofree char *bytes = NULL;
  size_t size = 0;

  prepare_images ("data: {path: images}\npipeline: [dsift: {bins: 3}]");
  microtome (0, "features p.yaml --out f.npy");
  microtome (0, "features p.yaml --out f.csv");
  ck_assert (g_file_get_contents ("f.npy", &bytes, &size, NULL));
  assert_contains (bytes + 10, "'shape': (1280, 128)");
  ck_assert_uint_eq (size, 128 + sizeof (float) * 1280 * 128);

  float last;
  memcpy (&last, bytes + size - sizeof last, sizeof last);
  ck_assert_float_eq (last, (float) csv_number ("f.csv", "f128", 1279));
  ck_assert_double_eq (csv_number ("f.csv", "Metadata_x", 1), 6.5);
}
END_TEST

START_TEST (features_refuses_what_would_leak_or_destroy)
{
  write_table ("t.csv", (TableShape){ 30, 3 });
  write_text ("p.yaml", "pipeline: [compare: [lda, pca], svm]");
  assert_contains (microtome (2, "features p.yaml t.csv --out f.csv"), "--variant");
  assert_contains (microtome (2, "features p.yaml t.csv --out f.csv --variant lda"), "leak");
  assert_contains (microtome (2, "features p.yaml t.csv --out t.csv --variant pca"), "data itself");
  ck_assert (!g_file_test ("f.csv", G_FILE_TEST_EXISTS));
  assert_contains (microtome (0, "features p.yaml t.csv --out f.csv --variant pca"),
                   "30 rows of 3");
}
END_TEST

START_TEST (help_comes_from_the_tables)
{
  assert_contains (microtome (0, "--help"), "features");
  assert_contains (microtome (0, "run --help"), "--no-cache");
  assert_contains (microtome (0, "nodes"), "dsift");
  assert_contains (microtome (0, "nodes fisher"), "modes: 64");
  assert_contains (microtome (2, "nodes fishr"), "did you mean 'fisher'?");
  assert_contains (microtome (2, "rum"), "did you mean 'run'?");
}
END_TEST

static void
check_pipelines_in (const char *folder, size_t *checked)
{
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);

  for (const char *name; listing && (name = g_dir_read_name (listing));) {
    g_autofree char *path = g_build_filename (folder, name, NULL);
    const char *data = g_str_equal (name, "table.yaml") ? "table.csv" : "images";

    check_pipelines_in (path, checked);
    if (g_str_has_suffix (name, ".yaml"))
      *checked +=
          strstr (microtome (0, "check '%s' %s --set data.group=", path, data), "Variants") != NULL;
  }
}

START_TEST (every_shipped_pipeline_checks)
{
  size_t checked = 0;

  ck_assert (g_spawn_command_line_sync ("'" BUILD_DIR "/scripts/demo-images' images", NULL, NULL,
                                        NULL, NULL));
  write_table ("table.csv", (TableShape){ 60, 100, 2 });
  check_pipelines_in (SOURCE_DIR "/pipelines", &checked);
  ck_assert_uint_ge (checked, 2);
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("commands");
  TCase *tcase = test_case (suite, "commands");

  tcase_add_test (tcase, the_resolved_pipeline_gives_the_same_results);
  tcase_add_test (tcase, a_variant_scores_the_same_alone_and_in_company);
  tcase_add_test (tcase, tuning_finds_the_setting_that_works);
  tcase_add_test (tcase, a_failed_variant_does_not_stop_the_others);
  tcase_add_test (tcase, check_shows_variants_and_shared_work);
  tcase_add_test (tcase, exported_features_score_like_their_images);
  tcase_add_test (tcase, descriptors_export_as_rows);
  tcase_add_test (tcase, features_refuses_what_would_leak_or_destroy);
  tcase_add_test (tcase, help_comes_from_the_tables);
  tcase_add_test (tcase, every_shipped_pipeline_checks);
  return suite;
}
