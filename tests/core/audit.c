/* `audit` on generated cells, which are clean or have one planted fault. */
#include "base/json.h"
#include "support/command.h"
#include <math.h>

enum { SIDE = 40, CELLS = 96 };

typedef enum { CLEAN, BATCH, BACKGROUND, GLOW, BRIGHTNESS, NEAR_TWIN, TWIN, PATIENT, NOISE } Fault;

/* A disc with fine or coarse grain by its class, on plain noise. Four cells make a patient. */
static void
paint_cell (guint8 *pixels, guint8 *mask, size_t i, Fault fault, guint64 seed)
{
  size_t patient = i / 4, label = patient % 2, batch = patient / 2 % 3;
  MtRandom random = mt_random_stream (seed, i), look = mt_random_stream (seed + 1, patient);
  double angle = G_PI * mt_random_uniform (fault == PATIENT ? &look : &random),
         phase = 6 * mt_random_uniform (&random);
  double pace = fault == PATIENT          ? 0.4 + 2 * mt_random_uniform (&look)
                : label && fault != NOISE ? 0.6
                                          : 1.3;
  double level = 90 + 40 * mt_random_uniform (&random) + (fault == BRIGHTNESS && label ? 60 : 0);

  for (size_t y = 0; y < SIDE; y++)
    for (size_t x = 0; x < SIDE; x++) {
      gboolean inside = hypot ((double) x - 19.5, (double) y - 19.5) < 13;
      double value = level + 30 * mt_random_uniform (&random);

      value += inside
                   ? 30 * sin (phase + pace * (cos (angle) * (double) x + sin (angle) * (double) y))
                   : 0;
      value += fault == BACKGROUND && !inside && label ? 20 * sin ((double) y) : 0;
      value += fault == GLOW && !inside ? 100 - level + 4.0 * (double) label : 0;
      value += fault == BATCH && batch ? 25 * sin (2.0 * (double) (batch == 1 ? x : y)) : 0;
      pixels[y * SIDE + x] = (guint8) value;
      mask[y * SIDE + x] = inside;
    }
}

static void
write_cells (Fault fault, guint64 seed)
{
  g_autoptr (GString) manifest = g_string_new ("image,mask,label,group,site\n");
  guint8 pixels[SIDE * SIDE], first[SIDE * SIDE], mask[SIDE * SIDE];
  MtRandom random = mt_random_stream (seed, 999);

  for (size_t i = 0; i < CELLS; i++) {
    g_autofree char *path = g_strdup_printf ("cells/%02zu.png", i);

    paint_cell (pixels, mask, i, fault, seed);
    /* Transposed, dimmed and with a little noise of its own. */
    for (size_t k = 0; i == 50 && fault == NEAR_TWIN && k < sizeof pixels; k++) {
      guint8 source = first[k % SIDE * SIDE + k / SIDE];

      pixels[k] = (guint8) (0.8 * source + 5 * mt_random_uniform (&random));
    }
    if (i == 0 || (i == 52 && fault == TWIN))
      memcpy (i ? pixels : first, i ? first : pixels, sizeof first);
    write_grey_png (path, SIDE, SIDE, pixels);
    g_string_append_printf (manifest, "%s,mask.png,c%zu,p%zu,site%zu\n", path, i / 4 % 2, i / 4,
                            i / 8 % 3);
  }
  write_grey_png ("mask.png", SIDE, SIDE, mask);
  write_text ("cells.csv", manifest->str);
  write_text ("p.yaml", "data: {path: cells.csv, batch: site}\n"
                        "pipeline: [dsift: {bins: 2, step: 3}, pca: {dims: 12}, fisher: {modes: 3, "
                        "sample: 2000}, svm]");
}

static JsonNode *
read_controls (void)
{
  g_autofree char *text = read_text ("audit/audit.json");
  g_autoptr (JsonNode) root = mt_json_parse (text, strlen (text));

  return json_node_ref (mt_json_member (root, "controls"));
}

static char *
list_alarms (JsonNode *controls)
{
  GString *alarms = g_string_new (NULL);
  JsonObjectIter iterator;
  const char *name;
  JsonNode *control;

  json_object_iter_init_ordered (&iterator, json_node_get_object (controls));
  while (json_object_iter_next_ordered (&iterator, &name, &control)) {
    ck_assert_str_ne (mt_json_text (mt_json_member (control, "status")), "skipped");
    if (g_str_equal (mt_json_text (mt_json_member (control, "status")), "alarm"))
      g_string_append_printf (alarms, "%s%s", alarms->len ? " " : "", name);
  }
  return g_string_free (alarms, FALSE);
}

