/* Training one machine, which tells two classes apart. */
#pragma once

#include "classifiers/probability.h"
#include "classifiers/problem.h"

typedef struct {
  guint32 first, second; /* classes; the first has the positive values */

  /* For mt_machine_train() to set. The caller frees the arrays. */
  size_t n_support;
  guint32 *support; /* training rows, ascending */
  double *coef;
  double bias;
  MtSigmoid sigmoid;
} MtMachine;

void mt_machine_train (MtMachine *machine, const MtProblem *problem);
