/* What a variant's selector kept, over all splits. */
#pragma once

#include "evaluate/results.h"

/* The HEp-2 paper's measures of a search for the number of features: the highest validation score
 * Ah and the fewest features Nh that reach it; the score As of all features and the fewest Ns that
 * match it; and the test scores with Nh and Ns features. */
typedef struct {
  double ah, nh, as, ns, test_ah, test_as;
} MtSearchScores;

/* For a variant whose outcomes have curves: on one split, and as means over all. */
MtSearchScores mt_search_scores (const MtResults *results, const MtVariantResult *result,
                                 size_t split);
MtSearchScores mt_mean_search_scores (const MtResults *results, const MtVariantResult *result);

/* Whether it searched in every split; tuning can make that vary. */
gboolean mt_searched (const MtResults *results, const MtVariantResult *result);

typedef struct {
  const char *name;
  size_t splits;      /* that kept it */
  double rank, score; /* means over those; ranks count from 1 */
} MtKeptFeature;

/* Every feature that was ever kept: the most often kept first, and then by rank. */
GArray *mt_kept_features (const MtResults *results, const MtVariantResult *result);

/* Of the features that a pair of splits kept, the share that both did, pooled over all pairs (the
 * Jaccard index). NaN for one split. */
double mt_selection_stability (const GArray *kept, size_t splits);
