/* Scores of predictions. */
#pragma once

#include <microtome/training.h>

/* The first class with the largest probability. */
guint32 mt_most_probable (const float *probabilities, size_t classes);

/* Of a row of @probabilities for each label. Predicted classes give either accuracy. */
double mt_score_probabilities (MtMetric metric, const guint32 *labels,
                               const MtMatrix *probabilities);
double mt_score_classes (MtMetric metric, const guint32 *labels, const guint32 *predicted,
                         size_t rows, size_t classes);

/* Means over classes take in those that have a row. What one class alone leaves undefined, the
 * false-positive rate and the AUC, is NaN. */
typedef struct {
  double accuracy, mean_class_accuracy, false_positive_rate, auc;
} MtScores;

MtScores mt_scores (const guint32 *labels, const MtMatrix *probabilities);
double mt_scores_get (const MtScores *scores, MtMetric metric);

/* As in a pipeline file, and as in a sentence. */
const char *mt_metric_key (MtMetric metric);
const char *mt_metric_words (MtMetric metric);

/* Row i of the result is the mean of the @rows whose entry in @parts is i. */
MtMatrix *mt_mean_rows (const MtMatrix *rows, const guint32 *parts, size_t n_parts);
