#include "cli/job.h"
#include "base/text.h"
#include "plan/flow.h"
#include "plan/route.h"
#include "run/progress.h"
#include "spec/variants.h"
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
mt_job_read_pipeline (MtJob *job, const MtOptions *options, gboolean evaluates, GError **error)
{
  job->spec = mt_spec_load (options->arguments[0], options->arguments[1],
                            (const char *const *) options->overrides, error);
  for (guint i = 0; job->spec && evaluates && i < job->spec->variants->len; i++)
    if (!mt_flow_check (job->spec->variants->pdata[i], TRUE, error))
      return FALSE;
  return job->spec != NULL;
}

typedef struct {
  GPtrArray *extractors; /* MtConfig, of those that can count their descriptors */
  gint read;
} Reading;

static gboolean
same_config (const void *a, const void *b)
{
  return mt_digest_equal (&((const MtConfig *) a)->digest, &((const MtConfig *) b)->digest);
}

static GPtrArray *
counting_extractors (const MtSpec *spec)
{
  GPtrArray *configs = g_ptr_array_new ();

  for (guint v = 0; v < spec->variants->len; v++) {
    g_autoptr (GPtrArray) steps =
        mt_steps_flatten (((const MtVariant *) spec->variants->pdata[v])->steps);

    for (guint i = 0; i < steps->len; i++) {
      const MtStep *step = steps->pdata[i];

      for (guint j = 0; step->class->count && j < step->options->len; j++) {
        MtConfig *config = mt_step_option (step, j)->config;

        if (!g_ptr_array_find_with_equal_func (configs, config, same_config, NULL))
          g_ptr_array_add (configs, config);
      }
    }
  }
  return configs;
}

static gboolean
is_usable (const MtImage *image, void *data, GError **error)
{
  const GPtrArray *extractors = ((const Reading *) data)->extractors;
  MtImage seen = image->colour ? *image : mt_image_channel (image, 0);
  size_t count;

  for (guint i = 0; i < extractors->len; i++) {
    const MtConfig *config = extractors->pdata[i];

    if (!config->class->count (config->params, &seen, &count, error)) {
      g_prefix_error (error, "%s: ", config->class->name);
      return FALSE;
    }
  }
  return TRUE;
}

static void
count_image (size_t total, void *data)
{
  mt_progress ("reading images", g_atomic_int_add (&((Reading *) data)->read, 1) + 1, total);
}

static gboolean
cut_splits (MtJob *job, GError **error)
{
  const MtSpec *spec = job->spec;
  gboolean decides = FALSE;

  for (guint i = 0; i < spec->variants->len; i++)
    decides |= mt_variant_decides (spec->variants->pdata[i]);
  job->splits = mt_splits_new (job->data, &spec->evaluate, decides, error);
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
mt_job_read_data (MtJob *job, const MtOptions *options, gboolean evaluates, GError **error)
{
  const MtSpec *spec = job->spec;
  g_autoptr (GPtrArray) extractors = counting_extractors (spec);
  MtDataRequest request = { &spec->data, evaluates ? spec->evaluate.test : NULL,
                            evaluates,   is_usable,
                            count_image, &(Reading){ extractors } };

  if (!spec->data.path)
    return mt_refuse (error, "%s names no data; give DATA after it, or set data.path", spec->path);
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
