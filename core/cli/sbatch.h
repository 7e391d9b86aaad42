/* Slurm's own commands, which get their arguments without a shell. */
#pragma once

#include <microtome/base.h>

/* The most tasks in an array. */
gboolean mt_slurm_array_limit (int *limit, GError **error);

/* Submits a @script with its arguments from the folder @job. The user's options come before @own,
 * which win. Returns the job's number. */
char *mt_sbatch (const char *job, const char *const *script, GStrv users, const char *const *own,
                 GError **error);

/* Sets a flag for each task of an array that Slurm has not ended, and counts those that run. FALSE
 * if Slurm does not answer. */
gboolean mt_squeue (const char *number, gboolean *queued, int tasks, int *running);

void mt_scancel (const char *number);
