/* Each image has one random order of its descriptors, and every sample takes the first few of
 * that. So folds share what is drawn, and yet no fold's sample depends on another fold. */
#include "run/sampling.h"
#include "base/pool.h"
#include "plugin/node.h"
#include "run/draw.h"
#include "run/pack.h"

/* What is drawn from one extractor. Each array has an entry for every sample of the data. */
typedef struct {
  size_t *quotas;
  MtState **drawn;
} Pool;

typedef struct {
  MtTree *tree;
  GArray *pools; /* one for each branch; a preprocessor's is empty */
  MtDigest key;
} Pass;

static void
sample_image (size_t sample, void *data)
{
  Pass *pass = data;
  const MtRun *run = pass->tree->run;
  MtRandom random = mt_random_stream (run->evaluate->seed, run->data->samples[sample].digest.low);

  for (guint i = 0; i < pass->pools->len; i++) {
    const Pool *pool = &g_array_index (pass->pools, Pool, i);
    MtBranch *branch = pass->tree->branches->pdata[i];
    GError *error = NULL;
    if (!pool->quotas[sample] || !mt_tree_check (pass->tree, branch, NULL))
      continue;

    double started = mt_pool_clock ();

    pool->drawn[sample] = mt_draw (run->data, sample, branch, random, pool->quotas[sample], &error);
    mt_tree_record (pass->tree, branch, sample, mt_pool_clock () - started, error);
  }
}

static MtDigest
chunk_key (const Pass *pass, size_t chunk)
{
  MtDigest key = pass->key;

  mt_digest_add_number (&key, chunk);
  return key;
}

/* An array for each pool and sample that has a quota, in that order. */
static void
share_chunk (size_t index, void *data)
{
  const Pass *pass = data;
  const MtChunk *chunk = mt_run_chunk (pass->tree->run, index);
  g_autoptr (MtState) all = mt_state_new ();
  g_autoptr (GBytes) outlived = g_bytes_new_static ("", 1);

  for (guint i = 0; i < pass->pools->len; i++) {
    const Pool *pool = &g_array_index (pass->pools, Pool, i);

    for (size_t sample = chunk->first; sample < chunk->first + chunk->count; sample++)
      if (pool->drawn[sample])
        mt_state_borrow (all, mt_state_at (pool->drawn[sample], 0), outlived);
      else if (pool->quotas[sample])
        return;
  }

  g_autoptr (GBytes) bytes = mt_state_pack (all, chunk_key (pass, index));

  mt_team_put (chunk_key (pass, index), bytes);
}

static gboolean
fetch_chunk (size_t index, void *data)
{
  const Pass *pass = data;
  const MtChunk *chunk = mt_run_chunk (pass->tree->run, index);
  g_autoptr (GBytes) bytes = mt_team_get (chunk_key (pass, index));
  g_autoptr (MtState) all = bytes ? mt_state_unpack (bytes, chunk_key (pass, index)) : NULL;
  size_t next = 0;

  for (guint i = 0; all && i < pass->pools->len; i++) {
    const Pool *pool = &g_array_index (pass->pools, Pool, i);

    for (size_t sample = chunk->first; sample < chunk->first + chunk->count; sample++)
      if (pool->quotas[sample])
        mt_state_borrow (pool->drawn[sample] = mt_state_new (), mt_state_at (all, next++), bytes);
  }
  return all != NULL;
}

/* Equally many for each member; a seeded choice of them gives one more. */
static size_t *
share_out (const MtTask *task, int seed)
{
  size_t members = task->members->set.count;
  MtRandom random = mt_random_stream (seed, task->members->content.low);
  g_autofree guint32 *order = mt_random_permutation (&random, members);
  size_t *quotas = g_new (size_t, members);

  for (size_t i = 0; i < members; i++)
    quotas[order[i]] = task->count / members + (i < task->count % members);
  return quotas;
}

