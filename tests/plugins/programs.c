/* The command node, with shell scripts for programs. */
#include "support/command.h"
#include <glib/gstdio.h>

/* It tells the classes by their folders, and notes each start and each request. */
#define BY_FOLDER                                                                                  \
  "echo start >>log; echo one two\n"                                                               \
  "while read -r path; do echo image >>log\n"                                                      \
  "  case $path in */across/*) echo 1 0 ;; *) echo 0,0 ;; esac\n"                                  \
  "done\n"

/* The pipeline and its script lie in another folder than the working one. */
static void
write_study (const char *script, const char *steps)
{
  g_autofree char *pipeline = g_strdup_printf ("pipeline: [%s]", steps);

  if (!g_file_test ("images", G_FILE_TEST_EXISTS))
    write_stripes ("images", 10, 32);
  write_text ("study/my script.sh", script);
  write_text ("study/p.yaml", pipeline);
}

#define COMMAND(more) "command: {program: [sh, my script.sh]" more "}"

/* How often @word stands in the log. */
static guint
logged (const char *word)
{
  g_autofree char *text = g_file_test ("log", G_FILE_TEST_EXISTS) ? read_text ("log") : NULL;
  g_autoptr (GString) log = g_string_new (text);

  return g_string_replace (log, word, "", 0);
}

START_TEST (starts_once_a_worker_and_caches_by_content)
{
  write_study (BY_FOLDER, COMMAND (", files: [weights/]") ", svm");
  write_text ("study/weights/deep/w.txt", "1");
  microtome (0, "run study/p.yaml images --jobs 2 --set evaluate.repeats=2");
  ck_assert_double_eq (csv_number ("results/summary.csv", "accuracy", 0), 1);
  ck_assert_uint_le (logged ("start"), 2);
  ck_assert_uint_eq (logged ("image"), 20);

  microtome (0, "run study/p.yaml images --set evaluate.repeats=2");
  microtome (0, "run results/pipeline.yaml --out again");
  ck_assert_uint_eq (logged ("image"), 20);
  assert_same_results ("results", "again");

  write_text ("study/my script.sh", BY_FOLDER "# edited");
  microtome (0, "run study/p.yaml images");
  ck_assert_uint_eq (logged ("image"), 40);
  write_text ("study/weights/deep/w.txt", "2");
  microtome (0, "run study/p.yaml images");
  ck_assert_uint_eq (logged ("image"), 60);
}
END_TEST

START_TEST (a_model_runs_nothing_until_it_is_trusted)
{
  write_study (BY_FOLDER, COMMAND () ", svm");
  microtome (0, "train study/p.yaml images --out model.safetensors");
  g_unlink ("log");
  assert_contains (microtome (2, "predict model.safetensors images"), "add --allow-commands");
  ck_assert_uint_eq (logged ("start"), 0);
  assert_contains (microtome (0, "predict model.safetensors images --allow-commands"),
                   "100.0% got");
}
END_TEST

/* The script copies what it is handed, and microtome's own reader then measures the copies. */
START_TEST (hands_over_changed_pixels_and_masks_as_files)
{
  static const guint8 pixels[] = { 10, 20, 30, 200 }, mask[] = { 1, 0, 9, 0 };

  g_mkdir_with_parents ("given/a", 0777);
  g_mkdir_with_parents ("copied/a", 0777);
  g_mkdir ("tmp", 0777);
  g_setenv ("TMPDIR", "tmp", TRUE);
  write_grey_png ("given/a/1.png", 2, 2, pixels);
  write_grey_png ("given/a/1_mask.png", 2, 2, mask);
  write_study ("echo 1; while read -r path mask; do\n"
               "cp $path copied/a/1.tif; cp $mask copied/a/1_mask.tif; echo 0; done",
               "resize: {scale: 3}, compare: [intensity, " COMMAND () "]");
  write_text ("plain.yaml", "pipeline: [intensity]");
  microtome (0, "features study/p.yaml given --variant command --out unused.csv");
  microtome (0, "features study/p.yaml given --variant intensity --out direct.csv");
  microtome (0, "features plain.yaml copied --out copied.csv");
  for (const char **column = (const char *[]){ "mean", "std", "max", NULL }; *column; column++)
    ck_assert_double_eq (csv_number ("copied.csv", *column, 0),
                         csv_number ("direct.csv", *column, 0));
  ck_assert_int_eq (g_rmdir ("tmp"), 0);
}
END_TEST

START_TEST (takes_descriptors_inside_the_mask)
{
  static const guint8 mask[] = { 1, 0, 0, 0 };

  g_mkdir_with_parents ("given/a", 0777);
  write_grey_png ("given/a/1.png", 2, 2, mask);
  write_grey_png ("given/a/1_mask.png", 2, 2, mask);
  write_study ("echo 1; while read -r path; do\n"
               "seq 300 | sed 's/^/0.5 0.5 /'; echo 1.5 0.5 9999; echo; done",
               COMMAND (", gives: descriptors") ", pool");
  microtome (0, "features study/p.yaml given --out out.npy");

  g_autofree char *bytes = NULL;
  size_t length = 0;

  ck_assert (g_file_get_contents ("out.npy", &bytes, &length, NULL));
  ck_assert_float_eq (((const float *) (bytes + length))[-1], 150.5F);
}
END_TEST

