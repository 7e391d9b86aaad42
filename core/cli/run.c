#include "cli/job.h"
#include "report/report.h"
#include "run/study.h"

/* The status is that of a fault in the input only if every failure is one. */
static gboolean
check_all_finished (const MtResults *results, GError **error)
{
  size_t failed = 0, refused = 0;
  const MtVariantResult *first = NULL;

  for (size_t i = results->n_variants; i-- > 0;)
    if (results->variants[i].error) {
      first = &results->variants[i];
      failed++;
      refused += g_error_matches (first->error, MT_ERROR, MT_ERROR_INPUT);
    }
  return !first || (refused == failed ? mt_refuse : mt_fail) (
                       error, "%zu of %zu variants failed, the first being '%s': %s", failed,
                       results->n_variants, first->variant->name, first->error->message);
}

gboolean
mt_command_run (const MtOptions *options, GError **error)
{
  const char *folder = options->out ? options->out : "results";
  gint64 started = g_get_monotonic_time ();
  g_auto (MtJob) job = { 0 };

  if (!mt_job_read_pipeline (&job, options, TRUE, error) ||
      !(options->helping || mt_report_check_folder (folder, error)) ||
      !mt_job_read_data (&job, options, MT_JOB_EVALUATES, error))
    return FALSE;

  g_autoptr (MtResults) results = mt_study (job.run, job.spec, job.splits, error);
  if (!results || options->helping)
    return results != NULL;
  results->wall_seconds = (double) (g_get_monotonic_time () - started) / G_USEC_PER_SEC;
  return mt_report (results, folder, error) && check_all_finished (results, error);
}
