/* From the decision values of machines to the probabilities of classes. */
#pragma once

#include <microtome.h>

/* The first class of a pair has the probability 1 / (1 + exp (-slope * value - offset)). */
typedef struct {
  double slope, offset;
} MtSigmoid;

/* Where there is nothing to calibrate on: a row on the margin gets 0.88. */
#define MT_PLAIN_SIGMOID ((MtSigmoid){ 2, 0 })

/* Fitted to held-out @values, where @first marks the rows of the first class. Its slope is
 * positive. */
MtSigmoid mt_sigmoid_fit (const double *values, const gboolean *first, size_t count);

/* Fills each row of @out. Pairs of classes run (0, 1), (0, 2) .. (1, 2) ..; pair p's decision
 * value for row i is @values[p * @stride + i]. */
void mt_class_probabilities (const double *values, size_t stride, const MtSigmoid *sigmoids,
                             MtMatrix *out);
