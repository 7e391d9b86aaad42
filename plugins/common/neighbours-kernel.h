/* The screen that neighbours.c puts before its bounds. */
#pragma once

#include "common/dispatch.h"

/* Lists each place at which @dots is not below @floors + @lift, NaN included, and counts them. */
MT_KERNEL_DECLARE (size_t, mt_list_unscreened,
                   (const float *dots, const float *floors, float lift, size_t count,
                    guint32 *places));
