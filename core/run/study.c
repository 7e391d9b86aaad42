#include "run/study.h"
#include "base/memory.h"
#include "base/pool.h"
#include "plan/flow.h"
#include "plan/route.h"

#include "run/executor.h"
#include "run/search.h"
#include "spec/variants.h"
#include <string.h>

/* A variant on a split. */
typedef struct {
  MtGraph *graph;
  MtExecutor *executor;
  MtVariantResult *result;
  const MtSplit *split;
  MtOutcome *outcome;
  GError *error;
} Cell;

static gboolean
succeeded (Cell *cell, const MtWork *work)
{
  if (work->error && !cell->error)
    cell->error = g_error_copy (work->error);
  return !work->error;
}

static MtMatrix *
copy_matrix (const MtState *state, const char *name)
{
  const MtArray *array = mt_state_get (state, name);
  if (!array || array->type != MT_FLOAT)
    return NULL;

  MtMatrix *copy = mt_matrix_new (array->rows, array->cols);
  memcpy (copy->row[0], array->data, mt_array_bytes (array));
  return copy;
}

static size_t
number_in (const MtState *state, const char *name)
{
  return *(const gint32 *) mt_state_get (state, name)->data;
}

static void
take_predictions (const MtWork *work, void *data)
{
  Cell *cell = data;

  if (!succeeded (cell, work))
    return;
  cell->outcome->probabilities = copy_matrix (work->state, "probabilities");
  cell->outcome->features = number_in (work->state, "features");
}

static void
take_at_best (const MtWork *work, void *cell)
{
  if (succeeded (cell, work))
    ((Cell *) cell)->outcome->curve.at_best = copy_matrix (work->state, "probabilities");
}

static void
take_at_match (const MtWork *work, void *cell)
{
  if (succeeded (cell, work))
    ((Cell *) cell)->outcome->curve.at_match = copy_matrix (work->state, "probabilities");
}

static void
take_selection (const MtWork *work, void *data)
{
  Cell *cell = data;
  if (!succeeded (cell, work))
    return;

  const MtArray *scores = mt_state_get (work->state, "scores");
  cell->outcome->selection = (MtSelection){ scores->cols, number_in (work->state, "of"),
                                            mt_state_get_texts (work->state, "names"),
                                            g_memdup2 (scores->data, mt_array_bytes (scores)) };
}

static int
compare_exhibits (const void *a, const void *b)
{
  const MtExhibit *first = a, *second = b;

  if (first->kind != second->kind)
    return first->kind < second->kind ? -1 : 1;
  return memcmp (&first->digest, &second->digest, sizeof first->digest);
}

static void
take_exhibit (const MtWork *work, void *data)
{
  Cell *cell = data;
  const MtNodeClass *class = work->task->step->class;
  MtExhibitKind kind = work->task->kind == MT_TASK_PREVIEW  ? MT_EXHIBIT_SPACE
                       : (class->traits & MT_SHOWS_FILTERS) ? MT_EXHIBIT_FILTERS
                                                            : MT_EXHIBIT_ERRORS;
  static const char *const arrays[] = {
    [MT_EXHIBIT_FILTERS] = "filters", [MT_EXHIBIT_SPACE] = "space", [MT_EXHIBIT_ERRORS] = "errors"
  };
  MtMatrix *values = succeeded (cell, work) ? copy_matrix (work->state, arrays[kind]) : NULL;

  if (values)
    g_array_append_vals (cell->result->exhibits,
                         &(MtExhibit){ kind, class, work->task->digest, values }, 1);
  g_array_sort (cell->result->exhibits, compare_exhibits);
}

static void
ask_for_final (Cell *cell, size_t candidate, size_t keep, MtDone done)
{
  MtFinal final;
  gboolean planned = mt_plan_final (cell->graph, cell->result->variant, cell->split, candidate,
                                    (int) keep, &final, cell->error ? NULL : &cell->error);
  g_autoptr (GPtrArray) shown = final.shown;

  if (planned)
    mt_executor_ask (cell->executor, final.classify, done, cell);
  if (!planned || done != take_predictions)
    return;
  if (final.selection)
    mt_executor_ask (cell->executor, final.selection, take_selection, cell);
  for (guint i = 0; cell->split == cell->graph->splits->at && i < shown->len; i++)
    mt_executor_ask (cell->executor, shown->pdata[i], take_exhibit, cell);
}

