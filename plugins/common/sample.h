/* A stratified random sample of labelled rows, for methods whose work grows with their square. */
#pragma once

#include <microtome.h>

typedef struct {
  MtTraining training; /* in which each row is its own group */

  MtMatrix *x;
  guint32 *labels, *groups;
  float *weights;
  guint32 *sources; /* each row's number among all rows, ascending */
} MtSample;

/* Each class gets its share of @count, rounded up. Takes all rows if there are no more. */
MtSample *mt_sample_new (const MtTraining *training, size_t count, MtRandom *random);
void mt_sample_free (MtSample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtSample, mt_sample_free)
