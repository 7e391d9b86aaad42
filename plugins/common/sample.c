#include "common/sample.h"

MtSample *
mt_sample_new (const MtTraining *training, size_t count, MtRandom *random)
{
  size_t rows = training->rows, classes = training->shape.classes, taken = 0;
  g_autofree size_t *left = g_new0 (size_t, classes);
  g_autofree size_t *wanted = g_new (size_t, classes);
  MtSample *sample = g_new (MtSample, 1);

  sample->labels = g_new (guint32, count + classes);
  sample->sources = g_new (guint32, count + classes);
  for (size_t i = 0; i < rows; i++)
    left[training->labels[i]]++;
  for (size_t c = 0; c < classes; c++)
    wanted[c] = (left[c] * count + rows - 1) / MAX (rows, 1);
  for (size_t i = 0; i < rows; i++) {
    guint32 c = training->labels[i];

    if (mt_random_below (random, left[c]--) < wanted[c]) {
      wanted[c]--;
      sample->labels[taken] = c;
      sample->sources[taken++] = i;
    }
  }
  sample->groups = g_new (guint32, taken);
  sample->weights = g_new (float, taken);
  for (size_t i = 0; i < taken; i++)
    left[sample->labels[i]]++;
  for (size_t i = 0; i < taken; i++) {
    sample->groups[i] = i;
    sample->weights[i] = (float) taken / (float) (classes * left[sample->labels[i]]);
  }
  sample->x = mt_matrix_pick (training->x, sample->sources, taken);
  sample->training = (MtTraining){ .size = sizeof (MtTraining),
                                   .shape = training->shape,
                                   .rows = taken,
                                   .x = sample->x,
                                   .labels = sample->labels,
                                   .weights = sample->weights,
                                   .groups = sample->groups,
                                   .seed = training->seed };
  return sample;
}

void
mt_sample_free (MtSample *sample)
{
  mt_matrix_free (sample->x);
  g_free (sample->labels);
  g_free (sample->groups);
  g_free (sample->weights);
  g_free (sample->sources);
  g_free (sample);
}
