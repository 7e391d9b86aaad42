/* Scores on clusters drawn with replacement. All variants get the same draws. */
#pragma once

#include "evaluate/cases.h"

enum { MT_DRAWS = 2000 };

/* One variant's score in each draw, as a mean over repeats; NaN where it is undefined. */
typedef struct {
  double drawn[MT_DRAWS];
  double left_out[MT_DRAWS]; /* on the clusters that the draw missed */
} MtDraws;

/* An MtDraws for each of @count variants, whose @probabilities have a row for each case. */
MtDraws *mt_bootstrap (const MtCases *cases, MtMetric metric, const MtMatrix *const *probabilities,
                       size_t count, guint64 seed);

/* Adds to @counts how often each cluster comes up in draw @number. */
void mt_bootstrap_draw (size_t clusters, guint64 seed, size_t number, guint32 *counts);
