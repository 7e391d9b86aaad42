/* Ciss's cut: columns are drawn with replacement, each gets one cut at random within the range of a
 * few of the node's rows, and the largest information gain wins. */
#include "forests/uniform.h"
#include <math.h>

enum { RANGE_ROWS = 16, CANDIDATE_ARRAYS = 5 };

/* In bits. A smaller gain is rounding. */
#define LEAST_GAIN 1e-5

static size_t
whole_vectors (size_t count)
{
  return (count + MT_MOST_LANES - 1) / MT_MOST_LANES * MT_MOST_LANES;
}

static GBytes *
prepare (const MtTraining *training)
{
  float *n_log_n = g_new0 (float, training->rows + 1);

  for (size_t n = 2; n <= training->rows; n++)
    n_log_n[n] = (float) ((double) n * log2 ((double) n));
  return g_bytes_new_take (n_log_n, (training->rows + 1) * sizeof *n_log_n);
}

static size_t
scratch_bytes (const MtGrower *grower)
{
  return sizeof (float) * (CANDIDATE_ARRAYS * whole_vectors (grower->candidates) +
                           2 * whole_vectors (grower->training->x->cols));
}

static void
draw_candidates (const MtGrower *grower, const MtBranch *branch, MtRandom *random,
                 const MtCandidates *candidates)
{
  const MtMatrix *x = grower->training->x;
  float *rows[RANGE_ROWS], *low = candidates->entropies + candidates->count;
  float *high = low + whole_vectors (x->cols);
  MtMatrix few = { MIN (branch->count, RANGE_ROWS), x->cols, rows };

  for (size_t i = 0; i < few.rows; i++)
    rows[i] =
        x->row[branch
                   ->members[branch->count > RANGE_ROWS ? mt_random_below (random, branch->count)
                                                        : i]
                   .row];
  MT_CALL (mt_column_extremes) (&few, low, high);
  for (size_t k = 0; k < grower->candidates; k++) {
    guint64 bits = mt_random_next (random);
    size_t column = (bits >> 32) * x->cols >> 32;
    float share = (float) (bits & 0xffffff) * 0x1p-24f;

    candidates->columns[k] = column;
    candidates->cuts[k] = (1 - share) * low[column] + share * high[column];
  }
}

static gboolean
find (const MtGrower *grower, const MtBranch *branch, void *scratch, MtRandom *random, MtCut *cut)
{
  const float *n_log_n = grower->prepared;
  size_t count = whole_vectors (grower->candidates), best = 0;
  float *floats = (float *) scratch + count;
  MtCandidates candidates = {
    count, scratch, floats, floats + count, floats + 2 * count, floats + 3 * count
  };
  double entropy = n_log_n[branch->weight];

  draw_candidates (grower, branch, random, &candidates);
  MT_CALL (mt_weigh_candidates) (grower->training->x, branch, n_log_n, &candidates);
  for (size_t k = 1; k < grower->candidates; k++)
    if (candidates.entropies[k] < candidates.entropies[best])
      best = k;
  for (size_t c = 0; c < grower->training->shape.classes; c++)
    entropy -= n_log_n[branch->class_weights[c]];
  *cut = (MtCut){ candidates.columns[best], candidates.cuts[best],
                  (entropy - candidates.entropies[best]) / branch->weight };
  return cut->gain > LEAST_GAIN && candidates.all_left[best] > 0 &&
         candidates.all_left[best] < (float) branch->weight;
}

static size_t
usual_candidates (size_t cols)
{
  return 4 * cols / 3;
}

const MtCutter mt_uniform_cutter = { usual_candidates, prepare, scratch_bytes, find };
