#include "common/lanes.h"
#include "forests/uniform.h"

MT_INLINE MtVec
gather (const float *from, MtIntVec places)
{
#if MT_LANES == 16
  return _mm512_i32gather_ps ((__m512i) places, from, sizeof (float));
#elif MT_LANES == 8
  return _mm256_i32gather_ps (from, (__m256i) places, sizeof (float));
#else
  return (MtVec){ from[places[0]], from[places[1]], from[places[2]], from[places[3]] };
#endif
}

void
MT_KERNEL (mt_column_extremes) (const MtMatrix *rows, float *low, float *high)
{
  for (size_t j = 0; j < rows->cols; j += MT_LANES) {
    MtVec least = mt_load_first (rows->row[0] + j, rows->cols - j), greatest = least;

    for (size_t i = 1; i < rows->rows; i++) {
      MtVec values = mt_load_first (rows->row[i] + j, rows->cols - j);

      least = mt_min (least, values);
      greatest = mt_max (greatest, values);
    }
    mt_store (low + j, least);
    mt_store (high + j, greatest);
  }
}

MT_INLINE MtVec
both_sides (const float *n_log_n, MtVec left, guint32 weight)
{
  MtIntVec whole = __builtin_convertvector(left, MtIntVec);

  return gather (n_log_n, whole) + gather (n_log_n, (gint32) weight - whole);
}

void
MT_KERNEL (mt_weigh_candidates) (const MtMatrix *x, const MtBranch *branch, const float *n_log_n,
                                 const MtCandidates *candidates)
{
  const MtCandidates c = *candidates;
  const MtMember *end = branch->members + branch->count;

  memset (c.all_left, 0, c.count * sizeof (float));
  memset (c.entropies, 0, c.count * sizeof (float));
  for (const MtMember *member = branch->members; member < end; member++) {
    const float *row = x->row[member->row];
    MtVec weight = mt_splat (member->weight);

    for (size_t k = 0; k < c.count; k += MT_LANES)
      mt_store (c.left + k,
                mt_load (c.left + k) +
                    mt_select (gather (row, *(MtIntVec *) (c.columns + k)) > mt_load (c.cuts + k),
                               mt_splat (0), weight));
    if (member + 1 < end && member[1].class == member->class)
      continue;
    for (size_t k = 0; k < c.count; k += MT_LANES) {
      MtVec left = mt_load (c.left + k);

      mt_store (c.entropies + k,
                mt_load (c.entropies + k) -
                    both_sides (n_log_n, left, branch->class_weights[member->class]));
      mt_store (c.all_left + k, mt_load (c.all_left + k) + left);
      mt_store (c.left + k, mt_splat (0));
    }
  }
  for (size_t k = 0; k < c.count; k += MT_LANES)
    mt_store (c.entropies + k, mt_load (c.entropies + k) +
                                   both_sides (n_log_n, mt_load (c.all_left + k), branch->weight));
}
