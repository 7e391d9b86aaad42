/* Summaries of columns, in double precision. Free the arrays with g_free(). */
#pragma once

#include <microtome.h>

double *mt_column_means (const MtMatrix *x);

/* Mean squared deviations from @means: exactly 0 for a constant column. */
double *mt_column_variances (const MtMatrix *x, const double *means);

/* The value at @share (0..1) of the way through @count > 0 sorted @values, linearly
 * interpolated. It reorders them. */
double mt_quantile (float *values, size_t count, double share);
