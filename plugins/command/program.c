#include "command/program.h"
#include <errno.h>
#include <fcntl.h>
#include <float.h>
#include <glib-unix.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

enum { MOST_MEGABYTES = 256, GRACE_MICROSECONDS = 2 * G_USEC_PER_SEC, NAP_MICROSECONDS = 500 };

struct Program {
  GPid pid; /* 0 once it has ended */
  int status;
  /* Both ends of its input stay open here, so that its death raises no SIGPIPE. */
  int input[2], output;
  double timeout;
  gint64 deadline;
  GString *question, *answer;
  size_t sent, taken;
  gboolean last, output_ended, hung;
};

/* A group of its own lets us kill what it started. It then misses Ctrl-C, so it dies with us. */
static void
detach (void *unused)
{
  setpgid (0, 0);
  prctl (PR_SET_PDEATHSIG, SIGKILL);
}

static void
set_deadline (Program *program, double microseconds)
{
  program->deadline = g_get_monotonic_time () + (gint64) microseconds;
}

Program *
program_start (const char *const *words, double timeout, const char *seed, GError **error)
{
  g_autoptr (Program) program = g_new (Program, 1);
  g_auto (GStrv) environment = g_environ_setenv (g_get_environ (), "PYTHONUNBUFFERED", "1", TRUE);
  g_autoptr (GError) cause = NULL;

  *program = (Program){ .input = { -1, -1 },
                        .output = -1,
                        .timeout = timeout,
                        .question = g_string_new (NULL),
                        .answer = g_string_new (NULL) };
  if (seed)
    environment = g_environ_setenv (environment, "MICROTOME_SEED", seed, TRUE);
  if (!g_unix_open_pipe (program->input, FD_CLOEXEC, &cause) ||
      !g_unix_set_fd_nonblocking (program->input[1], TRUE, &cause) ||
      !g_spawn_async_with_pipes_and_fds (NULL, words, (const char *const *) environment,
                                         G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                                             G_SPAWN_CLOEXEC_PIPES,
                                         detach, NULL, program->input[0], -1, -1, NULL, NULL, 0,
                                         &program->pid, NULL, &program->output, NULL, &cause)) {
    program->pid = 0;
    mt_refuse (error, "the program cannot be started: %s", cause->message);
    return NULL;
  }
  set_deadline (program, timeout * G_USEC_PER_SEC);
  return g_steal_pointer (&program);
}

static void
close_once (int *descriptor)
{
  if (*descriptor >= 0)
    close (*descriptor);
  *descriptor = -1;
}

/* Whether it ended by itself before the deadline. */
static gboolean
await_end (Program *program)
{
  pid_t ended = 0;

  close_once (&program->input[1]);
  while (!(ended = waitpid (program->pid, &program->status, WNOHANG)) &&
         g_get_monotonic_time () < program->deadline)
    g_usleep (NAP_MICROSECONDS);
  if (!ended) {
    kill (-program->pid, SIGKILL);
    waitpid (program->pid, &program->status, 0);
  }
  program->pid = 0;
  return ended != 0;
}

void
program_free (Program *program)
{
  if (!program)
    return;
  set_deadline (program, GRACE_MICROSECONDS);
  if (program->pid)
    await_end (program);
  close_once (&program->input[0]);
  close_once (&program->input[1]);
  close_once (&program->output);
  g_string_free (program->question, TRUE);
  g_string_free (program->answer, TRUE);
  g_free (program);
}

void
program_ask (Program *program, const char *text, gboolean last)
{
  g_string_assign (program->question, text);
  program->sent = 0;
  program->last = last;
  set_deadline (program, program->timeout * G_USEC_PER_SEC);
}

static void
send_some (Program *program)
{
  const GString *question = program->question;
  ssize_t count =
      write (program->input[1], question->str + program->sent, question->len - program->sent);

  program->sent += MAX (count, 0);
  if (program->last && program->sent == question->len)
    close_once (&program->input[1]);
}

