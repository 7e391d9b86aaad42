/* What a classifier predicts from some of the columns. */
#pragma once

#include "plugin/config.h"

/* Fits @nodes, which end in a classifier, on the first counts[i] columns of @order, for each of
 * the ascending @counts. Block i of the rows of @probabilities is what they predict for
 * @validation. */
gboolean mt_subset_curve (const MtList *nodes, const MtTraining *training,
                          const MtMatrix *validation, const guint32 *order, const MtList *counts,
                          MtMatrix *probabilities, GError **error);
