#include "evaluate/significance.h"
#include <math.h>
#include <stdlib.h>

static double
log_gamma (double x)
{
  int sign;

  return lgamma_r (x, &sign);
}

/* The regularised incomplete beta function, by its continued fraction (DLMF 8.17.22), which
 * converges quickly below the mean. It is summed from a fixed depth upwards. */
static double
incomplete_beta (double a, double b, double x)
{
  if (x > (a + 1) / (a + b + 2))
    return 1 - incomplete_beta (b, a, 1 - x);
  double tail = 1;

  for (int m = 30 + (int) (2 * sqrt (a + b)); m > 0; m--) {
    double n = a + 2 * m;

    tail = 1 + m * (b - m) * x / ((n - 1) * n) / tail;
    tail = 1 - (a + m - 1) * (a + b + m - 1) * x / ((n - 2) * (n - 1)) / tail;
  }
  return exp (a * log (x) + b * log1p (-x) + log_gamma (a + b) - log_gamma (a) - log_gamma (b)) /
         (a * tail);
}

/* Each two degrees of freedom add one term to the tail (DLMF 8.8.2). */
static double
chi_square_tail (double x, size_t freedom)
{
  if (x <= 0)
    return 1;
  double tail = freedom % 2 ? erfc (sqrt (x / 2)) : 0;

  for (size_t k = freedom % 2; k < freedom; k += 2)
    tail += exp ((double) k / 2 * log (x / 2) - x / 2 - log_gamma ((double) k / 2 + 1));
  return MIN (tail, 1);
}

MtSpread
mt_spread (const double *values, size_t count)
{
  MtSpread spread = { 0 };

  for (size_t i = 0; i < count; i++)
    if (!isnan (values[i])) {
      spread.mean += values[i];
      spread.count++;
    }
  spread.mean /= (double) spread.count;
  for (size_t i = 0; i < count; i++)
    if (!isnan (values[i]))
      spread.variance += (values[i] - spread.mean) * (values[i] - spread.mean);
  spread.variance /= (double) spread.count - 1;
  return spread;
}

MtTest
mt_t_test (double mean, double variance, double freedom)
{
  if (fabs (mean) < MT_SAME_SCORE)
    return (MtTest){ 0, 1 };
  if (sqrt (variance) < MT_SAME_SCORE)
    return (MtTest){ copysign (INFINITY, mean), 0 };
  double t = mean / sqrt (variance);

  return (MtTest){ t, incomplete_beta (freedom / 2, 0.5, freedom / (freedom + t * t)) };
}

MtTest
mt_corrected_t_test (const double *differences, size_t count, double ratio)
{
  MtSpread spread = mt_spread (differences, count);

  return mt_t_test (spread.mean, (1 / (double) count + ratio) * spread.variance,
                    (double) count - 1);
}

static int
compare_pointed (const void *a, const void *b)
{
  double x = **(double *const *) a, y = **(double *const *) b;

  return (x > y) - (x < y);
}

void
mt_holm (double *p, size_t count)
{
  g_autofree double **ascending = g_new (double *, count + 1);
  double largest = 0;

  for (size_t i = 0; i < count; i++)
    ascending[i] = &p[i];
  qsort (ascending, count, sizeof *ascending, compare_pointed);
  for (size_t i = 0; i < count; i++) {
    largest = MAX (largest, (double) (count - i) * *ascending[i]);
    *ascending[i] = MIN (largest, 1);
  }
}

void
mt_ranks (const double *values, size_t count, double *ranks)
{
  for (size_t i = 0; i < count; i++) {
    ranks[i] = 0.5;
    for (size_t j = 0; j < count; j++)
      ranks[i] += fabs (values[j] - values[i]) < MT_SAME_SCORE ? 0.5 : values[j] > values[i];
  }
}

MtTest
mt_friedman_test (const double *ranks, size_t blocks, size_t treatments)
{
  double middle = ((double) treatments + 1) / 2, between = 0, total = 0;

  for (size_t t = 0; t < treatments; t++) {
    double sum = 0;

    for (size_t b = 0; b < blocks; b++) {
      double deviation = ranks[b * treatments + t] - middle;

      sum += deviation;
      total += deviation * deviation;
    }
    between += sum * sum;
  }
  double chi_square = total > 0 ? ((double) treatments - 1) * between / total : 0;

  return (MtTest){ chi_square, chi_square_tail (chi_square, treatments - 1) };
}

MtTest
mt_wilcoxon_test (const double *differences, size_t count)
{
  g_autofree double *kept = g_new0 (double, count + 1), *sizes = g_new0 (double, count + 1);
  g_autofree double *ranks = g_new (double, count + 1);
  size_t n = 0, positive = 0;

  for (size_t i = 0; i < count; i++)
    if (fabs (differences[i]) >= MT_SAME_SCORE) {
      kept[n] = differences[i];
      sizes[n++] = -fabs (differences[i]);
    }
  mt_ranks (sizes, n, ranks);

  /* Doubled ranks are whole. chance[s] is that of their sum being s under random signs. */
  for (size_t i = 0; i < n; i++)
    positive += kept[i] > 0 ? (size_t) (2 * ranks[i]) : 0;
  size_t lesser = MIN (positive, n * (n + 1) - positive);
  g_autofree double *chance = g_new0 (double, lesser + 1);
  double tail = 0;

  chance[0] = 1;
  for (size_t i = 0; i < n; i++)
    for (size_t s = lesser + 1, rank = (size_t) (2 * ranks[i]); s-- > 0;)
      chance[s] = (chance[s] + (s >= rank ? chance[s - rank] : 0)) / 2;
  for (size_t s = 0; s <= lesser; s++)
    tail += chance[s];
  return (MtTest){ (double) lesser / 2, MIN (2 * tail, 1) };
}
