#include "common/lanes.h"
#include "extractors/patches.h"

#define VARIANCE_FLOOR 0.001f

MT_INLINE void
cut (const float *band, size_t width, size_t size, size_t step, const MtMatrix *out)
{
  for (size_t i = 0; i < out->rows; i++) {
    float *patch = out->row[i];

    for (size_t y = 0; y < size; y++)
      memcpy (patch + y * size, band + y * width + i * step, size * sizeof (float));
  }
}

void
MT_KERNEL (mt_patches_cut) (const float *band, size_t width, size_t size, size_t step,
                            const MtMatrix *out)
{
  /* With a constant, a row of the usual size is one move. */
  if (size == 8)
    cut (band, width, 8, step, out);
  else
    cut (band, width, size, step, out);
}

/* A vector's width of patches share their square root. Sums are taken from the first pixel's
 * value, which keeps the variance accurate in one pass and a flat patch exactly zero. */
static void
normalise_some (const MtMatrix *patches)
{
  size_t length = patches->cols;
  MtVec sums[MT_LANES] = { 0 }, squares[MT_LANES] = { 0 };

  for (size_t i = 0; i < patches->rows; i++) {
    const float *patch = patches->row[i];
    MtVec sum = { 0 }, square = { 0 };

    for (size_t k = 0; k < length; k += MT_LANES) {
      MtVec value = mt_select (MT_LANE_NUMBERS < (int) (length - k),
                               mt_load_first (patch + k, length - k) - patch[0], (MtVec){ 0 });

      sum += value;
      square += value * value;
    }
    sums[i] = sum;
    squares[i] = square;
  }

  MtVec means = mt_sum_each (sums) / (float) length;
  MtVec variances = mt_sum_each (squares) / (float) length - means * means;
  MtVec factors = 1 / mt_sqrt (variances + VARIANCE_FLOOR);

  for (size_t i = 0; i < patches->rows; i++) {
    float *patch = patches->row[i], mean = patch[0] + means[i];

    for (size_t k = 0; k < length; k += MT_LANES)
      mt_store_first (patch + k, (mt_load_first (patch + k, length - k) - mean) * factors[i],
                      length - k);
  }
}

void
MT_KERNEL (mt_patches_normalise) (const MtMatrix *patches)
{
  for (size_t first = 0; first < patches->rows; first += MT_LANES) {
    MtMatrix some = mt_matrix_slice (patches, first, MT_LANES);

    normalise_some (&some);
  }
}