/* More rows than a pipe holds. The script ranks the columns backwards. */
START_TEST (a_selector_gets_the_training_rows_alone)
{
  write_table ("table.csv", (TableShape){ 3000, 4, 3 });
  write_study ("cat >rows.csv; echo $MICROTOME_SEED >seed; echo 1 2 3; echo 4",
               COMMAND (", gives: scores, keep: 1") ", knn");
  microtome (0, "run study/p.yaml table.csv --set 'evaluate.split=[80, 20]'");

  g_auto (GStrv) labels = csv_column ("rows.csv", "label");
  g_autofree char *seed = read_text ("seed");

  ck_assert_uint_eq (g_strv_length (labels), 2400);
  ck_assert (g_ascii_isdigit (*seed));
  ck_assert_double_eq (csv_number ("results/selected.csv", "score", 0), 4);

  write_study ("echo 4 3 2 1",
               "hybrid: {classifier: knn, filters: [" COMMAND (", gives: scores") "]}, knn");
  microtome (0, "train study/p.yaml table.csv --out model.safetensors");
}
END_TEST

#define EACH(answer) "echo 2; while read -r path; do " answer "; done"

static const struct {
  const char *script, *step, *message;
} faults[] = {
  { "exit 3", COMMAND (), "before its header, the program ended with status 3" },
  { "echo 0", COMMAND (), "first line must give the length" },
  { "echo 2", COMMAND (), "ended without an answer" },
  { EACH ("kill -SEGV $$"), COMMAND (), ".png: the program crashed (Segmentation fault)" },
  { EACH ("sleep 600"), COMMAND (", timeout: 1"), "no whole answer within 1 s" },
  { EACH ("echo 1 2 3"), COMMAND (), "a length of 3, where 2 is due" },
  { EACH ("echo 1 nan"), COMMAND (), "'nan' where a finite number is due" },
  { EACH ("echo Loading"), COMMAND (), "its messages belong on standard error" },
  { EACH ("printf '1 2\\n3 4\\n'"), COMMAND (), "more than its header and one answer" },
  { EACH ("echo 1 2; sleep 0.01; echo 3 4; sleep 0.01"), COMMAND (),
    "more than its header and one answer" },
  { EACH ("echo 1 2; echo"), COMMAND (", gives: descriptors") ", pool",
    "a descriptor is x, y and 2" },
  { EACH ("echo 32 0 1 2; echo"), COMMAND (", gives: descriptors") ", pool",
    "outside the 32 x 32" },
  { "echo 1 2", "intensity, " COMMAND (", gives: scores"), "a length of 2, where" },
  { "seq 9; exit 1", "intensity, " COMMAND (", gives: scores"), "ended with status 1" },
  { "sleep 600", "intensity, " COMMAND (", gives: scores, timeout: 0.1"), "no whole answer" },
  { "", "command", "it needs a program" },
  { "", "command: {program: sh script.sh}", "no shell splits it" },
  { "", "command: {program: my script.sh}", "is not executable" },
  { "", COMMAND (", files: absent.bin"), "files lists 'absent.bin'" },
  { "", COMMAND (", gives: {tune: [vector, descriptors]}"), "cannot be tuned" },
  { "", COMMAND (", keep: 3"), "no parameter 'keep'" },
  { "", "intensity, hybrid: {filters: [" COMMAND () "]}", "a node of kind selector" },
};

START_TEST (explains_a_fault)
{
  g_autofree char *steps = g_strconcat (faults[_i].step, ", svm", NULL);

  write_study (faults[_i].script, steps);
  assert_contains (microtome (2, "run study/p.yaml images --jobs 1"), faults[_i].message);
}
END_TEST

START_TEST (gives_up_on_a_program_that_keeps_failing)
{
  write_study (BY_FOLDER, COMMAND () ", svm");
  microtome (0, "train study/p.yaml images --out model.safetensors");
  g_unlink ("log");
  write_text ("study/my script.sh", "echo start >>log; " EACH ("exit 1"));
  assert_contains (microtome (2, "predict model.safetensors images --allow-commands --jobs 1"),
                   "not tried");
  ck_assert_uint_eq (logged ("start"), 3);
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("programs");
  TCase *tests = test_case (suite, "command");

  tcase_add_test (tests, starts_once_a_worker_and_caches_by_content);
  tcase_add_test (tests, a_model_runs_nothing_until_it_is_trusted);
  tcase_add_test (tests, hands_over_changed_pixels_and_masks_as_files);
  tcase_add_test (tests, takes_descriptors_inside_the_mask);
  tcase_add_test (tests, a_selector_gets_the_training_rows_alone);
  tcase_add_loop_test (tests, explains_a_fault, 0, G_N_ELEMENTS (faults));
  tcase_add_test (tests, gives_up_on_a_program_that_keeps_failing);
  return suite;
}
