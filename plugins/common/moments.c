#include "common/moments.h"
#include "common/gram-kernel.h"
#include <math.h>

double *
mt_column_means (const MtMatrix *x)
{
  double *means = mt_alloc0 (x->cols, sizeof (double));

  for (size_t i = 0; i < x->rows; i++)
    MT_CALL (mt_add_row) (means, x->row[i], x->cols);
  for (size_t j = 0; j < x->cols; j++)
    means[j] /= MAX (x->rows, 1);
  return means;
}

double *
mt_column_variances (const MtMatrix *x, const double *means)
{
  double *variances = mt_alloc0 (x->cols, sizeof (double));

  for (size_t i = 0; i < x->rows; i++)
    for (size_t j = 0; j < x->cols; j++)
      variances[j] += (x->row[i][j] - means[j]) * (x->row[i][j] - means[j]);
  for (size_t j = 0; j < x->cols; j++)
    variances[j] /= MAX (x->rows, 1);
  return variances;
}

/* Moves the values below @bound to the front, and counts them. It has no branch to mispredict. */
static size_t
partition (float *values, size_t count, float bound)
{
  size_t below = 0;

  for (size_t i = 0; i < count; i++) {
    float value = values[i];

    values[i] = values[below];
    values[below] = value;
    below += value < bound;
  }
  return below;
}

/* Quickselect: puts the value of that rank in its place, with none smaller after it. */
static void
select_rank (float *values, size_t count, size_t rank)
{
  MtRandom random = { 0 };

  while (count > 1) {
    float pivot = values[mt_random_below (&random, count)];
    size_t below = partition (values, count, pivot);

    if (!below) {
      /* The least value's equals go, or nothing would. */
      below = partition (values, count, nextafterf (pivot, INFINITY));
      if (!below || rank < below)
        return;
    }
    if (rank < below) {
      count = below;
    } else {
      values += below;
      count -= below;
      rank -= below;
    }
  }
}

double
mt_quantile (float *values, size_t count, double share)
{
  double position = share * (double) (count - 1);
  size_t below = (size_t) position;
  float next;

  select_rank (values, count, below);
  next = values[count - 1];
  for (size_t i = below + 1; i < count; i++)
    next = MIN (next, values[i]);
  return values[below] + (position - below) * ((double) next - values[below]);
}
