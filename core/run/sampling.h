/* Seeded samples of descriptors, drawn in one pass over the images. */
#pragma once

#include "run/values.h"

/* Finishes as many of the first of these MT_TASK_SAMPLEs as fit in memory, and returns how many. */
size_t mt_sample_pass (MtRun *run, MtWork *const *works, size_t count);
