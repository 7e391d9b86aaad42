#include "cli/feature-file.h"
#include "cli/job.h"
#include "plan/flow.h"
#include "plugin/node.h"
#include "plugin/selector.h"
#include "run/progress.h"
#include "spec/variants.h"
#include <stdio.h>

static gboolean
choose_variant (MtSpec *spec, const char *name, GError **error)
{
  const MtVariant *first = spec->variants->pdata[0];

  if (name)
    return mt_spec_keep_variant (spec, name, error);
  return spec->variants->len == 1 ||
         mt_refuse (error, "%s has %u variants; choose one, as in --variant '%s'", spec->path,
                    spec->variants->len, first->name);
}

static gboolean
check_label_free (const MtVariant *variant, GError **error)
{
  g_autoptr (GPtrArray) steps = mt_steps_flatten (variant->steps);

  for (guint i = 0; i < steps->len; i++) {
    const MtStep *step = steps->pdata[i];
    const char *cause = mt_class_uses_labels (step->class) ? "uses the labels"
                        : step->options->len > 1           ? "is tuned by the labels"
                        : mt_selector_searches (mt_step_option (step, 0)->config)
                            ? "chooses its number of columns by the labels"
                            : NULL;

    if (cause)
      return mt_yaml_refuse (
          step->at, error,
          "%s %s, so its table would leak them if it were evaluated again; "
          "export the steps before it, or fit it for new samples with `microtome train`",
          step->class->name, cause);
  }
  return TRUE;
}

static gboolean
drop_classifier (MtVariant *variant, GError **error)
{
  GPtrArray *steps = variant->steps;
  const MtStep *last = steps->len ? steps->pdata[steps->len - 1] : NULL;

  if (!last || !last->class || last->class->kind != MT_CLASSIFIER)
    return TRUE;
  if (steps->len == 1)
    return mt_yaml_refuse (last->at, error, "there is nothing to export before %s; add a step",
                           last->class->name);
  g_ptr_array_remove_index (steps, steps->len - 1);
  return TRUE;
}

typedef struct {
  MtFeatureFile *file;
  const MtDataset *data;
} Writer;

static void
write_rows (const MtExported *rows, void *data)
{
  const Writer *writer = data;

  mt_feature_file_write (writer->file, writer->data, rows);
}

static gboolean
picks_channels (const MtVariant *variant)
{
  return (((const MtStep *) variant->steps->pdata[0])->class->traits & MT_PICKS_CHANNELS) != 0;
}

static gboolean
export_variant (const MtJob *job, const MtVariant *variant, MtFeatureFile *file, GError **error)
{
  const MtDataset *data = job->data;

  if (mt_flow_output (variant) == MT_DESCRIPTORS && mt_form_is_separate (&data->form) &&
      !picks_channels (variant))
    return mt_refuse (error,
                      "the images have %zu separate channels, whose descriptors make no one table; "
                      "end the pipeline with an encoder",
                      data->form.cols);
  return mt_flow_feasible (variant, data, data->n_samples, error) &&
         mt_export (job->run, variant, file ? write_rows : NULL, &(Writer){ file, data }, error);
}

gboolean
mt_command_features (const MtOptions *options, GError **error)
{
  g_auto (MtJob) job = { 0 };
  MtFeatureFile file = { 0 };

  if (!options->out)
    return mt_refuse (error, "features needs --out FILE, a .csv or .npy");
  if (!mt_job_read_pipeline (&job, options, FALSE, error) ||
      !choose_variant (job.spec, options->variant, error))
    return FALSE;

  MtVariant *variant = job.spec->variants->pdata[0];
  if (!drop_classifier (variant, error) || !check_label_free (variant, error) ||
      !mt_flow_check (variant, FALSE, error))
    return FALSE;

  g_autoptr (MtDraft) draft = file.draft = mt_feature_file_choose (&file, options->out, error)
                                               ? mt_job_open_draft (&job, options, error)
                                               : NULL;

  if (!draft || !mt_job_read_data (&job, options, MT_JOB_EXPORTS, error) ||
      !export_variant (&job, variant, options->helping ? NULL : &file, error) ||
      !mt_feature_file_commit (&file, error))
    return FALSE;
  mt_progress_clear ();
  printf ("Wrote %zu rows of %zu features to %s\n", file.rows, file.cols, options->out);
  return TRUE;
}
