#include "cli/job.h"
#include "base/text.h"
#include "cli/shipped.h"
#include "cli/slurm.h"
#include "plan/flow.h"
#include "plan/route.h"
#include "plan/usable.h"
#include "report/words.h"
#include "run/progress.h"
#include "run/study.h"

#include <stdio.h>

void
mt_job_clear (MtJob *job)
{
  g_clear_pointer (&job->run, mt_run_free);
  g_clear_pointer (&job->cache, mt_cache_free);
  mt_splits_free (job->splits);
  mt_dataset_free (job->data);
  mt_spec_free (job->spec);
}

gboolean
mt_job_read_pipeline (MtJob *job, const MtOptions *options, gboolean classifies, GError **error)
{
  g_autofree char *path = mt_find_pipeline (options->arguments[0], error);

  if (!path)
    return FALSE;
  job->spec =
      mt_spec_load (path, options->arguments[1], (const char *const *) options->overrides, error);
  for (guint i = 0; job->spec && classifies && i < job->spec->variants->len; i++)
    if (!mt_flow_check (job->spec->variants->pdata[i], TRUE, error))
      return FALSE;
  return job->spec != NULL;
}

MtDraft *
mt_job_open_draft (const MtJob *job, const MtOptions *options, GError **error)
{
  const MtSpec *spec = job->spec;
  const char *inputs[] = { spec->path, spec->data.path, spec->data.labels, spec->evaluate.test };
  g_autoptr (MtDraft) draft =
      mt_draft_open (mt_options_out (options), (const char *[]){ NULL }, error);

  for (size_t i = 0; draft && i < G_N_ELEMENTS (inputs); i++)
    if (!mt_draft_spares (draft, inputs[i], error))
      return NULL;
  return g_steal_pointer (&draft);
}

static void
count_image (size_t total, void *data)
{
  static gint read;

  mt_progress ("reading images", g_atomic_int_add (&read, 1) + 1, total);
}

static gboolean
cut_splits (MtJob *job, GError **error)
{
  const MtSpec *spec = job->spec;
  job->splits = mt_splits_new (job->data, &spec->evaluate, mt_spec_decides (spec), error);
  if (!job->splits)
    return FALSE;
  if (job->splits->protocol == MT_BY_FOLD_COLUMN &&
      mt_yaml_get (mt_yaml_get (spec->root, "evaluate"), "folds") &&
      (guint) spec->evaluate.folds != job->splits->folds)
    mt_warn ("the data's fold column sets %u folds, in place of evaluate.folds",
             job->splits->folds);
  if ((guint) spec->evaluate.repeats != job->splits->repeats)
    mt_warn ("the splits are fixed, so they run once, in place of evaluate.repeats times");
  return TRUE;
}

gboolean
mt_job_read_data (MtJob *job, const MtOptions *options, MtPurpose purpose, GError **error)
{
  const MtSpec *spec = job->spec;
  gboolean evaluates = purpose == MT_JOB_EVALUATES;
  g_autoptr (GPtrArray) extractors = mt_usable_judges (spec);
  MtDataRequest request = { &spec->data,
                            evaluates ? spec->evaluate.test : NULL,
                            purpose != MT_JOB_EXPORTS,
                            mt_usable_judge,
                            count_image,
                            extractors };

  if (!spec->data.path)
    return mt_refuse (error, "%s names no data; give DATA after it, or set data.path", spec->path);
  if (!mt_slurm_spread (options, error))
    return FALSE;
  job->data = mt_dataset_open (&request, error);
  mt_progress_clear ();
  if (!job->data)
    return FALSE;
  for (guint i = 0; i < job->data->notes->len; i++)
    mt_warn ("%s", (const char *) job->data->notes->pdata[i]);
  for (guint i = 0; i < spec->variants->len; i++)
    if (!mt_flow_complete (spec->variants->pdata[i], job->data, error))
      return FALSE;
  if (evaluates && !cut_splits (job, error))
    return FALSE;
  job->cache = options->no_cache ? NULL : mt_options_cache (options);
  job->run = mt_run_new (job->data, &spec->evaluate, job->cache,
                         (size_t) (options->memory_gigabytes * MT_GIGABYTE));
  return TRUE;
}

MtVariant *
mt_job_best_variant (const MtJob *job, GString *said, GError **error)
{
  if (job->spec->variants->len == 1)
    return job->spec->variants->pdata[0];

  g_autoptr (MtResults) results = mt_study (job->run, job->spec, job->splits, error);

  if (!results)
    return NULL;

  g_autoptr (MtAnalysis) analysis = mt_analysis_new (results);
  const MtEntry *best = analysis->entries;

  for (size_t i = analysis->n_ranked; i < analysis->n_entries; i++)
    mt_warn ("the variant '%s' failed: %s", analysis->entries[i].name,
             analysis->entries[i].result->error->message);
  g_string_append_printf (said, "Chose '%s', the best of %zu variants: %s %s by ", best->name,
                          analysis->n_ranked, mt_metric_words (analysis->metric),
                          mt_score_word (analysis->metric, best->score).text);
  mt_append_protocol_words (said, results);
  if (analysis->n_ranked > 1)
    g_string_append_printf (said, " (%s corrected for that choice)",
                            mt_score_word (analysis->metric, analysis->corrected).text);
  g_string_append (said, ".\n");
  return (MtVariant *) best->result->variant;
}
