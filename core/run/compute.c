#include "run/compute.h"
#include "base/pool.h"
#include "plan/flow.h"
#include "plugin/node.h"
#include "plugin/selector.h"
#include "run/search.h"
#include "run/stream.h"
#include "run/view.h"
#include <math.h>
#include <string.h>

static void
compute_table (MtRun *run, MtWork *work)
{
  const MtMatrix *table = run->data->table;

  work->rows = mt_rows_new (MT_VECTORS, mt_matrix_new_unplaced (table->rows, table->cols));
  memcpy ((void *) work->rows->x->row, (void *) table->row, table->rows * sizeof *table->row);
  work->rows->names = g_strdupv (run->data->form.names);
}

/* The node of the second input, for the rows of the first. */
static MtNode *
open_for_rows (const MtRun *run, MtWork *work)
{
  g_autoptr (MtNode) node = mt_work_open (work->inputs[1], run->data,
                                          mt_rows_shape (work->inputs[0]->rows), &work->error);

  if (node && work->task->keep && !mt_selector_open (node, work->task->keep, &work->error))
    return NULL;
  return g_steal_pointer (&node);
}

static void
compute_apply (MtRun *run, MtWork *work)
{
  const MtRows *in = work->inputs[0]->rows;
  double started = mt_pool_clock ();
  g_autoptr (MtNode) node = open_for_rows (run, work);
  work->rows = node ? mt_rows_make (run, in->flow, in->x->rows, node->cols, &work->error) : NULL;
  if (!work->rows)
    return;
  work->rows->names = g_steal_pointer (&node->names);
  work->rows->owners = g_memdup2 (in->owners, in->x->rows * sizeof *in->owners);
  if (!mt_node_apply_into (node, in->x, work->rows->x, &work->error))
    mt_step_blame (work->task->inputs[1]->step, &work->error);
  mt_run_count (run,
                (MtNodeTime){ mt_node_class (node), .apply_seconds = mt_pool_clock () - started });
}

/* A branch's columns keep their names unless one would then stand twice. */
static GStrv
join_names (const MtWork *work, GStrv channels, gboolean prefixed)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  g_autoptr (GHashTable) taken = g_hash_table_new (g_str_hash, g_str_equal);

  for (size_t i = 0; i < work->task->n_inputs; i++) {
    MtShape part = mt_rows_shape (work->inputs[i]->rows);

    for (size_t j = 0; j < part.cols; j++) {
      g_autofree char *name = mt_column_name (part.names, j);
      g_autofree char *long_name = channels ? g_strconcat (channels[i], ".", name, NULL)
                                            : g_strdup_printf ("branch%zu.%s", i + 1, name);

      if (!prefixed && part.names && !g_hash_table_add (taken, (void *) part.names[j]))
        return join_names (work, channels, TRUE);
      g_strv_builder_add (names, prefixed || !part.names ? long_name : name);
    }
  }
  return g_strv_builder_end (names);
}

static void
join_row (size_t row, void *data)
{
  const MtWork *work = data;
  float *end = work->rows->x->row[row];

  for (size_t i = 0; i < work->task->n_inputs; i++) {
    const MtMatrix *part = work->inputs[i]->rows->x;

    end = mempcpy (end, part->row[row % part->rows], part->cols * sizeof *end);
  }
}

/* A branch with fewer copies than another repeats its rows. */
static void
compute_join (MtRun *run, MtWork *work)
{
  GStrv channels = work->task->count ? run->data->form.names : NULL;
  size_t rows = 0, cols = 0;

  for (size_t i = 0; i < work->task->n_inputs; i++) {
    rows = MAX (rows, work->inputs[i]->rows->x->rows);
    cols += work->inputs[i]->rows->x->cols;
  }
  work->rows = mt_rows_make (run, MT_VECTORS, rows, cols, &work->error);
  if (!work->rows)
    return;
  work->rows->names = join_names (work, channels, channels != NULL);
  mt_parallel_for (rows, join_row, work);
}

