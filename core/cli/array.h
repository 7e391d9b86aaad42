/* A job array, watched until one of its tasks has seen all the work done. */
#pragma once

#include <microtome/base.h>

#define MT_TASK_SCRIPT "task.sh"

/* Submits the tasks in @range, such as "0-9", as their @attempt, from 1. Returns the job's number.
 */
char *mt_array_submit (const char *job, GStrv options, const char *range, int attempt,
                       GError **error);

/* Submits @tasks, tries again those that are killed, and cancels what is left at the end. */
gboolean mt_array_run (const char *job, GStrv options, int tasks, GError **error);
