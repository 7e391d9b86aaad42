#include "cli/array.h"
#include "base/team.h"
#include "base/text.h"
#include "cli/interrupt.h"
#include "cli/sbatch.h"
#include "run/progress.h"
#include <string.h>

enum { MOST_ATTEMPTS = 3, LOG_LINES = 25, EXIT_INPUT = 2, NO_STATUS = -1 };

/* Files are looked at often. Slurm's controller serves a whole cluster, and is asked ever less. */
#define TICK (50 * G_TIME_SPAN_MILLISECOND)
#define LONGEST_QUIET (30 * G_TIME_SPAN_SECOND)

typedef struct {
  int attempt;
  const char *number; /* of the array that holds that attempt */
} Task;

typedef struct {
  const char *job;
  GStrv options;
  int count, running;
  Task *tasks;
  GPtrArray *numbers;
} Array;

char *
mt_array_submit (const char *job, GStrv options, const char *range, int attempt, GError **error)
{
  g_autofree char *array = g_strconcat ("--array=", range, NULL);
  g_autofree char *number = g_strdup_printf ("%d", attempt);

  return mt_sbatch (job, (const char *[]){ MT_TASK_SCRIPT, number, NULL }, options,
                    (const char *[]){ array, "--output=task-%a.log", NULL }, error);
}

static gboolean
submit (Array *array, int first, int last, GError **error)
{
  g_autofree char *range = g_strdup_printf ("%d-%d", first, last);
  int attempt = array->tasks[first].attempt + 1;
  char *number = mt_array_submit (array->job, array->options, range, attempt, error);

  if (number)
    g_ptr_array_add (array->numbers, number);
  for (int i = first; i <= last; i++)
    array->tasks[i] = (Task){ attempt, number };
  return number != NULL;
}

static char *
member_name (const Array *array, int task)
{
  return g_strdup_printf ("%d.%d", task, array->tasks[task].attempt);
}

static int
status_of (const Array *array, int task)
{
  g_autofree char *name = member_name (array, task),
                  *path = g_strconcat (array->job, "/", name, ".status", NULL);
  g_autofree char *text = NULL;

  return g_file_get_contents (path, &text, NULL, NULL) && g_ascii_isdigit (*text)
             ? (int) g_ascii_strtoll (text, NULL, 10)
             : NO_STATUS;
}

static gboolean
report_failure (const Array *array, int task, int status, GError **error)
{
  g_autofree char *path = g_strdup_printf ("%s/task-%d.log", array->job, task), *log = NULL;

  if (!g_file_get_contents (path, &log, NULL, NULL))
    return mt_fail (error,
                    "Slurm task %d ended %d times and left no log; --cache must be on a file "
                    "system that all nodes share",
                    task, array->tasks[task].attempt);

  g_auto (GStrv) lines = g_strsplit (g_strchomp (log), "\n", -1);
  g_autofree char *tail =
      g_strjoinv ("\n  ", lines + MAX ((int) g_strv_length (lines) - LOG_LINES, 0));

  return (status == EXIT_INPUT ? mt_refuse : mt_fail) (
      error, "Slurm task %d failed %s; running again resumes. Its log, %s, ends:\n  %s", task,
      status == EXIT_INPUT ? "on its input" : "three times", path, tail);
}

static gboolean
try_again (Array *array, int task, GError **error)
{
  g_autofree char *name = member_name (array, task);
  int status = status_of (array, task);

  if (status == 0)
    return TRUE;
  if (status == EXIT_INPUT || array->tasks[task].attempt == MOST_ATTEMPTS)
    return report_failure (array, task, status, error);
  mt_progress_clear ();
  mt_warn ("Slurm task %d ended early, and is tried again", task);
  mt_team_bury (array->job, name);
  return submit (array, task, task, error);
}

static gboolean
replace_ended (Array *array, GError **error)
{
  g_autofree gboolean *queued = g_new0 (gboolean, array->count);

  array->running = 0;
  for (guint n = 0, known = array->numbers->len; n < known; n++) {
    const char *number = array->numbers->pdata[n];
    gboolean current = FALSE;

    for (int i = 0; i < array->count; i++)
      current |= array->tasks[i].number == number;
    if (!current || !mt_squeue (number, queued, array->count, &array->running))
      continue;
    for (int i = 0; i < array->count; i++)
      if (array->tasks[i].number == number && !queued[i] && !try_again (array, i, error))
        return FALSE;
  }
  return TRUE;
}

/* Each member counts the whole team's work, so any one's word will do. */
static void
show_progress (const Array *array)
{
  g_autofree char *heading =
      g_strdup_printf ("Slurm, %d of %d running: ", array->running, array->count);

  mt_progress_heading (heading);
  for (int i = 0; i < array->count; i++) {
    g_autofree char *name = member_name (array, i), *news = mt_team_news (array->job, name);
    g_auto (GStrv) parts = g_strsplit (news ? news : "", " ", 3);

    if (g_strv_length (parts) == 3) {
      mt_progress (g_intern_string (parts[2]), g_ascii_strtoull (parts[0], NULL, 10),
                   g_ascii_strtoull (parts[1], NULL, 10));
      return;
    }
  }
  mt_progress ("tasks started", 0, array->count);
}

static gboolean
watch (Array *array, GError **error)
{
  gint64 started = g_get_monotonic_time (), next = started + G_TIME_SPAN_SECOND;

  while (!mt_interrupt_is_waiting ()) {
    gint64 now = g_get_monotonic_time ();

    for (int i = 0; i < array->count; i++) {
      int status = status_of (array, i);

      if (status == 0 || status == EXIT_INPUT)
        return status == 0 || report_failure (array, i, status, error);
    }
    if (now >= next) {
      if (!replace_ended (array, error))
        return FALSE;
      next = now + CLAMP ((now - started) / 10, G_TIME_SPAN_SECOND, LONGEST_QUIET);
    }
    show_progress (array);
    g_usleep (TICK * (1 + array->count / 10));
  }
  return mt_fail (error, "interrupted");
}

gboolean
mt_array_run (const char *job, GStrv options, int tasks, GError **error)
{
  g_autofree Task *all = g_new0 (Task, tasks);
  g_autoptr (GPtrArray) numbers = g_ptr_array_new_with_free_func (g_free);
  Array array = { job, options, tasks, 0, all, numbers };
  gboolean done = submit (&array, 0, tasks - 1, error) && watch (&array, error);

  for (guint i = 0; i < numbers->len; i++)
    mt_scancel (numbers->pdata[i]);
  for (int i = 0; i < tasks; i++) {
    g_autofree char *name = member_name (&array, i);

    mt_team_bury (job, name);
  }
  mt_progress_heading ("");
  mt_progress_clear ();
  return done;
}
