/* A variant's scores class by class. */
#pragma once

#include "evaluate/cases.h"

/* ROC curves are read at false-positive rates of 0 to 1 in this many steps. */
enum { MT_ROC_STEPS = 200 };

/* What is undefined is NaN, such as the precision of a class that was never predicted. */
typedef struct {
  size_t tested; /* over all repeats */
  double precision, recall;
  double auc, curve[MT_ROC_STEPS + 1]; /* against the rest, as means over repeats */
} MtClassScores;

/* One for each class. */
MtClassScores *mt_class_scores (const MtCases *cases, const MtMatrix *probabilities,
                                const guint32 *confusion);
