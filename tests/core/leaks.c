/* Nothing that is fitted sees a test sample. */
#include "support/command.h"
#include <math.h>

enum { SAMPLES = 48, SEEDS = 16 };

static const char spy_pipeline[] =
    "pipeline:\n"
    "  - concat:\n"
    "    - [spy-extractor, spy-reducer, spy-encoder, spy-reducer]\n"
    "    - [spy-extractor, spy-supervised, {spy-encoder: {knob: {tune: [1, 2]}}}, spy-reducer]\n"
    "  - compare: [none, spy-supervised: {inner: spy-classifier}]\n"
    "  - spy-reducer\n"
    "  - compare: [none, spy-selector: {keep: 49}, spy-selector: {keep: best, step: 49}]\n"
    "  - spy-classifier: {knob: {tune: [1, 2]}}\n";

/* The first pixel is the number that the spy goes by; the second makes the picture distinct. */
static void
write_numbered (const char *folder, int name, int number)
{
  g_autofree char *path = g_strdup_printf ("%s/%c/%d.png", folder, "ab"[name % 2], name);

  write_grey_png (path, 2, 1, (guint8[]){ number, name });
}

static void
prepare_spies (int outside)
{
  g_setenv ("MICROTOME_PLUGIN_PATH", BUILD_DIR "/tests/core/.libs", TRUE);
  write_text ("spies.yaml", spy_pipeline);
  for (int i = 0; i < SAMPLES; i++)
    write_numbered (i < outside ? "outside" : "images", i, i);
}

START_TEST (no_fit_has_seen_what_it_predicts)
{
  static const char *const protocols[] = {
    "--set evaluate.folds=3 --set evaluate.repeats=2",
    "--set evaluate.folds=3 --set evaluate.validation=0.25",
    "--set evaluate.folds=groups --set 'data.group=(\\d)\\.png' --set evaluate.validation=2",
  };

  prepare_spies (0);
  assert_contains (microtome (0, "run spies.yaml images %s", protocols[_i]), "spy-selector");
}
END_TEST

/* With one split, no line of the log may name a test sample: no fit, holdout or trial. */
START_TEST (choices_never_touch_the_test_set)
{
  prepare_spies (_i ? 12 : 0);
  microtome (0, "run spies.yaml images --set %s",
             _i ? "evaluate.test=outside" : "evaluate.split=[40,30,30]");

  g_auto (GStrv) tested = csv_column ("results/predictions.csv", "sample");
  g_autofree char *log = read_text ("spy.log");
  assert_contains (log, "trial");
  g_auto (GStrv) words = g_strsplit_set (log, " \n", -1);
  ck_assert_uint_ge (g_strv_length (tested), 12);
  for (size_t i = 0; tested[i]; i++) {
    g_autofree char *number = g_path_get_basename (tested[i]);

    *strchr (number, '.') = '\0';
    ck_assert_msg (!g_strv_contains ((const char *const *) words, number), "%s leaked", number);
  }
}
END_TEST

START_TEST (the_spy_catches_a_leak)
{
  prepare_spies (12);
  write_numbered ("outside", 100, 20);
  assert_contains (microtome (1, "run spies.yaml images --set evaluate.test=outside"),
                   "leak of sample 20");
}
END_TEST

/* The mean over seeds of each variant's accuracy lies within three standard errors of a half. */
static void
assert_at_chance (TableShape shape, size_t n_variants)
{
  g_autoptr (GHashTable) scores = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);

  for (shape.seed = 0; shape.seed < SEEDS; shape.seed++) {
    write_table ("noise.csv", shape);
    microtome (0, "run noise.yaml noise.csv --no-cache");

    g_auto (GStrv) names = csv_column ("results/summary.csv", "variant");
    ck_assert_uint_eq (g_strv_length (names), n_variants);
    for (size_t i = 0; names[i]; i++) {
      if (!shape.seed)
        g_hash_table_insert (scores, g_strdup (names[i]), g_new (double, SEEDS));
      ((double *) g_hash_table_lookup (scores, names[i]))[shape.seed] =
          csv_number ("results/summary.csv", "accuracy", i);
    }
  }

  g_autoptr (GList) names = g_hash_table_get_keys (scores);
  for (const GList *name = names; name; name = name->next) {
    const double *values = g_hash_table_lookup (scores, name->data);
    double mean = 0, variance = 0;

    for (int i = 0; i < SEEDS; i++)
      mean += values[i] / SEEDS;
    for (int i = 0; i < SEEDS; i++)
      variance += pow (values[i] - mean, 2) / (SEEDS - 1);
    ck_assert_msg (fabs (mean - 0.5) < 3 * sqrt (variance / SEEDS), "%s scores %.3f",
                   (char *) name->data, mean);
  }
}

START_TEST (random_labels_score_at_chance)
{
  write_text ("noise.yaml", "pipeline:\n"
                            "  - compare: [none, lda, gda, ddr, pca: {dims: {tune: [2, 10]}}]\n"
                            "  - compare: [svm: {cost: {tune: [0.01, 10]}}, knn]\n");
  assert_at_chance ((TableShape){ 60, 200 }, 10);
}
END_TEST

START_TEST (selecting_from_noise_scores_at_chance)
{
  write_text ("noise.yaml",
              "pipeline:\n"
              "  - compare: [chi2: &k {keep: 5}, anova: *k, info-gain: *k, dependency: *k,\n"
              "      rms-hybrid: *k, hybrid: *k, sfs: *k, rsfs: {keep: 5, trials: 250},\n"
              "      forest-importance: &f {keep: 5, trees: 20}, uniform-forest-importance: *f,\n"
              "      inffs: *k, udfs: *k, mcfs: *k, anova: {step: 20}]\n"
              "  - knn\n"
              "evaluate: {folds: 3}\n");
  assert_at_chance ((TableShape){ 60, 100 }, 14);
}
END_TEST

START_TEST (a_patients_look_gives_nothing_away)
{
  const TableShape shape = { 160, 20, .group_size = 4 };

  write_text ("noise.yaml", "pipeline: [compare: [none, lda], knn: {k: {tune: [1, 3]}}]");
  assert_at_chance (shape, 2);
  microtome (0, "run noise.yaml noise.csv --set evaluate.groups=ignore");
  ck_assert_double_gt (csv_number ("results/summary.csv", "accuracy", 0), 0.9);
}
END_TEST

START_TEST (identical_images_share_a_fold)
{
  write_text ("spies.yaml", "pipeline: [spy-extractor, spy-encoder, spy-classifier]");
  g_setenv ("MICROTOME_PLUGIN_PATH", BUILD_DIR "/tests/core/.libs", TRUE);
  for (int i = 0; i < SAMPLES; i++) {
    g_autofree char *path = g_strdup_printf ("images/%c/%d.png", "ab"[i / 2 % 2], i);

    write_grey_png (path, 1, 1, (guint8[]){ i / 2 });
  }
  microtome (0, "run spies.yaml images --set evaluate.groups=ignore");
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("leaks");
  TCase *tcase = test_case (suite, "spies");

  tcase_add_loop_test (tcase, no_fit_has_seen_what_it_predicts, 0, 3);
  tcase_add_loop_test (tcase, choices_never_touch_the_test_set, 0, 2);
  tcase_add_test (tcase, the_spy_catches_a_leak);
  tcase_add_test (tcase, identical_images_share_a_fold);

  tcase = test_case (suite, "chance");
  tcase_add_test (tcase, random_labels_score_at_chance);
  tcase_add_test (tcase, selecting_from_noise_scores_at_chance);
  tcase_add_test (tcase, a_patients_look_gives_nothing_away);
  return suite;
}
