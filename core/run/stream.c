#include "run/stream.h"
#include "base/memory.h"
#include "run/describe.h"

/* A task's vectors for one chunk. */
typedef struct {
  MtState *state;
  float *to_fill; /* NULL if they came from the cache */
} Part;

typedef struct {
  MtWork *work;
  MtBranch *leaf;
  Part *parts;
  gboolean spills;
} Output;

typedef struct {
  gsize begun;
  gint unfinished;
} ChunkProgress;

typedef struct {
  MtRun *run;
  MtTree *tree;
  Output *outputs;
  size_t n_outputs;
  guint32 *chunk_of; /* for each sample */
  ChunkProgress *chunks;

} Pass;

static MtDigest
part_key (const MtRun *run, const MtTask *task, size_t chunk)
{
  MtDigest key = task->digest;

  mt_digest_add_digest (&key, mt_run_chunk (run, chunk)->digest);
  return key;
}

gboolean
mt_stream_is_stored (const MtRun *run, const MtTask *task)
{
  for (guint i = 0; i < run->chunks->len; i++)
    if (!mt_cache_has (run->cache, part_key (run, task, i)))
      return FALSE;
  return TRUE;
}

/* Takes the parts, and gives NULL if one is missing. A part has each image's versions together. */
static MtRows *
join_parts (const MtRun *run, const MtTask *task, Part *parts)
{
  size_t samples = run->data->n_samples, versions = task->count + 1;
  g_autoptr (MtRows) rows =
      mt_rows_new (MT_VECTORS, mt_matrix_new_unplaced (samples * versions, 0));

  for (guint i = 0; i < run->chunks->len; i++) {
    if (!parts[i].state)
      continue;

    const MtArray *array = mt_state_get (parts[i].state, "rows");
    g_ptr_array_add (rows->states, parts[i].state);
    rows->x->cols = array->cols;
    for (size_t j = 0; j < array->rows; j++)
      rows->x->row[j % versions * samples + mt_run_chunk (run, i)->first + j / versions] =
          (float *) array->data + j * array->cols;
  }
  g_free (parts);
  if (rows->states->len < run->chunks->len)
    return NULL;
  rows->names = mt_state_get_texts (rows->states->pdata[0], "names");
  return g_steal_pointer (&rows);
}

typedef struct {
  const MtRun *run;
  const MtTask *task;
  Part *parts;
} Loading;

static void
load_part (size_t chunk, void *data)
{
  const Loading *loading = data;

  loading->parts[chunk].state =
      mt_cache_load (loading->run->cache, part_key (loading->run, loading->task, chunk));
}

MtRows *
mt_stream_load (const MtRun *run, const MtTask *task)
{
  Loading loading = { run, task, g_new0 (Part, run->chunks->len) };

  mt_parallel_for (run->chunks->len, load_part, &loading);
  return join_parts (run, task, loading.parts);
}

static gboolean
has_part (const Pass *pass, const Output *output, size_t chunk)
{
  if (!output->parts[chunk].state)
    load_part (chunk, &(Loading){ pass->run, output->work->task, output->parts });
  return output->parts[chunk].state != NULL;
}

/* An output that has failed here has failed for every member, and none will store it. */
static gboolean
fetch_chunk (size_t chunk, void *data)
{
  const Pass *pass = data;

  for (size_t i = 0; i < pass->n_outputs; i++)
    if (mt_tree_check (pass->tree, pass->outputs[i].leaf, NULL) &&
        !has_part (pass, &pass->outputs[i], chunk))
      return FALSE;
  return TRUE;
}

static void
begin_part (const Pass *pass, const Output *output, size_t chunk)
{
  const MtNode *node = output->leaf->node;
  Part *part = &output->parts[chunk];

  if (has_part (pass, output, chunk))
    return;

  /* Not zeroed, so that each page is first touched by the thread that fills it. */
  size_t rows = mt_run_chunk (pass->run, chunk)->count * (output->work->task->count + 1);
  size_t size = mt_bytes (rows, node->cols * sizeof (float), 0);
  GError *error = NULL;
  g_autoptr (GBytes) owner = output->spills ? mt_memory_on_disk (size, &error)
                                            : g_bytes_new_take (mt_alloc (size, 1), size);

  if (!owner) {
    mt_tree_record (pass->tree, output->leaf, mt_run_chunk (pass->run, chunk)->first, 0, error);
    return;
  }
  part->to_fill = (float *) g_bytes_get_data (owner, NULL);
  part->state = mt_state_new ();
  mt_state_borrow (part->state, &(MtArray){ "rows", MT_FLOAT, rows, node->cols, part->to_fill },
                   owner);
  if (node->names)
    mt_state_add_texts (part->state, "names", (const char *const *) node->names);
}

