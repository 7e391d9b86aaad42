#include "common/simd.h"

MT_KERNEL_DECLARE (float, mt_dot, (const float *a, const float *b, size_t n));

float
MT_KERNEL (mt_dot) (const float *a, const float *b, size_t n)
{
  MtVec lanes = { 0 };
  float sum = 0;
  size_t k = 0;

  for (; k + MT_LANES <= n; k += MT_LANES)
    lanes += mt_load (a + k) * mt_load (b + k);
  for (; k < n; k++)
    sum += a[k] * b[k];
  for (int i = 0; i < MT_LANES; i++)
    sum += lanes[i];
  return sum;
}
