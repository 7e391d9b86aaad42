/* Loops over one row, for gram.c. */
#pragma once

#include "common/dispatch.h"

MT_KERNEL_DECLARE (void, mt_add_row, (double *sums, const float *row, size_t count));

/* Writes @row - @mean to @out, and returns its squared length. */
MT_KERNEL_DECLARE (float, mt_centre_row,
                   (float *out, const float *row, const float *mean, size_t count));
