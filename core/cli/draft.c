#include "cli/draft.h"
#include "cli/interrupt.h"
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

struct MtDraft {
  char *path, *temporary; /* no temporary for a pipe or device, which is written directly */
  char *target;           /* the path, or the file that it links to */
  FILE *stream;
  gboolean replaces;
  GStatBuf replaced;
  int failure; /* the first errno */
};

gboolean
mt_draft_spares (const MtDraft *draft, const char *input, GError **error)
{
  GStatBuf status;

  return !draft->replaces || !input || g_stat (input, &status) != 0 ||
         status.st_dev != draft->replaced.st_dev || status.st_ino != draft->replaced.st_ino ||
         mt_refuse (error, "--out %s is an input, or the data itself; choose another name",
                    draft->path);
}

static FILE *
open_stream (MtDraft *draft)
{
  if (draft->replaces && !S_ISREG (draft->replaced.st_mode))
    return fopen (draft->path, "wbe");

  draft->target = draft->replaces ? realpath (draft->path, NULL) : NULL;
  if (!draft->target)
    draft->target = g_strdup (draft->path);

  g_autofree char *temporary = g_strconcat (draft->target, ".XXXXXX", NULL);
  int descriptor = g_mkstemp_full (temporary, O_WRONLY | O_CLOEXEC, 0666);

  if (descriptor < 0)
    return NULL;
  /* Results that were kept from others stay so. */
  if (draft->replaces)
    (void) fchmod (descriptor, draft->replaced.st_mode & 0777);
  draft->temporary = g_steal_pointer (&temporary);
  mt_interrupt_removes (draft->temporary);
  return fdopen (descriptor, "wb");
}

MtDraft *
mt_draft_open (const char *path, const char *const *inputs, GError **error)
{
  g_autoptr (MtDraft) draft = g_new0 (MtDraft, 1);

  draft->path = g_strdup (path ? path : "standard output");
  draft->replaces = path && g_stat (path, &draft->replaced) == 0;
  for (; *inputs; inputs++)
    if (!mt_draft_spares (draft, *inputs, error))
      return NULL;
  draft->stream = path ? open_stream (draft) : stdout;
  if (draft->stream)
    return g_steal_pointer (&draft);
  mt_refuse (error, "%s cannot be written: %s", path, g_strerror (errno));
  return NULL;
}

static void
note (MtDraft *draft, gboolean succeeded)
{
  if (!succeeded && !draft->failure)
    draft->failure = errno;
}

void
mt_draft_write (MtDraft *draft, const void *bytes, size_t size)
{
  note (draft, draft->failure || fwrite (bytes, 1, size, draft->stream) == size);
  note (draft, draft->temporary || fflush (draft->stream) == 0);
}

void
mt_draft_rewind (MtDraft *draft)
{
  note (draft, fseek (draft->stream, 0, SEEK_SET) == 0);
}

gboolean
mt_draft_check (const MtDraft *draft, GError **error)
{
  return !draft->failure ||
         mt_fail (error, "%s cannot be written: %s", draft->path, g_strerror (draft->failure));
}

gboolean
mt_draft_commit (MtDraft *draft, GError **error)
{
  if (!draft->temporary)
    return mt_draft_check (draft, error);
  note (draft, fflush (draft->stream) == 0);
  /* An earlier file is replaced only by one that is on the disk. */
  note (draft, !draft->replaces || fsync (fileno (draft->stream)) == 0);
  note (draft, fclose (g_steal_pointer (&draft->stream)) == 0);
  note (draft, draft->failure || g_rename (draft->temporary, draft->target) == 0);
  return mt_draft_check (draft, error);
}

void
mt_draft_free (MtDraft *draft)
{
  if (draft->stream && draft->stream != stdout)
    (void) fclose (draft->stream);
  if (draft->temporary)
    g_unlink (draft->temporary);
  mt_interrupt_removes (NULL);
  g_free (draft->temporary);
  g_free (draft->target);
  g_free (draft->path);
  g_free (draft);
}
