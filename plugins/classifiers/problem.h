/* What the machines of one fit have in common, and the kernel's values between training rows. */
#pragma once

#include "classifiers/svm-kernel.h"
#include "common/gram.h"

#define MT_CALIBRATION_FOLDS 5

typedef struct {
  const MtTraining *training;
  MtKernelFunction function;
  double cost;
  const float *weights; /* of each row: a factor of the cost */
  const float *mean;
  const float *terms;   /* of each row, for mt_kernel_values() */
  const float *gram;    /* of the centred rows; NULL where it would be too large */
  const guint32 *folds; /* of each row, for calibration; NULL for none */
} MtProblem;

/* Numbers of training rows. */
typedef struct {
  size_t count;
  const guint32 *index;
} MtRows;

/* out[i][j] = K(a[i], b[j]), for rows of @out that are padded. @b may be @a itself. */
void mt_kernel_block (const MtProblem *problem, MtRows a, MtRows b, MtMatrix *out);

/* The rows @b of many such blocks, packed once. They must outlive it. */
typedef struct MtKernelColumns MtKernelColumns;
MtKernelColumns *mt_kernel_columns_new (const MtProblem *problem, MtRows b);
void mt_kernel_columns_free (MtKernelColumns *columns);
void mt_kernel_against (const MtKernelColumns *columns, MtRows a, MtMatrix *out);

/* sums[j] = the sum over i of coef[i] K(a[i], b[j]). @sums is padded, and starts at zero. */
void mt_kernel_sums (const MtProblem *problem, MtRows a, const double *coef, MtRows b,
                     double *sums);

/* @count columns, from @from on, of the sum over i of coef[i] (x[a[i]] - mean). */
void mt_linear_weights (const MtProblem *problem, MtRows a, const double *coef, size_t from,
                        size_t count, float *out);
