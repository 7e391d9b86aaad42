/* Data that is small, lopsided or has gaps, words that look like numbers, and unkind machines. */
#include "data/opening.h"
#include <locale.h>
#include <sys/resource.h>

/* The first @rare rows are of class `rare`, where x is @apart higher. The column `flat` is constant
 * but for one row, and `gaps` lacks every fourth value. */
static void
write_lopsided (size_t rows, size_t rare, double apart)
{
  g_autoptr (GString) text = g_string_new ("label,x,flat,gaps\n");
  g_autoptr (MtMatrix) noise = random_matrix (rows, 2, 1);

  for (size_t i = 0; i < rows; i++) {
    g_string_append_printf (text, "%s,%.4f,%d,", i < rare ? "rare" : "usual",
                            noise->row[i][0] - 5 + (i < rare ? apart : 0), i == rows - 1);
    if (i % 4)
      g_string_append_printf (text, "%.4f", noise->row[i][1]);
    g_string_append_c (text, '\n');
  }
  write_text ("t.csv", text->str);
}

static double
score (const char *name)
{
  return csv_number ("results/summary.csv", name, 0);
}

START_TEST (a_class_may_be_smaller_than_the_folds)
{
  write_text ("p.yaml", "pipeline: [chi2: {keep: 1}, knn: {k: 1}]");
  write_lopsided (40, 3, 30);
  microtome (0, "run p.yaml t.csv");
  ck_assert_double_eq (score ("mean_class_accuracy"), 1);
  assert_file_contains ("results/results.json", "\"missing_values\":10");
  write_lopsided (40, 1, 30);
  assert_contains (microtome (2, "run p.yaml t.csv"),
                   "class 'rare' has too few samples to be in every training part: 1 sample");
}
END_TEST

/* Equal weights call every row `usual`, which is right in 95% of rows but in half of the classes.
 */
START_TEST (the_large_class_is_not_favoured)
{
  write_text ("p.yaml", "pipeline: [svm: {kernel: linear, weights: {tune: [equal, balanced]}}]");
  write_lopsided (400, 20, 1.5);
  microtome (0, "run p.yaml t.csv");
  ck_assert_double_gt (score ("mean_class_accuracy"), 0.65);
  assert_column ("results/summary.csv", "metric", "mean_class_accuracy");
}
END_TEST

START_TEST (a_tie_goes_to_the_first_class)
{
  write_text ("t.csv", "label,x\nb,1.5\na,9.5\nb,1\na,9\n");
  write_text ("new.csv", "group,x\np,1.5\np,9\nq,9\nq,1.5\n");
  write_text ("p.yaml", "pipeline: [knn: {k: 1}]");
  microtome (0, "train p.yaml t.csv --out model");
  microtome (0, "predict model new.csv --by group --out calls.csv");
  assert_column ("calls.csv", "p_b", "0.5|0.5");
  assert_column ("calls.csv", "predicted", "a|a");
}
END_TEST

START_TEST (a_parameters_type_decides_what_a_word_is)
{
  write_text ("p.yaml", "\xef\xbb\xbf"
                        "data: {label: no, group: 01}\r\npipeline:\r\n- svm: {cost: 1e-3}\r\n"
                        "evaluate: {folds: 010}\r\n");
  g_autoptr (MtSpec) spec = mt_spec_load ("p.yaml", NULL, NULL, NULL);
  g_autofree char *resolved = mt_spec_resolved (spec);

  ck_assert_str_eq (spec->data.label, "no");
  ck_assert_str_eq (spec->data.group, "01");
  ck_assert_int_eq (spec->evaluate.folds, 10);
  assert_contains (resolved, "cost: 0.001");
}
END_TEST

START_TEST (a_full_disk_leaves_results_and_cache_right)
{
  write_text ("p.yaml", "pipeline: [svm]");
  write_lopsided (60, 30, 2);
  microtome (0, "run p.yaml t.csv --no-cache --out fresh");
  microtome (0, "run p.yaml t.csv --no-cache --out out");
  microtome_cap (RLIMIT_FSIZE, 1000);
  microtome (1, "run p.yaml t.csv --cache cache --out out --set evaluate.repeats=2");
  assert_same_results ("fresh", "out");
  microtome_cap (RLIMIT_FSIZE, 0);
  microtome (0, "run p.yaml t.csv --cache cache --out out");
  assert_same_results ("fresh", "out");
}
END_TEST

/* The few locales that a machine has seldom include one with a decimal comma. */
START_TEST (a_decimal_comma_locale_changes_nothing)
{
  g_autofree char *here = g_get_current_dir (), *said = NULL;

  write_text ("p.yaml", "pipeline: [svm: {cost: 0.5}]");
  write_lopsided (40, 20, 2);
  microtome (0, "run p.yaml t.csv --no-cache --out plain");

  write_text ("source",
              "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
  ck_assert (
      g_spawn_command_line_sync ("localedef -c -i ./source ./comma", NULL, &said, NULL, NULL));
  g_setenv ("LOCPATH", here, TRUE);
  g_setenv ("LC_NUMERIC", "comma", TRUE);
  g_unsetenv ("LC_ALL");
  ck_assert_msg (setlocale (LC_NUMERIC, "") && *localeconv ()->decimal_point == ',', "%s", said);
  microtome (0, "run p.yaml t.csv --no-cache --out other");
  assert_same_results ("plain", "other");
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("awkward");
  TCase *tcase = test_case (suite, "awkward");

  tcase_add_test (tcase, a_class_may_be_smaller_than_the_folds);
  tcase_add_test (tcase, the_large_class_is_not_favoured);
  tcase_add_test (tcase, a_tie_goes_to_the_first_class);
  tcase_add_test (tcase, a_parameters_type_decides_what_a_word_is);
  tcase_add_test (tcase, a_full_disk_leaves_results_and_cache_right);
  /* localedef needs the character maps. */
  if (g_file_test ("/usr/share/i18n/charmaps", G_FILE_TEST_IS_DIR))
    tcase_add_test (tcase, a_decimal_comma_locale_changes_nothing);
  return suite;
}
