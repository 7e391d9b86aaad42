/* Every image's vector, for many MT_TASK_STREAMs in one pass. Descriptors are never stored. */
#pragma once

#include "run/values.h"

/* Whether the cache seems to hold all of the task's chunks, and its rows if it does. */
gboolean mt_stream_is_stored (const MtRun *run, const MtTask *task);
MtRows *mt_stream_load (const MtRun *run, const MtTask *task);

/* Finishes as many of the first of these as fit in memory, and returns how many. */
size_t mt_stream_pass (MtRun *run, MtWork *const *works, size_t count);