static void
receive_some (Program *program)
{
  char bytes[1 << 16];
  ssize_t count = read (program->output, bytes, sizeof bytes);

  g_string_erase (program->answer, 0, (gssize) program->taken);
  program->taken = 0;
  g_string_append_len (program->answer, bytes, MAX (count, 0));
  program->output_ended = count == 0 || (count < 0 && errno != EINTR);
}

/* Moves what is ready within @milliseconds. It writes and reads at once, or two full pipes would
 * wait for each other. */
static void
exchange (Program *program, int milliseconds)
{
  struct pollfd ends[] = {
    { program->output, POLLIN },
    { program->sent < program->question->len ? program->input[1] : -1, POLLOUT },
  };

  if (poll (ends, G_N_ELEMENTS (ends), milliseconds) <= 0)
    return;
  if (ends[0].revents)
    receive_some (program);
  if (ends[1].revents)
    send_some (program);
}

static gboolean
refuse_hang (Program *program, GError **error)
{
  program->hung = TRUE;
  if (program->pid)
    await_end (program);
  return mt_refuse (error,
                    "the program gave no whole answer within %g s; make it flush its output after "
                    "each answer, or raise timeout",
                    program->timeout);
}

static gboolean
wait_for_more (Program *program, GError **error)
{
  gint64 left = program->deadline - g_get_monotonic_time ();

  if (left <= 0)
    return refuse_hang (program, error);
  if (program->answer->len > (size_t) MOST_MEGABYTES << 20)
    return mt_refuse (error, "the program printed %d MiB and no end of its answer", MOST_MEGABYTES);
  exchange (program, (int) (left / 1000 + 1));
  return TRUE;
}

/* For one whose output has ended. */
static gboolean
ended_well (Program *program, GError **error)
{
  if (!await_end (program))
    return refuse_hang (program, error);
  if (WIFSIGNALED (program->status))
    return mt_refuse (error, "the program crashed (%s); any messages of its own are above",
                      g_strsignal (WTERMSIG (program->status)));
  return !WEXITSTATUS (program->status) ||
         mt_refuse (error, "the program ended with status %d; any messages of its own are above",
                    WEXITSTATUS (program->status));
}

char *
program_read_line (Program *program, GError **error)
{
  const GString *answer = program->answer;
  size_t searched = 0;
  char *end = NULL;

  while (!(end = memchr (answer->str + program->taken + searched, '\n',
                         answer->len - program->taken - searched))) {
    searched = answer->len - program->taken;
    if (program->output_ended) {
      if (ended_well (program, error))
        mt_refuse (error, "the program ended without an answer; it must print a header, and then "
                          "answer each line of its input");
      return NULL;
    }
    if (!wait_for_more (program, error))
      return NULL;
  }

  char *line = answer->str + program->taken;

  *end = '\0';
  program->taken = end + 1 - answer->str;
  return g_strchomp (line);
}

char *
program_read_all (Program *program, GError **error)
{
  while (!program->output_ended)
    if (!wait_for_more (program, error))
      return NULL;
  return ended_well (program, error) ? program->answer->str + program->taken : NULL;
}

gboolean
program_has_more (Program *program)
{
  exchange (program, 0);
  int unread = 0;

  ioctl (program->input[0], FIONREAD, &unread);
  return program->taken < program->answer->len || unread || program->sent < program->question->len;
}

gboolean
program_hung (const Program *program)
{
  return program->hung;
}

gboolean
parse_numbers (char *text, double *values, size_t count, GError **error)
{
  size_t found = 0;
  char *rest = NULL, *end = NULL;

  for (char *word = strtok_r (text, SEPARATORS, &rest); word;
       word = strtok_r (NULL, SEPARATORS, &rest), found++) {
    double value = g_ascii_strtod (word, &end);

    if (*end || !(fabs (value) <= FLT_MAX)) {
      g_autofree char *shown = g_strescape (word, NULL);

      return mt_refuse (error,
                        "the program printed '%.60s' where a finite number is due; its messages "
                        "belong on standard error",
                        shown);
    }
    if (found < count)
      values[found] = value;
  }
  return found == count ||
         mt_refuse (error, "the program's answer has a length of %zu, where %zu is due", found,
                    count);
}
