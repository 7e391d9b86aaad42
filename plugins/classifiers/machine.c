/* A machine is calibrated on held-out decision values. Each fold's machine starts from the whole
 * solution, on the kernel values that the working set already has, and is solved loosely. */
#include "classifiers/machine.h"
#include "classifiers/interior.h"
#include "classifiers/working-set.h"
#include <math.h>

#define HELD_OUT_TOLERANCE 0.05
#define INTERIOR_TOLERANCE 1e-8
#define HELD_OUT_INTERIOR_TOLERANCE 0.03

enum { LEAST_STEPS = 100000, STEPS_A_ROW = 1000, HELD_OUT_STEPS_A_ROW = 50 };

/* Enough rows to fit a sigmoid's two numbers. */
enum { SAMPLE_ROWS = MT_WORKING_ROWS / 2 };

typedef struct {
  size_t count;
  double *values;
  gboolean *first;
} HeldOut;

static gboolean
suits_interior (const MtProblem *problem)
{
  return problem->function.type == MT_LINEAR && problem->training->x->cols <= MT_INTERIOR_COLS;
}

/* Where the interior-point method can take over, SMO gets a fraction of the time that it needs. */
static size_t
step_limit (const MtProblem *problem, size_t rows)
{
  size_t cols = problem->training->x->cols, limit = LEAST_STEPS + STEPS_A_ROW * rows;

  return suits_interior (problem) ? MIN (limit, 20 * MIN (rows, MT_WORKING_ROWS) + cols * cols / 2)
                                  : limit;
}

static guint32
fold_at (const MtWorkingSet *set, size_t place)
{
  return set->problem->folds[set->rows.index[place]];
}

static void
set_coef (MtDual *part, const MtMatrix *kernel, size_t slot, double coef)
{
  if (coef != part->coef[slot])
    MT_CALL (mt_add_scaled)
  (part->gradient, part->coef[slot] - coef, kernel->row[slot], part->count);
  part->coef[slot] = coef;
}

/* Pins the members in @fold to zero, and scales down the heavier class so that the coefficients
 * still sum to zero. FALSE if a class has no member left. */
static gboolean
hold_out (const MtWorkingSet *set, MtDual *part, guint32 fold)
{
  double weight[2] = { 0 }, lighter;
  gboolean present[2] = { FALSE };

  for (size_t s = 0; s < set->count; s++)
    if (fold_at (set, set->members[s]) == fold) {
      set_coef (part, set->kernel, s, 0);
      part->low[s] = part->high[s] = 0;
    } else {
      weight[part->high[s] > 0] += fabs (part->coef[s]);
      present[part->high[s] > 0] = TRUE;
    }
  lighter = MIN (weight[0], weight[1]);
  for (size_t s = 0; s < set->count; s++)
    if (part->coef[s] != 0)
      set_coef (part, set->kernel, s, part->coef[s] * (lighter / weight[part->high[s] > 0]));
  return present[0] && present[1];
}

static void
add_value (HeldOut *held, const MtWorkingSet *set, size_t place, double gradient, double bias)
{
  gboolean first = set->dual->high[place] > 0;

  held->first[held->count] = first;
  held->values[held->count++] = (first ? 1 : -1) - gradient + bias;
}

static void
add_fold (HeldOut *held, const MtWorkingSet *set, guint32 fold)
{
  g_autoptr (MtDual) part = mt_dual_pick (set->dual, set->members, set->count);
  g_autofree guint32 *outside = g_new (guint32, set->rows.count);
  g_autofree double *effect = NULL;
  size_t steps = HELD_OUT_STEPS_A_ROW * set->count, n_outside = 0;
  double bias;

  if (!hold_out (set, part, fold))
    return;
  mt_smo (part, set->kernel, HELD_OUT_TOLERANCE, &steps);
  bias = mt_dual_bias (part);
  for (size_t s = 0; s < set->count; s++)
    if (fold_at (set, set->members[s]) == fold)
      add_value (held, set, set->members[s], part->gradient[s], bias);

  for (size_t i = 0; i < set->rows.count; i++)
    if (!set->inside[i] && fold_at (set, i) == fold)
      outside[n_outside++] = i;
  effect = mt_working_set_effect (set, part, outside, n_outside);
  for (size_t k = 0; k < n_outside; k++)
    add_value (held, set, outside[k], set->dual->gradient[outside[k]] - effect[k], bias);
}

static MtSigmoid
calibrate (const MtWorkingSet *set)
{
  g_autofree double *values = g_new (double, set->rows.count);
  g_autofree gboolean *first = g_new (gboolean, set->rows.count);
  HeldOut held = { 0, values, first };

  for (guint32 fold = 0; fold < MT_CALIBRATION_FOLDS; fold++)
    add_fold (&held, set, fold);
  return mt_sigmoid_fit (values, first, held.count);
}

static gboolean
holds_all_support (const MtWorkingSet *set)
{
  for (size_t i = 0; i < set->rows.count; i++)
    if (!set->inside[i] && set->dual->coef[i] != 0)
      return FALSE;
  return TRUE;
}

