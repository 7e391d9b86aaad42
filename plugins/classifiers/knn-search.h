/* The shortcut of the nearest-neighbour classifier in subset searches. */
#pragma once

#include "classifiers/distances.h"

void *mt_knn_search_new (const MtHoldout *holdout, size_t k);
void mt_knn_search_predict (void *search, const guint32 *base, size_t n_base,
                            const MtTrials *trials, guint32 *predicted);
void mt_knn_search_free (void *search);

enum { MT_MOST_VOTERS = 32 };

typedef struct {
  size_t k, rows, stride; /* of the training rows; the stride is padded */
  const guint32 *labels;
} MtVoters;

/* The class that the nearest rows by @distances vote for. */
MT_KERNEL_DECLARE (guint32, mt_vote_by_distance, (const MtVoters *voters, const float *distances));

/* A training row, and a bound from below on its distance and on those of all later ones. */
typedef struct {
  guint32 row;
  float distance, bound;
} MtRanked;

/* The same for MT_MOST_LANES trials at once, each of which adds one column to the distances in
 * @ranked. @values has those columns for each training row, and @point for the row to classify. */
MT_KERNEL_DECLARE (void, mt_vote_by_column,
                   (const MtVoters *voters, const MtRanked *ranked, const float *values,
                    const float *point, guint32 *classes));
