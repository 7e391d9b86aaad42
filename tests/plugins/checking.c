/* `plugin check` finds each fault of faulty.c, and a bad plugin harms no other run. */
#include "support/command.h"
#include <unistd.h>

#define FOLDER BUILD_DIR "/tests/plugins/.libs"
#define FAULTY FOLDER "/faulty.so"

static const struct {
  const char *fault, *finding;
} faults[] = {
  { "declared", "shapes and values: check() declared 13 columns, and open() 12" },
  { "long", "shapes and values: it wrote past the 12 columns" },
  { "short", "shapes and values: it left column 12 of its 12 unwritten" },
  { "nan", "shapes and values: it gave a value that is not finite" },
  { "crash", "shapes and values: it crashed" },
  { "exit", "shapes and values: it crashed, or called exit()" },
  { "hang", "shapes and values: it did not finish in time" },
  { "refuses", "shapes and values: never" },
  { "scribble", "shapes and values: it wrote into its input" },
  { "sums", "shapes and values: it wrote past the 8 bytes of sums" },
  { "empty", "shapes and values: for a sample without descriptors" },
  { "count", "shapes and values: it gave 64 descriptors, and count() declared 65" },
  { "picks", "shapes and values: it has count(), but gave other descriptors" },
  { "wide", "shapes and values: it gave descriptors of 2 columns, and declared 1" },
  { "names", "shapes and values: it has 2 names for 1 columns" },
  { "probabilities", "shapes and values: its probabilities sum to 3" },
  { "random", "the same twice: fit() learned another 'spread'" },
  { "counter", "the same twice: the same node gave another output" },
  { "race", "threads: calls on several threads" },
  { "batch", "batches: a sample's output depends" },
  { "global", "save and load: it gave another output" },
  { "merge", "merge: two merged halves" },
  { "tiny", "tiny input: it crashed" },
  { "constant", "constant input: it gave a value that is not finite" },
  { "end", "divisor=0: it gave a value that is not finite" },
  { "version", "loading: it is left out, as it was built for interface version 2" },
};

START_TEST (finds_the_fault)
{
  g_autofree char *finding = g_strconcat ("FAILED   ", faults[_i].finding, NULL);
  gboolean hangs = g_str_equal (faults[_i].fault, "hang");

  g_setenv ("FAULT", faults[_i].fault, TRUE);

  const char *printed = microtome (2, "plugin check '%s' %s", FAULTY, hangs ? "--timeout 2" : "");

  assert_contains (printed, finding);
  ck_assert_ptr_eq (strstr (printed, "FAILED"), strstr (printed, finding));
}
END_TEST

START_TEST (passes_the_sound_and_a_clear_refusal)
{
  assert_contains (microtome (0, "plugin check '%s'", FAULTY), "ok       divisor=9");
  g_setenv ("FAULT", "refuses-tiny", TRUE);
  assert_contains (microtome (0, "plugin check '%s'", FAULTY), "refused  tiny input: it needs");
}
END_TEST

START_TEST (outlives_a_crash_in_loading)
{
  g_setenv ("FAULT", "loading", TRUE);
  assert_contains (microtome (2, "plugin check '%s'", FAULTY), "cannot be loaded: it crashed");
}
END_TEST

static const char *
run_svm (const char *out)
{
  write_table ("table.csv", (TableShape){ 40, 3, 2 });
  write_text ("svm.yaml", "pipeline: [svm]");
  return microtome (0, "run svm.yaml table.csv --no-cache --out %s", out);
}

static const struct {
  const char *fault, *warning;
} left_out[] = {
  { "version", "faulty.so: it is left out, as it was built for interface version 2, not 1" },
  { "namesake", "svm.so has one of that name" },
  { "reserved", "its node 'none' is left out, as its name has another meaning" },
  { "incomplete", "a classifier needs fit() and apply()" },
  { "table", "its params_size is too small" },
};

