#include "common/lanes.h"
#include "extractors/patches.h"

#define VARIANCE_FLOOR 0.001f
#define NORM_KNEE 0.03f

MT_INLINE void
cut (const float *band, size_t width, size_t size, size_t step, size_t offset, const MtMatrix *out)
{
  for (size_t i = 0; i < out->rows; i++) {
    float *patch = out->row[i] + offset;

    for (size_t y = 0; y < size; y++)
      memcpy (patch + y * size, band + y * width + i * step, size * sizeof (float));
  }
}

void
MT_KERNEL (mt_patches_cut) (const float *band, size_t width, size_t size, size_t step,
                            size_t offset, const MtMatrix *out)
{
  /* With a constant, a row of a usual size is one or two moves. */
  if (size == 8)
    cut (band, width, 8, step, offset, out);
  else if (size == 7)
    cut (band, width, 7, step, offset, out);
  else if (size == 5)
    cut (band, width, 5, step, offset, out);
  else
    cut (band, width, size, step, offset, out);
}

/* A vector's width of patches share their square root. Sums are taken from the first pixel's
 * value, which keeps the variance accurate in one pass and a flat patch exactly zero. */
static void
normalise_some (const MtMatrix *patches, MtContrast contrast)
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

  for (size_t i = 0; contrast == MT_LOG_CONTRAST && i < patches->rows; i++) {
    float norm = __builtin_sqrtf (MAX (variances[i], 1e-12f) * (float) length);

    factors[i] = __builtin_logf (1 + norm / NORM_KNEE) / norm;
  }

  for (size_t i = 0; i < patches->rows; i++) {
    float *patch = patches->row[i], mean = patch[0] + means[i];

    for (size_t k = 0; k < length; k += MT_LANES)
      mt_store_first (patch + k, (mt_load_first (patch + k, length - k) - mean) * factors[i],
                      length - k);
  }
}

void
MT_KERNEL (mt_patches_normalise) (const MtMatrix *patches, MtContrast contrast)
{
  for (size_t first = 0; first < patches->rows; first += MT_LANES) {
    MtMatrix some = mt_matrix_slice (patches, first, MT_LANES);

    normalise_some (&some, contrast);
  }
}
