/* What tuning maximises. */
#pragma once

#include "data/dataset.h"
#include "score/metrics.h"

/* The score that @spec asks for, by its metric and unit, of a row of @probabilities for each of
 * @samples. */
double mt_score (const MtDataset *data, const MtEvaluateSpec *spec, const guint32 *samples,
                 const MtMatrix *probabilities);

/* Whether that score needs no probabilities. */
static inline gboolean
mt_classes_suffice (const MtEvaluateSpec *spec)
{
  return spec->metric != MT_AUC && spec->unit == MT_UNIT_SAMPLE;
}
