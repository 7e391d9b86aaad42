/* Plain double-precision arithmetic and constructed data for the reducers' tests. */
#pragma once

#include "support/support.h"

double squared_distance (const float *a, const float *b, size_t count);
double column_mean (const MtMatrix *x, size_t col);
/* With divisor rows. */
double column_covariance (const MtMatrix *x, size_t a, size_t b);

/* Gauss-Jordan elimination on @count rows of @count + 1 values; the last column becomes the
 * solution. */
void solve (double *system, size_t count);

/* Row i has class i % @classes. Free with g_free(). */
guint32 *cyclic_labels (size_t rows, size_t classes);

/* Standard normal noise, with @gap added to column i % @classes of row i, if there is one. */
MtMatrix *clusters (size_t rows, size_t cols, size_t classes, float gap, guint64 seed);

/* Fits @step on @x with cyclic labels, and applies it to @probe. */
MtMatrix *reduce (const char *step, const MtMatrix *x, size_t classes, const MtMatrix *probe);

/* The error of such a fit, which must fail. */
GError *fit_error (const char *step, const MtMatrix *x, size_t classes);

/* The share of @test's rows that lie nearest to their own class's mean in @train. */
double centroid_accuracy (const MtMatrix *train, const MtMatrix *test, size_t classes);
