/* --slurm N. The tasks of a job array run the user's own command as one team, and leave all that
 * they compute in the cache. The command then runs once more, finds it there, and writes the
 * results: here, or with --detach in a job of its own. */
#pragma once

#include "cli/cli.h"

/* Checks the options, and joins the team if this process is a Slurm job of ours. */
gboolean mt_slurm_prepare (MtOptions *options, GError **error);

/* For a command to call between its quick checks and its work. Returns FALSE with no error where
 * the job is detached, and this process has nothing more to do. */
gboolean mt_slurm_spread (const MtOptions *options, GError **error);

/* At the end of any command. */
void mt_slurm_conclude (const MtOptions *options, gboolean succeeded);
