#include "classifiers/distances.h"
#include "common/simd.h"

MT_INLINE void
add_vectors (float *out, const float *from, const MtColumns *columns, const float *point,
             size_t first, size_t at, int vectors)
{
  MtVec sums[8];

  MT_UNROLL
  for (int v = 0; v < vectors; v++)
    sums[v] = from ? mt_load (from + at + v * MT_LANES) : mt_splat (0);
  for (size_t c = 0; c < columns->count; c++) {
    const float *column = columns->values + columns->chosen[c] * columns->stride + first + at;
    float centre = point[columns->chosen[c]];

    MT_UNROLL
    for (int v = 0; v < vectors; v++) {
      MtVec difference = mt_load (column + v * MT_LANES) - centre;

      sums[v] += difference * difference;
    }
  }
  MT_UNROLL
  for (int v = 0; v < vectors; v++)
    mt_store (out + at + v * MT_LANES, sums[v]);
}

void
MT_KERNEL (mt_add_distances) (float *out, const float *from, const MtColumns *columns,
                              const float *point, size_t first, size_t count)
{
  const MtColumns own = *columns;
  size_t at = 0;

  for (; at + 8 * MT_LANES <= count; at += 8 * MT_LANES)
    add_vectors (out, from, &own, point, first, at, 8);
  for (; at < count; at += MT_LANES)
    add_vectors (out, from, &own, point, first, at, 1);
}

/* The floor keeps later products clear of subnormal numbers, which are slow. */
MT_INLINE MtVec
gaussian (const float *distances, float gamma)
{
  return mt_exp (mt_max (mt_load (distances) * -gamma, mt_splat (-50)));
}

void
MT_KERNEL (mt_gaussians) (float *out, const float *distances, float gamma, size_t count)
{
  for (size_t i = 0; i < count; i += MT_LANES)
    mt_store (out + i, gaussian (distances + i, gamma));
}

void
MT_KERNEL (mt_add_gaussians) (float *sums, float scale, const float *distances, float gamma,
                              size_t count)
{
  for (size_t i = 0; i < count; i += MT_LANES)
    mt_store (sums + i, mt_load (sums + i) + scale * gaussian (distances + i, gamma));
}
