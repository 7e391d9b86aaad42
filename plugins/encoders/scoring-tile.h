/* The kernels' side of scoring.h. */
#pragma once

#include "common/product-tile.h"
#include "encoders/scoring.h"

/* Calls @function with @vecs, the filled vectors of a strip, as a constant last argument. */
#define MT_WITH_VECS(vecs, function, ...)                                                          \
  do {                                                                                             \
    if ((vecs) >= MT_TILE_VECS)                                                                    \
      function (__VA_ARGS__, MT_TILE_VECS);                                                        \
    else if ((vecs) == 1)                                                                          \
      function (__VA_ARGS__, 1);                                                                   \
    else if ((vecs) == 2)                                                                          \
      function (__VA_ARGS__, 2);                                                                   \
    else                                                                                           \
      function (__VA_ARGS__, MT_TILE_VECS - 1);                                                    \
  } while (0)

MT_INLINE size_t
mt_vectors_for (size_t count)
{
  return (count + MT_LANES - 1) / MT_LANES;
}

/* Values @d to @d + MT_LANES - 1 of the rows from @first on, less @origin: a vector for each value
 * and a lane for each row. The last row fills any spare lanes. */
MT_INLINE void
mt_load_columns (const MtMatrix *x, size_t first, size_t d, const float *origin,
                 MtVec square[MT_LANES])
{
  MtVec shift = mt_load (origin + d);

  if (first + MT_LANES <= x->rows && d + MT_LANES <= x->cols) {
    MT_UNROLL
    for (size_t i = 0; i < MT_LANES; i++)
      square[i] = mt_load (x->row[first + i] + d) - shift;
  } else {
    MT_UNROLL
    for (size_t i = 0; i < MT_LANES; i++)
      square[i] = mt_load_first (x->row[MIN (first + i, x->rows - 1)] + d, x->cols - d) - shift;
  }
  mt_transpose_square (square);
}

/* A fit streams its sample from memory; this fetches a few rows while a tile is summed. */
MT_INLINE void
mt_prefetch_rows (const MtMatrix *x, size_t first, size_t count)
{
  for (size_t i = first; i < MIN (first + count, x->rows); i++)
    for (size_t d = 0; d < x->cols; d += 64 / sizeof (float))
      __builtin_prefetch (x->row[i] + d, 0, 2);
}

/* What 1 stands for in rows with these sums of squares. */
MT_INLINE MtVec
mt_narrow_units (MtVec squares)
{
  return mt_sqrt (squares + 1e-36f) * (1 / MT_NARROW_LENGTH);
}
