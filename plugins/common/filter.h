/* Weighted sums of rows, for kernels. They read and write whole vectors, past @count. */
#pragma once

#include "common/simd.h"

/* Tap t reads @rows[t], or with a @shift, @rows[0] moved by t times that. */
MT_INLINE void
mt_filter_vectors (float *const *rows, int shift, const float *weights, int taps, size_t x,
                   int vectors, float *out)
{
  MtVec sum[8] = { 0 };

  for (int t = 0; t < taps; t++) {
    const float *from = (shift ? rows[0] + t * shift : rows[t]) + x;

    MT_UNROLL
    for (int v = 0; v < vectors; v++)
      sum[v] += weights[t] * mt_load (from + v * MT_LANES);
  }
  MT_UNROLL
  for (int v = 0; v < vectors; v++)
    mt_store (out + x + v * MT_LANES, sum[v]);
}

MT_INLINE void
mt_filter (float *const *rows, int shift, const float *weights, int taps, size_t count, float *out)
{
  size_t x = 0;

  for (; x + 7 * MT_LANES < count; x += 8 * MT_LANES)
    mt_filter_vectors (rows, shift, weights, taps, x, 8, out);
  for (; x + 3 * MT_LANES < count; x += 4 * MT_LANES)
    mt_filter_vectors (rows, shift, weights, taps, x, 4, out);
  if (x + 2 * MT_LANES < count)
    mt_filter_vectors (rows, shift, weights, taps, x, 3, out);
  else if (x + MT_LANES < count)
    mt_filter_vectors (rows, shift, weights, taps, x, 2, out);
  else if (x < count)
    mt_filter_vectors (rows, shift, weights, taps, x, 1, out);
}