static void
end_part (const Pass *pass, const Output *output, size_t chunk)
{
  const MtTask *task = output->work->task;
  Part *part = &output->parts[chunk];

  if (!part->to_fill || !mt_tree_check (pass->tree, output->leaf, NULL))
    return;
  if (mt_task_is_kept (task))
    mt_cache_store (pass->run->cache, part_key (pass->run, task, chunk), part->state);
}

/* Returns whether any output wants a further copy. */
static gboolean
describe_copy (const Pass *pass, size_t sample, size_t copy)
{
  size_t chunk = pass->chunk_of[sample], row = sample - mt_run_chunk (pass->run, chunk)->first;
  g_autofree MtTap *taps = g_new0 (MtTap, pass->tree->branches->len);
  gboolean more = FALSE;

  for (size_t i = 0; i < pass->n_outputs; i++) {
    const Output *output = &pass->outputs[i];
    size_t copies = output->work->task->count;
    float *vectors = output->parts[chunk].to_fill;

    if (!vectors || copy > copies || !mt_tree_check (pass->tree, output->leaf, NULL))
      continue;
    taps[output->leaf->index].vector =
        vectors + (row * (copies + 1) + copy) * output->leaf->node->cols;
    more |= copy < copies;
  }
  mt_describe (pass->tree, sample, copy, taps);
  return more;
}

static void
stream_image (size_t sample, void *data)
{
  Pass *pass = data;
  size_t chunk = pass->chunk_of[sample], copy = 0;
  ChunkProgress *progress = &pass->chunks[chunk];

  if (g_once_init_enter (&progress->begun)) {
    for (size_t i = 0; i < pass->n_outputs; i++)
      begin_part (pass, &pass->outputs[i], chunk);
    g_once_init_leave (&progress->begun, TRUE);
  }
  while (describe_copy (pass, sample, copy))
    copy++;
  if (g_atomic_int_dec_and_test (&progress->unfinished))
    for (size_t i = 0; i < pass->n_outputs; i++)
      end_part (pass, &pass->outputs[i], chunk);
}

static size_t
enrol (Pass *pass, MtWork *const *works, size_t count)
{
  const MtRun *run = pass->run;
  size_t taken = 0;

  for (size_t total = 0; taken < count; taken++) {
    MtWork *work = works[taken];
    MtBranch *leaf = mt_tree_grow (pass->tree, work->task->stage, work->inputs, &work->error);
    if (!leaf)
      continue;

    size_t bytes =
        run->data->n_samples * (work->task->count + 1) * leaf->node->cols * sizeof (float);
    if (total && total + bytes > run->memory)
      break;
    total += bytes;
    pass->outputs[pass->n_outputs++] =
        (Output){ work, leaf, g_new0 (Part, run->chunks->len), bytes > run->memory };
  }
  return taken;
}

size_t
mt_stream_pass (MtRun *run, MtWork *const *works, size_t count)
{
  g_autoptr (MtTree) tree = mt_tree_new (run);
  g_autofree Output *outputs = g_new (Output, count);
  g_autofree guint32 *chunk_of = g_new (guint32, run->data->n_samples);
  g_autofree ChunkProgress *chunks = g_new0 (ChunkProgress, run->chunks->len);
  Pass pass = { run, tree, outputs, 0, chunk_of, chunks };
  size_t taken = enrol (&pass, works, count);

  for (guint i = 0; i < run->chunks->len; i++) {
    chunks[i].unfinished = (gint) mt_run_chunk (run, i)->count;
    for (size_t j = 0; j < mt_run_chunk (run, i)->count; j++)
      chunk_of[mt_run_chunk (run, i)->first + j] = i;
  }
  MtDigest key = run->data->digest;

  for (size_t i = 0; i < pass.n_outputs; i++)
    mt_digest_add_digest (&key, outputs[i].work->task->digest);
  mt_run_pass (run, &(MtPass){ key, fetch_chunk, stream_image, NULL, "describing images", &pass });
  for (size_t i = 0; i < pass.n_outputs; i++) {
    outputs[i].work->rows = join_parts (run, outputs[i].work->task, outputs[i].parts);
    mt_tree_check (tree, outputs[i].leaf, &outputs[i].work->error);
  }
  return taken;
}