/* Returns the bytes that the task adds to the pass. */
static size_t
enrol (Pass *pass, MtWork *work, MtBranch **branch)
{
  const MtRun *run = pass->tree->run;
  const MtSet *set = &work->task->members->set;
  size_t added = 0;

  *branch = mt_tree_grow (pass->tree, work->task->stage, work->inputs, &work->error);
  while (pass->pools->len < pass->tree->branches->len)
    g_array_append_vals (
        pass->pools,
        &(Pool){ g_new0 (size_t, run->data->n_samples), g_new0 (MtState *, run->data->n_samples) },
        1);
  if (!*branch)
    return 0;

  size_t *pooled = g_array_index (pass->pools, Pool, (*branch)->index).quotas;
  g_autofree size_t *quotas = share_out (work->task, run->evaluate->seed);
  for (size_t i = 0; i < set->count; i++)
    if (quotas[i] > pooled[set->samples[i]]) {
      added += quotas[i] - pooled[set->samples[i]];
      pooled[set->samples[i]] = quotas[i];
    }
  return added * (*branch)->node->cols * sizeof (float) + work->task->count * 2 * sizeof (float *);
}

static MtRows *
gather (const Pool *pool, const MtTask *task, const MtNode *node, int seed)
{
  const MtSet *set = &task->members->set;
  g_autofree size_t *quotas = share_out (task, seed);
  size_t total = 0, row = 0;

  for (size_t i = 0; i < set->count; i++) {
    quotas[i] =
        quotas[i] ? MIN (quotas[i], mt_state_at (pool->drawn[set->samples[i]], 0)->rows) : 0;
    total += quotas[i];
  }

  MtRows *rows = mt_rows_new (MT_DESCRIPTORS, mt_matrix_new_unplaced (total, node->cols));
  rows->names = g_strdupv (node->names);
  rows->owners = g_new (guint32, total + 1);
  for (size_t i = 0; i < set->count; i++) {
    MtState *drawn = pool->drawn[set->samples[i]];

    for (size_t j = 0; j < quotas[i]; j++, row++) {
      rows->x->row[row] = (float *) mt_state_at (drawn, 0)->data + j * node->cols;
      rows->owners[row] = i;
    }
    if (quotas[i])
      g_ptr_array_add (rows->states, mt_state_ref (drawn));
  }
  return rows;
}

size_t
mt_sample_pass (MtRun *run, MtWork *const *works, size_t count)
{
  g_autoptr (MtTree) tree = mt_tree_new (run);
  g_autoptr (GArray) pools = g_array_new (FALSE, FALSE, sizeof (Pool));
  g_autofree MtBranch **branches = g_new (MtBranch *, count);
  Pass pass = { tree, pools };
  size_t taken = 0;

  /* Half of the budget: the fits that follow need room of their own. */
  for (size_t bytes = 0; taken < count && bytes <= run->memory / 2; taken++)
    bytes += enrol (&pass, works[taken], &branches[taken]);
  pass.key = run->data->digest;
  for (size_t i = 0; i < taken; i++)
    mt_digest_add_digest (&pass.key, works[i]->task->digest);
  mt_run_pass (run, &(MtPass){ pass.key, fetch_chunk, sample_image, share_chunk,
                               "sampling descriptors", &pass });

  for (size_t i = 0; i < taken; i++) {
    if (!branches[i] || !mt_tree_check (tree, branches[i], &works[i]->error))
      continue;
    works[i]->rows = gather (&g_array_index (pools, Pool, branches[i]->index), works[i]->task,
                             branches[i]->node, run->evaluate->seed);
    if (!works[i]->rows->x->rows)
      mt_refuse (&works[i]->error, "%s finds no descriptors in the training images",
                 mt_node_class (branches[i]->node)->name);
  }
  for (guint i = 0; i < pools->len; i++) {
    Pool *pool = &g_array_index (pools, Pool, i);

    for (size_t sample = 0; sample < run->data->n_samples; sample++)
      mt_state_unref (pool->drawn[sample]);
    g_free (pool->drawn);
    g_free (pool->quotas);
  }
  return taken;
}
