#include "run/tree.h"
#include "base/pool.h"
#include "plan/flow.h"
#include "plugin/node.h"

static void
free_branch (void *data)
{
  MtBranch *branch = data;

  mt_node_free (branch->node);
  g_ptr_array_unref (branch->children);
  g_clear_error (&branch->error);
  g_free (branch);
}

MtTree *
mt_tree_new (MtRun *run)
{
  MtTree *tree = g_new (MtTree, 1);

  *tree = (MtTree){ run, g_ptr_array_new_with_free_func (free_branch) };
  g_mutex_init (&tree->mutex);
  return tree;
}

void
mt_tree_free (MtTree *tree)
{
  for (guint i = 0; i < tree->branches->len; i++) {
    const MtBranch *branch = tree->branches->pdata[i];

    mt_run_count (tree->run,
                  (MtNodeTime){ mt_node_class (branch->node), .apply_seconds = branch->seconds });
  }
  g_ptr_array_unref (tree->branches);
  g_mutex_clear (&tree->mutex);
  g_free (tree);
}

MtBranch *
mt_tree_grow (MtTree *tree, const MtStage *stage, MtWork *const *fits, GError **error)
{
  const MtDataset *data = tree->run->data;
  MtShape in = { MT_IMAGES, data->colour ? 3 : 1 };
  MtBranch *parent = NULL;

  for (guint i = 0; i < tree->branches->len; i++)
    if (((MtBranch *) tree->branches->pdata[i])->stage == stage)
      return tree->branches->pdata[i];
  if (stage->previous) {
    parent = mt_tree_grow (tree, stage->previous, fits, error);
    if (!parent)
      return NULL;
    in = (MtShape){ MT_DESCRIPTORS, parent->node->cols, (const char *const *) parent->node->names };
  }
  for (const MtStage *earlier = stage->previous; earlier; earlier = earlier->previous)
    fits++;

  MtNode *node = mt_work_open (*fits, data, in, error);
  if (!node)
    return NULL;

  MtBranch *branch = g_new (MtBranch, 1);
  *branch = (MtBranch){ stage, node, parent, g_ptr_array_new (), tree->branches->len };
  g_ptr_array_add (tree->branches, branch);
  if (parent)
    g_ptr_array_add (parent->children, branch);
  return branch;
}

void
mt_tree_record (MtTree *tree, MtBranch *branch, size_t sample, double seconds, GError *error)
{
  if (error) {
    g_prefix_error (&error, "%s: ", tree->run->data->samples[sample].name);
    mt_step_blame (branch->stage->fit->step, &error);
  }
  g_mutex_lock (&tree->mutex);
  branch->seconds += seconds;
  if (error && (!branch->error || sample < branch->failed_sample)) {
    g_clear_error (&branch->error);
    branch->error = g_steal_pointer (&error);
    branch->failed_sample = sample;
  }
  g_mutex_unlock (&tree->mutex);
  g_clear_error (&error);
}

gboolean
mt_tree_check (MtTree *tree, const MtBranch *branch, GError **error)
{
  const GError *first = NULL;

  g_mutex_lock (&tree->mutex);
  for (; branch; branch = branch->parent)
    first = branch->error ? branch->error : first;
  if (first && error)
    *error = g_error_copy (first);
  g_mutex_unlock (&tree->mutex);
  return !first;
}

/* A branch's work on one image. */
typedef struct {
  gboolean active;
  void *sums;
  double seconds;
  GError *error;
} Visit;

typedef struct {
  MtSink sink;
  const MtTap *taps;
  Visit *visits;
  const MtBranch *root;
  const MtImage *image;
  GPtrArray *buffers; /* a block for each depth, which the reducers there take turns with */
  double downstream_seconds;
} Flow;

static MtMatrix
buffer_at (Flow *flow, guint depth, size_t rows, size_t cols)
{
  if (depth == flow->buffers->len)
    g_ptr_array_add (flow->buffers, NULL);

  MtMatrix **buffer = (MtMatrix **) &flow->buffers->pdata[depth];
  if (!*buffer || (*buffer)->cols < cols) {
    mt_matrix_free (*buffer);
    *buffer = mt_matrix_new (MT_BLOCK_ROWS, cols);
  }
  return (MtMatrix){ rows, cols, (*buffer)->row };
}

