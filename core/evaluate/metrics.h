/* Scores of predictions. */
#pragma once

#include "data/dataset.h"

/* The first class with the largest probability. */
guint32 mt_most_probable (const float *probabilities, size_t classes);

/* The score that @spec asks for, by its metric and unit, of a row of @probabilities for each of
 * @samples. Tuning maximises it. */
double mt_score (const MtDataset *data, const MtEvaluateSpec *spec, const guint32 *samples,
                 const MtMatrix *probabilities);
