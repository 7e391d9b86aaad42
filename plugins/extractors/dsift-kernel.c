/* From orientation planes to normalised descriptors. They go through each step in groups, so that
 * their norms fill vectors and the square roots and divisions overlap. */
#include "common/lanes.h"
#include "extractors/dsift.h"

enum { VECTORS = DSIFT_LENGTH / MT_LANES, PER_ROW = VECTORS / DSIFT_BINS, GROUP = 32 };

#define EPSILON 0x1p-23f
#define CLAMP_AT 0.2f

/* Vector @v of a row of four bins that lie @gap floats apart. */
MT_INLINE MtVec
load_bins (const float *first, size_t gap, int v)
{
#if MT_LANES == 16
  return _mm512_insertf32x8 (_mm512_castps256_ps512 (_mm256_loadu_ps (first + 2 * v * gap)),
                             _mm256_loadu_ps (first + (2 * v + 1) * gap), 1);
#else
  return mt_load (first + v * MT_LANES / DSIFT_ANGLES * gap + v * MT_LANES % DSIFT_ANGLES);
#endif
}

MT_INLINE void
gather (const float *const *rows, size_t offset, size_t gap, const float *window, float *out,
        MtVec *sum, MtVec *squares)
{
  MtVec sums[2] = { 0 }, products[2] = { 0 };

  MT_UNROLL
  for (int v = 0; v < VECTORS; v++) {
    MtVec value =
        load_bins (rows[v / PER_ROW] + offset, gap, v % PER_ROW) * mt_load (window + v * MT_LANES);

    mt_store (out + v * MT_LANES, value);
    sums[v % 2] += value;
    products[v % 2] += value * value;
  }
  *sum = sums[0] + sums[1];
  *squares = products[0] + products[1];
}

/* The sum of the clamped values for RootSIFT, else of their squares. */
MT_INLINE MtVec
clamp (float *descriptor, float limit, gboolean root)
{
  MtVec sums[2] = { 0 };

  MT_UNROLL
  for (int v = 0; v < VECTORS; v++) {
    MtVec value = mt_min (mt_load (descriptor + v * MT_LANES), mt_splat (limit));

    sums[v % 2] += value * (root ? mt_splat (1) : value);
  }
  return sums[0] + sums[1];
}

MT_INLINE void
rescale (float *descriptor, float limit, float factor, gboolean root)
{
  MT_UNROLL
  for (int v = 0; v < VECTORS; v++) {
    MtVec value = mt_min (mt_load (descriptor + v * MT_LANES), mt_splat (limit)) * factor;

    mt_store (descriptor + v * MT_LANES, root ? mt_sqrt (value) : value);
  }
}

/* Clamping d / |d| at 0.2 is clamping d at 0.2 |d|, which saves a division. */
MT_INLINE void
describe_some (const DsiftStrip *strip, const float *const *rows, const guint32 *columns,
               size_t count, gboolean root, float *restrict out)
{
  const DsiftScale *scale = strip->scale;
  size_t gap = scale->span * DSIFT_ANGLES, stride = scale->stride * DSIFT_ANGLES;
  MtVec sums[GROUP], squares[GROUP], clamped[GROUP];
  float limits[GROUP], factors[GROUP];

  for (size_t i = count; i % MT_LANES != 0; i++)
    sums[i] = squares[i] = clamped[i] = (MtVec){ 0 };
  for (size_t i = 0; i < count; i++)
    gather (rows, (columns[i] - strip->first_column) * stride, gap, scale->window,
            out + i * DSIFT_LENGTH, sums + i, squares + i);
  for (size_t i = 0; i < count; i += MT_LANES)
    mt_store (limits + i, (mt_sqrt (mt_sum_each (squares + i)) + EPSILON) * CLAMP_AT);
  for (size_t i = 0; i < count; i++)
    clamped[i] = clamp (out + i * DSIFT_LENGTH, limits[i], root);
  for (size_t i = 0; i < count; i += MT_LANES) {
    MtIntVec visible = mt_sum_each (sums + i) >= scale->least_sum;
    MtVec totals = mt_sum_each (clamped + i);

    if (!root)
      totals = mt_sqrt (totals) + EPSILON / CLAMP_AT * mt_load (limits + i);
    mt_store (factors + i, mt_select (visible, 1 / totals, (MtVec){ 0 }));
  }
  for (size_t i = 0; i < count; i++)
    rescale (out + i * DSIFT_LENGTH, limits[i], factors[i], root);
}

void
MT_KERNEL (mt_dsift_describe) (void *data, size_t row, const guint32 *columns, const MtMatrix *out)
{
  DsiftStrip *strip = data;
  DsiftRows planes = MT_KERNEL (mt_dsift_planes) (strip, row);
  const float *rows[DSIFT_BINS];

  for (int j = 0; j < DSIFT_BINS; j++)
    rows[j] = planes[j * strip->scale->span];
  for (size_t i = 0; i < out->rows; i += GROUP) {
    size_t some = MIN (out->rows - i, GROUP);

    if (strip->scale->root)
      describe_some (strip, rows, columns + i, some, TRUE, out->row[i]);
    else
      describe_some (strip, rows, columns + i, some, FALSE, out->row[i]);
  }
}