/* For more support vectors than a working set holds: a machine on an even sample of each class
 * stands in, with the cost raised so that the margin keeps its weight against the errors. */
static MtSigmoid
calibrate_on_sample (const MtMachine *machine, const MtProblem *problem, MtRows rows)
{
  size_t stride = (rows.count + SAMPLE_ROWS - 1) / SAMPLE_ROWS, seen[2] = { 0 }, count = 0;
  g_autofree guint32 *sample = g_new (guint32, rows.count);
  g_autoptr (MtWorkingSet) set = NULL;

  for (size_t i = 0; i < rows.count; i++)
    if (seen[problem->training->labels[rows.index[i]] == machine->first]++ % stride == 0)
      sample[count++] = rows.index[i];
  set = mt_working_set_solve (problem, (MtRows){ count, sample }, machine->first,
                              problem->cost * stride, step_limit (problem, count));
  return calibrate (set);
}

static void
keep_support (MtMachine *machine, const MtWorkingSet *set)
{
  size_t count = 0;

  for (size_t i = 0; i < set->rows.count; i++)
    count += set->dual->coef[i] != 0;
  machine->support = g_new (guint32, count);
  machine->coef = g_new (double, count);
  for (size_t i = 0; machine->n_support < count; i++)
    if (set->dual->coef[i] != 0) {
      machine->support[machine->n_support] = set->rows.index[i];
      machine->coef[machine->n_support++] = set->dual->coef[i];
    }
  machine->bias = mt_dual_bias (set->dual);
}

static void
add_interior_fold (HeldOut *held, const MtProblem *problem, MtRows rows, guint32 first,
                   guint32 fold)
{
  const MtTraining *training = problem->training;
  size_t cols = training->x->cols, kept = 0, firsts = 0;
  g_autofree guint32 *index = g_new (guint32, rows.count);
  g_autofree double *plane = NULL;

  for (size_t i = 0; i < rows.count; i++)
    if (problem->folds[rows.index[i]] != fold) {
      index[kept++] = rows.index[i];
      firsts += training->labels[rows.index[i]] == first;
    }
  if (firsts == 0 || firsts == kept || kept == rows.count)
    return;
  plane = mt_interior_solve (problem, (MtRows){ kept, index }, first, HELD_OUT_INTERIOR_TOLERANCE);
  for (size_t i = 0; i < rows.count; i++)
    if (problem->folds[rows.index[i]] == fold) {
      const float *row = training->x->row[rows.index[i]];
      double value = plane[cols];

      for (size_t k = 0; k < cols; k++)
        value += plane[k] * (row[k] - problem->mean[k]);
      held->first[held->count] = training->labels[rows.index[i]] == first;
      held->values[held->count++] = value;
    }
}

/* Each fold is solved afresh here, so it takes no more folds than it needs. */
static MtSigmoid
calibrate_interior (const MtProblem *problem, MtRows rows, guint32 first)
{
  g_autofree double *values = g_new (double, rows.count);
  g_autofree gboolean *is_first = g_new (gboolean, rows.count);
  HeldOut held = { 0, values, is_first };
  size_t firsts = 0;

  for (guint32 fold = 0; fold < MT_CALIBRATION_FOLDS; fold++) {
    size_t from = held.count;

    add_interior_fold (&held, problem, rows, first, fold);
    for (size_t i = from; i < held.count; i++)
      firsts += is_first[i];
    if (MIN (firsts, held.count - firsts) >= SAMPLE_ROWS / 2)
      break;
  }
  return mt_sigmoid_fit (values, is_first, held.count);
}

static void
train_interior (MtMachine *machine, const MtProblem *problem, MtRows rows)
{
  machine->plane = mt_interior_solve (problem, rows, machine->first, INTERIOR_TOLERANCE);
  machine->bias = machine->plane[problem->training->x->cols];
  if (problem->folds)
    machine->sigmoid = calibrate_interior (problem, rows, machine->first);
}

void
mt_machine_train (MtMachine *machine, const MtProblem *problem)
{
  const MtTraining *training = problem->training;
  g_autofree guint32 *index = g_new (guint32, training->rows);
  g_autoptr (MtWorkingSet) set = NULL;
  MtRows rows = { 0, index };

  for (size_t i = 0; i < training->rows; i++) {
    index[rows.count] = i;
    rows.count +=
        (training->labels[i] == machine->first) | (training->labels[i] == machine->second);
  }
  machine->sigmoid = MT_PLAIN_SIGMOID;
  set = mt_working_set_solve (problem, rows, machine->first, problem->cost,
                              step_limit (problem, rows.count));
  if (!set->optimal && suits_interior (problem)) {
    g_clear_pointer (&set, mt_working_set_free);
    train_interior (machine, problem, rows);
    return;
  }
  keep_support (machine, set);
  if (problem->folds)
    machine->sigmoid =
        holds_all_support (set) ? calibrate (set) : calibrate_on_sample (machine, problem, rows);
}

void
mt_machine_clear (MtMachine *machine)
{
  g_free (machine->support);
  g_free (machine->coef);
  g_free (machine->plane);
}
