/* Moving values between the lanes of vectors, and vectors that are only partly filled. */
#pragma once

#include "common/simd.h"
#include <string.h>

#if MT_LANES > 4 || defined(__SSE2__)
#include <immintrin.h>
#endif

#if MT_LANES == 16
#define MT_EACH_LANE(f)                                                                            \
  f (0), f (1), f (2), f (3), f (4), f (5), f (6), f (7), f (8), f (9), f (10), f (11), f (12),    \
      f (13), f (14), f (15)
#elif MT_LANES == 8
#define MT_EACH_LANE(f) f (0), f (1), f (2), f (3), f (4), f (5), f (6), f (7)
#else
#define MT_EACH_LANE(f) f (0), f (1), f (2), f (3)
#endif

#define MT_LANE_NUMBERS ((MtIntVec){ MT_EACH_LANE () })

/* The first @count values, or all lanes if there are more; the other lanes are zero. */
MT_INLINE MtVec
mt_load_first (const float *from, size_t count)
{
  if (count >= MT_LANES)
    return mt_load (from);
#if MT_LANES == 16
  return _mm512_maskz_loadu_ps ((1u << count) - 1, from);
#elif MT_LANES == 8
  return _mm256_maskload_ps (from, (__m256i) (MT_LANE_NUMBERS < (int) count));
#else
  return (MtVec){ count > 0 ? from[0] : 0, count > 1 ? from[1] : 0, count > 2 ? from[2] : 0, 0 };
#endif
}

MT_INLINE void
mt_store_first (float *to, MtVec value, size_t count)
{
  if (count >= MT_LANES) {
    mt_store (to, value);
    return;
  }
#if MT_LANES == 16
  _mm512_mask_storeu_ps (to, (1u << count) - 1, value);
#else
  for (size_t i = 0; i < count; i++)
    to[i] = value[i];
#endif
}

/* A bit for each lane in which @a < @b. */
MT_INLINE guint
mt_lanes_below (MtVec a, MtVec b)
{
#if MT_LANES == 16
  return _mm512_cmp_ps_mask (a, b, _CMP_LT_OQ);
#elif MT_LANES == 8
  return _mm256_movemask_ps ((__m256) (a < b));
#else
  return (a[0] < b[0]) | (a[1] < b[1]) << 1 | (a[2] < b[2]) << 2 | (a[3] < b[3]) << 3;
#endif
}

/* The sum of all lanes, added as a tree. */
MT_INLINE float
mt_lane_sum (MtVec x)
{
#define MT_ACROSS_8(i) (((i) ^ 8) % MT_LANES)
#define MT_ACROSS_4(i) (((i) ^ 4) % MT_LANES)
#define MT_ACROSS_2(i) ((i) ^ 2)
  if (MT_LANES > 8)
    x += __builtin_shufflevector (x, x, MT_EACH_LANE (MT_ACROSS_8));
  if (MT_LANES > 4)
    x += __builtin_shufflevector (x, x, MT_EACH_LANE (MT_ACROSS_4));
  x += __builtin_shufflevector (x, x, MT_EACH_LANE (MT_ACROSS_2));
  return x[0] + x[1];
}

/* One round of a transposition: the pairs of vectors @apart from each other are mixed. */
#define MT_MIX(x, apart, low, high)                                                                \
  MT_UNROLL                                                                                        \
  for (int i = 0; i < MT_LANES; i++)                                                               \
    if (!(i & (apart))) {                                                                          \
      MtVec first = x[i], second = x[i + (apart)];                                                 \
      x[i] = __builtin_shufflevector (first, second, MT_EACH_LANE (low));                          \
      x[i + (apart)] = __builtin_shufflevector (first, second, MT_EACH_LANE (high));               \
    }

/* Transposes a square. Each round is a shuffle that x86 has as one instruction. */
MT_INLINE void
mt_transpose_square (MtVec x[MT_LANES])
{
#define MT_ZIP_LOW(i) ((i) / 4 * 4 + (i) % 4 / 2 + (i) % 2 * MT_LANES)
#define MT_ZIP_HIGH(i) (MT_ZIP_LOW (i) + 2)
#define MT_QUADS_EVEN(i) ((i) / 4 * 8 + (i) % 4)
#define MT_QUADS_ODD(i) (MT_QUADS_EVEN (i) + 4)
  MT_MIX (x, 2, MT_ZIP_LOW, MT_ZIP_HIGH)
  MT_MIX (x, 1, MT_ZIP_LOW, MT_ZIP_HIGH)
#if MT_LANES > 4
  MT_MIX (x, 4, MT_QUADS_EVEN, MT_QUADS_ODD)
#endif
#if MT_LANES > 8
  MT_MIX (x, 8, MT_QUADS_EVEN, MT_QUADS_ODD)
#endif
}

/* a[0], b[0], a[1], b[1] and so on, in two vectors. */
MT_INLINE void
mt_zip (MtVec a, MtVec b, MtVec out[2])
{
#define MT_ZIP_FIRST(i) ((i) / 2 + (i) % 2 * MT_LANES)
#define MT_ZIP_SECOND(i) (MT_ZIP_FIRST (i) + MT_LANES / 2)
  out[0] = __builtin_shufflevector (a, b, MT_EACH_LANE (MT_ZIP_FIRST));
  out[1] = __builtin_shufflevector (a, b, MT_EACH_LANE (MT_ZIP_SECOND));
}

/* The sums of neighbouring lanes, group of four by group of four: two of @a, then two of @b. */
MT_INLINE MtVec
mt_fold_pairs (MtVec a, MtVec b)
{
#define MT_PAIR_EVEN(i) ((i) / 4 * 4 + (i) % 2 * 2 + (i) % 4 / 2 * MT_LANES)
#define MT_PAIR_ODD(i) (MT_PAIR_EVEN (i) + 1)
  return __builtin_shufflevector (a, b, MT_EACH_LANE (MT_PAIR_EVEN)) +
         __builtin_shufflevector (a, b, MT_EACH_LANE (MT_PAIR_ODD));
}

/* Lane i is the sum of the lanes of x[i], added in the same order for every i. */
MT_INLINE MtVec
mt_sum_each (const MtVec x[MT_LANES])
{
  MtVec sums[MT_LANES / 4];

  MT_UNROLL
  for (int i = 0; i < MT_LANES; i += 4)
    sums[i / 4] =
        mt_fold_pairs (mt_fold_pairs (x[i], x[i + 1]), mt_fold_pairs (x[i + 2], x[i + 3]));
  MT_UNROLL
  for (int left = MT_LANES / 4; left > 1; left /= 2)
    MT_UNROLL
  for (int i = 0; i < left; i += 2)
    sums[i / 2] = __builtin_shufflevector (sums[i], sums[i + 1], MT_EACH_LANE (MT_QUADS_EVEN)) +
                  __builtin_shufflevector (sums[i], sums[i + 1], MT_EACH_LANE (MT_QUADS_ODD));
  return sums[0];
}
