/* A restarted block Krylov method. A block finds repeated eigenvalues, which the graph of separate
 * clusters has. */
#include "selectors/unlabelled.h"
#include <cblas.h>
#include <lapacke.h>
#include <math.h>

enum { MOST_RESTARTS = 200 };

/* Residuals, as shares of their eigenvalue and, for rounding, of the largest. */
#define TOLERANCE 1e-6
#define ROUNDING 1e-12
/* A vector that loses all but this share of its length lay in the space already. */
#define DEPENDENT 1e-10

typedef struct {
  size_t size, count;
  double *vectors, *images; /* orthonormal, and what the matrix makes of them */
} Space;

double *
mt_random_vectors (size_t count, size_t size)
{
  MtRandom random = mt_random_stream (0, 0);
  double *vectors = g_new (double, count *size);

  for (size_t i = 0; i < count * size; i++)
    vectors[i] = mt_random_normal (&random);
  return vectors;
}

/* Takes from @count @vectors their parts along @n_basis orthonormal ones. */
static void
remove_parts (double *vectors, size_t count, const double *basis, size_t n_basis, size_t size)
{
  if (!n_basis || !count)
    return;
  g_autofree double *parts = g_new (double, count *n_basis);

  cblas_dgemm (CblasRowMajor, CblasNoTrans, CblasTrans, count, n_basis, size, 1, vectors, size,
               basis, size, 0, parts, n_basis);
  cblas_dgemm (CblasRowMajor, CblasNoTrans, CblasNoTrans, count, size, n_basis, -1, parts, n_basis,
               basis, size, 1, vectors, size);
}

/* Returns how many of the @count @from were new. The second pass mends the first's rounding. */
static size_t
extend (Space *space, const MtOperator *matrix, const double *from, size_t count)
{
  size_t size = space->size;
  double *block = space->vectors + space->count * size;
  g_autofree double *lengths = g_new (double, count);

  memcpy (block, from, count * size * sizeof *block);
  for (int pass = 0; pass < 2; pass++) {
    size_t kept = 0;

    for (size_t i = 0; i < count; i++)
      lengths[i] = cblas_dnrm2 (size, block + i * size, 1);
    remove_parts (block, count, space->vectors, space->count, size);
    for (size_t i = 0; i < count && space->count + kept < size; i++) {
      double *vector = memmove (block + kept * size, block + i * size, size * sizeof *block);

      remove_parts (vector, 1, block, kept, size);
      double length = cblas_dnrm2 (size, vector, 1);

      if (length > DEPENDENT * lengths[i]) {
        cblas_dscal (size, 1 / length, vector, 1);
        kept++;
      }
    }
    count = kept;
  }
  if (count)
    matrix->apply (block, space->images + space->count * size, count, matrix->data);
  space->count += count;
  return count;
}

/* Writes the space's best @count vectors, and returns whether they are good enough. */
static gboolean
extract (const Space *space, double *vectors, size_t count, double *largest)
{
  size_t n = space->count, size = space->size;
  g_autofree double *small = g_new (double, n *n), *values = g_new (double, n);
  g_autofree double *residual = g_new (double, size);
  gboolean good = TRUE;

  cblas_dgemm (CblasRowMajor, CblasNoTrans, CblasTrans, n, n, size, 1, space->vectors, size,
               space->images, size, 0, small, n);
  LAPACKE_dsyevd (LAPACK_COL_MAJOR, 'V', 'U', n, small, n, values);
  *largest = values[n - 1];
  for (size_t k = 0; k < MIN (count, n); k++) {
    const double *mix = small + (n - 1 - k) * n;
    double value = values[n - 1 - k];

    cblas_dgemv (CblasRowMajor, CblasTrans, n, size, 1, space->vectors, size, mix, 1, 0,
                 vectors + k * size, 1);
    cblas_dgemv (CblasRowMajor, CblasTrans, n, size, 1, space->images, size, mix, 1, 0, residual,
                 1);
    cblas_daxpy (size, -value, vectors + k * size, 1, residual, 1);
    good &=
        cblas_dnrm2 (size, residual, 1) <= TOLERANCE * fabs (value) + ROUNDING * fabs (*largest);
  }
  return good;
}

double
mt_leading_eigenvectors (const MtOperator *matrix, double *vectors, size_t count, size_t depth)
{
  size_t size = matrix->size;
  g_autofree double *basis = mt_alloc (2 * depth * count * size, sizeof (double));
  double largest = 0;

  for (int restart = 0; restart < MOST_RESTARTS; restart++) {
    Space space = { size, 0, basis, basis + depth * count * size };
    size_t added = extend (&space, matrix, vectors, count);

    for (size_t step = 1; step < depth && added; step++)
      added = extend (&space, matrix, space.images + (space.count - added) * size, added);
    if (extract (&space, vectors, count, &largest) || !added)
      break;
  }
  return largest;
}
