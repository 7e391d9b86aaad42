#include "run/train.h"
#include "cli/job.h"
#include "plan/flow.h"
#include "plan/route.h"
#include "report/text.h"
#include "run/progress.h"
#include "run/study.h"
#include <stdio.h>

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

  MtVariant *variant = mt_job_best_variant (&job, said, error);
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
