/* The inner loops of the random uniform forest. */
#pragma once

#include "common/dispatch.h"
#include "forests/tree.h"

/* Arrays have an entry for each candidate, padded to whole vectors. */
typedef struct {
  size_t count;
  gint32 *columns;
  float *cuts;
  float *left, *all_left; /* the weight at or below the cut: of one class, and of all */
  float *entropies;       /* of the two sides, each times its weight */
} MtCandidates;

/* Each column's least and greatest value in @rows. */
MT_KERNEL_DECLARE (void, mt_column_extremes, (const MtMatrix *rows, float *low, float *high));

/* Sets their entropies. @n_log_n is a table of n log2 n. */
MT_KERNEL_DECLARE (void, mt_weigh_candidates,
                   (const MtMatrix *x, const MtBranch *branch, const float *n_log_n,
                    const MtCandidates *candidates));
