#include "common/gram-kernel.h"
#include "common/simd.h"

void
MT_KERNEL (mt_add_row) (double *sums, const float *row, size_t count)
{
  size_t k = 0;

  for (; k + MT_LANES <= count; k += MT_LANES)
    for (int i = 0; i < MT_LANES; i++)
      sums[k + i] += row[k + i];
  for (; k < count; k++)
    sums[k] += row[k];
}

float
MT_KERNEL (mt_centre_row) (float *out, const float *row, const float *mean, size_t count)
{
  MtVec lanes = { 0 };
  double square = 0;
  size_t k = 0;

  for (; k + MT_LANES <= count; k += MT_LANES) {
    MtVec centred = mt_load (row + k) - mt_load (mean + k);

    mt_store (out + k, centred);
    lanes += centred * centred;
  }
  for (; k < count; k++) {
    out[k] = row[k] - mean[k];
    square += (double) out[k] * out[k];
  }
  for (int i = 0; i < MT_LANES; i++)
    square += lanes[i];
  return (float) square;
}
