#include "common/lanes.h"
#include "extractors/views.h"

MT_INLINE MtVec
gather (const float *row, const guint32 *sources)
{
  MtVec values;

  MT_UNROLL
  for (int i = 0; i < MT_LANES; i++)
    values[i] = row[sources[i]];
  return values;
}

/* The view that brings a direction into the first eighth of the circle; see views.c for the bits.
 */
MT_INLINE int
standard_view (float along, float down)
{
  gboolean swaps = __builtin_fabsf (down) > __builtin_fabsf (along);

  return ((swaps ? down : along) < 0) | ((swaps ? along : down) < 0) << 1 | swaps << 2;
}

/* Of up to a vector's width of rows. */
static void
choose_views (const MtViews *views, const MtMatrix *rows, int *chosen)
{
  MtVec alongs[MT_LANES] = { 0 }, downs[MT_LANES] = { 0 };

  for (size_t i = 0; i < rows->rows; i++)
    for (size_t k = 0; k < views->cols; k += MT_LANES) {
      MtVec values = mt_load_first (rows->row[i] + k, views->cols - k);

      alongs[i] += values * mt_load (views->along + k);
      downs[i] += values * mt_load (views->down + k);
    }

  MtVec along = mt_sum_each (alongs), down = mt_sum_each (downs);

  for (size_t i = 0; i < rows->rows; i++)
    chosen[i] = standard_view (along[i], down[i]);
}

MT_INLINE void
move_values (const float *row, const guint32 *sources, size_t cols, float *out)
{
#if MT_LANES == 16
  /* Up to 128 values stay in registers, where two-source permutes are faster than loads. */
  if (cols <= 8 * MT_LANES) {
    __m512 in[8];

    MT_UNROLL
    for (size_t v = 0; v < 8; v++)
      in[v] = v * MT_LANES < cols ? mt_load_first (row + v * MT_LANES, cols - v * MT_LANES)
                                  : mt_splat (0);
    for (size_t k = 0; k < cols; k += MT_LANES) {
      __m512i from = _mm512_loadu_si512 (sources + k);
      __mmask16 odd = _mm512_test_epi32_mask (from, _mm512_set1_epi32 (32));
      __mmask16 upper = _mm512_test_epi32_mask (from, _mm512_set1_epi32 (64));
      __m512 pairs[4];

      MT_UNROLL
      for (size_t p = 0; p < 4; p++)
        pairs[p] = _mm512_permutex2var_ps (in[2 * p], from, in[2 * p + 1]);
      mt_store_first (out + k,
                      _mm512_mask_blend_ps (upper, _mm512_mask_blend_ps (odd, pairs[0], pairs[1]),
                                            _mm512_mask_blend_ps (odd, pairs[2], pairs[3])),
                      cols - k);
    }
    return;
  }
#endif
  for (size_t k = 0; k < cols; k += MT_LANES)
    mt_store_first (out + k, gather (row, sources + k), cols - k);
}

void
MT_KERNEL (mt_views_turn) (const MtViews *views, int view, const MtMatrix *in, const MtMatrix *out)
{
  int chosen[MT_LANES] = { 0 };

  for (size_t first = 0; first < in->rows; first += MT_LANES) {
    MtMatrix some = mt_matrix_slice (in, first, MT_LANES);

    if (view < 0)
      choose_views (views, &some, chosen);
    for (size_t i = 0; i < some.rows; i++)
      move_values (some.row[i], views->sources + (view < 0 ? chosen[i] : view) * views->cols,
                   views->cols, out->row[first + i]);
  }
}
