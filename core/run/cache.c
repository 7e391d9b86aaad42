#include "run/cache.h"
#include "base/team.h"
#include "base/text.h"
#include "run/pack.h"
#include <errno.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <string.h>
#include <utime.h>

#define SUFFIX ".entry"
#define JOB_PREFIX "job-"
#define JOB_MARK "members"
#define JOB_LEASE (7 * G_TIME_SPAN_DAY)
enum { KEY_LENGTH = 32, TRIMS_PER_LIMIT = 10, BLOCK_BYTES = 512 };

struct MtCache {
  char *folder;
  guint64 limit;
  guint64 untrimmed; /* atomic: bytes stored since the last trim */
  gint failed;
};

typedef struct {
  char *path;
  guint64 bytes;
  gint64 used; /* nanoseconds */
} Entry;

MtCache *
mt_cache_new (const char *folder, guint64 limit)
{
  MtCache *cache = g_new0 (MtCache, 1);

  folder = folder ? folder : g_getenv ("MICROTOME_CACHE");
  cache->folder = folder && *folder ? g_strdup (folder)
                                    : g_build_filename (g_get_user_cache_dir (), "microtome", NULL);
  cache->limit = limit;
  return cache;
}

void
mt_cache_free (MtCache *cache)
{
  if (cache->untrimmed)
    mt_cache_trim (cache, cache->limit, NULL);
  g_free (cache->folder);
  g_free (cache);
}

static char *
entry_path (const MtCache *cache, MtDigest key)
{
  g_autofree char *name = mt_digest_text (key);

  return g_strconcat (cache->folder, "/", name, SUFFIX, NULL);
}

gboolean
mt_cache_has (const MtCache *cache, MtDigest key)
{
  g_autofree char *path = cache ? entry_path (cache, key) : NULL;

  return path && g_file_test (path, G_FILE_TEST_EXISTS);
}

MtState *
mt_cache_load (const MtCache *cache, MtDigest key)
{
  g_autofree char *path = cache ? entry_path (cache, key) : NULL;
  g_autoptr (GMappedFile) file = path ? g_mapped_file_new (path, FALSE, NULL) : NULL;

  if (!file)
    return NULL;

  g_autoptr (GBytes) bytes = g_mapped_file_get_bytes (file);
  g_utime (path, NULL);
  return mt_state_unpack (bytes, key);
}

static gboolean
write_entry (const MtCache *cache, MtDigest key, GBytes *bytes, GError **error)
{
  g_autofree char *path = entry_path (cache, key);

  if (g_mkdir_with_parents (cache->folder, 0700) != 0)
    return mt_fail (error, "%s: %s", cache->folder, g_strerror (errno));
  return g_file_set_contents_full (
      path, g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes),
      G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0666, error);
}

void
mt_cache_store (MtCache *cache, MtDigest key, const MtState *state)
{
  if (!cache || g_atomic_int_get (&cache->failed))
    return;

  g_autoptr (GBytes) bytes = mt_state_pack (state, key);
  g_autoptr (GError) error = NULL;
  size_t size = g_bytes_get_size (bytes);

  if (size > cache->limit && !mt_team_is_joined ())
    return;
  if (!write_entry (cache, key, bytes, &error) && !g_atomic_int_exchange (&cache->failed, TRUE))
    mt_warn ("the run goes on without adding to the cache: %s", error->message);
  if (__atomic_add_fetch (&cache->untrimmed, size, __ATOMIC_RELAXED) >
          cache->limit / TRIMS_PER_LIMIT &&
      __atomic_exchange_n (&cache->untrimmed, 0, __ATOMIC_RELAXED))
    mt_cache_trim (cache, cache->limit, NULL);
}

static void
clear_entry (void *entry)
{
  g_free (((Entry *) entry)->path);
}

