#include "report/output.h"
#include "base/digest.h"
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/file.h>
#include <unistd.h>

#define WORK ".microtome-work"
#define NEW WORK "/new"
#define OLD WORK "/old"

static const int ending_signals[] = { SIGINT, SIGTERM, SIGHUP, SIGXFSZ };
static volatile sig_atomic_t put_off;

struct MtOutput {
  char *folder;
  const char *ledger;
  GPtrArray *made;      /* folders that were not there before, outermost first */
  int lock;             /* the open folder, or -1 */
  GPtrArray *old, *new; /* names of microtome's earlier files, and of those written since */
  GString *old_ledger;
  GError *error;
  struct sigaction actions[G_N_ELEMENTS (ending_signals)];
};

static void
note_signal (int number)
{
  /* Past a limit on file sizes, the write fails too, and says more than the signal. */
  if (number != SIGXFSZ)
    put_off = number;
}

static void
put_off_signals (MtOutput *output)
{
  for (size_t i = 0; i < G_N_ELEMENTS (ending_signals); i++) {
    sigaction (ending_signals[i], NULL, &output->actions[i]);
    if (output->actions[i].sa_handler != SIG_IGN)
      sigaction (ending_signals[i], &(struct sigaction){ .sa_handler = note_signal }, NULL);
  }
}

static void
resume_signals (const MtOutput *output)
{
  for (size_t i = 0; i < G_N_ELEMENTS (ending_signals); i++)
    sigaction (ending_signals[i], &output->actions[i], NULL);
  int number = put_off;

  put_off = 0;
  if (number)
    raise (number);
}

/* From errno. */
static gboolean
cannot_write (const MtOutput *output, const char *name, GError **error)
{
  int cause = errno;
  g_autofree char *path = g_build_filename (output->folder, name, NULL);

  if (cause == ENOSPC || cause == EDQUOT || cause == EFBIG)
    return mt_fail (error,
                    "cannot write %s: %s; free some space or choose another folder with --out. "
                    "Any earlier results are unchanged",
                    path, g_strerror (cause));
  return mt_refuse (error, "cannot write %s: %s; choose another folder with --out", path,
                    g_strerror (cause));
}

static char *
path_of (const MtOutput *output, const char *place, const char *name)
{
  return g_build_filename (output->folder, place, name, NULL);
}

static int
remove_entry (const char *path, const struct stat *status, int type, struct FTW *walk)
{
  g_remove (path);
  return 0;
}

static void
remove_work (const MtOutput *output)
{
  g_autofree char *work = path_of (output, WORK, NULL);

  nftw (work, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static gboolean
make_folder (const char *path, GPtrArray *made)
{
  if (g_file_test (path, G_FILE_TEST_EXISTS))
    return TRUE;
  g_autofree char *parent = g_path_get_dirname (path);

  if (!g_str_equal (parent, path) && !make_folder (parent, made))
    return FALSE;
  if (g_mkdir (path, 0777) != 0)
    return errno == EEXIST;
  if (made)
    g_ptr_array_add (made, g_strdup (path));
  return TRUE;
}

static gboolean
make_parent (const char *path)
{
  g_autofree char *parent = g_path_get_dirname (path);

  return make_folder (parent, NULL);
}

/* "digest name", or NULL if it is no plain file. */
static char *
ledger_line (const MtOutput *output, const char *place, const char *name)
{
  g_autofree char *path = path_of (output, place, name);
  GStatBuf status;
  MtDigest digest = { 0 };

  if (g_lstat (path, &status) != 0 || !S_ISREG (status.st_mode))
    return NULL;
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, NULL);

  if (!file)
    return NULL;
  mt_digest_add (&digest, g_mapped_file_get_contents (file), g_mapped_file_get_length (file));
  g_autofree char *text = mt_digest_text (digest);

  return g_strconcat (text, " ", name, NULL);
}

static gboolean
has_name (GPtrArray *names, const char *name)
{
  return g_ptr_array_find_with_equal_func (names, name, g_str_equal, NULL);
}

/* A file that has changed since is the user's. */
static void
read_ledger (MtOutput *output)
{
  g_autofree char *path = path_of (output, output->ledger, NULL);
  g_autofree char *text = NULL;

  if (!g_file_get_contents (path, &text, NULL, NULL))
    return;
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);

  for (char **line = lines; *line; line++) {
    const char *space = strchr (*line, ' ');

    if (!space || strstr (space, "..") || has_name (output->old, space + 1))
      continue;
    g_autofree char *now = ledger_line (output, "", space + 1);

    if (g_strcmp0 (now, *line) == 0) {
      g_ptr_array_add (output->old, g_strdup (space + 1));
      g_string_append_printf (output->old_ledger, "%s\n", now);
    }
  }
}

