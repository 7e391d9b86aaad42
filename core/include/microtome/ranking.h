/* What a selector learns: an order of the columns. Its fit() ends with one of the calls that
 * set it. The host adds the parameters `keep` and `step`, and picks the columns. */
#pragma once

#include <microtome/state.h>

typedef struct {
  size_t count;         /* columns that it ranks; the others follow in their own order */
  const guint32 *order; /* best first */
  const double *scores; /* one for each entry of order */
  size_t chosen;        /* with MT_FINDS_SET, how many of the first are its own set */
} MtRanking;

MT_API void mt_ranking_set (MtState *state, const MtRanking *ranking);

/* From a score for each column: higher first, ties to the lower index, NaN last. */
MT_API void mt_ranking_set_scores (MtState *state, const double *scores, size_t cols);
/* The same with MT_FINDS_SET, where the @chosen highest are its own set. */
MT_API void mt_ranking_set_top (MtState *state, const double *scores, size_t cols, size_t chosen);

/* From a fitted selector's state, into which it points. */
MT_API MtRanking mt_ranking_get (const MtState *state);
