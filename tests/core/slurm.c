/* --slurm on the cluster of scripts/slurm. */
#include "support/command.h"
#include <glib/gstdio.h>
#include <signal.h>

#include <sys/wait.h>

/* A program that takes a moment an image, and that kills its task where a file says so. */
static const char slow_program[] = "echo size\n"
                                   "while read -r path; do\n"
                                   "  touch started; sleep ${DELAY:-0.02}\n"
                                   "  if rm kill-once 2>/dev/null || [ -e kill-always ]; then echo "
                                   "going down >&2; kill -9 $PPID; fi\n"
                                   "  cksum <\"$path\" | cut -c1-6\n"
                                   "done\n";

static void
prepare (void)
{
  write_stripes ("images", 12, 512);
  write_text (
      "p.yaml",
      "data: {path: images}\n"
      "pipeline: [dsift: {bins: 4, step: 16}, pca: {dims: 8}, fisher: {modes: 2, sample: 2000},\n"
      "  compare: [none, anova: {step: 8}], svm: {cost: {tune: [1, 10]}}]\n"
      "evaluate: {folds: 3}");
  write_text ("slow.sh", slow_program);
  write_text ("slow.yaml",
              "data: {path: images}\npipeline: [command: {program: [sh, slow.sh]}, knn]");
}

static void
assert_same_file (const char *first, const char *second)
{
  g_autoptr (GMappedFile) a = g_mapped_file_new (first, FALSE, NULL),
                          b = g_mapped_file_new (second, FALSE, NULL);

  ck_assert (a && b && g_mapped_file_get_length (a) == g_mapped_file_get_length (b));
  ck_assert_msg (memcmp (g_mapped_file_get_contents (a), g_mapped_file_get_contents (b),
                         g_mapped_file_get_length (a)) == 0,
                 "%s and %s differ", first, second);
}

static gboolean
queue_is_empty (void)
{
  g_autofree char *printed = NULL;

  ck_assert (g_spawn_command_line_sync ("squeue --noheader", &printed, NULL, NULL, NULL));
  return !*printed;
}

static gboolean
has_started (void)
{
  return g_file_test ("started", G_FILE_TEST_EXISTS);
}

static void
wait_until (gboolean (*holds) (void))
{
  for (int tries = 0; !holds (); tries++) {
    ck_assert_int_lt (tries, 300);
    g_usleep (G_USEC_PER_SEC / 10);
  }
}

START_TEST (every_command_gives_the_bytes_of_a_local_run)
{
  static const char *const commands[][2] = {
    { "run p.yaml --out", "/predictions.csv" },
    { "train p.yaml --out", "" },
    { "features p.yaml --variant none --out", "" },
    { "predict model images --out", "" },
    { "audit p.yaml --variant none --shuffles 19 --set svm.cost=1 --out", "/audit.json" },
  };
  g_autofree char *local = g_strconcat ("local.csv", commands[_i][1], NULL),
                  *shared = g_strconcat ("shared.csv", commands[_i][1], NULL);

  prepare ();
  microtome (0, "train p.yaml --variant none --out model --no-cache");
  microtome (0, "%s local.csv --no-cache", commands[_i][0]);
  microtome (0,
             "%s shared.csv --slurm 2 --cache \"it's 100%% \\$(new)\" --slurm-option "
             "partition=test --slurm-option=--time=5",
             commands[_i][0]);
  assert_same_file (local, shared);
  if (_i == 0) {
    g_autofree char *json = read_text ("shared.csv/results.json");

    assert_contains (json, "\"tasks_computed\":0");
  }
}
END_TEST

START_TEST (a_killed_task_is_tried_again)
{
  prepare ();
  microtome (0, "run slow.yaml --no-cache --out local");
  write_text ("kill-once", "");
  assert_contains (microtome (0, "run slow.yaml --slurm 1 --cache cache"), "tried again");
  ck_assert (!g_file_test ("kill-once", G_FILE_TEST_EXISTS));
  assert_same_results ("local", "results");

  write_text ("kill-once", "");
  microtome (0, "run slow.yaml --slurm 2 --cache other");
  ck_assert (!g_file_test ("kill-once", G_FILE_TEST_EXISTS));
  assert_same_results ("local", "results");
}
END_TEST

START_TEST (a_task_that_fails_for_good_shows_its_log)
{
  prepare ();
  write_text ("kill-always", "");

  const char *printed = microtome (1, "run slow.yaml --slurm 1 --cache cache");

  assert_contains (printed, "three times");
  assert_contains (printed, "Killed");
  microtome (0, "cache clear --cache cache");

  write_text ("images/down/broken.png", "no picture");
  assert_contains (microtome (2, "run p.yaml --slurm 20 --cache cache"), "broken.png");
  assert_contains (microtome (2, "run p.yaml --slurm 2 --slurm-option partition=none"),
                   "partition");
}
END_TEST

START_TEST (an_interrupt_cancels_the_jobs_and_the_cache_is_safe_meanwhile)
{
  int status = 0;

  prepare ();
  g_setenv ("DELAY", "20", TRUE);

  GPid child = microtome_start ("run slow.yaml --slurm 3 --cache cache");

  wait_until (has_started);
  assert_contains (microtome (2, "cache clear --cache cache"), "a Slurm job is using the cache");
  kill (child, SIGINT);
  ck_assert (waitpid (child, &status, 0) == child && WIFSIGNALED (status));

  gint64 ended = g_get_monotonic_time ();

  wait_until (queue_is_empty);
  ck_assert_int_lt (g_get_monotonic_time () - ended, 15 * G_TIME_SPAN_SECOND);
  microtome (0, "cache clear --cache cache");
}
END_TEST

/* The cache is far too small to keep anything once the job is over. */
START_TEST (a_detached_chain_writes_the_results)
{
  prepare ();
  microtome (0, "run p.yaml --no-cache --out local");
  assert_contains (microtome (0, "run p.yaml --slurm 2 --detach --cache cache --cache-size 1e-6"),
                   "finish.log");
  wait_until (queue_is_empty);
  assert_same_results ("local", "results");

  g_autofree char *json = read_text ("results/results.json");

  assert_contains (json, "\"tasks_computed\":0");
  assert_contains (microtome (0, "cache info --cache cache"), "entries  0");
}
END_TEST

START_TEST (misused_options_are_refused)
{
  write_table ("t.csv", (TableShape){ 30, 3 });
  write_text ("p.yaml", "pipeline: [svm]");
  assert_contains (microtome (2, "run p.yaml t.csv --detach"), "go with --slurm");
  assert_contains (microtome (2, "run p.yaml t.csv --slurm 2 --no-cache"), "meet in the cache");
  g_setenv ("SLURM_CONF", "/dev/null", TRUE);
  assert_contains (microtome (2, "run p.yaml t.csv --slurm 2"), "scontrol");
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("slurm");
  TCase *tcase = test_case (suite, "slurm");

  tcase_add_test (tcase, misused_options_are_refused);
  if (!g_getenv ("MICROTOME_TEST_SLURM"))
    return suite;
  tcase_add_loop_test (tcase, every_command_gives_the_bytes_of_a_local_run, 0, 5);
  tcase_add_test (tcase, a_killed_task_is_tried_again);
  tcase_add_test (tcase, a_task_that_fails_for_good_shows_its_log);
  tcase_add_test (tcase, an_interrupt_cancels_the_jobs_and_the_cache_is_safe_meanwhile);
  tcase_add_test (tcase, a_detached_chain_writes_the_results);
  return suite;
}
