#include "audit/audit.h"
#include "cli/job.h"
#include "run/progress.h"
#include <glib/gstdio.h>

enum { USUAL_SHUFFLES = 99, LEAST_SHUFFLES = 19, MOST_SHUFFLES = 100000 };

static gboolean
audit_job (const MtJob *job, const MtOptions *options, MtCache *cache, const char *folder,
           GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL), choice = g_string_new (NULL);
  const MtVariant *variant = mt_job_best_variant (job, choice, error);
  g_auto (MtAudit) audit = { job->spec,
                             job->data,
                             variant,
                             cache,
                             job->run->memory,
                             options->shuffles ? options->shuffles : USUAL_SHUFFLES,
                             g_strdelimit (choice->str, "\n", ' ') };

  if (!variant || !mt_audit (&audit, error) ||
      !(options->helping || mt_audit_write (&audit, folder, text, error)))
    return FALSE;
  mt_progress_clear ();
  (void) fputs (text->str, stdout);
  return TRUE;
}

gboolean
mt_command_audit (const MtOptions *options, GError **error)
{
  const char *folder = options->out ? options->out : "audit";
  g_auto (MtJob) job = { 0 };

  if (options->shuffles &&
      (options->shuffles < LEAST_SHUFFLES || options->shuffles > MOST_SHUFFLES))
    return mt_refuse (error, "--shuffles takes %d to %d; with fewer, p cannot reach 0.05",
                      LEAST_SHUFFLES, MOST_SHUFFLES);
  if (!mt_job_read_pipeline (&job, options, TRUE, error) ||
      (options->variant && !mt_spec_keep_variant (job.spec, options->variant, error)) ||
      !(options->helping || mt_audit_check_folder (folder, error)) ||
      !mt_job_read_data (&job, options, MT_JOB_EVALUATES, error))
    return FALSE;
  if (job.cache)
    return audit_job (&job, options, job.cache, folder, error);

  /* The shuffles share their features through a cache, so --no-cache gets one for this run. */
  g_autofree char *scratch = g_dir_make_tmp ("microtome-XXXXXX", error);
  g_autoptr (MtCache) cache =
      scratch ? mt_cache_new (scratch, (guint64) (options->cache_gigabytes * MT_GIGABYTE)) : NULL;
  gboolean audited = cache && audit_job (&job, options, cache, folder, error);

  if (cache && mt_cache_trim (cache, 0, NULL))
    g_rmdir (scratch);
  return audited;
}