static void
note_choices (const MtVariant *variant, size_t candidate, MtOutcome *outcome)
{
  g_autoptr (GPtrArray) steps = mt_steps_flatten (variant->steps);
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  g_autoptr (GStrvBuilder) values = g_strv_builder_new ();
  gboolean tuned = FALSE;

  for (guint i = 0; i < steps->len; i++) {
    const MtOption *option = mt_candidate_option (steps, candidate, steps->pdata[i]);

    g_strv_builder_addv (names, (const char **) option->tuned_names);
    g_strv_builder_addv (values, (const char **) option->tuned_values);
    tuned |= option->tuned_names[0] != NULL;
  }
  if (tuned) {
    outcome->tuned_names = g_strv_builder_end (names);
    outcome->tuned_values = g_strv_builder_end (values);
  }
}

static void
follow_decision (const MtWork *work, void *data)
{
  Cell *cell = data;
  MtCurve *curve = &cell->outcome->curve;
  if (!succeeded (cell, work))
    return;

  size_t candidate = mt_decision_read (work->state, curve);
  size_t keep = mt_decision_keep (cell->result->variant, candidate, curve);

  note_choices (cell->result->variant, candidate, cell->outcome);

  cell->graph->rank = cell->split - cell->graph->splits->at;
  if (curve->points) {

    ask_for_final (cell, candidate, curve->counts[curve->best], take_at_best);
    ask_for_final (cell, candidate, curve->counts[curve->match], take_at_match);
  }
  ask_for_final (cell, candidate, keep, take_predictions);
}

static void
ask_for_cell (Cell *cell)
{
  const MtVariant *variant = cell->result->variant;

  cell->graph->rank = cell->split - cell->graph->splits->at;
  if (!mt_variant_decides (variant)) {
    ask_for_final (cell, 0, 0, take_predictions);
    return;
  }

  MtTask *decision = mt_plan_decision (cell->graph, variant, cell->split, &cell->error);
  if (decision)
    mt_executor_ask (cell->executor, decision, follow_decision, cell);
}

gboolean
mt_study_feasible (const MtVariant *variant, const MtDataset *data, const MtSplits *splits,
                   GError **error)
{
  size_t rows = G_MAXSIZE;

  for (size_t i = 0; i < splits->count; i++)
    rows = MIN (rows, splits->at[i].train.count);
  return mt_flow_feasible (variant, data, rows, error);
}

MtResults *
mt_study (MtRun *run, const MtSpec *spec, const MtSplits *splits, GError **error)
{
  size_t n_variants = spec->variants->len, finished = 0, tested = 0;

  for (size_t s = 0; s < splits->count; s++)
    tested += splits->at[s].test.count;
  if (!mt_memory_check (
          (double) n_variants * (double) tested *
              (double) (run->data->n_classes * sizeof (float) + 2 * sizeof (float *)),
          "that is for the predictions alone: compare fewer variants, or repeat less often", error))
    return NULL;
  g_autoptr (MtGraph) graph = mt_graph_new (run->data, run->evaluate, splits);
  g_autoptr (MtExecutor) executor = mt_executor_new (run);
  g_autofree Cell *cells = g_new0 (Cell, n_variants * splits->count);
  g_autoptr (MtResults) results = g_new (MtResults, 1);

  *results = (MtResults){ spec,
                          run->data,
                          splits,
                          g_new (MtVariantResult, n_variants),
                          n_variants,
                          g_array_ref (run->times),
                          .jobs = mt_pool_jobs () };
  for (size_t v = 0; v < n_variants; v++) {
    MtVariantResult *result = &results->variants[v];

    *result = (MtVariantResult){ spec->variants->pdata[v], NULL, g_new0 (MtOutcome, splits->count),
                                 g_array_new (FALSE, FALSE, sizeof (MtExhibit)) };
    mt_study_feasible (result->variant, run->data, splits, &result->error);
  }
  for (size_t s = 0; s < splits->count; s++)
    for (size_t v = 0; v < n_variants; v++) {
      MtVariantResult *result = &results->variants[v];
      Cell *cell = &cells[s * n_variants + v];

      *cell = (Cell){ graph, executor, result, &splits->at[s], &result->outcomes[s] };
      if (!result->error)
        ask_for_cell (cell);
    }
  mt_executor_run (executor);

  for (size_t i = 0; i < n_variants * splits->count; i++)
    mt_first_error (&cells[i].error, 1, cells[i].result->error ? NULL : &cells[i].result->error);
  for (size_t v = 0; v < n_variants; v++)
    finished += !results->variants[v].error;
  if (!finished) {
    g_propagate_error (error, g_steal_pointer (&results->variants[0].error));
    return NULL;
  }
  results->tasks_computed = run->tasks_computed;
  results->tasks_cached = run->tasks_cached;
  return g_steal_pointer (&results);
}
