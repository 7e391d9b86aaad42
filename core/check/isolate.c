#include "check/isolate.h"
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

/* The last byte that the child writes, so that a call of exit() cannot pass for success. */
enum { SUCCEEDED = 'S', REFUSED = 'R', FAILED = 'F', TOO_SLOW = 'T' };

G_NORETURN static void
be_child (MtIsolated work, const void *data, MtLimits limits, FILE *report)
{
  GByteArray *result = g_byte_array_new ();
  GError *error = NULL;

  prctl (PR_SET_PDEATHSIG, SIGKILL);
  setrlimit (RLIMIT_CORE, &(struct rlimit){ 0 });
  (void) signal (SIGINT, SIG_DFL);
  alarm (limits.seconds);
  setitimer (ITIMER_PROF, &(struct itimerval){ .it_value = { limits.cpu_seconds } }, NULL);
  if (!work (data, result, &error))
    (void) fprintf (report, "%s%c", error->message,
                    g_error_matches (error, MT_ERROR, MT_ERROR_INPUT)                ? REFUSED
                    : g_error_matches (error, MT_ISOLATE_ERROR, MT_ISOLATE_TOO_SLOW) ? TOO_SLOW
                                                                                     : FAILED);
  else if (!result->len || fwrite (result->data, result->len, 1, report))
    (void) fputc (SUCCEEDED, report);
  (void) fflush (NULL);
  _exit (0);
}

static GBytes *
read_report (const GString *report, int status, GError **error)
{
  int verdict = status == 0 && report->len ? report->str[report->len - 1] : 0;
  int length = (int) report->len - 1, number = WIFSIGNALED (status) ? WTERMSIG (status) : 0;

  if (verdict == SUCCEEDED)
    return g_bytes_new (report->str, length);
  if (verdict == REFUSED || verdict == FAILED)
    (verdict == REFUSED ? mt_refuse : mt_fail) (error, "%.*s", length, report->str);
  else if (verdict == TOO_SLOW || number == SIGALRM || number == SIGPROF)
    g_set_error (error, MT_ISOLATE_ERROR, MT_ISOLATE_TOO_SLOW, "it did not finish in time");
  else if (number)
    g_set_error (error, MT_ISOLATE_ERROR, MT_ISOLATE_CRASHED, "it crashed (%s)",
                 g_strsignal (number));
  else
    g_set_error (error, MT_ISOLATE_ERROR, MT_ISOLATE_CRASHED,
                 "it crashed, or called exit() (status %d)", WEXITSTATUS (status));
  return NULL;
}

/* The report goes through a file, since whatever the plugin starts could hold a pipe open. */
GBytes *
mt_isolate (MtIsolated work, const void *data, MtLimits limits, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  FILE *report = tmpfile ();
  char bytes[BUFSIZ];
  int status = 0;

  (void) fflush (NULL);

  pid_t child = report ? fork () : -1;

  if (child == 0)
    be_child (work, data, limits, report);

  int cause =
      child < 0 || waitpid (child, &status, 0) < 0 || fseek (report, 0, SEEK_SET) ? errno : 0;

  for (size_t count; !cause && (count = fread (bytes, 1, sizeof bytes, report));)
    g_string_append_len (text, bytes, (gssize) count);
  if (report)
    (void) fclose (report);
  if (!cause)
    return read_report (text, status, error);
  mt_fail (error, "no child process can be run: %s", g_strerror (cause));
  return NULL;
}
