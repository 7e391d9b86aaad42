/* Vectors of the width that this build of a kernel has. The build sets MT_LEVEL and MT_LANES. */
#pragma once

#include "common/dispatch.h"

#ifndef MT_LEVEL
#define MT_LEVEL _base
#define MT_LANES 4
#endif

#if MT_LANES > 4
#include <immintrin.h>
#endif

#define MT_KERNEL(name) G_PASTE (name, MT_LEVEL)
#define MT_UNROLL _Pragma ("GCC unroll 32")
#define MT_INLINE static inline __attribute__ ((always_inline))

typedef float MtVec __attribute__ ((vector_size (4 * MT_LANES), aligned (4), may_alias));
typedef gint32 MtIntVec __attribute__ ((vector_size (4 * MT_LANES), aligned (4), may_alias));

MT_INLINE MtVec
mt_load (const float *from)
{
  return *(const MtVec *) from;
}

MT_INLINE void
mt_store (float *to, MtVec value)
{
  *(MtVec *) to = value;
}

MT_INLINE MtVec
mt_splat (float value)
{
  return value - (MtVec){ 0 };
}

/* @yes in the lanes where the comparison @mask holds, else @no. */
MT_INLINE MtVec
mt_select (MtIntVec mask, MtVec yes, MtVec no)
{
  return (MtVec) ((mask & (MtIntVec) yes) | (~mask & (MtIntVec) no));
}

MT_INLINE MtVec
mt_abs (MtVec a)
{
  return (MtVec) ((MtIntVec) a & G_MAXINT32);
}

/* Both give @b where either is NaN. A loop over lanes turns scalar if one side is a constant. */
MT_INLINE MtVec
mt_max (MtVec a, MtVec b)
{
#if MT_LANES == 16
  return _mm512_max_ps (a, b);
#elif MT_LANES == 8
  return _mm256_max_ps (a, b);
#else
  return mt_select (a > b, a, b);
#endif
}

MT_INLINE MtVec
mt_min (MtVec a, MtVec b)
{
#if MT_LANES == 16
  return _mm512_min_ps (a, b);
#elif MT_LANES == 8
  return _mm256_min_ps (a, b);
#else
  return mt_select (a < b, a, b);
#endif
}

MT_INLINE MtVec
mt_sqrt (MtVec a)
{
  MtVec root;

  for (int i = 0; i < MT_LANES; i++)
    root[i] = __builtin_sqrtf (a[i]);
  return root;
}

/* e^x within 3e-6 of itself, for x clamped to -87 .. 87: 2^n from the exponent's bits, times a
 * Taylor series of the rest. */
MT_INLINE MtVec
mt_exp (MtVec x)
{
  const float round = 0x1.8p23f;
  MtVec clamped = mt_min (mt_max (x, mt_splat (-87)), mt_splat (87));
  MtVec shifted = clamped * 1.44269504f + round;
  MtVec n = shifted - round;
  MtVec r = clamped - n * 0.693359375f + n * 2.12194440e-4f;
  MtVec series = ((((r * (1.0f / 720) + 1.0f / 120) * r + 1.0f / 24) * r + 1.0f / 6) * r + 0.5f);

  return ((series * r + 1) * r + 1) * (MtVec) ((((MtIntVec) shifted + 127) & 255) << 23);
}
