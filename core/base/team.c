#include "base/team.h"
#include "base/pool.h"
#include <dirent.h>
#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#define BEAT (2 * G_TIME_SPAN_SECOND)
#define SILENCE (90 * G_TIME_SPAN_SECOND) /* longer than NFS caches a folder by default */
#define PAUSE (50 * G_TIME_SPAN_MILLISECOND)
#define BURIED "buried"

/* A member's last sign of life, and when it was first seen, by our own clock. */
typedef struct {
  gint64 since;
  char news[];
} Sighting;

static struct {
  char *folder, *name;
  char *(*describe) (void);
  GMutex mutex;
  GHashTable *sightings;
} team;

static void
publish (const char *folder, const char *kind, const char *name, const void *bytes, size_t size)
{
  g_autofree char *path = g_build_filename (folder, kind, name, NULL);

  g_file_set_contents_full (path, bytes, (gssize) size,
                            G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                            0666, NULL);
}

static void *
beat (void *unused)
{
  for (guint count = 0;; count++) {
    g_autofree char *about = team.describe (), *news = g_strdup_printf ("%u %s", count, about);

    publish (team.folder, "members", team.name, news, strlen (news));
    g_usleep (BEAT);
  }
  return NULL;
}

gboolean
mt_team_join (const char *folder, const char *name, char *(*describe) (void), GError **error)
{
  static const char *const kinds[] = { "members", "claims", "pieces" };

  for (size_t i = 0; i < G_N_ELEMENTS (kinds); i++) {
    g_autofree char *path = g_build_filename (folder, kinds[i], NULL);

    if (g_mkdir (path, 0777) != 0 && errno != EEXIST)
      return mt_fail (
          error, "%s cannot be made: %s; --cache must be on a file system that all nodes share",
          path, g_strerror (errno));
  }
  team.folder = g_strdup (folder);
  team.name = g_strdup (name);
  team.describe = describe;
  team.sightings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_thread_unref (g_thread_new ("beat", beat, NULL));
  return TRUE;
}

gboolean
mt_team_is_joined (void)
{
  return team.folder != NULL;
}

void
mt_team_bury (const char *folder, const char *name)
{
  publish (folder, "members", name, BURIED, strlen (BURIED));
}

static char *
read_member (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, "members", name, NULL);
  char *text = NULL;

  return g_file_get_contents (path, &text, NULL, NULL) ? text : g_strdup ("");
}

char *
mt_team_news (const char *folder, const char *name)
{
  g_autofree char *text = read_member (folder, name);

  return strchr (text, ' ') ? g_strdup (strchr (text, ' ') + 1) : NULL;
}

static gboolean
is_over (const char *name)
{
  g_autofree char *news = read_member (team.folder, name);
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&team.mutex);
  Sighting *last = g_hash_table_lookup (team.sightings, name);
  gint64 now = g_get_monotonic_time ();

  if (!last || !g_str_equal (last->news, news)) {
    last = g_malloc (sizeof *last + strlen (news) + 1);
    last->since = now;
    memcpy (last->news, news, strlen (news) + 1);
    g_hash_table_insert (team.sightings, g_strdup (name), last);
  }
  return g_str_equal (news, BURIED) || now - last->since > SILENCE ||
         strncmp (name, team.name, strcspn (team.name, ".") + 1) == 0;
}

static char *
path_of (const char *kind, MtDigest key)
{
  g_autofree char *name = mt_digest_text (key);

  return g_build_filename (team.folder, kind, name, NULL);
}

/* Where the folder takes no claim, doing the work is the safe way. */
gboolean
mt_team_claim (MtDigest key)
{
  g_autofree char *path = team.folder ? path_of ("claims", key) : NULL;

  if (!path || symlink (team.name, path) == 0 || errno != EEXIST)
    return TRUE;

  g_autofree char *owner = g_file_read_link (path, NULL);

  if (!owner || !is_over (owner))
    return FALSE;
  g_unlink (path);
  return symlink (team.name, path) == 0 || errno != EEXIST;
}

void
mt_team_release (MtDigest key)
{
  g_autofree char *path = team.folder ? path_of ("claims", key) : NULL;

  if (path)
    g_unlink (path);
}

/* Opening a folder makes an NFS client forget which names it did not find there. The job's folder
 * lies in the cache's. */
static void
look_again (void)
{
  static const char *const places[] = { "pieces", "members", ".." };

  for (size_t i = 0; i < G_N_ELEMENTS (places); i++) {
    g_autofree char *path = g_build_filename (team.folder, places[i], NULL);
    DIR *stream = opendir (path);

    if (stream)
      closedir (stream);
  }
}

void
mt_team_pause (void)
{
  g_usleep (PAUSE);
  look_again ();
}

void
mt_team_put (MtDigest key, GBytes *bytes)
{
  g_autofree char *name = mt_digest_text (key);

  publish (team.folder, "pieces", name, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

GBytes *
mt_team_get (MtDigest key)
{
  g_autofree char *path = path_of ("pieces", key);
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, NULL);

  return file ? g_mapped_file_get_bytes (file) : NULL;
}

/* Returns whether the piece is ours to make. */
static gboolean
take_up (const MtDivision *division, size_t piece, gboolean *done)
{
  *done = division->fetch (piece, division->data);
  if (*done || !mt_team_claim (division->keys[piece]))
    return FALSE;

  /* Another may have finished it just before the claim. */
  look_again ();
  *done = TRUE;
  if (!division->fetch (piece, division->data))
    return TRUE;
  mt_team_release (division->keys[piece]);
  return FALSE;
}

void
mt_team_divide (const MtDivision *division)
{
  size_t count = division->count, left = count, next = 0;
  g_autofree gboolean *done = g_new0 (gboolean, count + 1), *chosen = g_new (gboolean, count + 1);

  for (size_t i = 0; i < count; i++)
    chosen[i] = !team.folder;
  if (!team.folder) {
    division->make (chosen, division->data);
    return;
  }

  /* Enough that the threads end nearly together, and no more, so that the members do too. */
  for (size_t enough = 4 * mt_pool_jobs () - 3; left;) {
    size_t width = 0, before = left;

    for (size_t looked = 0; looked < count && width < enough; looked++, next = (next + 1) % count)
      if (!done[next]) {
        chosen[next] = take_up (division, next, &done[next]);
        width += chosen[next] ? MAX (division->widths[next], 1) : 0;
        left -= done[next];
      }
    if (width)
      division->make (chosen, division->data);
    for (size_t i = 0; i < count; chosen[i++] = FALSE)
      if (chosen[i])
        mt_team_release (division->keys[i]);
    if (left == before)
      mt_team_pause ();
  }
}
