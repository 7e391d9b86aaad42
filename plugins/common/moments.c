#include "common/moments.h"
#include "common/gram-kernel.h"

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

/* Hoare's selection: puts the value of that rank in its place, with none smaller after it. */
static void
select_rank (float *values, gssize count, gssize rank)
{
  MtRandom random = { 0 };

  for (gssize low = 0, high = count - 1; low < high;) {
    float pivot = values[low + mt_random_below (&random, high - low + 1)];
    gssize i = low, j = high;

    while (i <= j) {
      while (values[i] < pivot)
        i++;
      while (values[j] > pivot)
        j--;
      if (i <= j) {
        float held = values[i];

        values[i++] = values[j];
        values[j--] = held;
      }
    }
    low = j < rank ? i : low;
    high = rank < i ? j : high;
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
