#pragma once

#include "common/dispatch.h"

enum { LBP_MOST_POINTS = 32 };

/* A neighbour lies between four pixels, of which the first is so far from the centre. */
typedef struct {
  ptrdiff_t x, y;
  float right, down; /* the shares of the next column and row */
} LbpPoint;

typedef struct {
  int points;

  LbpPoint at[LBP_MOST_POINTS];
} LbpCircle;

/* The patterns of @count pixels from @centres on, in rows @stride apart: the number of neighbours
 * that are at least as bright if they are all together, else points + 1. It reads and writes whole
 * vectors. */
MT_KERNEL_DECLARE (void, mt_lbp_patterns,
                   (const LbpCircle *circle, const float *centres, ptrdiff_t stride, size_t count,
                    gint32 *patterns));
