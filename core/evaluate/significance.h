/* Tests of significance on plain numbers. Every p is two-sided. */
#pragma once

#include <microtome/training.h>

typedef struct {
  double statistic, p;
} MtTest;

/* Student's t of @mean over the root of @variance. Without variance, p is 1 or 0. */
MtTest mt_t_test (double mean, double variance, double freedom);

/* Nadeau and Bengio's test of paired @differences from splits whose training parts overlap.
 * @ratio is the size of a test part over that of a training part. */
MtTest mt_corrected_t_test (const double *differences, size_t count, double ratio);

/* Holm's adjustment of a family of @p, in place. */
void mt_holm (double *p, size_t count);

/* 1 for the largest of @values; equals share their mean rank. */
void mt_ranks (const double *values, size_t count, double *ranks);

/* Friedman's chi-square, corrected for ties, of a row of @treatments @ranks for each block. */
MtTest mt_friedman_test (const double *ranks, size_t blocks, size_t treatments);

/* Wilcoxon's signed-rank test, exact even with ties. Zero @differences are left out. */
MtTest mt_wilcoxon_test (const double *differences, size_t count);

typedef struct {
  double mean, variance; /* the variance of a sample, over count - 1 */
  size_t count;
} MtSpread;

/* Of those @values that are not NaN. */
MtSpread mt_spread (const double *values, size_t count);
