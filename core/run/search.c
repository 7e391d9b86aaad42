#include "run/search.h"
#include "base/pool.h"
#include "evaluate/criterion.h"
#include "plan/flow.h"
#include "plan/route.h"
#include "plugin/node.h"
#include "plugin/selector.h"
#include "plugin/subset.h"
#include "run/view.h"
#include "spec/variants.h"
#include <math.h>

enum { CANDIDATE, BEST, MATCH, CHOICES };

/* Whether the typed sizes of the steps after a selector allow so few columns. */
static gboolean
suits (const MtList *followers, size_t cols, const MtTraining *training)
{
  for (size_t i = 0; i < followers->count; i++) {
    MtShape shape = { MT_VECTORS, cols, NULL, training->shape.classes };

    if (!mt_node_check (followers->nodes[i], &shape, training->rows, &cols, NULL))
      return FALSE;
  }
  return TRUE;
}

void
mt_compute_curve (MtRun *run, MtWork *work)
{
  const MtTask *task = work->task;
  const MtRows *rows = work->inputs[1]->rows;
  const MtSet *targets = &task->targets->set;
  g_autoptr (MtNode) selector =
      mt_work_open (work->inputs[2], run->data, mt_rows_shape (rows), &work->error);
  if (!selector)
    return;

  const MtNodeClass *class = task->step->class;
  MtTraining training = mt_view_training (work->inputs[0]->view, class, run->evaluate->seed);
  size_t cols = rows->x->cols, first = task->count;

  while (first < cols && !suits (&task->followers, first, &training))
    first += task->count;
  size_t points = first < cols ? (cols - first + task->count - 1) / task->count + 1 : 1;

  work->state = mt_state_new ();
  int *counts = mt_state_add (work->state, "counts", MT_INT32, 1, points);
  for (size_t i = 0; i < points; i++)
    counts[i] = (int) MIN (first + i * task->count, cols);

  g_autoptr (MtMatrix) validation = mt_matrix_pick (rows->x, targets->samples, targets->count);
  g_autoptr (MtMatrix) probabilities = NULL;
  MtCurveJob job = { task->followers,
                     { &training, validation },
                     mt_selector_order (selector),
                     { points, .ints = counts } };

  if (mt_classes_suffice (run->evaluate)) {
    job.predicted = mt_state_add (work->state, "predicted", MT_INT32, points, targets->count);
  } else {
    mt_state_add (work->state, "probabilities", MT_FLOAT, points * targets->count,
                  run->data->n_classes);
    job.probabilities = probabilities = mt_state_get_matrix (work->state, "probabilities");
  }
  double started = mt_pool_clock ();
  if (!mt_subset_curve (&job, &work->error))
    mt_step_blame (task->step, &work->error);
  mt_run_count (run, (MtNodeTime){ class, mt_pool_clock () - started, .fits = points });
}

/* A candidate's trials, one for each inner split. Their predictions are scored together, since
 * one inner split can lack a class. */
typedef struct {
  const MtRun *run;
  GPtrArray *trials;
  GArray *samples;
  const MtArray *counts; /* NULL unless the trials are curves */
  size_t points;
  double *scores;
} Candidate;

static void
score_point (size_t point, void *data)
{
  const Candidate *candidate = data;
  g_autoptr (MtMatrix) pooled =
      mt_matrix_new_unplaced (candidate->samples->len, candidate->run->data->n_classes);
  size_t row = 0;
  /* A row that starts c values before the lone 1 is certain of class c. */
  g_autofree float *zeros = g_new0 (float, 2 * pooled->cols);
  float *certain = zeros + pooled->cols;

  *certain = 1;
  for (guint i = 0; i < candidate->trials->len; i++) {
    const MtWork *trial = candidate->trials->pdata[i];
    const MtArray *classes = mt_state_get (trial->state, "predicted");
    const MtArray *values = mt_state_get (trial->state, "probabilities");
    size_t count = trial->task->targets->set.count;

    for (size_t j = point * count; j < (point + 1) * count; j++)
      pooled->row[row++] = classes ? certain - ((const guint32 *) classes->data)[j]
                                   : (float *) values->data + j * pooled->cols;
  }
  candidate->scores[point] = mt_score (candidate->run->data, candidate->run->evaluate,
                                       (const guint32 *) candidate->samples->data, pooled);
}

