/* Bad input gets one message that says where and why, exit status 2, and no output. */
#include "support/command.h"
#include <unistd.h>

static const struct {
  const char *pipeline, *arguments, *message;
} cases[] = {
  { "pipeline: [dsift, fischer, svm]", "images",
    "p.yaml:1:19: there is no node 'fischer'; did you mean 'fisher'?" },
  { "pipeline:\n- dsift\n- fisher: {mode: 3}\n- svm", "images",
    "p.yaml:3:12: fisher has no parameter 'mode'; did you mean 'modes'?" },
  { "pipeline: [svm: {kernel: cubic}]", "t.csv", "polynomial" },
  { "pipeline: [svm: {cost: -1}]", "t.csv", "p.yaml:1:24" },
  { "pipeline: [svm: {cost: 1,5}]", "t.csv", "p.yaml:1:" },
  { "pipeline: [dsift, svm]", "images", "svm takes vectors, but gets descriptors; put an encoder" },
  { "pipeline: [intensity, fisher, svm]", "images", "fisher takes descriptors, but gets vectors" },
  { "pipeline: [svm, pca]", "t.csv", "a classifier is the last step" },
  { "pipeline: [pca]", "t.csv", "end it with a classifier" },
  { "pipeline: [concat: [[dsift], [intensity]], svm]", "images", "branch 1 gives descriptors" },
  { "pipeline: [svm]", "images", "the data is images" },
  { "pipeline: [intensity, svm]", "t.csv", "the data is a feature table" },
  { "pipeline: [pca: {dims: 9}, svm]", "t.csv", "p.yaml:1:12: pca: " },
  { "pipeline: [dsift, fisher, svm]", "images", "16x16" },
  { "pipeline: [svm]", "", "names no data" },
  { "pipeline: [svm]", "absent.csv", "absent.csv" },
  { "pipeline: [intensity, svm]", "single", "only one class" },
  { "pipeline: [svm]", "t.csv --set evaluate.folds=30", "too few samples for 30 folds" },
  { "pipeline: [svm]", "t.csv --set evaluate.folds=groups", "needs groups" },
  { "pipeline: [svm]", "t.csv --set evaluate.fold=3", "did you mean 'folds'?" },
  { "pipeline: [svm]", "t.csv --set knn.k=3", "knn" },
  { "pipeline: [svm]", "t.csv --jobs 0", "--jobs" },
  { "pipeline: [svm]", "t.csv --fast", "--fast" },
  { "pipeline: [svm]\nevaluate: {folds: 3, split: [1, 1]}", "t.csv",
    "one of folds, split and test" },
  { "pipeline: [compare: [svm, knn]]\nevaluate: {baseline: svn}", "t.csv", "did you mean 'svm'?" },
  { "pipeline: [svm]\npipeline: [knn]", "t.csv", "lines 1 and 2" },
  { "pipeline:\n\t- svm", "t.csv", "spaces" },
  { "pipelines: [svm]", "t.csv", "did you mean 'pipeline'?" },
  { "", "t.csv", "p.yaml" },
  { "pipeline: [svm] # \xe9", "t.csv", "UTF-8" },
  { "a: &a [*a]", "t.csv", "p.yaml:1:" },
};

static void
assert_run_refused (const char *arguments, const char *message)
{
  assert_contains (microtome (2, "run p.yaml %s", arguments), message);
  ck_assert (!g_file_test ("results", G_FILE_TEST_EXISTS));
}

START_TEST (bad_input_is_refused)
{
  write_stripes ("images", 5, 16);
  write_stripes ("single/all", 5, 16);
  write_table ("t.csv", (TableShape){ 20, 4 });
  write_text ("p.yaml", cases[_i].pipeline);
  assert_run_refused (cases[_i].arguments, cases[_i].message);
}
END_TEST

START_TEST (a_truncated_image_is_named)
{
  write_stripes ("images", 5, 16);
  write_text ("p.yaml", "pipeline: [intensity, svm]");
  ck_assert_int_eq (truncate ("images/down/2.png", 150), 0);
  assert_run_refused ("images", "down/2.png");
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("refusals");
  TCase *tcase = test_case (suite, "refusals");

  tcase_add_loop_test (tcase, bad_input_is_refused, 0, G_N_ELEMENTS (cases));
  tcase_add_test (tcase, a_truncated_image_is_named);
  return suite;
}
