/* DDR's sub-gradient steps, taken on the projected rows Y = F W' and not on W. A constraint then
 * costs h operations to test, not h times the input's length. As u mixes rows of F, the step
 * W -= g (W u) u' is Y -= g (F u) (W u)', and F u mixes rows of the Gram matrix. */
#pragma once

#include "common/dispatch.h"
#include "reducers/constraints.h"

/* The columns of projected and change are a multiple of this. */
enum { MT_DESCENT_PADDING = 16 };

typedef struct {
  const MtMatrix *gram; /* F F' */
  MtMatrix *projected;  /* Y */
  MtMatrix *change;     /* what W has gained so far is change' F */
  float threshold, rate, threshold_rate;
} MtDescent;

/* Adds each |W u|^2 to @sums[0] if it should be short and to @sums[1] if long, and counts them. */
MT_KERNEL_DECLARE (void, mt_descent_measure,
                   (const MtDescent *descent, const MtConstraints *constraints, double *sums,
                    size_t *counts));

/* Steps on each constraint in @order that is violated, and returns how many were. */
MT_KERNEL_DECLARE (size_t, mt_descent_visit,
                   (MtDescent * descent, const MtConstraints *constraints, const guint32 *order));
