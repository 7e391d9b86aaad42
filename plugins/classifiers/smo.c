/* Sequential minimal optimisation with second-order choice of the pair (Fan, Chen and Lin 2005).
 * Shrinking copies the rows that are still in play into a smaller dense problem, so that the
 * inner loops stay contiguous. */
#include "classifiers/svm-kernel.h"
#include <math.h>

/* Steps between attempts to shrink, and for a shrunken problem, for each row of the whole. */
enum { STEPS_TO_SHRINK = 2, SHRUNKEN_STEPS = 20 };

MtDual *
mt_dual_new (size_t count)
{
  size_t padded = mt_padded (count);
  double *space = mt_alloc0 (4 * padded, sizeof (double));
  MtDual dual = { count, space, space + padded, space + 2 * padded, space + 3 * padded };

  return g_memdup2 (&dual, sizeof dual);
}

MtDual *
mt_dual_pick (const MtDual *from, const guint32 *index, size_t count)
{
  MtDual *dual = mt_dual_new (count);

  for (size_t i = 0; i < count; i++) {
    dual->coef[i] = from->coef[index[i]];
    dual->low[i] = from->low[index[i]];
    dual->high[i] = from->high[index[i]];
    dual->gradient[i] = from->gradient[index[i]];
  }
  return dual;
}

void
mt_dual_free (MtDual *dual)
{
  if (dual)
    g_free (dual->coef);
  g_free (dual);
}

static void
find_extremes (const MtDual *dual, double *top, double *bottom)
{
  *top = -INFINITY;
  *bottom = INFINITY;
  for (size_t i = 0; i < dual->count; i++) {
    if (dual->coef[i] < dual->high[i])
      *top = MAX (*top, dual->gradient[i]);
    if (dual->coef[i] > dual->low[i])
      *bottom = MIN (*bottom, dual->gradient[i]);
  }
}

double
mt_dual_gap (const MtDual *dual)
{
  double top, bottom;

  find_extremes (dual, &top, &bottom);
  return top - bottom;
}

double
mt_dual_bias (const MtDual *dual)
{
  double sum = 0, top, bottom;
  size_t n_free = 0;

  for (size_t i = 0; i < dual->count; i++)
    if (dual->coef[i] > dual->low[i] && dual->coef[i] < dual->high[i]) {
      sum += dual->gradient[i];
      n_free++;
    }
  if (n_free)
    return sum / n_free;
  find_extremes (dual, &top, &bottom);
  return (top + bottom) / 2;
}

/* Lists the rows that belong to some violating pair. */
static size_t
rows_in_play (const MtDual *dual, guint32 *index)
{
  double top, bottom;
  size_t count = 0;

  find_extremes (dual, &top, &bottom);
  for (size_t i = 0; i < dual->count; i++)
    if ((dual->coef[i] < dual->high[i] && dual->gradient[i] >= bottom) ||
        (dual->coef[i] > dual->low[i] && dual->gradient[i] <= top))
      index[count++] = i;
  return count;
}

static void
solve_part (MtDual *dual, const MtMatrix *kernel, const guint32 *index, size_t count,
            double tolerance, size_t *steps)
{
  g_autoptr (MtDual) part = mt_dual_pick (dual, index, count);
  g_autoptr (MtMatrix) values = mt_matrix_new (count, mt_padded (count));
  size_t allowed = MIN (*steps, SHRUNKEN_STEPS * dual->count), left = allowed;

  for (size_t i = 0; i < count; i++)
    for (size_t j = 0; j < count; j++)
      values->row[i][j] = kernel->row[index[i]][index[j]];
  mt_smo (part, values, tolerance, &left);
  *steps -= allowed - left;

  for (size_t i = 0; i < count; i++) {
    double fall = dual->coef[index[i]] - part->coef[i];

    if (fall != 0)
      MT_CALL (mt_add_scaled) (dual->gradient, fall, kernel->row[index[i]], dual->count);
    dual->coef[index[i]] = part->coef[i];
  }
}

void
mt_smo (MtDual *dual, const MtMatrix *kernel, double tolerance, size_t *steps)
{
  g_autofree guint32 *index = g_new (guint32, dual->count);

  while (*steps) {
    size_t allowed = MIN (*steps, STEPS_TO_SHRINK * dual->count + 100), count;
    size_t taken = MT_CALL (mt_smo_steps) (dual, kernel, tolerance, allowed);

    *steps -= taken;
    if (taken < allowed)
      return;
    count = rows_in_play (dual, index);
    if (count > 1 && count < dual->count * 2 / 3)
      solve_part (dual, kernel, index, count, tolerance, steps);
  }
}