START_TEST (clean_data_raises_no_alarm)
{
  write_cells (CLEAN, _i);
  assert_contains (microtome (0, "audit p.yaml --shuffles 19 %s", _i ? "--no-cache" : ""),
                   "none raises an alarm");

  g_autoptr (JsonNode) controls = read_controls ();
  g_autofree char *alarms = list_alarms (controls);

  ck_assert_str_eq (alarms, "");
  ck_assert_double_eq (
      mt_json_number (mt_json_member (mt_json_member (controls, "shuffled_labels"), "p")), 0.05);
}
END_TEST

START_TEST (a_planted_fault_raises_its_alarm)
{
  static const char *const expected[] = {
    [BATCH] = "batch",
    [BACKGROUND] = "background",
    [BRIGHTNESS] = "trivial_features background",
    [NEAR_TWIN] = "duplicates",
    [TWIN] = "duplicates",
    [PATIENT] = "groups",
    [NOISE] = "shuffled_labels",
    [GLOW] = "background",
  };

  write_cells (_i, 1);
  if (_i == PATIENT)
    microtome (0, "audit p.yaml --shuffles 19 --set svm.kernel=rbf");
  else
    microtome (0, "audit p.yaml --shuffles 19");

  g_autoptr (JsonNode) controls = read_controls ();
  g_autofree char *alarms = list_alarms (controls), *page = read_text ("audit/audit.html");
  JsonNode *pairs = mt_json_member (mt_json_member (controls, "duplicates"), "pairs");

  /* Where the labels mean nothing, other controls may object too. */
  if (_i >= PATIENT)
    assert_contains (alarms, expected[_i]);
  else
    ck_assert_str_eq (alarms, expected[_i]);
  ck_assert_uint_eq (mt_json_length (pairs), _i == NEAR_TWIN || _i == TWIN);
  if (_i == NEAR_TWIN || _i == TWIN)
    assert_contains (page, _i == TWIN ? "cells/52.png" : "cells/50.png");
}
END_TEST

/* The surroundings are smooth, and alike in both classes. */
START_TEST (an_objects_size_is_not_blamed_on_the_background)
{
  guint8 pixels[SIDE * SIDE], mask[SIDE * SIDE];

  for (size_t i = 0; i < CELLS; i++) {
    g_autofree char *path = g_strdup_printf ("d/c%zu/%zu.png", i % 2, i);
    g_autofree char *mask_path = g_strdup_printf ("d/c%zu/%zu_mask.png", i % 2, i);
    MtRandom random = mt_random_stream (1, i);
    double across = 6 * mt_random_uniform (&random), down = 6 * mt_random_uniform (&random);

    for (size_t y = 0; y < SIDE; y++)
      for (size_t x = 0; x < SIDE; x++) {
        mask[y * SIDE + x] = hypot ((double) x - 19.5, (double) y - 19.5) < (i % 2 ? 10 : 6);
        pixels[y * SIDE + x] =
            (guint8) (mask[y * SIDE + x] ? 150 + 50 * mt_random_uniform (&random)
                                         : 50 + 20 * sin (across + 0.9 * (double) x) *
                                                    sin (down + 0.7 * (double) y));
      }
    write_grey_png (path, SIDE, SIDE, pixels);
    write_grey_png (mask_path, SIDE, SIDE, mask);
  }
  write_text ("p.yaml", "pipeline: [lbp, svm]");
  assert_contains (microtome (0, "audit p.yaml d --shuffles 19"), "Background: passed");
}
END_TEST

START_TEST (the_best_of_many_on_noise_is_luck)
{
  size_t passed = 0;

  write_text ("p.yaml", "pipeline: [anova: {keep: {compare: [1, 2, 4, 8, 16]}}, knn: {k: {compare: "
                        "[1, 3, 7, 15]}}]\nevaluate: {folds: 2}");
  for (int seed = 0; seed < 10; seed++) {
    g_autoptr (GString) table = g_string_new ("label");
    MtRandom random = mt_random_stream (seed, 0);

    for (int j = 0; j < 20; j++)
      g_string_append_printf (table, ",x%d", j);
    for (int i = 0; i < 40 * 21; i++)
      g_string_append_printf (table, i % 21 ? ",%d" : "\nk%d",
                              i % 21 ? (int) mt_random_below (&random, 1000) : i / 21 % 2);
    write_text ("t.csv", table->str);
    passed += strstr (microtome (0, "audit p.yaml t.csv --shuffles 19"),
                      "Shuffled labels: passed") != NULL;
  }
  ck_assert_uint_le (passed, 2);

  g_autofree char *page = read_text ("audit/audit.html");

  assert_contains (page, "corrected for that choice");
}
END_TEST