MtOutput *
mt_output_open (const char *folder, MtOutputKind kind, GError **error)
{
  g_autoptr (MtOutput) output = g_new (MtOutput, 1);

  *output = (MtOutput){ .folder = g_strdup (folder),
                        .ledger = kind == MT_OUTPUT_AUDIT ? ".microtome-audit" : ".microtome-files",
                        .made = g_ptr_array_new_with_free_func (g_free),
                        .lock = -1,
                        .old = g_ptr_array_new_with_free_func (g_free),
                        .new = g_ptr_array_new_with_free_func (g_free),
                        .old_ledger = g_string_new (NULL) };
  put_off_signals (output);
  g_autofree char *work = path_of (output, NEW, NULL);

  if (make_folder (folder, output->made))
    output->lock = open (folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  /* Some network file systems lock no folders; a lone writer needs no lock. */
  if (output->lock >= 0 && flock (output->lock, LOCK_EX) != 0 && errno == EINTR) {
    close (output->lock);
    output->lock = -1;
  }
  if (output->lock >= 0)
    remove_work (output);
  if (output->lock < 0 || !make_folder (work, NULL)) {
    cannot_write (output, NULL, error);
    return NULL;
  }
  read_ledger (output);
  return g_steal_pointer (&output);
}

static gboolean
append (const char *path, const GString *text)
{
  FILE *file = make_parent (path) ? fopen (path, "ae") : NULL;

  if (!file)
    return FALSE;
  gboolean written = fwrite (text->str, 1, text->len, file) == text->len;

  return fclose (file) == 0 && written;
}

void
mt_output_write (MtOutput *output, const char *name, GString *text)
{
  g_autofree char *path = path_of (output, NEW, name);

  if (!has_name (output->new, name))
    g_ptr_array_add (output->new, g_strdup (name));
  if (!output->error && !put_off && !append (path, text))
    cannot_write (output, name, &output->error);
  g_string_truncate (text, 0);
}

gboolean
mt_output_check (const MtOutput *output, const char *name, GError **error)
{
  g_autofree char *path = path_of (output, "", name);
  GStatBuf status;

  if (has_name (output->old, name))
    return TRUE;
  if (g_lstat (path, &status) != 0)
    return errno == ENOENT || cannot_write (output, name, error);
  return mt_refuse (error,
                    "%s is in the way: microtome did not write it, or it has been changed since; "
                    "move it, or choose another folder with --out",
                    path);
}

static gboolean
move (const MtOutput *output, const char *name, const char *from, const char *to)
{
  g_autofree char *source = path_of (output, from, name);
  g_autofree char *target = path_of (output, to, name);

  return make_parent (target) && g_rename (source, target) == 0;
}

static void
move_back (const MtOutput *output, GPtrArray *names, guint count, const char *from, const char *to)
{
  for (guint i = 0; i < count; i++)
    move (output, names->pdata[i], to, from);
}

static gboolean
move_all (const MtOutput *output, GPtrArray *names, const char *from, const char *to,
          GError **error)
{
  for (guint i = 0; i < names->len; i++)
    if (!move (output, names->pdata[i], from, to)) {
      cannot_write (output, names->pdata[i], error);
      move_back (output, names, i, from, to);
      return FALSE;
    }
  return TRUE;
}

/* It lists the old files too, so that it is right wherever the process may be killed. */
static gboolean
write_ledger (MtOutput *output, GError **error)
{
  g_autofree char *path = path_of (output, NEW, output->ledger);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < output->new->len; i++) {
    g_autofree char *line = ledger_line (output, NEW, output->new->pdata[i]);

    if (!line)
      return cannot_write (output, output->new->pdata[i], error);
    g_string_append_printf (text, "%s\n", line);
  }
  g_string_append (text, output->old_ledger->str);
  return (append (path, text) && move (output, output->ledger, NEW, "")) ||
         cannot_write (output, output->ledger, error);
}

gboolean
mt_output_commit (MtOutput *output, GError **error)
{
  if (put_off)
    return mt_fail (error, "interrupted; any earlier results are unchanged");
  if (output->error) {
    g_propagate_error (error, g_steal_pointer (&output->error));
    return FALSE;
  }
  for (guint i = 0; i < output->new->len; i++)
    if (!mt_output_check (output, output->new->pdata[i], error))
      return FALSE;

  /* All the old files leave before a new one comes, so the two never mix. */
  if (!write_ledger (output, error) || !move_all (output, output->old, "", OLD, error))
    return FALSE;
  if (move_all (output, output->new, NEW, "", error))
    return TRUE;
  move_back (output, output->old, output->old->len, "", OLD);
  return FALSE;
}

void
mt_output_free (MtOutput *output)
{
  if (output->lock >= 0) {
    remove_work (output);
    close (output->lock);
  }
  /* A folder that holds results is not empty, and stays. */
  for (guint i = output->made->len; i-- > 0;)
    g_rmdir (output->made->pdata[i]);
  resume_signals (output);
  g_ptr_array_unref (output->made);
  g_ptr_array_unref (output->old);
  g_ptr_array_unref (output->new);
  g_string_free (output->old_ledger, TRUE);
  g_clear_error (&output->error);
  g_free (output->folder);
  g_free (output);
}
