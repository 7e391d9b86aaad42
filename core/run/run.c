#include "run/run.h"
#include "base/team.h"
#include "run/progress.h"

enum { CHUNK_PIXELS = 1 << 21, CHUNK_IMAGES = 1024, MOST_CHUNKS = 256 };

/* A chunk ends at an image whose digest says so, by a chance in proportion to its size. Adding or
 * changing an image then leaves the other chunks as they were. */
static GArray *
cut_chunks (const MtDataset *data)
{
  GArray *chunks = g_array_new (FALSE, FALSE, sizeof (MtChunk));
  size_t total = 0, pixels = CHUNK_PIXELS;
  MtChunk chunk = { 0 };

  for (size_t i = 0; i < data->n_samples; i++)
    total += mt_sample_pixels (&data->samples[i]);
  while (total / pixels > MOST_CHUNKS)
    pixels *= 2;
  for (size_t i = 0; !data->table && i < data->n_samples; i++) {
    const MtSample *sample = &data->samples[i];

    mt_digest_add_digest (&chunk.digest, sample->digest);
    if (++chunk.count == CHUNK_IMAGES || sample->tiled ||
        sample->digest.high % pixels < mt_sample_pixels (sample) || i + 1 == data->n_samples) {
      g_array_append_val (chunks, chunk);
      chunk = (MtChunk){ i + 1 };
    }
  }
  return chunks;
}

MtRun *
mt_run_new (const MtDataset *data, const MtEvaluateSpec *evaluate, MtCache *cache, size_t memory)
{
  MtRun *run = g_new (MtRun, 1);

  *run = (MtRun){
    data,   evaluate,          cache,
    memory, cut_chunks (data), .times = g_array_new (FALSE, FALSE, sizeof (MtNodeTime))
  };
  g_mutex_init (&run->mutex);
  return run;
}

void
mt_run_free (MtRun *run)
{
  g_array_unref (run->chunks);
  g_array_unref (run->times);
  g_mutex_clear (&run->mutex);
  g_free (run);
}

typedef struct {
  const MtRun *run;
  const MtPass *pass;
  gint done; /* samples */
} Progress;

static void
advance (Progress *progress, size_t samples)
{
  mt_progress (progress->pass->activity,
               g_atomic_int_add (&progress->done, (gint) samples) + samples,
               progress->run->data->n_samples);
}

static gboolean
fetch_chunk (size_t chunk, void *data)
{
  Progress *progress = data;
  gboolean fetched = progress->pass->fetch (chunk, progress->pass->data);

  if (fetched)
    advance (progress, mt_run_chunk (progress->run, chunk)->count);
  return fetched;
}

static void
visit_sample (size_t sample, void *data)
{
  Progress *progress = data;

  progress->pass->visit (sample, progress->pass->data);
  advance (progress, 1);
}

static void
visit_chunks (const gboolean *chosen, void *data)
{
  const MtRun *run = ((const Progress *) data)->run;
  const MtPass *pass = ((const Progress *) data)->pass;
  g_autofree guint32 *samples = g_new (guint32, run->data->n_samples);
  size_t count = 0;

  for (guint i = 0; i < run->chunks->len; i++)
    for (size_t j = 0; chosen[i] && j < mt_run_chunk (run, i)->count; j++)
      samples[count++] = mt_run_chunk (run, i)->first + j;
  mt_dataset_for_each (run->data, &(MtSet){ samples, count }, visit_sample, data);
  for (guint i = 0; pass->share && mt_team_is_joined () && i < run->chunks->len; i++)
    if (chosen[i])
      pass->share (i, pass->data);
}

void
mt_run_pass (const MtRun *run, const MtPass *pass)
{
  size_t count = run->chunks->len;
  g_autofree MtDigest *keys = g_new (MtDigest, count);
  g_autofree size_t *widths = g_new (size_t, count);
  Progress progress = { run, pass };

  for (size_t i = 0; i < count; i++) {
    const MtChunk *chunk = mt_run_chunk (run, i);

    keys[i] = pass->key;
    mt_digest_add_number (&keys[i], i);
    widths[i] = run->data->samples[chunk->first + chunk->count - 1].tiled ? G_MAXINT : chunk->count;
  }
  advance (&progress, 0);
  mt_team_divide (&(MtDivision){ count, keys, widths, fetch_chunk, visit_chunks, &progress });
}

void
mt_run_count (MtRun *run, MtNodeTime more)
{
  guint i = 0;

  g_mutex_lock (&run->mutex);
  while (i < run->times->len && g_array_index (run->times, MtNodeTime, i).class != more.class)
    i++;
  if (i == run->times->len)
    g_array_append_vals (run->times, &(MtNodeTime){ more.class }, 1);

  MtNodeTime *time = &g_array_index (run->times, MtNodeTime, i);
  time->fit_seconds += more.fit_seconds;
  time->apply_seconds += more.apply_seconds;
  time->fits += more.fits;
  time->cached_fits += more.cached_fits;
  g_mutex_unlock (&run->mutex);
}
