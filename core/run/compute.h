/* One task's result, from the cache or from its inputs. */
#pragma once

#include "run/values.h"

/* Whether its result is one entry of the cache. */
gboolean mt_task_is_cached (const MtTask *task);
gboolean mt_task_is_stored (const MtRun *run, const MtTask *task);
gboolean mt_work_load (MtRun *run, MtWork *work);

/* For any task that needs no pass over the images. */
void mt_work_compute (MtRun *run, MtWork *work);

/* Frees the result, and leaves any error. */
void mt_work_clear (MtWork *work);
