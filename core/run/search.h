/* Trials on validation samples, and the decision among them. */
#pragma once

#include "run/values.h"

void mt_compute_curve (MtRun *run, MtWork *work);
void mt_compute_decision (MtRun *run, MtWork *work);

/* Reads a decision: returns the candidate, and fills in all of @curve but the probabilities. */
size_t mt_decision_read (const MtState *state, MtCurve *curve);

/* The number of columns that a candidate's selector then keeps, or 0 if it did not search. */
size_t mt_decision_keep (const MtVariant *variant, size_t candidate, const MtCurve *curve);
