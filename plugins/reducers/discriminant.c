/* With E[c][i] = 1/sqrt(n_c) where row i has class c, and X centred, Sb = M' M for M = E X. So the
 * solutions mix the rows of V = M (St + rho I)^-1, by the eigenvectors of the small matrix V M':
 * one Cholesky factorisation does all the work. Over a Gram matrix K, V = E (K + rho I)^-1 X. */
#include "reducers/discriminant.h"
#include "reducers/algebra.h"
#include <cblas.h>
#include <float.h>
#include <lapacke.h>
#include <math.h>

#define RIDGE 0.01

/* A direction along which the classes explain less than this share of the variance becomes 0. */
#define NEGLIGIBLE 1e-6

/* E, less its row means, which centred rows ignore. */
static MtMatrix *
class_indicators (const guint32 *labels, size_t rows, size_t classes)
{
  MtMatrix *indicators = mt_matrix_new (classes, rows);
  g_autofree double *sizes = g_new0 (double, classes);

  for (size_t i = 0; i < rows; i++)
    sizes[labels[i]]++;
  for (size_t c = 0; c < classes; c++)
    for (size_t i = 0; i < rows; i++)
      indicators->row[c][i] = ((labels[i] == c) - sizes[c] / rows) / sqrt (sizes[c]);
  return indicators;
}

/* targets (square + rho I)^-1. Reads @square on and below the diagonal, and spoils it. */
static MtMatrix *
solve_ridge (MtMatrix *square, size_t rank, const MtMatrix *targets, GError **error)
{
  size_t n = square->rows;
  g_autoptr (MtMatrix) solutions = mt_copy (targets);
  double trace = 0;

  for (size_t i = 0; i < n; i++)
    trace += square->row[i][i];

  double rho = RIDGE * trace / rank;

  if (rho < FLT_MIN / NEGLIGIBLE)
    return mt_matrix_new (targets->rows, n);
  for (size_t i = 0; i < n; i++)
    square->row[i][i] += rho;
  if (LAPACKE_sposv_work (LAPACK_COL_MAJOR, 'U', n, solutions->rows, square->row[0], n,
                          solutions->row[0], n) != 0) {
    mt_refuse (error, "the rows vary along too few directions for single precision; put pca "
                      "before this step");
    return NULL;
  }
  return g_steal_pointer (&solutions);
}

/* Orients a mix of the classes by its first large weight; the largest is often a tie. */
static float
sign_of_mix (const float *mix, size_t classes)
{
  float largest = fabsf (mix[cblas_isamax (classes, mix, 1)]);

  while (fabsf (*mix) < 0.3f * largest)
    mix++;
  return copysignf (1, *mix);
}

/* Mixes @solutions by the leading eigenvectors of solutions means'. */
static MtMatrix *
best_mixes (const MtMatrix *solutions, const MtMatrix *means, size_t dims, GError **error)
{
  g_autoptr (MtMatrix) mixes = mt_multiply_transposed (solutions, means);
  g_autofree float *explained = mt_eigen (mixes, error);
  MtMatrix leading = mt_matrix_slice (mixes, 0, dims);

  if (!explained)
    return NULL;
  for (size_t k = 0; k < dims; k++)
    cblas_sscal (mixes->cols,
                 explained[k] > NEGLIGIBLE ? sign_of_mix (mixes->row[k], mixes->cols) : 0,
                 mixes->row[k], 1);
  return mt_multiply (&leading, solutions);
}

static void
centre_rows (MtMatrix *rows)
{
  for (size_t k = 0; k < rows->rows; k++) {
    double sum = 0;

    for (size_t i = 0; i < rows->cols; i++)
      sum += rows->row[k][i];
    for (size_t i = 0; i < rows->cols; i++)
      rows->row[k][i] -= sum / rows->cols;
  }
}

static void
normalise_under (const MtMatrix *gram, MtMatrix *weights)
{
  g_autoptr (MtMatrix) outputs = mt_multiply (weights, gram);

  for (size_t k = 0; k < weights->rows; k++) {
    double square = cblas_dsdot (gram->rows, weights->row[k], 1, outputs->row[k], 1);

    cblas_sscal (gram->rows, square > 0 ? 1 / sqrt (square) : 0, weights->row[k], 1);
  }
}

MtMatrix *
mt_discriminants_of_gram (const MtMatrix *gram, size_t rank, const guint32 *labels, size_t classes,
                          size_t dims, GError **error)
{
  g_autoptr (MtMatrix) indicators = class_indicators (labels, gram->rows, classes);
  g_autoptr (MtMatrix) square = mt_copy (gram);
  g_autoptr (MtMatrix) solutions = solve_ridge (square, rank, indicators, error);

  if (!solutions)
    return NULL;
  centre_rows (solutions);

  g_autoptr (MtMatrix) means = mt_multiply (indicators, gram);
  MtMatrix *weights = best_mixes (solutions, means, dims, error);

  if (weights)
    normalise_under (gram, weights);
  return weights;
}

MtMatrix *
mt_discriminants_of_columns (const MtTraining *training, const MtSpread *spread, size_t dims,
                             GError **error)
{
  const MtMatrix *x = training->x;
  g_autoptr (MtMatrix) indicators =
      class_indicators (training->labels, x->rows, training->shape.classes);
  g_autoptr (MtMatrix) means = mt_mix_centred (indicators, x, spread->mean);
  g_autoptr (MtMatrix) scatter = mt_scatter (x, spread->mean);
  g_autoptr (MtMatrix) solutions = solve_ridge (scatter, x->cols, means, error);
  MtMatrix *axes = solutions ? best_mixes (solutions, means, dims, error) : NULL;

  if (axes)
    mt_normalise_rows (axes);
  return axes;
}
