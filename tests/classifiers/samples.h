/* Labelled rows, and checks that hold for any classifier. */
#pragma once

#include "support/support.h"

typedef struct {
  MtMatrix *x;
  guint32 *labels;
} Samples;

/* Classes in turn, each a unit Gaussian that lies @apart along an axis of its own. */
Samples *samples_new (size_t rows, size_t cols, size_t classes, double apart, guint64 seed);
void samples_free (Samples *samples);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Samples, samples_free)

void shift_values (MtMatrix *x, float scale, float offset);
MtTraining *training_on (const Samples *samples);
MtMatrix *classify (const char *step, const Samples *known, const MtMatrix *x);
size_t most_probable (const MtMatrix *probabilities, size_t row);

void assert_probabilities (const MtMatrix *probabilities);
/* The same bits for any number of threads, and for a row on its own. */
void assert_repeatable (const char *step, const Samples *known, const MtMatrix *x);