static void
compute_view (MtRun *run, MtWork *work)
{
  work->view = mt_view_new (run, work, &work->error);
}

static MtState *
learn (MtRun *run, MtWork *work, const MtTraining *training)
{
  double started = mt_pool_clock ();
  MtState *state = mt_node_learn (work->task->config, training, &work->error);

  if (!state)
    mt_step_blame (work->task->step, &work->error);
  mt_run_count (run,
                (MtNodeTime){ work->task->config->class, mt_pool_clock () - started, .fits = 1 });
  return state;
}

static void
compute_fit (MtRun *run, MtWork *work)
{
  const MtTask *task = work->task;
  const MtNodeClass *class = task->config->class;
  if (task->given || !class->fit) {
    work->state = task->given ? mt_state_ref (task->given) : mt_state_new ();
    return;
  }

  MtTraining training = mt_view_training (work->inputs[0]->view, class, run->evaluate->seed);
  size_t n_holdouts = task->n_inputs / 2;
  g_autofree MtHoldout *holdouts = g_new (MtHoldout, n_holdouts);
  g_autofree MtTraining *inner = g_new (MtTraining, n_holdouts);

  for (size_t i = 0; i < n_holdouts; i++) {
    const MtTraining *validation = &work->inputs[2 * i + 2]->view->training;

    inner[i] = mt_view_training (work->inputs[2 * i + 1]->view, class, run->evaluate->seed);
    holdouts[i] = (MtHoldout){ &inner[i], validation->x, validation->labels };
  }
  training.holdouts = holdouts;
  training.n_holdouts = n_holdouts;
  training.metric = n_holdouts ? run->evaluate->metric : 0;
  training.wanted = MIN (task->count, training.shape.cols);
  work->state = learn (run, work, &training);
}

static void
compute_classify (MtRun *run, MtWork *work)
{
  const MtTask *task = work->task;
  const MtNodeClass *class = task->config->class;
  const MtSet *targets = &task->targets->set;
  MtTraining training = mt_view_training (work->inputs[0]->view, class, run->evaluate->seed);

  training.search = task->search;
  g_autoptr (MtState) fitted = learn (run, work, &training);
  double started = mt_pool_clock ();
  g_autoptr (MtNode) node = fitted ? mt_work_open (&(MtWork){ task, .state = fitted }, run->data,
                                                   training.shape, &work->error)
                                   : NULL;
  if (!node)
    return;

  work->state = mt_state_new ();
  *(gint32 *) mt_state_add (work->state, "features", MT_INT32, 1, 1) = (gint32) training.shape.cols;
  mt_state_add (work->state, "probabilities", MT_FLOAT, targets->count, node->cols);

  g_autoptr (MtMatrix) in =
      mt_matrix_pick (work->inputs[1]->rows->x, targets->samples, targets->count);
  g_autoptr (MtMatrix) out = mt_state_get_matrix (work->state, "probabilities");
  if (!mt_node_apply_into (node, in, out, &work->error))
    mt_step_blame (task->step, &work->error);
  mt_run_count (run, (MtNodeTime){ class, .apply_seconds = mt_pool_clock () - started });

  const MtArray *errors = mt_state_get (fitted, "errors");
  if (errors && (class->traits & MT_SHOWS_ERRORS))
    memcpy (mt_state_add (work->state, errors->name, errors->type, errors->rows, errors->cols),
            errors->data, mt_array_bytes (errors));
}

static void
compute_selection (MtRun *run, MtWork *work)
{
  g_autoptr (MtNode) node = open_for_rows (run, work);
  if (!node)
    return;

  MtRanking ranking = mt_ranking_get (node->state);
  work->state = mt_state_new ();
  mt_state_add_texts (work->state, "names", (const char *const *) node->names);
  *(gint32 *) mt_state_add (work->state, "of", MT_INT32, 1, 1) = (gint32) node->in.cols;

  double *scores = mt_state_add (work->state, "scores", MT_DOUBLE, 1, node->cols);
  for (size_t i = 0; i < node->cols; i++)
    scores[i] = i < ranking.count ? ranking.scores[i] : NAN;
}

