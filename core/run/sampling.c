/* Each image has one random order of its descriptors, and every sample takes the first few of
 * that. So folds share what is drawn, and yet no fold's sample depends on another fold. */
#include "run/sampling.h"
#include "base/pool.h"
#include "plugin/node.h"
#include "run/progress.h"
#include "run/tree.h"
#include <microtome/random.h>
#include <string.h>

/* What is drawn from one extractor. Each array has an entry for every sample of the data. */
typedef struct {
  size_t *quotas;
  MtState **drawn;
} Pool;

typedef struct {
  MtTree *tree;
  GArray *pools; /* one for each branch */
  gint done;
} Pass;

typedef struct {
  size_t number, row;
} Pick;

typedef struct {
  MtSink sink;
  const Pick *picks; /* by ascending number */
  size_t n_picks, taken, seen;
  float *values;
} Collector;

static void
collect (MtSink *sink, const MtBlock *block)
{
  Collector *collector = (Collector *) sink;
  size_t cols = block->values.cols;

  for (size_t i = 0; i < block->values.rows; i++, collector->seen++)
    if (collector->taken < collector->n_picks &&
        (sink->picks || collector->picks[collector->taken].number == collector->seen))
      memcpy (collector->values + collector->picks[collector->taken++].row * cols,
              block->values.row[i], cols * sizeof (float));
}

static int
compare_picks (const void *a, const void *b)
{
  size_t first = ((const Pick *) a)->number, second = ((const Pick *) b)->number;

  return (first > second) - (first < second);
}

static size_t
number_at (GHashTable *moved, size_t place)
{
  size_t from_one = GPOINTER_TO_SIZE (g_hash_table_lookup (moved, GSIZE_TO_POINTER (place)));

  return from_one ? from_one - 1 : place;
}

/* The first @count of a random order of @total: a shuffle that stores only what it moved. */
static Pick *
draw_picks (MtRandom random, size_t total, size_t count)
{
  g_autoptr (GHashTable) moved = g_hash_table_new (NULL, NULL);
  Pick *picks = g_new (Pick, count + 1);

  for (size_t i = 0; i < count; i++) {
    size_t other = i + mt_random_below (&random, total - i);

    picks[i] = (Pick){ number_at (moved, other), i };
    g_hash_table_insert (moved, GSIZE_TO_POINTER (other),
                         GSIZE_TO_POINTER (number_at (moved, i) + 1));
  }
  qsort (picks, count, sizeof *picks, compare_picks);
  return picks;
}

static MtState *
draw (const MtNode *node, const MtImage *image, MtRandom random, size_t quota, GError **error)
{
  const MtNodeClass *class = mt_node_class (node);
  Collector counter = { { .push = collect } };

  if (class->count ? !class->count (node->params, image, &counter.seen, error)
                   : !mt_node_extract (node, image, &counter.sink, error))
    return NULL;

  size_t count = MIN (quota, counter.seen);
  g_autoptr (MtState) state = mt_state_new ();
  g_autofree Pick *picks = draw_picks (random, counter.seen, count);
  g_autofree size_t *numbers = g_new (size_t, count + 1);
  Collector collector = { { class->count ? numbers : NULL, count, collect },
                          picks,
                          count,
                          .values = mt_state_add (state, "rows", MT_FLOAT, count, node->cols) };

  for (size_t i = 0; i < count; i++)
    numbers[i] = picks[i].number;
  if (!mt_node_extract (node, image, &collector.sink, error))
    return NULL;
  if (collector.taken < count) {
    mt_fail (error, "it gave fewer descriptors than it had counted");
    return NULL;
  }

  g_autoptr (MtMatrix) rows = mt_state_get_matrix (state, "rows");
  return mt_check_finite (rows, error) ? g_steal_pointer (&state) : NULL;
}

static void
sample_image (size_t sample, void *data)
{
  Pass *pass = data;
  const MtRun *run = pass->tree->run;
  MtRandom random = mt_random_stream (run->evaluate->seed, run->data->samples[sample].digest.low);
  g_autoptr (MtImage) image = NULL;

  for (guint i = 0; i < pass->pools->len; i++) {
    const Pool *pool = &g_array_index (pass->pools, Pool, i);
    MtBranch *branch = pass->tree->branches->pdata[i];
    GError *error = NULL;
    if (!pool->quotas[sample] || !mt_tree_check (pass->tree, branch, NULL))
      continue;

    image = image ? image : mt_dataset_load (run->data, sample, &error);
    double started = mt_pool_clock ();
    if (image) {
      MtImage channel = mt_image_channel (image, branch->stage->channel);

      pool->drawn[sample] = draw (branch->node, &channel, random, pool->quotas[sample], &error);
    }
    mt_tree_record (pass->tree, branch, sample, mt_pool_clock () - started, error);
  }
  mt_progress ("sampling descriptors", g_atomic_int_add (&pass->done, 1) + 1, run->data->n_samples);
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
  if (!*branch)
    return 0;
  if ((*branch)->index == pass->pools->len)
    g_array_append_vals (
        pass->pools,
        &(Pool){ g_new0 (size_t, run->data->n_samples), g_new0 (MtState *, run->data->n_samples) },
        1);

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
  mt_progress ("sampling descriptors", 0, run->data->n_samples);
  mt_parallel_for (run->data->n_samples, sample_image, &pass);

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
