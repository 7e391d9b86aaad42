#include "reducers/ddr-kernel.h"
#include "common/lanes.h"

/* Writes W u, and returns its squared length. */
MT_INLINE float
project (const MtMatrix *projected, const MtConstraint *constraint, float *restrict z)
{
  size_t cols = projected->cols;
  const float *y = projected->row[0];
  const float *own = y + constraint->row * cols, *first = y + constraint->terms[0].row * cols;
  MtVec squares = { 0 };

  for (size_t k = 0; k < cols; k += MT_LANES) {
    MtVec rest = mt_load (own + k) - constraint->terms[0].weight * mt_load (first + k);

    for (size_t t = 1; t < constraint->n_terms; t++)
      rest -= constraint->terms[t].weight * mt_load (y + constraint->terms[t].row * cols + k);
    mt_store (z + k, rest);
    squares += rest * rest;
  }
  return mt_lane_sum (squares);
}

MT_INLINE void
add_scaled (float *restrict to, float factor, const float *restrict from, size_t count)
{
  for (size_t k = 0; k < count; k += MT_LANES)
    mt_store (to + k, mt_load (to + k) + factor * mt_load (from + k));
}

/* Writes F u, and returns |u|^2. */
static float
dot_rows (const MtMatrix *gram, const MtConstraint *constraint, float *restrict dots)
{
  const MtTerm *terms = constraint->terms;
  const float *own = gram->row[constraint->row];

  for (size_t i = 0; i < gram->cols; i++)
    dots[i] = own[i];
  for (size_t t = 0; t < constraint->n_terms; t++)
    for (size_t i = 0; i < gram->cols; i++)
      dots[i] -= terms[t].weight * gram->row[terms[t].row][i];

  float square = dots[constraint->row];

  for (size_t t = 0; t < constraint->n_terms; t++)
    square -= terms[t].weight * dots[terms[t].row];
  return square;
}

static void
step (MtDescent *descent, const MtConstraint *constraint, const float *z, float *dots)
{
  size_t cols = descent->projected->cols, rows = descent->projected->rows;
  float *y = descent->projected->row[0];
  float square = dot_rows (descent->gram, constraint, dots);
  /* A longer step would shrink W u past zero, and from twice that on it would diverge. */
  float rate = descent->rate * square > 1 ? 1 / square : descent->rate;
  float factor = -rate * constraint->sign;

  for (size_t i = 0; i < rows; i++)
    add_scaled (y + i * cols, factor * dots[i], z, cols);
  add_scaled (descent->change->row[constraint->row], factor, z, cols);
  for (size_t t = 0; t < constraint->n_terms; t++)
    add_scaled (descent->change->row[constraint->terms[t].row],
                -factor * constraint->terms[t].weight, z, cols);
  descent->threshold += descent->threshold_rate * constraint->sign;
}

void
MT_KERNEL (mt_descent_measure) (const MtDescent *descent, const MtConstraints *constraints,
                                double *sums, size_t *counts)
{
  g_autofree float *z = mt_alloc (descent->projected->cols, sizeof (float));

  for (size_t i = 0; i < constraints->count; i++) {
    const MtConstraint *constraint = &constraints->items[i];

    sums[constraint->sign < 0] += project (descent->projected, constraint, z);
    counts[constraint->sign < 0]++;
  }
}

size_t
MT_KERNEL (mt_descent_visit) (MtDescent *descent, const MtConstraints *constraints,
                              const guint32 *order)
{
  g_autofree float *z = mt_alloc (descent->projected->cols, sizeof (float));
  g_autofree float *dots = mt_alloc (descent->gram->cols, sizeof (float));
  size_t steps = 0;

  for (size_t i = 0; i < constraints->count; i++) {
    const MtConstraint *constraint = &constraints->items[order[i]];
    float length = project (descent->projected, constraint, z);

    if (constraint->sign * (descent->threshold - length) <= 1) {
      step (descent, constraint, z, dots);
      steps++;
    }
  }
  return steps;
}
