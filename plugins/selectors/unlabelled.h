/* What the unsupervised selectors share. Matrices are row-major doubles. */
#pragma once

#include "common/neighbours.h"

/* The training rows' columns that are not constant, standardised. */
typedef struct {
  size_t rows, cols;
  guint32 *sources; /* each column's number among all */
  MtMatrix *x;
} MtVarying;

MtVarying *mt_varying_new (const MtMatrix *x);
void mt_varying_free (MtVarying *varying);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtVarying, mt_varying_free)

double *mt_varying_doubles (const MtVarying *varying);

/* For each row its @k nearest others, nearest first. */
MtNeighbour *mt_varying_neighbours (const MtVarying *varying, size_t k);

/* Ranks by @scores, then by @tie_breaks unless they are NULL, with the constant columns last. */
void mt_varying_rank (const MtVarying *varying, const double *scores, const double *tie_breaks,
                      MtState *state);

/* Refuses more columns than a matrix of columns x columns should have. */
gboolean mt_check_square (const void *params, const MtShape *in, size_t rows, size_t *cols,
                          GError **error);

/* A symmetric matrix, as what it makes of @count vectors that lie end to end. */
typedef struct {
  size_t size;
  void (*apply) (const double *in, double *out, size_t count, const void *data);
  const void *data;
} MtOperator;

/* Turns @count vectors, which may be any start, into the eigenvectors of the largest eigenvalues.
 * Each restart applies the matrix @depth times. Returns the largest eigenvalue. */
double mt_leading_eigenvectors (const MtOperator *matrix, double *vectors, size_t count,
                                size_t depth);

/* A start for that: standard normal values, the same every time. */
double *mt_random_vectors (size_t count, size_t size);
