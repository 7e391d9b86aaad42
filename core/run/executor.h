/* Runs the tasks that are asked for, and whichever of their inputs the cache does not spare.
 * A result is freed as soon as nothing waits for it. */
#pragma once

#include "run/values.h"

typedef struct MtExecutor MtExecutor;

MtExecutor *mt_executor_new (MtRun *run);
void mt_executor_free (MtExecutor *executor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtExecutor, mt_executor_free)

/* Callbacks run one at a time, on any thread, and may plan and ask for more tasks. */
typedef void (*MtDone) (const MtWork *work, void *data);
void mt_executor_ask (MtExecutor *executor, const MtTask *task, MtDone done, void *data);

/* Asks for a task whose result stays until the executor is freed. */
MtWork *mt_executor_hold (MtExecutor *executor, const MtTask *task);

/* Returns when all that was asked for is done. */
void mt_executor_run (MtExecutor *executor);
