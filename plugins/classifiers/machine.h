/* Training one machine, which tells two classes apart. */
#pragma once

#include "classifiers/probability.h"
#include "classifiers/problem.h"

typedef struct {
  guint32 first, second; /* classes; the first has the positive values */

  /* For mt_machine_train() to set. */
  size_t n_support;
  guint32 *support; /* training rows, ascending */
  double *coef;
  double *plane; /* weights, where a linear machine was solved without support vectors */
  double bias;
  MtSigmoid sigmoid;
} MtMachine;

void mt_machine_train (MtMachine *machine, const MtProblem *problem);
void mt_machine_clear (MtMachine *machine);
