/* By-products of the training rows that every fit on those rows shares. They are taken about the
 * rows' mean, which keeps distances exact in float32 however far the rows lie from the origin. */
#pragma once

#include "common/product.h"

typedef struct {
  double variance;      /* summed over the columns, with divisor rows; not finite on overflow */
  const float *mean;    /* of each column */
  const float *squares; /* each row's squared distance from the mean */
} MtSpread;

/* The bytes of an MtSpread. */
GBytes *mt_share_spread (const MtTraining *training);

/* Row-major floats, rows x rows: (x[i] - mean) . (x[j] - mean), exactly symmetric. The caller
 * sees to it that they fit in memory. */
GBytes *mt_share_gram (const MtTraining *training);

/* The precision of that Gram matrix: MT_NARROW where float32 would take long. */
MtPrecision mt_gram_precision (const MtMatrix *x);

/* A copy of @x with @mean taken from each row. Unless NULL, @squares gets the squared lengths of
 * the new rows. */
MtMatrix *mt_centred (const MtMatrix *x, const float *mean, float *squares);
