#include "cli/sbatch.h"
#include <string.h>

enum { DEFAULT_ARRAY_LIMIT = 1001 };

static char *
call (const char *folder, const char *const *words, GError **error)
{
  g_autofree char *out = NULL, *complaint = NULL;
  g_autoptr (GError) cause = NULL;
  int status;

  if (!g_spawn_sync (folder, (char **) words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out,
                     &complaint, &status, &cause))
    mt_refuse (error, "--slurm needs Slurm's commands: %s", cause->message);
  else if (!g_spawn_check_wait_status (status, NULL))
    mt_refuse (error, "%s failed: %s", words[0], g_strstrip (complaint));
  else
    return g_steal_pointer (&out);
  return NULL;
}

static int
setting (const char *config, const char *pattern, int fallback)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *number =
      g_regex_match (regex, config, 0, &match) ? g_match_info_fetch (match, 1) : NULL;

  return number ? (int) MIN (g_ascii_strtoll (number, NULL, 10), G_MAXINT) : fallback;
}

gboolean
mt_slurm_array_limit (int *limit, GError **error)
{
  g_autofree char *config =
      call (NULL, (const char *[]){ "scontrol", "show", "config", NULL }, error);

  if (!config)
    return FALSE;
  *limit = MIN (setting (config, "MaxArraySize\\s*=\\s*(\\d+)", DEFAULT_ARRAY_LIMIT),
                setting (config, "max_array_tasks=(\\d+)", G_MAXINT));
  return *limit > 0 ||
         mt_refuse (
             error,
             "this cluster allows no job arrays; run microtome inside one job, without --slurm");
}

char *
mt_sbatch (const char *job, const char *const *script, GStrv users, const char *const *own,
           GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_strv_builder_add_many (builder, "sbatch", "--job-name=microtome", "--requeue", NULL);
  for (; users && *users; users++) {
    g_autofree char *option = g_strconcat (**users == '-' ? "" : "--", *users, NULL);

    g_strv_builder_add (builder, option);
  }
  g_strv_builder_addv (builder, (const char **) own);
  g_strv_builder_add_many (builder, "--parsable", "--open-mode=append", "--nodes=1", "--ntasks=1",
                           NULL);
  g_strv_builder_addv (builder, (const char **) script);

  g_auto (GStrv) words = g_strv_builder_end (builder);
  g_autofree char *printed = call (job, (const char *const *) words, error);
  size_t digits = printed ? strspn (printed, "0123456789") : 0;

  if (printed && !digits)
    mt_refuse (error, "sbatch gave no job number; check --slurm-option");
  return digits ? g_strndup (printed, digits) : NULL;
}

/* All states are asked for, since SQUEUE_STATES may narrow them. These are the final ones. */
gboolean
mt_squeue (const char *number, gboolean *queued, int tasks, int *running)
{
  static const char *const ended[] = { "BOOT_FAIL",     "CANCELLED", "COMPLETED",
                                       "DEADLINE",      "FAILED",    "NODE_FAIL",
                                       "OUT_OF_MEMORY", "PREEMPTED", "REVOKED",
                                       "TIMEOUT",       NULL };
  g_autoptr (GError) error = NULL;
  g_autofree char *listing =
      call (NULL,
            (const char *[]){ "squeue", "--noheader", "--array", "--states=all", "--format=%K %T",
                              "--jobs", number, NULL },
            &error);
  g_auto (GStrv) lines = g_strsplit (listing ? listing : "", "\n", -1);

  /* Slurm forgets a job some minutes after its end. */
  if (error && !strstr (error->message, "Invalid job id"))
    return FALSE;
  memset (queued, 0, tasks * sizeof *queued);
  for (char **line = lines; *line; line++) {
    char *state;
    gint64 task = g_ascii_strtoll (*line, &state, 10);

    if (*state++ != ' ' || task < 0 || task >= tasks)
      continue;
    queued[task] = !g_strv_contains (ended, state);
    *running += g_str_equal (state, "RUNNING");
  }
  return TRUE;
}

void
mt_scancel (const char *number)
{
  g_free (call (NULL, (const char *[]){ "scancel", number, NULL }, NULL));
}
