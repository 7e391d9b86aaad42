/* The lasso's path, by least-angle regression (Efron et al. 2004). */
#pragma once

#include <microtome.h>

/* Centred columns. */
typedef struct {
  size_t rows, cols;
  const double *x;    /* row-major */
  const double *gram; /* x' x, or NULL where that would be larger than x */
} MtDesign;

/* Follows the path for @y until @most coefficients are not zero, or to its end. Writes a
 * coefficient for each column, and each one's product with the residual. */
void mt_lasso (const MtDesign *design, const double *y, size_t most, double *coefficients,
               double *correlations);
