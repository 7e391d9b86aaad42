#include "evaluate/criterion.h"

double
mt_score (const MtDataset *data, const MtEvaluateSpec *spec, const guint32 *samples,
          const MtMatrix *probabilities)
{
  g_autofree guint32 *labels = g_new0 (guint32, probabilities->rows);

  if (spec->unit == MT_UNIT_SAMPLE) {
    for (size_t i = 0; i < probabilities->rows; i++)
      labels[i] = data->samples[samples[i]].label;
    return mt_score_probabilities (spec->metric, labels, probabilities);
  }

  g_autofree guint32 *parts = g_new (guint32, probabilities->rows);
  g_autofree guint32 *numbers = g_new0 (guint32, data->n_groups); /* from 1, once seen */
  guint32 seen = 0;

  for (size_t i = 0; i < probabilities->rows; i++) {
    const MtSample *sample = &data->samples[samples[i]];

    if (!numbers[sample->group])
      numbers[sample->group] = ++seen;
    parts[i] = numbers[sample->group] - 1;
    labels[parts[i]] = sample->label;
  }
  g_autoptr (MtMatrix) means = mt_mean_rows (probabilities, parts, seen);

  return mt_score_probabilities (spec->metric, labels, means);
}
