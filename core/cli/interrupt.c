#include "cli/interrupt.h"
#include <signal.h>
#include <stddef.h>
#include <unistd.h>

static const char *_Atomic unfinished;
static _Atomic int held, waiting;

static void
end (int number)
{
  static const char message[] = "\nmicrotome: interrupted\n";
  const char *path = unfinished;

  if (held) {
    waiting = number;
    return;
  }
  if (path)
    unlink (path);
  (void) !write (STDERR_FILENO, message, sizeof message - 1);
  (void) signal (number, SIG_DFL);
  (void) raise (number);
}

void
mt_interrupt_install (void)
{
  static const int numbers[] = { SIGINT, SIGTERM, SIGHUP };

  /* What the caller ignores, as nohup does, stays ignored. */
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
    if (signal (numbers[i], end) == SIG_IGN)
      (void) signal (numbers[i], SIG_IGN);
  /* A file past `ulimit -f` is then a failed write, as on a full disk. */
  (void) signal (SIGXFSZ, SIG_IGN);
}

void
mt_interrupt_removes (const char *path)
{
  unfinished = path;
}

void
mt_interrupt_hold (void)
{
  held = 1;
}

int
mt_interrupt_is_waiting (void)
{
  return waiting;
}

void
mt_interrupt_resume (void)
{
  held = 0;
  if (waiting)
    end (waiting);
}
