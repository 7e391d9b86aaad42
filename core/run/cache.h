/* Tasks' states on disk, a file each. Any number of threads and processes may use one folder:
 * an entry appears by a rename, and one that fails its checksum counts as absent. */
#pragma once

#include "base/digest.h"
#include "plugin/state.h"

typedef struct MtCache MtCache;

/* A NULL @folder is MICROTOME_CACHE, or else `microtome` in the user's cache folder. */
MtCache *mt_cache_new (const char *folder, guint64 limit);
/* Trims the folder if anything was stored. */
void mt_cache_free (MtCache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtCache, mt_cache_free)

/* These three take NULL for a cache that holds nothing. A failure to store is a warning. */
gboolean mt_cache_has (const MtCache *cache, MtDigest key);
MtState *mt_cache_load (const MtCache *cache, MtDigest key);
void mt_cache_store (MtCache *cache, MtDigest key, const MtState *state);

/* Makes a folder for a job that several machines do. Nothing is evicted until mt_cache_end_job(),
 * or until the job has given no sign of life for a week. */
char *mt_cache_begin_job (const MtCache *cache, GError **error);
/* Removes the job's folder; with @keep_logs, all but its *.log files. */
void mt_cache_end_job (const char *job, gboolean keep_logs);

typedef struct {
  const char *folder;
  size_t entries;
  guint64 bytes, limit;
} MtCacheInfo;

MtCacheInfo mt_cache_info (const MtCache *cache);

/* Removes the least recently used entries, and no other files, until at most @bytes remain. */
gboolean mt_cache_trim (const MtCache *cache, guint64 bytes, GError **error);