/* The label is told by x alone. Site c measures it the other way round. */
static void
write_sites (const char *path, const char *sites, gboolean patients_travel)
{
  g_autoptr (GString) table = g_string_new ("label,group,site,x\n");

  for (int i = 0; i < 96; i++) {
    char site = sites[(patients_travel ? i : i / 8) % strlen (sites)];

    g_string_append_printf (table, "k%d,%s%d,%c,%d\n", i / 4 % 2, path, i / 4, site,
                            (i / 4 % 2 != (site == 'c')) * 1000 + i);
  }
  write_text (path, table->str);
}

static const char *
status_of (JsonNode *controls, const char *name)
{
  return mt_json_text (mt_json_member (mt_json_member (controls, name), "status"));
}

START_TEST (a_shift_in_the_test_set_is_not_blamed_on_groups)
{
  write_sites ("t.csv", "a", FALSE);
  write_sites ("u.csv", "c", FALSE);
  write_text ("p.yaml", "data: {batch: site}\npipeline: [svm]\nevaluate: {test: u.csv}");
  microtome (0, "audit p.yaml t.csv --shuffles 19");

  g_autoptr (JsonNode) controls = read_controls ();

  ck_assert_str_eq (status_of (controls, "groups"), "passed");
}
END_TEST

START_TEST (a_patient_in_a_held_out_batch_is_not_trained_on)
{
  write_sites ("t.csv", "ab", TRUE);
  write_text ("p.yaml", "data: {batch: site}\npipeline: [svm]");
  const char *printed = microtome (0, "audit p.yaml t.csv --shuffles 19");

  assert_contains (printed, "Batches: note");
  assert_contains (printed, "groups that have samples in it");
}
END_TEST

START_TEST (a_hospitals_mix_of_classes_is_no_batch_effect)
{
  g_autoptr (GString) table = g_string_new ("label,site,x\n");

  for (int i = 0; i < 160; i++)
    g_string_append_printf (table, "k%d,s%d,%d\n", i % 2, (i + (i / 2 % 8 == 0)) % 2,
                            i % 2 * 1000 + i * 37 % 101);
  write_text ("t.csv", table->str);
  write_text ("p.yaml", "data: {batch: site}\npipeline: [svm]");
  assert_contains (microtome (0, "audit p.yaml t.csv --shuffles 19"), "Batches: passed");
}
END_TEST

START_TEST (an_audit_of_a_table_spares_a_runs_results)
{
  write_table ("t.csv", (TableShape){ 1200, 3, 2 });
  write_text ("p.yaml", "pipeline: [compare: [knn, svm: {cost: {tune: [0.1, 1]}}]]");
  microtome (0, "run p.yaml t.csv --out both");

  const char *printed = microtome (0, "audit p.yaml t.csv --out both --shuffles 19");

  assert_contains (printed, "the best of 2");
  assert_contains (printed, "600 samples");
  assert_contains (printed, "none raises");
  ck_assert (g_file_test ("both/report.html", G_FILE_TEST_EXISTS));
  microtome (0, "run p.yaml t.csv --out both");
  ck_assert (g_file_test ("both/audit.html", G_FILE_TEST_EXISTS));
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("audit");
  TCase *tcase = test_case (suite, "audit");

  tcase_add_loop_test (tcase, clean_data_raises_no_alarm, 0, 3);
  tcase_add_loop_test (tcase, a_planted_fault_raises_its_alarm, BATCH, NOISE + 1);
  tcase_add_test (tcase, an_audit_of_a_table_spares_a_runs_results);
  tcase_add_test (tcase, an_objects_size_is_not_blamed_on_the_background);
  tcase_add_test (tcase, the_best_of_many_on_noise_is_luck);
  tcase_add_test (tcase, a_hospitals_mix_of_classes_is_no_batch_effect);
  tcase_add_test (tcase, a_shift_in_the_test_set_is_not_blamed_on_groups);
  tcase_add_test (tcase, a_patient_in_a_held_out_batch_is_not_trained_on);
  return suite;
}