/* A name that an earlier selection has gets the number of its own. */
static void
compute_selections (MtRun *run, MtWork *work)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autoptr (GHashTable) taken = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GArray) scores = g_array_new (FALSE, FALSE, sizeof (double));

  work->state = mt_state_new ();
  gint32 *of = mt_state_add (work->state, "of", MT_INT32, 1, 1);

  for (size_t i = 0; i < work->task->n_inputs; i++) {
    const MtState *part = work->inputs[i]->state;
    g_auto (GStrv) own = mt_state_get_texts (part, "names");

    for (char **name = own; *name; name++) {
      g_ptr_array_add (names, g_hash_table_contains (taken, *name)
                                  ? g_strdup_printf ("%s#%zu", *name, i + 1)
                                  : g_strdup (*name));
      g_hash_table_add (taken, names->pdata[names->len - 1]);
    }
    g_array_append_vals (scores, mt_state_get (part, "scores")->data, g_strv_length (own));
    *of += *(const gint32 *) mt_state_get (part, "of")->data;
  }
  mt_state_add_texts (work->state, "names", (const char *const *) names->pdata);
  memcpy (mt_state_add (work->state, "scores", MT_DOUBLE, 1, scores->len), scores->data,
          scores->len * sizeof (double));
}

static void
compute_preview (MtRun *run, MtWork *work)
{
  const MtMatrix *x = work->inputs[0]->rows->x;
  size_t cols = MIN (x->cols, 2);

  work->state = mt_state_new ();
  float *values = mt_state_add (work->state, "space", MT_FLOAT, run->data->n_samples, cols);

  for (size_t i = 0; i < run->data->n_samples; i++)
    memcpy (values + i * cols, x->row[i], cols * sizeof *values);
}

/* Other rows are quick to make again, and large. */
gboolean
mt_task_is_cached (const MtTask *task)
{
  return mt_task_is_kept (task) && task->kind >= MT_TASK_FIT && task->n_inputs;
}

gboolean
mt_task_is_stored (const MtRun *run, const MtTask *task)
{
  if (task->kind == MT_TASK_STREAM)
    return mt_stream_is_stored (run, task);
  return mt_task_is_cached (task) && mt_cache_has (run->cache, task->digest);
}

gboolean
mt_work_load (MtRun *run, MtWork *work)
{
  const MtTask *task = work->task;

  if (task->kind == MT_TASK_STREAM)
    work->rows = mt_stream_load (run, task);
  else
    work->state = mt_cache_load (run->cache, task->digest);
  if (work->state && task->config)
    mt_run_count (run, (MtNodeTime){ task->config->class, .cached_fits = 1 });
  return work->rows || work->state;
}

void
mt_work_compute (MtRun *run, MtWork *work)
{
  static void (*const computers[]) (MtRun *, MtWork *) = {
    [MT_TASK_TABLE] = compute_table,
    [MT_TASK_APPLY] = compute_apply,
    [MT_TASK_JOIN] = compute_join,
    [MT_TASK_VIEW] = compute_view,
    [MT_TASK_FIT] = compute_fit,
    [MT_TASK_CLASSIFY] = compute_classify,
    [MT_TASK_CURVE] = mt_compute_curve,
    [MT_TASK_DECIDE] = mt_compute_decision,
    [MT_TASK_SELECTION] = compute_selection,
    [MT_TASK_SELECTIONS] = compute_selections,
    [MT_TASK_PREVIEW] = compute_preview,
  };

  computers[work->task->kind](run, work);
  if (!work->error && mt_task_is_cached (work->task))
    mt_cache_store (run->cache, work->task->digest, work->state);
}

void
mt_work_clear (MtWork *work)
{
  g_clear_pointer (&work->state, mt_state_unref);
  g_clear_pointer (&work->rows, mt_rows_unref);
  g_clear_pointer (&work->view, mt_view_free);
}
