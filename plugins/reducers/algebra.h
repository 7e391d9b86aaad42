/* The dense linear algebra that the reducers have in common. A matrix that goes to BLAS must have
 * adjacent rows, as those of mt_matrix_new() are; training rows @x may be any view. */
#pragma once

#include "common/gram.h"

MtMatrix *mt_copy (const MtMatrix *from);

/* a b, and a b'. */
MtMatrix *mt_multiply (const MtMatrix *a, const MtMatrix *b);
MtMatrix *mt_multiply_transposed (const MtMatrix *a, const MtMatrix *b);

/* weights (x - mean): each row of @weights mixes the centred rows of @x. In parallel. */
MtMatrix *mt_mix_centred (const MtMatrix *weights, const MtMatrix *x, const float *mean);

/* (x - mean)' (x - mean), on and below the diagonal. In parallel. */
MtMatrix *mt_scatter (const MtMatrix *x, const float *mean);

/* The centred Gram matrix that all fits on these rows share, as a copy to work in. */
MtMatrix *mt_gram_copy (const MtTraining *training);

/* Replaces a symmetric matrix, given on and below the diagonal, with its eigenvectors, one a row,
 * and returns the eigenvalues, largest first. Free them with g_free(). */
float *mt_eigen (MtMatrix *symmetric, GError **error);

/* Scales each row to unit length, unless it is zero. */
void mt_normalise_rows (MtMatrix *rows);

/* An axis has no sign of its own. Makes each row's largest entry positive. */
void mt_orient_rows (MtMatrix *rows);

/* The training rows' mean and variance, or NULL if their squares overflow. */
GBytes *mt_finite_spread (const MtTraining *training, GError **error);
