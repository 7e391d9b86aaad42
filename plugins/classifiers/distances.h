/* Squared distances between rows over a growing set of columns, for subset searches. A new column
 * adds one term to each. */
#pragma once

#include "common/dispatch.h"
#include <microtome.h>

/* The most bytes of distances that a search keeps. */
#define MT_MOST_DISTANCE_BYTES ((size_t) 1 << 30)

/* Chosen columns of some rows, column by column. */
typedef struct {
  const float *values; /* column j starts at j * stride */
  size_t stride;
  const guint32 *chosen;
  size_t count;
} MtColumns;

/* A column-major copy of @rows, where a NULL row is zeros. Free with g_free(). */
float *mt_by_column (float *const *rows, size_t n_rows, size_t cols);

/* out[i] = from[i] + the squared distance, in the chosen columns, between their row @first + i and
 * the row @point. @from may be NULL, or @out; @count is padded. */
MT_KERNEL_DECLARE (void, mt_add_distances,
                   (float *out, const float *from, const MtColumns *columns, const float *point,
                    size_t first, size_t count));

/* Turns a padded @count of @distances into exp (-@gamma distance). */
MT_KERNEL_DECLARE (void, mt_gaussians,
                   (float *out, const float *distances, float gamma, size_t count));
/* sums += @scale times those. */
MT_KERNEL_DECLARE (void, mt_add_gaussians,
                   (float *sums, float scale, const float *distances, float gamma, size_t count));
