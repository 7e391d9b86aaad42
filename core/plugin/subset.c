#include "plugin/subset.h"
#include "plugin/node.h"
#include "score/metrics.h"

/* A curve is cut into runs, which go in parallel and each start afresh. */
enum { MOST_RUNS = 4, LEAST_RUN = 32 };
/* Bounds the memory of a batch of trials. */
enum { MOST_PREDICTIONS = 1 << 22 };

/* Trials on one holdout. */
typedef struct {
  MtList nodes;
  MtHoldout holdout;
  const MtShortcut *shortcut; /* NULL where it must refit */
  void *search;
} Trier;

static Trier
trier_new (MtList nodes, const MtHoldout *holdout, gboolean classes_suffice)
{
  Trier trier = { nodes, *holdout };
  const MtConfig *classifier = nodes.nodes[0];

  if (classes_suffice && nodes.count == 1 && classifier->class->shortcut)
    trier.search = classifier->class->shortcut->open (classifier->params, holdout);
  trier.shortcut = trier.search ? classifier->class->shortcut : NULL;
  return trier;
}

static void
trier_clear (Trier *trier)
{
  if (trier->shortcut)
    trier->shortcut->free (trier->search);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Trier, trier_clear)

typedef struct {
  const Trier *trier;
  const guint32 *base;
  size_t n_base;
  MtTrials trials;
  MtMatrix *probabilities; /* or else */
  guint32 *predicted;
  GError **errors;
} Batch;

static MtMatrix *
pick_columns (const MtMatrix *from, const Batch *batch, size_t trial)
{
  size_t n_base = batch->n_base, size = batch->trials.size;
  MtMatrix *picked = mt_matrix_new (from->rows, n_base + size);

  for (size_t i = 0; i < from->rows; i++)
    for (size_t j = 0; j < picked->cols; j++)
      picked->row[i][j] =
          from->row[i]
                   [j < n_base ? batch->base[j] : batch->trials.columns[trial * size + j - n_base]];
  return picked;
}

/* Fits a reducer, and replaces *@x and *@validation with what it makes of the rows of @training,
 * which then has the new ones, and of @held_out. */
static gboolean
reduce (const MtConfig *config, MtTraining *training, const MtMatrix *held_out, MtMatrix **x,
        MtMatrix **validation, GError **error)
{
  g_autoptr (MtNode) node = mt_node_fit (config, training, error);
  g_autoptr (MtMatrix) old_x = *x, old_validation = *validation;

  *x = node ? mt_node_apply (node, training->x, error) : NULL;
  *validation = *x ? mt_node_apply (node, held_out, error) : NULL;
  g_prefix_error (error, "before it, %s: ", config->class->name);
  training->x = *x;
  training->shape.cols = node ? node->cols : 0;
  return *validation != NULL;
}

static void
refit (size_t trial, void *data)
{
  const Batch *batch = data;
  const MtList *nodes = &batch->trier->nodes;
  MtTraining training = *batch->trier->holdout.training;
  g_autoptr (MtMatrix) x = pick_columns (training.x, batch, trial);
  g_autoptr (MtMatrix) validation = pick_columns (batch->trier->holdout.x, batch, trial);
  size_t rows = validation->rows, classes = training.shape.classes;
  GError **error = &batch->errors[trial];

  training.x = x;
  training.shape = (MtShape){ MT_VECTORS, x->cols, NULL, classes };
  for (size_t i = 0; i + 1 < nodes->count; i++)
    if (!reduce (nodes->nodes[i], &training, validation, &x, &validation, error))
      return;
  training.search = TRUE;
  g_autoptr (MtNode) node = mt_node_fit (nodes->nodes[nodes->count - 1], &training, error);
  g_autoptr (MtMatrix) out = node ? mt_node_apply (node, validation, error) : NULL;

  for (size_t i = 0; out && i < rows; i++)
    if (batch->probabilities)
      memcpy (batch->probabilities->row[trial * rows + i], out->row[i], classes * sizeof (float));
    else
      batch->predicted[trial * rows + i] = mt_most_probable (out->row[i], classes);
}

static gboolean
run_batch (Batch batch, GError **error)
{
  const Trier *trier = batch.trier;

  if (trier->shortcut) {
    trier->shortcut->predict (trier->search, batch.base, batch.n_base, &batch.trials,
                              batch.predicted);
    return TRUE;
  }
  g_autofree GError **errors = batch.errors = g_new0 (GError *, batch.trials.count);

  mt_parallel_for (batch.trials.count, refit, &batch);
  return mt_first_error (errors, batch.trials.count, error);
}

typedef struct {
  MtCurveJob job;
  size_t runs;
  GError **errors;
} Curve;

static void
follow_run (size_t run, void *data)
{
  const Curve *curve = data;
  const MtCurveJob *job = &curve->job;
  size_t points = job->counts.count, rows = job->holdout.x->rows;
  g_auto (Trier) trier = trier_new (job->nodes, &job->holdout, !job->probabilities);

  for (size_t p = run * points / curve->runs; p < (run + 1) * points / curve->runs; p++) {
    MtMatrix block =
        job->probabilities ? mt_matrix_slice (job->probabilities, p * rows, rows) : (MtMatrix){ 0 };
    Batch batch = { &trier, job->order, job->counts.ints[p], { 1 } };

    if (job->probabilities)
      batch.probabilities = &block;
    else
      batch.predicted = job->predicted + p * rows;
    if (!run_batch (batch, &curve->errors[run]))
      return;
  }
}

