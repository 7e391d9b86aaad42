#include "run/export.h"
#include "plan/route.h"
#include "run/describe.h"
#include "run/executor.h"
#include "run/progress.h"

typedef struct {
  MtSink sink;
  MtExportSink write;
  void *data;
  MtExported rows;
} Forwarder;

static int
compare_positions (const void *a, const void *b, void *data)
{
  const MtSample *samples = data;
  guint32 first = samples[*(const guint32 *) a].position;
  guint32 second = samples[*(const guint32 *) b].position;

  return (first > second) - (first < second);
}

static guint32 *
users_order (const MtDataset *data)
{
  guint32 *order = g_new (guint32, data->n_samples);

  for (size_t i = 0; i < data->n_samples; i++)
    order[i] = i;
  g_qsort_with_data (order, (int) data->n_samples, sizeof *order, compare_positions, data->samples);
  return order;
}

static void
forward (MtSink *sink, const MtBlock *block)
{
  Forwarder *forwarder = (Forwarder *) sink;

  forwarder->rows.values = &block->values;
  forwarder->rows.centres = block->centres;
  forwarder->write (&forwarder->rows, forwarder->data);
}

static gboolean
export_descriptors (MtRun *run, MtExecutor *executor, const MtStage *last, Forwarder *forwarder,
                    GError **error)
{
  g_autoptr (GPtrArray) fits = g_ptr_array_new ();
  g_autoptr (MtTree) tree = mt_tree_new (run);

  for (const MtStage *stage = last; stage; stage = stage->previous)
    g_ptr_array_insert (fits, 0, mt_executor_hold (executor, stage->fit));
  mt_executor_run (executor);
  for (guint i = 0; i < fits->len; i++)
    if (!mt_work_check (fits->pdata[i], error))
      return FALSE;

  const MtBranch *leaf = mt_tree_grow (tree, last, (MtWork **) fits->pdata, error);
  if (!leaf)
    return FALSE;

  g_autofree MtTap *taps = g_new0 (MtTap, tree->branches->len);
  taps[leaf->index].sink = &forwarder->sink;
  forwarder->rows.names = (const char *const *) leaf->node->names;
  for (size_t i = 0; forwarder->write && i < run->data->n_samples; i++, forwarder->rows.samples++) {
    mt_progress ("writing descriptors", i, run->data->n_samples);
    mt_describe (tree, forwarder->rows.samples[0], 0, taps);
    if (!mt_tree_check (tree, leaf, error))
      return FALSE;
  }
  return TRUE;
}

gboolean
mt_export (MtRun *run, const MtVariant *variant, MtExportSink sink, void *data, GError **error)
{
  g_autoptr (MtGraph) graph = mt_graph_new (run->data, run->evaluate, NULL);
  g_autoptr (MtExecutor) executor = mt_executor_new (run);
  g_autofree guint32 *order = users_order (run->data);
  const MtStage *stage;
  const MtTask *task = mt_plan_features (graph, variant, &stage);

  if (!task)
    return export_descriptors (
        run, executor, stage, &(Forwarder){ { .push = forward }, sink, data, { .samples = order } },
        error);

  const MtWork *work = mt_executor_hold (executor, task);
  mt_executor_run (executor);
  if (!mt_work_check (work, error))
    return FALSE;

  g_autoptr (MtMatrix) values = mt_matrix_pick (work->rows->x, order, run->data->n_samples);
  if (sink)
    sink (&(MtExported){ values, (const char *const *) work->rows->names, order }, data);
  return TRUE;
}
