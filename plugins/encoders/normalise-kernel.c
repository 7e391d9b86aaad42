#include "common/lanes.h"
#include "encoders/normalise.h"

MT_INLINE float
inverse_root_of_sum (MtVec parts)
{
  float total = mt_lane_sum (parts);

  return total > 0 ? 1 / __builtin_sqrtf (total) : 0;
}

void
MT_KERNEL (mt_root_normalise) (float *values, size_t count)
{
  MtVec magnitudes = { 0 };

  /* The roots' squared length is the sum of the values' magnitudes. */
  for (size_t i = 0; i < count; i += MT_LANES)
    magnitudes += mt_abs (mt_load_first (values + i, count - i));

  float scale = inverse_root_of_sum (magnitudes);

  for (size_t i = 0; i < count; i += MT_LANES) {
    MtVec value = mt_load_first (values + i, count - i), root = mt_sqrt (mt_abs (value)) * scale;

    mt_store_first (values + i, mt_select (value < 0, -root, root), count - i);
  }
}

void
MT_KERNEL (mt_normalise) (float *values, size_t count)
{
  MtVec squares = { 0 };

  for (size_t i = 0; i < count; i += MT_LANES)
    squares += mt_load_first (values + i, count - i) * mt_load_first (values + i, count - i);

  float scale = inverse_root_of_sum (squares);

  for (size_t i = 0; i < count; i++)
    values[i] *= scale;
}
