/* What codebooks and mixtures share: both score many descriptors against a few rows of 16-bit
 * weights. Descriptors lie across the lanes, so comparing and summing scores needs no shuffles. */
#pragma once

#include <microtome.h>

/* Rows of weights in a tile. */
#define MT_SCORE_ROWS 4

/* Arrays that kernels read as whole vectors are padded to a multiple of this. */
#define MT_WIDEST_LANES 16

static inline size_t
mt_round_up (size_t count, size_t multiple)
{
  return (count + multiple - 1) / multiple * multiple;
}

/* Scales 2 * @pairs @weights to integers and writes neighbours to the halves of @words. Returns
 * what 1 stands for, and leaves in @weights the values that the integers stand for. */
double mt_narrow_weights (double *weights, size_t pairs, float *words);

double mt_length (const double *values, size_t count);
