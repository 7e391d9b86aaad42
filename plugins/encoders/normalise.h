/* The last steps of an encoding. */
#pragma once

#include "common/dispatch.h"

/* Replaces each value by its signed square root, then scales them all to length 1. Zeros stay. */
MT_KERNEL_DECLARE (void, mt_root_normalise, (float *values, size_t count));

/* Scales them to length 1. Zeros stay. */
MT_KERNEL_DECLARE (void, mt_normalise, (float *values, size_t count));
