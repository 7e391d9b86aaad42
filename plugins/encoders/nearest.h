/* Finding each descriptor's nearest centre. A 16-bit product ranks the centres, and wherever its
 * rounding could have changed the winner, the distances are worked out in full. */
#pragma once

#include "common/dispatch.h"

typedef struct {
  size_t count, dims;
  const float *centres; /* count x dims; borrowed */

  /* With the centres' mean as the origin, the nearest has the highest x . c - |c|^2 / 2. */
  float *origin;
  size_t pairs; /* words in a row */
  float *words, *units, *biases;
  float longest; /* |c| */
} MtCodebook;

MtCodebook *mt_codebook_new (const float *centres, size_t count, size_t dims);
void mt_codebook_free (MtCodebook *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtCodebook, mt_codebook_free)

/* Writes a centre's number for each row; a tie goes to the lower. */
MT_KERNEL_DECLARE (void, mt_nearest, (const MtCodebook *book, const MtMatrix *x, guint32 *nearest));

MT_KERNEL_DECLARE (float, mt_squared_distance, (const float *a, const float *b, size_t dims));

/* Adds each row of a block, less its nearest centre, to that centre's row of @sums. */
MT_KERNEL_DECLARE (void, mt_add_residuals,
                   (const MtCodebook *book, const MtMatrix *block, double *sums));
