/* A model applied to new samples. */
#pragma once

#include "model/model.h"
#include "run/cache.h"

/* A row of class probabilities for each sample of @batch. One that a node refuses has a NULL row,
 * and its message is added to @failures. @cache may be NULL. */
MtMatrix *mt_predict (const MtModel *model, const MtDataset *batch, MtCache *cache,
                      GPtrArray *failures, GError **error);

/* Opens every node, so that a fault of the model's shows before any sample is read. Returns the
 * length of the longest vector that a sample becomes, or 0. */
size_t mt_predict_check (const MtModel *model, GError **error);