static Candidate
score_candidate (const MtRun *run, const MtWork *decision, size_t index)
{
  const MtTask *task = decision->task;
  g_autoptr (GPtrArray) trials = g_ptr_array_new ();
  g_autoptr (GArray) samples = g_array_new (FALSE, FALSE, sizeof (guint32));
  Candidate candidate = { run, trials, samples };

  for (size_t i = index; i < task->n_inputs && task->inputs[i]->targets; i += task->count) {
    const MtSet *targets = &task->inputs[i]->targets->set;
    const MtArray *counts = mt_state_get (decision->inputs[i]->state, "counts");

    g_ptr_array_add (trials, decision->inputs[i]);
    g_array_append_vals (samples, targets->samples, targets->count);
    if (counts && (!candidate.counts || counts->cols < candidate.counts->cols))
      candidate.counts = counts;
  }
  candidate.points = candidate.counts ? candidate.counts->cols : 1;
  candidate.scores = g_new (double, candidate.points);
  mt_parallel_for (candidate.points, score_point, &candidate);
  return (Candidate){ .counts = candidate.counts, candidate.points, candidate.scores };
}

static double
highest (const Candidate *candidate)
{
  double score = -INFINITY;

  for (size_t i = 0; i < candidate->points; i++)
    score = fmax (score, candidate->scores[i]);
  return score;
}

static gint32
first_reaching (const Candidate *candidate, double score)
{
  size_t point = 0;

  while (point + 1 < candidate->points && !(candidate->scores[point] >= score - MT_SAME_SCORE))
    point++;
  return (gint32) point;
}

void
mt_compute_decision (MtRun *run, MtWork *work)
{
  Candidate best = score_candidate (run, work, 0);

  work->state = mt_state_new ();
  gint32 *choice = mt_state_add (work->state, "choice", MT_INT32, 1, CHOICES);
  for (size_t i = 1; i < work->task->count; i++) {
    Candidate other = score_candidate (run, work, i);
    gboolean better = highest (&other) > highest (&best) + MT_SAME_SCORE;

    g_free (better ? best.scores : other.scores);
    if (better) {
      best = other;
      choice[CANDIDATE] = (gint32) i;
    }
  }
  choice[BEST] = first_reaching (&best, highest (&best));
  choice[MATCH] = first_reaching (&best, best.scores[best.points - 1]);

  size_t points = best.counts ? best.points : 0;
  double *curve = mt_state_add (work->state, "curve", MT_DOUBLE, points, 2);
  for (size_t i = 0; i < points; i++) {
    curve[2 * i] = ((const gint32 *) best.counts->data)[i];
    curve[2 * i + 1] = best.scores[i];
  }
  g_free (best.scores);
}

size_t
mt_decision_read (const MtState *state, MtCurve *curve)
{
  const gint32 *choice = mt_state_get (state, "choice")->data;
  const MtArray *points = mt_state_get (state, "curve");
  const double *values = points->data;

  *curve = (MtCurve){ points->rows, g_new (size_t, points->rows), g_new (double, points->rows),
                      choice[BEST], choice[MATCH] };
  for (size_t i = 0; i < points->rows; i++) {
    curve->counts[i] = (size_t) values[2 * i];
    curve->scores[i] = values[2 * i + 1];
  }
  return choice[CANDIDATE];
}

size_t
mt_decision_keep (const MtVariant *variant, size_t candidate, const MtCurve *curve)
{
  g_autoptr (GPtrArray) steps = mt_steps_flatten (variant->steps);

  for (guint i = 0; curve->points && i < steps->len; i++) {
    const MtConfig *config = mt_candidate_option (steps, candidate, steps->pdata[i])->config;

    if (mt_selector_searches (config))
      return curve
          ->counts[mt_selector_keep (config)->keep == MT_KEEP_MATCH ? curve->match : curve->best];
  }
  return 0;
}
