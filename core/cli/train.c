#include "run/train.h"
#include "base/text.h"
#include "cli/job.h"
#include "plan/flow.h"
#include "plan/route.h"
#include "report/words.h"
#include "run/progress.h"
#include "run/study.h"
#include <stdio.h>

/* Adds to @said which it is, and how it scored. */
static MtVariant *
best_variant (const MtJob *job, GString *said, GError **error)
{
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

static MtModel *
fit_variant (const MtJob *job, MtVariant *variant, GString *said, GError **error)
{
  g_autoptr (GPtrArray) choices = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (MtSplits) whole =
      mt_splits_new_whole (job->data, &job->spec->evaluate, mt_variant_decides (variant), error);

  if (!whole || (job->data->table && !mt_flow_expect_gaps (variant, error)) ||
      !mt_study_feasible (variant, job->data, whole, error))
    return NULL;

  MtModel *model = mt_train (job->run, job->spec, variant, whole, choices, error);

  if (choices->len) {
    g_string_append (said, "Chose ");
    mt_append_list (said, choices, "and", G_MAXSIZE);
    g_string_append (said, " on validation samples.\n");
  }
  return model;
}

gboolean
mt_command_train (const MtOptions *options, GError **error)
{
  g_auto (MtJob) job = { 0 };
  g_autoptr (GString) said = g_string_new (NULL);

  if (!options->out)
    return mt_refuse (error, "train needs --out MODEL, such as model.safetensors");
  if (!mt_job_read_pipeline (&job, options, TRUE, error) ||
      (options->variant && !mt_spec_keep_variant (job.spec, options->variant, error)))
    return FALSE;

  gboolean chooses = job.spec->variants->len > 1;
  g_autoptr (MtDraft) draft = mt_job_open_draft (&job, options, error);

  if (!draft ||
      !mt_job_read_data (&job, options, chooses ? MT_JOB_EVALUATES : MT_JOB_TRAINS, error))
    return FALSE;

  MtVariant *variant = chooses ? best_variant (&job, said, error) : job.spec->variants->pdata[0];
  g_autoptr (MtModel) model = variant ? fit_variant (&job, variant, said, error) : NULL;

  if (!model)
    return FALSE;

  g_autoptr (GBytes) file = mt_model_pack (model);
  g_autofree char *size = g_format_size (g_bytes_get_size (file));

  mt_draft_write (draft, g_bytes_get_data (file, NULL), g_bytes_get_size (file));
  if (!mt_draft_commit (draft, error))
    return FALSE;
  mt_progress_clear ();
  printf ("%sTrained '%s' on %s in %s, and wrote %s (%s).\n", said->str, model->variant,
          mt_counted (model->samples, "sample").text,
          mt_counted (job.data->n_classes, "class").text, options->out, size);
  return TRUE;
}