/* With the half-written ones that a killed run leaves, whose names go on after the suffix. */
static GArray *
list_entries (const MtCache *cache, guint64 *bytes)
{
  g_autoptr (GDir) listing = g_dir_open (cache->folder, 0, NULL);
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (Entry));

  g_array_set_clear_func (entries, clear_entry);
  *bytes = 0;
  for (const char *name; listing && (name = g_dir_read_name (listing));) {
    g_autofree char *path = g_build_filename (cache->folder, name, NULL);
    GStatBuf file;

    if (strspn (name, "0123456789abcdef") == KEY_LENGTH &&
        g_str_has_prefix (name + KEY_LENGTH, SUFFIX) && g_lstat (path, &file) == 0) {
      Entry entry = { g_steal_pointer (&path), MAX (file.st_size, file.st_blocks * BLOCK_BYTES),
                      file.st_mtim.tv_sec * 1000000000 + file.st_mtim.tv_nsec };

      g_array_append_val (entries, entry);
      *bytes += entry.bytes;
    }
  }
  return entries;
}

MtCacheInfo
mt_cache_info (const MtCache *cache)
{
  guint64 bytes;
  g_autoptr (GArray) entries = list_entries (cache, &bytes);

  return (MtCacheInfo){ cache->folder, entries->len, bytes, cache->limit };
}

static int
compare_use (const void *a, const void *b)
{
  gint64 first = ((const Entry *) a)->used, second = ((const Entry *) b)->used;

  return (first > second) - (first < second);
}

char *
mt_cache_begin_job (const MtCache *cache, GError **error)
{
  g_autofree char *top = g_canonicalize_filename (cache->folder, NULL);
  g_autofree char *job = g_build_filename (top, JOB_PREFIX "XXXXXX", NULL);
  g_autofree char *mark = g_mkdir_with_parents (top, 0700) == 0 && g_mkdtemp (job)
                              ? g_build_filename (job, JOB_MARK, NULL)
                              : NULL;

  if (mark && g_mkdir (mark, 0777) == 0)
    return g_steal_pointer (&job);
  mt_refuse (error, "the cache %s cannot be written: %s; choose a shared folder with --cache", top,
             g_strerror (errno));
  return NULL;
}

static int
remove_any (const char *path, const struct stat *status, int type, struct FTW *walk)
{
  (void) g_remove (path);
  return 0;
}

static int
remove_unless_log (const char *path, const struct stat *status, int type, struct FTW *walk)
{
  return g_str_has_suffix (path, ".log") ? 0 : remove_any (path, status, type, walk);
}

void
mt_cache_end_job (const char *job, gboolean keep_logs)
{
  nftw (job, keep_logs ? remove_unless_log : remove_any, 8, FTW_DEPTH | FTW_PHYS);
}

/* Its members' signs of life keep the mark's date fresh. */
static char *
find_running_job (const MtCache *cache)
{
  g_autoptr (GDir) listing = g_dir_open (cache->folder, 0, NULL);

  for (const char *name; listing && (name = g_dir_read_name (listing));) {
    g_autofree char *mark = g_str_has_prefix (name, JOB_PREFIX)
                                ? g_build_filename (cache->folder, name, JOB_MARK, NULL)
                                : NULL;
    GStatBuf status;

    if (mark && g_stat (mark, &status) == 0 &&
        g_get_real_time () - status.st_mtime * G_TIME_SPAN_SECOND < JOB_LEASE)
      return g_path_get_dirname (mark);
  }
  return NULL;
}

gboolean
mt_cache_trim (const MtCache *cache, guint64 bytes, GError **error)
{
  g_autofree char *job = find_running_job (cache);

  if (job)
    return mt_refuse (
        error, "a Slurm job is using the cache; wait for it, or if it is over, remove %s", job);
  guint64 total;
  g_autoptr (GArray) entries = list_entries (cache, &total);

  g_array_sort (entries, compare_use);
  for (guint i = 0; i < entries->len && (total > bytes || !bytes); i++) {
    const Entry *entry = &g_array_index (entries, Entry, i);

    if (g_unlink (entry->path) != 0 && errno != ENOENT)
      return mt_fail (error, "%s cannot be removed: %s", entry->path, g_strerror (errno));
    total -= entry->bytes;
  }
  return TRUE;
}