START_TEST (a_bad_plugin_changes_no_result)
{
  run_svm ("alone");
  g_setenv ("MICROTOME_PLUGIN_PATH", FOLDER, TRUE);
  g_setenv ("FAULT", left_out[_i].fault, TRUE);
  assert_contains (run_svm ("beside"), left_out[_i].warning);
  assert_same_results ("alone", "beside");
}
END_TEST

START_TEST (leaves_out_files_that_are_no_plugins)
{
  g_autofree char *bytes = NULL;

  write_text ("mine/text.so", "no plugin");
  ck_assert (g_file_get_contents (FAULTY, &bytes, NULL, NULL));
  ck_assert (g_file_set_contents ("mine/cut.so", bytes, 3000, NULL));
  ck_assert_int_eq (symlink (BUILD_DIR "/core/.libs/libmicrotome.so", "mine/library.so"), 0);
  g_setenv ("MICROTOME_PLUGIN_PATH", "mine", TRUE);

  const char *printed = run_svm ("results");

  assert_contains (printed, "text.so: it is left out, as it does not load as a plugin");
  assert_contains (printed, "cut.so: it is left out, as it is not a whole file");
  assert_contains (printed, "it has no MT_PLUGIN_NODES");
  assert_contains (microtome (2, "plugin check mine/text.so"), "does not load as a plugin");
  assert_contains (microtome (2, "plugin check absent.so"), "there is no file absent.so");
}
END_TEST

/* Beyond its size, the class has members that would get it left out, and its model refused. */
START_TEST (takes_a_shorter_class)
{
  g_setenv ("MICROTOME_PLUGIN_PATH", FOLDER, TRUE);
  write_table ("table.csv", (TableShape){ 40, 3, 8 });
  write_text ("old.yaml", "pipeline: [faulty, svm]");
  microtome (0, "train old.yaml table.csv --out model.safetensors");
  assert_contains (microtome (0, "predict model.safetensors table.csv"), "100.0% got that label");
}
END_TEST

START_TEST (a_scaffold_overwrites_nothing)
{
  write_text ("mine/mine.c", "my work");
  assert_contains (microtome (2, "plugin new selector mine"), "mine exists already");
  assert_contains (microtome (2, "plugin new selecter other"), "did you mean 'selector'?");
  assert_contains (microtome (2, "plugin new selector svm"), "is taken");
  assert_contains (microtome (2, "plugin new selector lazy-one"), "is taken");
  assert_contains (microtome (2, "plugin new selector ../up"), "cannot name a node");
  assert_contains (microtome (2, "plugin new selector"), "plugin new KIND NAME");

  g_autofree char *kept = read_text ("mine/mine.c");

  ck_assert_str_eq (kept, "my work");
}
END_TEST

START_TEST (finds_shipped_pipelines_by_name)
{
  write_stripes ("images", 5, 64);
  assert_contains (microtome (0, "pipelines"), "hep2-paper/protocol-1\n    Protocol 1");
  assert_contains (microtome (0, "pipelines fisher"), "- fisher: {modes: 64}");
  write_text ("fisher/summary.csv", "");
  assert_contains (microtome (0, "check fisher images"), "dsift");
  assert_contains (microtome (2, "check fishr images"), "did you mean 'fisher'?");
  write_text ("demo", "pipeline: [texture, svm]");
  assert_contains (microtome (0, "check demo images"), "texture");
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("checking");
  TCase *tests = test_case (suite, "plugins");

  tcase_add_loop_test (tests, finds_the_fault, 0, G_N_ELEMENTS (faults));
  tcase_add_test (tests, passes_the_sound_and_a_clear_refusal);
  tcase_add_test (tests, outlives_a_crash_in_loading);
  tcase_add_loop_test (tests, a_bad_plugin_changes_no_result, 0, G_N_ELEMENTS (left_out));
  tcase_add_test (tests, leaves_out_files_that_are_no_plugins);
  tcase_add_test (tests, takes_a_shorter_class);
  tcase_add_test (tests, a_scaffold_overwrites_nothing);
  tcase_add_test (tests, finds_shipped_pipelines_by_name);
  return suite;
}