static void
pass_on (Flow *flow, const MtBranch *from, const MtBlock *block, guint depth)
{
  MtSink *sink = flow->taps[from->index].sink;

  if (sink)
    sink->push (sink, block);
  for (guint i = 0; i < from->children->len; i++) {
    const MtBranch *branch = from->children->pdata[i];
    const MtNode *node = branch->node;
    Visit *visit = &flow->visits[branch->index];
    if (!visit->active || visit->error)
      continue;

    double started = mt_pool_clock ();
    if (visit->sums) {
      mt_node_class (node)->accumulate (node, visit->sums, block);
      visit->seconds += mt_pool_clock () - started;
      continue;
    }

    MtBlock reduced = { buffer_at (flow, depth, block->values.rows, node->cols), block->centres,
                        block->width, block->height };
    gboolean applied = mt_node_apply_block (node, &block->values, &reduced.values, &visit->error);
    visit->seconds += mt_pool_clock () - started;
    if (applied)
      pass_on (flow, branch, &reduced, depth + 1);
  }
}

static void
push (MtSink *sink, const MtBlock *block)
{
  Flow *flow = (Flow *) sink;
  double started = mt_pool_clock ();

  for (size_t first = 0; first < block->values.rows; first += MT_BLOCK_ROWS)
    pass_on (flow, flow->root,
             &(MtBlock){ mt_matrix_slice (&block->values, first, MT_BLOCK_ROWS),
                         block->centres + first, flow->image->width, flow->image->height },
             0);
  flow->downstream_seconds += mt_pool_clock () - started;
}

static void
extract (Flow *flow, const MtBranch *root, const MtImage *whole)
{
  Visit *visit = &flow->visits[root->index];
  MtImage image = mt_image_channel (whole, root->stage->channel);
  double started = mt_pool_clock ();

  flow->root = root;
  flow->image = whole;
  flow->downstream_seconds = 0;
  if (mt_node_class (root->node)->measure)
    mt_node_measure (root->node, &image, flow->taps[root->index].vector, &visit->error);
  else
    mt_node_extract (root->node, &image, &flow->sink, &visit->error);
  visit->seconds += mt_pool_clock () - started - flow->downstream_seconds;
}

static gboolean
begin_visits (const MtTree *tree, const MtTap *taps, Visit *visits)
{
  gboolean any = FALSE;

  for (guint i = tree->branches->len; i-- > 0;) {
    const MtBranch *branch = tree->branches->pdata[i];

    visits[i].active |= taps[i].vector || taps[i].sink;
    if (visits[i].active && branch->parent)
      visits[branch->parent->index].active = TRUE;
    if (visits[i].active && mt_node_class (branch->node)->kind == MT_ENCODER)
      visits[i].sums = mt_alloc0 (branch->node->sums_size, 1);
    any |= visits[i].active;
  }
  return any;
}

static void
end_visit (MtTree *tree, MtBranch *branch, size_t sample, Visit *visit, float *vector)
{
  double started = mt_pool_clock ();

  if (visit->sums)
    mt_node_class (branch->node)->finish (branch->node, visit->sums, vector);
  if (vector && !visit->error)
    mt_check_finite (&(MtMatrix){ 1, branch->node->cols, &vector }, &visit->error);
  g_free (visit->sums);
  mt_tree_record (tree, branch, sample, visit->seconds + mt_pool_clock () - started, visit->error);
}

void
mt_tree_flow (MtTree *tree, size_t sample, const MtTap *taps)
{
  g_autofree Visit *visits = g_new0 (Visit, tree->branches->len);
  if (!begin_visits (tree, taps, visits))
    return;

  g_autoptr (GError) unreadable = NULL;
  g_autoptr (MtImage) image = mt_dataset_load (tree->run->data, sample, &unreadable);
  g_autoptr (GPtrArray) buffers = g_ptr_array_new_with_free_func ((GDestroyNotify) mt_matrix_free);
  Flow flow = { { .push = push }, taps, visits, .buffers = buffers };

  for (guint i = 0; i < tree->branches->len; i++) {
    const MtBranch *branch = tree->branches->pdata[i];

    if (visits[i].active && !branch->parent && image)
      extract (&flow, branch, image);
    else if (visits[i].active && !branch->parent)
      visits[i].error = g_error_copy (unreadable);
  }
  for (guint i = 0; i < tree->branches->len; i++)
    if (visits[i].active)
      end_visit (tree, tree->branches->pdata[i], sample, &visits[i], taps[i].vector);
}
