#include "run/predict.h"
#include "base/text.h"
#include "cli/cli.h"
#include "cli/draft.h"
#include "cli/heatmaps.h"
#include "cli/slurm.h"
#include "data/feed.h"
#include "plan/usable.h"
#include "report/calls.h"
#include "report/text.h"
#include "run/progress.h"
#include <stdio.h>

/* A batch's vectors take about this much. */
enum { BATCH_BYTES = 64 << 20, MOST_IN_BATCH = 8192, LEAST_IN_BATCH = 16 };

typedef struct {
  const MtModel *model;
  MtCache *cache; /* only in a team */
  MtDraft *draft;
  MtCalls *calls;
  MtHeatmaps *heatmaps; /* or NULL */
  GPtrArray *failures;  /* not yet reported */
  size_t failed, unmapped, gaps;
} Predictor;

static gboolean
check_options (const MtOptions *options, GError **error)
{
  if (options->by && !g_strv_contains ((const char *[]){ "sample", "group", NULL }, options->by))
    return mt_refuse (error, "--by takes sample or group, not '%s'", options->by);
  if (options->tile &&
      (!options->heatmaps || options->tile < MT_LEAST_TILE || options->tile > MT_MOST_TILE))
    return mt_refuse (error, "--tile goes with --heatmaps, and takes %d to %d pixels",
                      MT_LEAST_TILE, MT_MOST_TILE);
  for (char **setting = options->overrides; setting && *setting; setting++)
    if (!g_str_has_prefix (*setting, "data."))
      return mt_refuse (error, "--set %s: a model's steps are fixed; only data settings can change",
                        *setting);
  return TRUE;
}

/* A refusal costs that heatmap, and not the predictions. */
static gboolean
try_heatmap (Predictor *predictor, const MtDataset *batch, size_t sample, GError **error)
{
  g_autoptr (GError) cause = NULL;

  if (mt_heatmaps_write (predictor->heatmaps, batch, sample, &cause))
    return TRUE;
  if (!g_error_matches (cause, MT_ERROR, MT_ERROR_INPUT))
    return mt_first_error (&cause, 1, error);
  mt_warn ("%s has no heatmap: %s", batch->samples[sample].name, cause->message);
  predictor->unmapped++;
  return TRUE;
}

static gboolean
take_batch (const MtDataset *batch, void *data, GError **error)
{
  Predictor *predictor = data;
  g_autoptr (GString) text = g_string_new (NULL);

  for (size_t i = 0; i < batch->n_samples; i++)
    if (!mt_draft_spares (predictor->draft, batch->samples[i].image, error) ||
        !mt_draft_spares (predictor->draft, batch->samples[i].mask, error))
      return FALSE;

  g_autoptr (MtMatrix) probabilities =
      mt_predict (predictor->model, batch, predictor->cache, predictor->failures, error);

  if (!probabilities)
    return FALSE;
  for (size_t i = 0; predictor->heatmaps && i < batch->n_samples; i++)
    if (probabilities->row[i] && !try_heatmap (predictor, batch, i, error))
      return FALSE;

  mt_progress_clear ();
  for (guint i = 0; i < batch->notes->len; i++)
    mt_warn ("%s", (const char *) batch->notes->pdata[i]);
  for (guint i = 0; i < predictor->failures->len; i++, predictor->failed++)
    (void) fprintf (stderr, "microtome: not classified: %s\n",
                    (char *) predictor->failures->pdata[i]);
  g_ptr_array_set_size (predictor->failures, 0);

  predictor->gaps += batch->missing;
  mt_calls_add (predictor->calls, batch, probabilities, text);
  mt_draft_write (predictor->draft, text->str, text->len);
  return mt_draft_check (predictor->draft, error);
}

/* Where nothing could be classified, an earlier output stays. */
static gboolean
finish (const Predictor *predictor, const MtOptions *options, GError **error)
{
  MtTally tally = mt_calls_tally (predictor->calls);
  g_autoptr (GString) text = g_string_new (NULL);

  mt_calls_finish (predictor->calls, text);
  mt_draft_write (predictor->draft, text->str, text->len);
  if (tally.samples && !mt_draft_commit (predictor->draft, error))
    return FALSE;
  if (tally.samples && options->out)
    printf ("Classified %s, and wrote %s.\n", mt_counted (tally.samples, "sample").text,
            options->out);
  if (predictor->gaps)
    mt_warn ("missing values that were filled with the training medians: %zu", predictor->gaps);
  if (tally.labelled && !options->quiet)
    (void) fprintf (stderr, "Of %s with a label, %s got that label.\n",
                    mt_counted (tally.labelled, "sample").text,
                    mt_percent ((double) tally.agreeing / (double) tally.labelled).text);
  if (predictor->unmapped && !predictor->failed)
    return mt_refuse (error, "%zu of %zu samples have no heatmap; see above", predictor->unmapped,
                      tally.samples);
  return !predictor->failed ||
         mt_refuse (error, "%zu of %zu samples could not be classified; see above",
                    predictor->failed, predictor->failed + tally.samples);
}

static gboolean
predict_inputs (Predictor *predictor, const MtOptions *options, size_t longest, GError **error)
{
  const MtModel *model = predictor->model;
  gboolean by_group = g_strcmp0 (options->by, "group") == 0;
  g_autoptr (MtCalls) calls = predictor->calls = mt_calls_new (model, by_group);
  g_autoptr (GPtrArray) failures = predictor->failures = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) judges = mt_usable_judges (model->spec);
  MtDataRequest request = { &model->spec->data, .usable = mt_usable_judge,
                            .data = judges,     &model->form,
                            failures,           model->mask_guess };
  MtFeed feed = { &request, by_group,
                  CLAMP (BATCH_BYTES / sizeof (float) / longest, LEAST_IN_BATCH, MOST_IN_BATCH),
                  take_batch, predictor };

  return mt_draft_spares (predictor->draft, model->spec->data.labels, error) &&
         mt_feed (&feed, (const char *const *) options->arguments + 1, error) &&
         (options->helping || finish (predictor, options, error));
}

gboolean
mt_command_predict (const MtOptions *options, GError **error)
{
  g_autoptr (MtModel) model =
      check_options (options, error)
          ? mt_model_load (options->arguments[0], (const char *const *) options->overrides, error)
          : NULL;
  size_t longest = model && (options->allow_commands || mt_model_runs_nothing (model, error))
                       ? mt_predict_check (model, error)
                       : 0;

  if (!longest)
    return FALSE;

  g_autoptr (MtCache) cache = options->slurm ? mt_options_cache (options) : NULL;
  g_autoptr (MtDraft) draft =
      mt_draft_open (mt_options_out (options), (const char *const *) options->arguments, error);
  g_autoptr (MtHeatmaps) heatmaps =
      draft && options->heatmaps
          ? mt_heatmaps_new (model, cache, options->helping ? NULL : options->heatmaps,
                             options->tile, error)
          : NULL;

  return draft && (heatmaps || !options->heatmaps) && mt_slurm_spread (options, error) &&
         predict_inputs (&(Predictor){ model, cache, draft, .heatmaps = heatmaps }, options,
                         longest, error);
}
