#include "run/progress.h"
#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 20, BAR_INTERVAL = G_USEC_PER_SEC / 10, LINE_INTERVAL = 10 * G_USEC_PER_SEC };

typedef struct {
  const char *name;
  size_t done_at_start, done, total;
  gint64 started;
} Activity;

static struct {
  GMutex mutex;
  gboolean enabled, terminal, drawn;
  Activity activities[2]; /* the last two, since one may run inside the other */
  char heading[64];
  gint64 shown;
} progress;

void
mt_progress_enable (void)
{
  progress.enabled = TRUE;
  progress.terminal = isatty (STDERR_FILENO);
  progress.shown = g_get_monotonic_time ();
}

static void
append_time_left (GString *line, double seconds)
{
  if (seconds < 100)
    g_string_append_printf (line, ", about %.0f s left", MAX (seconds, 1));
  else if (seconds < 6000)
    g_string_append_printf (line, ", about %.0f min left", seconds / 60);
  else
    g_string_append_printf (line, ", about %.1f h left", seconds / 3600);
}

static void
show (const Activity *activity, size_t done, size_t total, gint64 now)
{
  g_autoptr (GString) line = g_string_new (progress.terminal ? "\r\033[K[" : "");

  for (size_t i = 0; progress.terminal && i < BAR_WIDTH; i++)
    g_string_append_c (line, i * total < done * BAR_WIDTH ? '#' : '.');
  g_string_append_printf (line, "%s%s%s: %zu of %zu", progress.terminal ? "] " : "",
                          progress.heading, activity->name, done, total);
  if (done > activity->done_at_start && done < total)
    append_time_left (line, (double) (now - activity->started) / G_USEC_PER_SEC *
                                (double) (total - done) /
                                (double) (done - activity->done_at_start));
  (void) fprintf (stderr, "%s%s", line->str, progress.terminal ? "" : "\n");
  progress.shown = now;
  progress.drawn = progress.terminal;
}

void
mt_progress (const char *activity, size_t done, size_t total)
{

  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&progress.mutex);
  gint64 now = g_get_monotonic_time ();
  Activity *latest = progress.activities, before = latest[1];

  if (g_strcmp0 (activity, latest->name) != 0) {
    latest[1] = *latest;
    *latest = before;
  }
  if (g_strcmp0 (activity, latest->name) != 0 || !done)
    *latest = (Activity){ activity, done, .started = now };
  latest->done = done;
  latest->total = total;
  if (progress.enabled &&
      now - progress.shown >= (progress.terminal ? BAR_INTERVAL : LINE_INTERVAL))
    show (latest, done, total, now);
}

char *
mt_progress_latest (void)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&progress.mutex);
  const Activity *latest = progress.activities;

  return g_strdup_printf ("%zu %zu %s%s", latest->done, latest->total, progress.heading,
                          latest->name ? latest->name : "starting");
}

void
mt_progress_heading (const char *text)
{
  g_mutex_lock (&progress.mutex);
  g_strlcpy (progress.heading, text, sizeof progress.heading);
  g_mutex_unlock (&progress.mutex);
}

void
mt_progress_clear (void)
{
  if (progress.drawn)
    (void) fputs ("\r\033[K", stderr);
  progress.drawn = FALSE;
}
