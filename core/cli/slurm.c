#include "cli/slurm.h"
#include "base/cpu.h"
#include "base/team.h"
#include "base/text.h"
#include "cli/array.h"
#include "cli/interrupt.h"
#include "cli/sbatch.h"
#include "run/progress.h"
#include <stdio.h>

/* How a job's script tells the command what it is. */
#define JOB_VARIABLE "MICROTOME_JOB"
#define MEMBER_VARIABLE "MICROTOME_MEMBER"
#define LAST_MEMBER "last.1"
#define FINISH_SCRIPT "finish.sh"

enum { MOST_TASKS = 100000 };

/* The folder of the job that this process is to conclude. */
static char *concluded_job;

gboolean
mt_slurm_prepare (MtOptions *options, GError **error)
{
  const char *job = g_getenv (JOB_VARIABLE), *member = g_getenv (MEMBER_VARIABLE),
             *level = g_getenv ("MICROTOME_CPU");

  if (!options->slurm)
    return !(options->detach || options->slurm_options) ||
           mt_refuse (error, "--detach and --slurm-option go with --slurm N");
  if (options->slurm < 1 || options->slurm > MOST_TASKS)
    return mt_refuse (error, "--slurm takes the number of tasks, from 1 to %d", MOST_TASKS);
  if (options->no_cache)
    return mt_refuse (error, "Slurm's tasks meet in the cache; in place of --no-cache, give "
                             "--cache a new shared folder");
  if (!job || !member)
    return TRUE;

  /* Results are kept apart by instruction set, so this node's would serve nobody. */
  if (g_strcmp0 (level, mt_cpu_name (mt_cpu_level ())) != 0)
    return mt_refuse (
        error,
        "the node %s has only %s, and the job uses %s; run with MICROTOME_CPU=%s, or choose "
        "nodes with --slurm-option",
        g_get_host_name (), mt_cpu_name (mt_cpu_level ()), level, mt_cpu_name (mt_cpu_level ()));
  options->helping = !g_str_equal (member, LAST_MEMBER);
  concluded_job = options->helping ? NULL : g_strdup (job);
  return mt_team_join (job, member, mt_progress_latest, error);
}

static void
add_export (GString *script, const char *name, const char *value)
{
  g_autofree char *quoted = value ? g_shell_quote (value) : NULL;

  if (quoted)
    g_string_append_printf (script, "export %s=%s\n", name, quoted);
}

/* What both scripts share: a function `work` that runs the user's, whatever --export says. */
static GString *
start_script (const MtOptions *options, const char *job)
{
  static const char *const inherited[] = { "MICROTOME_PLUGIN_PATH", "LD_LIBRARY_PATH", "PATH" };
  g_autofree char *here = g_get_current_dir (), *quoted_here = g_shell_quote (here);
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL),
                  *cache = g_path_get_dirname (job);
  GString *script = g_string_new ("#!/bin/sh\n");

  g_string_append_printf (script, "cd %s || exit\n", quoted_here);
  for (size_t i = 0; i < G_N_ELEMENTS (inherited); i++)
    add_export (script, inherited[i], g_getenv (inherited[i]));
  add_export (script, "MICROTOME_CPU", mt_cpu_name (mt_cpu_level ()));
  add_export (script, "MICROTOME_CACHE", cache);
  add_export (script, JOB_VARIABLE, job);

  /* A later --jobs of the user's wins. */
  g_string_append (script, "work() {\n ");
  for (int i = -1; i < 0 || options->command_line[i]; i++) {
    g_autofree char *word = g_shell_quote (i < 0 ? program : options->command_line[i]);

    g_string_append_printf (script, " %s%s", word,
                            i == 0 ? " --jobs \"${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}\""
                                   : "");
  }
  return g_string_append (script, "\n}\n");
}

static gboolean
write_script (const MtOptions *options, const char *job, const char *name, const char *ending,
              GError **error)
{
  g_autoptr (GString) script = g_string_append (start_script (options, job), ending);
  g_autofree char *path = g_build_filename (job, name, NULL);

  return g_file_set_contents (path, script->str, (gssize) script->len, error);
}

/* A process that is killed tells the others at once, which then take over its pieces. */
static const char task_ending[] =
    "export " MEMBER_VARIABLE "=\"$SLURM_ARRAY_TASK_ID.$1\"\n"
    "work\n"
    "status=$?\n"
    "printf buried >\"$" JOB_VARIABLE "/members/$" MEMBER_VARIABLE "\"\n"
    "echo $status >\"$" JOB_VARIABLE "/$" MEMBER_VARIABLE ".status\"\n"
    "exit $status\n";

/* It starts when all tasks have ended, so their claims are void, and does what they left. */
static const char finish_ending[] = "export " MEMBER_VARIABLE "=" LAST_MEMBER "\n"
                                    "rm -rf \"${" JOB_VARIABLE ":?}/claims\"\n"
                                    "work\n";

static gboolean
submit_chain (const MtOptions *options, const char *job, int tasks, GError **error)
{
  g_autofree char *range = g_strdup_printf ("0-%d", tasks - 1);
  g_autofree char *array = write_script (options, job, FINISH_SCRIPT, finish_ending, error)
                               ? mt_array_submit (job, options->slurm_options, range, 1, error)
                               : NULL;

  if (!array)
    return FALSE;

  g_autofree char *after = g_strconcat ("--dependency=afterany:", array, NULL);
  g_autofree char *last =
      mt_sbatch (job, (const char *[]){ FINISH_SCRIPT, NULL }, options->slurm_options,
                 (const char *[]){ after, "--output=finish.log", NULL }, error);

  if (!last)
    mt_scancel (array);
  else
    printf ("Submitted the array %s, and the job %s, which writes the results.\nWhat that prints "
            "goes to "
            "%s/finish.log. To stop them: scancel %s %s\n",
            array, last, job, last, array);
  return last != NULL;
}

gboolean
mt_slurm_spread (const MtOptions *options, GError **error)
{
  int limit;

  if (!options->slurm || mt_team_is_joined ())
    return TRUE;
  if (options->detach && !options->out && g_str_equal (options->command_line[0], "predict"))
    return mt_refuse (error, "predict --detach needs --out FILE");
  if (!mt_slurm_array_limit (&limit, error))
    return FALSE;
  if (limit < options->slurm)
    mt_warn ("this cluster's job arrays have at most %d tasks", limit);

  g_autoptr (MtCache) cache = mt_options_cache (options);
  int tasks = MIN (options->slurm, limit);

  mt_interrupt_hold ();

  g_autofree char *job = mt_cache_begin_job (cache, error);
  gboolean sound = job && write_script (options, job, MT_TASK_SCRIPT, task_ending, error) &&
                   (options->detach ? submit_chain (options, job, tasks, error)
                                    : mt_array_run (job, options->slurm_options, tasks, error));

  if (job && !sound)
    mt_cache_end_job (job, TRUE);
  mt_interrupt_resume ();
  if (!sound || options->detach)
    return FALSE;
  concluded_job = g_steal_pointer (&job);
  return mt_team_join (concluded_job, LAST_MEMBER, mt_progress_latest, error);
}

void
mt_slurm_conclude (const MtOptions *options, gboolean succeeded)
{
  if (!concluded_job)
    return;
  mt_cache_end_job (concluded_job, options->detach || !succeeded);
  g_clear_pointer (&concluded_job, g_free);

  g_autoptr (MtCache) cache = mt_options_cache (options);

  mt_cache_trim (cache, mt_cache_info (cache).limit, NULL);
}
