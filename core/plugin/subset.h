/* What a classifier predicts from some of the columns. */
#pragma once

#include "plugin/config.h"

/* Fits @nodes, which end in a classifier, on the first counts[i] columns of @order, for each of
 * the ascending @counts. Block i of the output is what they predict for the validation rows: into
 * @probabilities, or if that is NULL, as classes into @predicted. */
typedef struct {
  MtList nodes;
  MtHoldout holdout;
  const guint32 *order;
  MtList counts;
  MtMatrix *probabilities;
  guint32 *predicted;
} MtCurveJob;

gboolean mt_subset_curve (const MtCurveJob *job, GError **error);
