#include "run/predict.h"
#include "plan/route.h"
#include "plugin/node.h"
#include "run/executor.h"
#include <string.h>

static MtState *
stored_state (const MtNodeClass *class, size_t place, const void *data, GError **error)
{
  const MtModel *model = data;
  const MtFitted *fit =
      place < model->fits->len ? &g_array_index (model->fits, MtFitted, place) : NULL;

  if (fit && g_str_equal (fit->class->name, class->name))
    return fit->state;
  mt_refuse (error, "%s: it is damaged: its nodes are not those of its pipeline",
             model->spec->path);
  return NULL;
}

/* Some of a batch's samples, with the model's classes. It owns nothing. */
static MtDataset
part_of (const MtModel *model, const MtDataset *batch, size_t first, size_t count, MtMatrix *table)
{
  MtDataset part = *batch;

  mt_digest_add_number (&part.digest, first);
  mt_digest_add_number (&part.digest, count);

  part.samples += first;
  part.n_samples = count;
  part.classes = model->classes;
  part.n_classes = g_strv_length (model->classes);
  if (batch->table) {
    *table = mt_matrix_slice (batch->table, first, count);
    part.table = table;
  }
  return part;
}

static gboolean
classify (const MtModel *model, const MtDataset *data, MtCache *cache, float **out, GError **error)
{
  const MtSpec *spec = model->spec;
  g_autoptr (MtRun) run = mt_run_new (data, &spec->evaluate, cache, G_MAXSIZE);
  g_autoptr (MtGraph) graph = mt_graph_new (data, &spec->evaluate, NULL);
  g_autoptr (MtExecutor) executor = mt_executor_new (run);
  const MtTask *task =
      mt_plan_prediction (graph, spec->variants->pdata[0], stored_state, model, error);

  if (!task)
    return FALSE;

  const MtWork *work = mt_executor_hold (executor, task);

  mt_executor_run (executor);
  for (size_t i = 0; !work->error && i < data->n_samples; i++)
    memcpy (out[i], work->rows->x->row[i], data->n_classes * sizeof (float));
  return mt_work_check (work, error);
}

typedef struct {
  const MtModel *model;
  const MtDataset *batch;
  MtCache *cache;
  MtMatrix *out;
  GPtrArray *failures;
} Prediction;

/* A refusal ends the work on all samples, so halving finds those that cause it. */
static gboolean
predict_range (const Prediction *job, size_t first, size_t count, GError **error)
{
  MtMatrix table;
  MtDataset part = part_of (job->model, job->batch, first, count, &table);
  g_autoptr (GError) cause = NULL;

  if (!count || classify (job->model, &part, job->cache, job->out->row + first, &cause))
    return TRUE;
  if (!g_error_matches (cause, MT_ERROR, MT_ERROR_INPUT))
    return mt_first_error (&cause, 1, error);
  if (count > 1)
    return predict_range (job, first, count / 2, error) &&
           predict_range (job, first + count / 2, count - count / 2, error);
  g_ptr_array_add (job->failures, g_strdup (cause->message));
  job->out->row[first] = NULL;
  return TRUE;
}

MtMatrix *
mt_predict (const MtModel *model, const MtDataset *batch, MtCache *cache, GPtrArray *failures,
            GError **error)
{
  g_autoptr (MtMatrix) out = mt_matrix_new (batch->n_samples, g_strv_length (model->classes));
  Prediction job = { model, batch, cache, out, failures };

  /* Without a cache a slide goes alone, so that no other's failure makes it start again. */
  for (size_t first = 0, end = 1; first < batch->n_samples; first = end++) {
    while (end < batch->n_samples &&
           (cache || !(batch->samples[first].tiled || batch->samples[end].tiled)))
      end++;
    if (!predict_range (&job, first, end - first, error))
      return NULL;
  }
  return g_steal_pointer (&out);
}

/* Sets *@shape to what the task gives. */
static gboolean
open_nodes (const MtDataset *data, const MtTask *task, MtShape *shape, size_t *longest,
            GError **error)
{
  size_t first_fit = task->kind == MT_TASK_APPLY    ? 1
                     : task->kind == MT_TASK_STREAM ? 0
                                                    : task->n_inputs;

  *shape = first_fit
               ? (MtShape){ MT_VECTORS }
               : mt_form_shape (&data->form, task->stage ? task->stage->channel : MT_ALL_CHANNELS);
  for (size_t i = 0; i < first_fit; i++) {
    MtShape part;

    if (!open_nodes (data, task->inputs[i], &part, longest, error))
      return FALSE;
    shape->cols += part.cols;
  }
  for (size_t i = first_fit; i < task->n_inputs; i++) {
    const MtTask *fit = task->inputs[i];
    g_autoptr (MtNode) node =
        mt_work_open (&(MtWork){ fit, .state = fit->given }, data, *shape, error);

    if (!node)
      return FALSE;
    *shape = (MtShape){ mt_class_output (fit->config->class, shape->flow), node->cols };
  }
  *longest = MAX (*longest, shape->cols);
  return TRUE;
}

size_t
mt_predict_check (const MtModel *model, GError **error)
{
  MtMatrix table = { 0, model->form.cols };
  MtDataset nothing = { .form = model->form,
                        .n_classes = g_strv_length (model->classes),
                        .table = model->form.flow == MT_VECTORS ? &table : NULL };
  g_autoptr (MtGraph) graph = mt_graph_new (&nothing, &model->spec->evaluate, NULL);
  const MtTask *task =
      mt_plan_prediction (graph, model->spec->variants->pdata[0], stored_state, model, error);
  size_t longest = 0;
  MtShape shape;

  return task && open_nodes (&nothing, task, &shape, &longest, error) ? longest : 0;
}