gboolean
mt_subset_curve (const MtCurveJob *job, GError **error)
{
  MtTraining training = *job->holdout.training;
  g_autoptr (MtMatrix) x = NULL, validation = NULL;
  Curve curve = { *job };
  MtList *nodes = &curve.job.nodes;

  /* These treat each column by itself, so once will do for all subsets. */
  for (; nodes->nodes[0]->class->traits & (MT_STANDARDIZES | MT_IMPUTES);
       nodes->nodes++, nodes->count--) {
    if (!reduce (nodes->nodes[0], &training, curve.job.holdout.x, &x, &validation, error))
      return FALSE;
    curve.job.holdout = (MtHoldout){ &training, validation };
  }
  curve.runs = nodes->nodes[0]->class->shortcut && !job->probabilities
                   ? CLAMP (job->counts.count / LEAST_RUN, 1, MOST_RUNS)
                   : job->counts.count;
  g_autofree GError **errors = curve.errors = g_new0 (GError *, curve.runs);

  mt_parallel_for (curve.runs, follow_run, &curve);
  return mt_first_error (errors, curve.runs, error);
}

struct MtSubset {
  const MtConfig *classifier;
  MtMetric metric;
  Trier *triers;
  size_t n_triers, classes;
  GArray *base, *labels;
};

MtSubset *
mt_subset_new (const MtConfig *classifier, const MtHoldout *holdouts, size_t n_holdouts,
               MtMetric metric)
{
  MtSubset *subset = g_new (MtSubset, 1);

  *subset = (MtSubset){ classifier,
                        metric,
                        g_new (Trier, n_holdouts),
                        n_holdouts,
                        holdouts[0].training->shape.classes,
                        g_array_new (FALSE, FALSE, sizeof (guint32)),
                        g_array_new (FALSE, FALSE, sizeof (guint32)) };
  for (size_t h = 0; h < n_holdouts; h++) {
    subset->triers[h] =
        trier_new ((MtList){ 1, .nodes = &subset->classifier }, &holdouts[h], metric != MT_AUC);
    g_array_append_vals (subset->labels, holdouts[h].labels, holdouts[h].x->rows);
  }
  return subset;
}

void
mt_subset_free (MtSubset *subset)
{
  for (size_t h = 0; h < subset->n_triers; h++)
    trier_clear (&subset->triers[h]);
  g_free (subset->triers);
  g_array_unref (subset->base);
  g_array_unref (subset->labels);
  g_free (subset);
}

void
mt_subset_add (MtSubset *subset, const guint32 *columns, size_t count)
{
  g_array_append_vals (subset->base, columns, count);
}

/* A batch for each holdout, all with the same trials. */
typedef struct {
  const MtSubset *subset;
  Batch *batches;
  GError **errors;
  double *scores;
} Round;

static void
try_holdout (size_t h, void *data)
{
  const Round *round = data;

  run_batch (round->batches[h], &round->errors[h]);
}

static void
score_trial (size_t trial, void *data)
{
  const Round *round = data;
  const MtSubset *subset = round->subset;
  const guint32 *labels = (const guint32 *) subset->labels->data;
  g_autofree float **rows = g_new (float *, subset->labels->len);
  g_autofree guint32 *predicted = g_new (guint32, subset->labels->len);
  size_t done = 0;

  for (const Batch *b = round->batches; b < round->batches + subset->n_triers; b++) {
    size_t count = b->trier->holdout.x->rows;

    if (b->probabilities)
      memcpy (rows + done, b->probabilities->row + trial * count, count * sizeof *rows);
    else
      memcpy (predicted + done, b->predicted + trial * count, count * sizeof *predicted);
    done += count;
  }
  round->scores[trial] =
      subset->metric == MT_AUC
          ? mt_score_probabilities (MT_AUC, labels, &(MtMatrix){ done, subset->classes, rows })
          : mt_score_classes (subset->metric, labels, predicted, done, subset->classes);
}

static gboolean
run_round (const MtSubset *subset, MtTrials trials, double *scores, GError **error)
{
  g_autofree Batch *batches = g_new (Batch, subset->n_triers);
  g_autofree GError **errors = g_new0 (GError *, subset->n_triers);
  Round round = { subset, batches, errors, scores };

  for (size_t h = 0; h < subset->n_triers; h++) {
    size_t rows = trials.count * subset->triers[h].holdout.x->rows;

    batches[h] = (Batch){ &subset->triers[h], (const guint32 *) subset->base->data,
                          subset->base->len, trials };
    if (subset->metric == MT_AUC)
      batches[h].probabilities = mt_matrix_new (rows, subset->classes);
    else
      batches[h].predicted = g_new (guint32, rows);
  }
  mt_parallel_for (subset->n_triers, try_holdout, &round);
  gboolean sound = mt_first_error (errors, subset->n_triers, error);

  if (sound)
    mt_parallel_for (trials.count, score_trial, &round);
  for (size_t h = 0; h < subset->n_triers; h++) {
    g_clear_pointer (&batches[h].probabilities, mt_matrix_free);
    g_free (batches[h].predicted);
  }
  return sound;
}

gboolean
mt_subset_try (MtSubset *subset, const MtTrials *trials, double *scores, GError **error)
{
  size_t most = MAX (MOST_PREDICTIONS / MAX (subset->labels->len, 1), 16);

  for (size_t first = 0; first < trials->count; first += most) {
    MtTrials some = { MIN (most, trials->count - first), trials->size,
                      trials->size ? trials->columns + first * trials->size : NULL };

    if (!run_round (subset, some, scores + first, error))
      return FALSE;
  }
  return TRUE;
}
