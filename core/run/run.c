#include "run/run.h"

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
    if (++chunk.count == CHUNK_IMAGES || sample->digest.high % pixels < mt_sample_pixels (sample) ||
        i + 1 == data->n_samples) {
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
