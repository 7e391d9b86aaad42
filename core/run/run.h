/* What all the tasks of one run have in common. */
#pragma once

#include "evaluate/results.h"
#include "run/cache.h"

/* Neighbouring images whose vectors are cached and spilled together. */
typedef struct {
  size_t first, count;
  MtDigest digest;
} MtChunk;

typedef struct {
  const MtDataset *data;
  const MtEvaluateSpec *evaluate;
  MtCache *cache; /* or NULL */
  size_t memory;  /* bytes that one pass over the images may fill */
  GArray *chunks; /* MtChunk */

  GMutex mutex;
  GArray *times; /* MtNodeTime */
  size_t tasks_computed, tasks_cached;
} MtRun;

MtRun *mt_run_new (const MtDataset *data, const MtEvaluateSpec *evaluate, MtCache *cache,
                   size_t memory);
void mt_run_free (MtRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtRun, mt_run_free)

static inline const MtChunk *
mt_run_chunk (const MtRun *run, size_t i)
{
  return &g_array_index (run->chunks, MtChunk, i);
}

/* A pass over the images, which a team shares chunk by chunk. */
typedef struct {
  MtDigest key; /* of all that decides its results, but the chunk */
  gboolean (*fetch) (size_t chunk, void *data);
  MtLoopBody visit; /* a sample */
  MtLoopBody share; /* a chunk that was visited here; or NULL */
  const char *activity;
  void *data;
} MtPass;

void mt_run_pass (const MtRun *run, const MtPass *pass);

/* Adds to a node class's totals. Any thread. */
void mt_run_count (MtRun *run, MtNodeTime more);
