#include "score/metrics.h"
#include "score/roc.h"
#include <math.h>

guint32
mt_most_probable (const float *probabilities, size_t classes)
{
  guint32 best = 0;

  for (guint32 c = 1; c < classes; c++)
    if (probabilities[c] > probabilities[best])
      best = c;
  return best;
}

/* All but the AUC. */
static MtScores
score_classes (const guint32 *labels, const guint32 *choices, size_t rows, size_t classes)
{
  g_autofree struct {
    double members, found, mistaken;
  } *tally = g_malloc0_n (classes, sizeof *tally);
  double found = 0, recalls = 0, false_rates = 0, present = 0;

  for (size_t i = 0; i < rows; i++) {
    guint32 predicted = choices[i];

    tally[labels[i]].members++;
    tally[predicted].found += predicted == labels[i];
    tally[predicted].mistaken += predicted != labels[i];
  }
  for (size_t c = 0; c < classes; c++)
    if (tally[c].members > 0) {
      present++;
      found += tally[c].found;
      recalls += tally[c].found / tally[c].members;
      false_rates += tally[c].mistaken / ((double) rows - tally[c].members);
    }
  return (MtScores){ found / (double) rows, recalls / present, false_rates / present, NAN };
}

static MtScores
score_choices (const guint32 *labels, const MtMatrix *probabilities)
{
  g_autofree guint32 *choices = g_new (guint32, probabilities->rows);

  for (size_t i = 0; i < probabilities->rows; i++)
    choices[i] = mt_most_probable (probabilities->row[i], probabilities->cols);
  return score_classes (labels, choices, probabilities->rows, probabilities->cols);
}

static double
mean_auc (const guint32 *labels, const MtMatrix *probabilities)
{
  double sum = 0, defined = 0;

  for (guint32 c = 0; c < probabilities->cols; c++) {
    g_autoptr (MtRoc) roc = mt_roc_new (labels, probabilities, c);

    if (mt_roc_is_defined (roc)) {
      sum += mt_roc_area (roc);
      defined++;
    }
  }
  return sum / defined;
}

MtScores
mt_scores (const guint32 *labels, const MtMatrix *probabilities)
{
  MtScores scores = score_choices (labels, probabilities);

  scores.auc = mean_auc (labels, probabilities);
  return scores;
}

double
mt_scores_get (const MtScores *scores, MtMetric metric)
{
  if (metric == MT_AUC)
    return scores->auc;
  return metric == MT_ACCURACY ? scores->accuracy : scores->mean_class_accuracy;
}

static const struct {
  const char *key, *words;
} metric_names[] = {
  [MT_MEAN_CLASS_ACCURACY] = { "mean_class_accuracy", "mean class accuracy" },
  [MT_ACCURACY] = { "accuracy", "accuracy" },
  [MT_AUC] = { "auc", "AUC" },
};

const char *
mt_metric_key (MtMetric metric)
{
  return metric_names[metric].key;
}

const char *
mt_metric_words (MtMetric metric)
{
  return metric_names[metric].words;
}

MtMatrix *
mt_mean_rows (const MtMatrix *rows, const guint32 *parts, size_t n_parts)
{
  size_t cols = rows->cols;
  MtMatrix *means = mt_matrix_new (n_parts, cols);
  g_autofree double *sums = g_new0 (double, n_parts *cols);
  g_autofree double *counts = g_new0 (double, n_parts);

  for (size_t i = 0; i < rows->rows; i++) {
    counts[parts[i]]++;
    for (size_t j = 0; j < cols; j++)
      sums[parts[i] * cols + j] += rows->row[i][j];
  }
  for (size_t i = 0; i < n_parts; i++)
    for (size_t j = 0; j < cols; j++)
      means->row[i][j] = (float) (sums[i * cols + j] / counts[i]);
  return means;
}

double
mt_score_classes (MtMetric metric, const guint32 *labels, const guint32 *predicted, size_t rows,
                  size_t classes)
{
  MtScores scores = score_classes (labels, predicted, rows, classes);

  return mt_scores_get (&scores, metric);
}

double
mt_score_probabilities (MtMetric metric, const guint32 *labels, const MtMatrix *probabilities)
{
  if (metric == MT_AUC) {
    double auc = mean_auc (labels, probabilities);

    /* Rows of one class favour no candidate, and NaN would upset a search. */
    return isnan (auc) ? 0.5 : auc;
  }
  MtScores scores = score_choices (labels, probabilities);

  return mt_scores_get (&scores, metric);
}
