/* The inner loops of the support vector machine. */
#pragma once

#include "classifiers/smo.h"
#include "common/dispatch.h"

typedef enum { MT_LINEAR, MT_RBF, MT_POLYNOMIAL } MtKernelType;

typedef struct {
  MtKernelType type;
  int degree;
  float gamma, coef0;
} MtKernelFunction;

/* @gamma, or for MT_AUTO, 1 over the columns' summed @variance. */
static inline float
mt_choose_gamma (double gamma, double variance)
{
  if (gamma != MT_AUTO)
    return gamma;
  return variance > G_MINFLOAT ? 1 / variance : 1;
}

/* There is a machine for each. */
static inline size_t
mt_count_pairs (size_t classes)
{
  return classes * (classes - 1) / 2;
}

/* Turns @dots, the products of one centred row with a padded @count of others, into the kernel's
 * values. Each row brings a term: the product plus both terms is -|x - y|^2 / 2 for the RBF
 * kernel, and x.y for the polynomial. */
MT_KERNEL_DECLARE (void, mt_kernel_values,
                   (const MtKernelFunction *function, float *dots, float term, const float *terms,
                    size_t count));

/* sums += scale * row, over a padded @count. */
MT_KERNEL_DECLARE (void, mt_add_scaled,
                   (double *sums, double scale, const float *row, size_t count));

/* out = scale * (row - mean). */
MT_KERNEL_DECLARE (void, mt_widen_row,
                   (double *out, double scale, const float *row, const float *mean, size_t count));

/* out = sum of coef[i] * (rows[i] - mean). */
MT_KERNEL_DECLARE (void, mt_combine_rows,
                   (float *out, const MtMatrix *rows, const double *coef, const float *mean));

/* out[i] = (rows[i] - mean) . weights. */
MT_KERNEL_DECLARE (void, mt_score_rows,
                   (double *out, const MtMatrix *rows, const float *weights, const float *mean));

/* Takes up to @steps steps of SMO, and returns how many: fewer if it reached @tolerance. */
MT_KERNEL_DECLARE (size_t, mt_smo_steps,
                   (MtDual * dual, const MtMatrix *kernel, double tolerance, size_t steps));
