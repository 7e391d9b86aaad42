/* How much of a score comes from knowing the patient, or the batch. */
#include "audit/control.h"
#include "score/metrics.h"
#include <math.h>

enum { USUAL_FOLDS = 5, MOST_BATCHES_LEFT_OUT = 10 };

/* Folds of our own drawing, also where the data or the user fixed others. */
static MtEvaluateSpec
free_folds (const MtAudit *audit, MtVariation *data)
{
  MtEvaluateSpec evaluate = audit->evaluate;

  data->n_folds = 0;
  evaluate.test = NULL;
  evaluate.folds = evaluate.folds > 0 ? evaluate.folds : USUAL_FOLDS;
  return evaluate;
}

/* What to hold a control against: the audited score, unless fixed splits make that another job. */
static gboolean
measure_usual (const MtAudit *audit, MtFinding *finding, MtMeasure *measure, GError **error)
{
  g_auto (MtVariation) data = mt_variation_of (audit->data);
  MtEvaluateSpec evaluate = free_folds (audit, &data);
  MtProtocol protocol = audit->splits->protocol;

  if (protocol == MT_BY_TEST_SET || protocol == MT_BY_FOLD_COLUMN)
    return mt_finding_measure (finding, audit, (MtTrial){ &data, &evaluate, NULL, audit->variant },
                               measure, error);
  *measure = (MtMeasure){ measure->key, measure->title, audit->score.score, audit->score.interval,
                          audit->score.chance };
  g_array_append_vals (finding->measures, measure, 1);
  return TRUE;
}

gboolean
mt_control_groups (const MtAudit *audit, MtFinding *finding, GError **error)
{
  g_auto (MtVariation) data = mt_variation_of (audit->data);
  MtEvaluateSpec evaluate = free_folds (audit, &data);
  MtMeasure honoured = { "groups_honoured", "groups honoured" },
            ignored = { "groups_ignored", "groups ignored" };

  if (!data.n_groups || data.n_groups == data.n_samples) {
    mt_finding_say (finding, MT_SKIPPED,
                    "No two samples share a group. If several come from one patient or "
                    "slide, name it in data.group: the score may otherwise be far too high.");
    return TRUE;
  }
  if (audit->evaluate.groups == MT_GROUPS_IGNORE) {
    mt_finding_say (finding, MT_ALARM,
                    "These splits cannot keep the groups whole with every class in training, so "
                    "the score says nothing about new groups.");
    return TRUE;
  }

  evaluate.groups = MT_GROUPS_IGNORE;
  if (!measure_usual (audit, finding, &honoured, error) ||
      !mt_finding_measure (finding, audit, (MtTrial){ &data, &evaluate, NULL, audit->variant },
                           &ignored, error))
    return FALSE;

  gboolean flatters =
      ignored.score > honoured.interval.high && ignored.score > honoured.score + MT_MATTERS;

  mt_finding_add_figure (finding, "gap", ignored.score - honoured.score);
  mt_finding_say (
      finding, flatters ? MT_ALARM : MT_PASSED,
      "It scores %s on new groups, and %s where groups are ignored. %s",
      mt_audit_word (audit, honoured.score).text, mt_audit_word (audit, ignored.score).text,
      flatters ? "Part of the higher score comes from recognising the group; report the lower one."
               : "That shows no clear gain from recognising the group.");
  return TRUE;
}

/* Hospitals see other mixes of classes, so features that know the class know this much. */
static double
batch_by_label (const MtDataset *data, MtMetric metric)
{
  size_t samples = data->n_samples;
  g_autoptr (MtMatrix) shares = mt_matrix_new (data->n_classes, data->n_batches);
  g_autofree guint32 *labels = g_new (guint32, samples), *batches = g_new (guint32, samples);
  g_autofree float *sizes = g_new0 (float, data->n_batches);

  for (size_t i = 0; i < samples; i++) {
    labels[i] = data->samples[i].label;
    sizes[batches[i] = data->samples[i].batch]++;
  }

  g_autofree float *totals = g_new0 (float, data->n_classes);

  for (size_t i = 0; i < samples; i++)
    totals[labels[i]] += metric == MT_ACCURACY ? 1 : 1 / sizes[batches[i]];
  for (size_t i = 0; i < samples; i++)
    shares->row[labels[i]][batches[i]] +=
        (metric == MT_ACCURACY ? 1 : 1 / sizes[batches[i]]) / totals[labels[i]];

  g_autoptr (MtMatrix) guesses = mt_matrix_pick (shares, labels, samples);

  return mt_score_probabilities (metric, batches, guesses);
}

/* With groups whole, or else the features would only have to know the patient. */
static gboolean
predict_batch (const MtAudit *audit, MtFinding *finding, GError **error)
{
  g_auto (MtVariation) data = mt_variation_of (audit->data);
  MtEvaluateSpec evaluate = free_folds (audit, &data);
  MtMeasure measure = { "batch_predicted", "naming the batch" };

  evaluate.unit = MT_UNIT_SAMPLE;
  data.classes = data.batches;
  data.n_classes = data.n_batches;
  for (size_t i = 0; i < data.n_samples; i++)
    data.samples[i].label = data.samples[i].batch;
  if (!mt_trial_run (audit, (MtTrial){ &data, &evaluate, NULL, audit->variant }, &measure, error))
    return FALSE;
  measure.chance = fmax (measure.chance, batch_by_label (audit->data, evaluate.metric));
  g_array_append_val (finding->measures, measure);
  mt_finding_say (finding, mt_beats_chance (&measure) ? MT_ALARM : MT_PASSED,
                  "The features %s the batch: %s, where a guess from the class gets %s.",
                  mt_beats_chance (&measure) ? "give away" : "do not clearly tell",
                  mt_audit_word (audit, measure.score).text,
                  mt_audit_word (audit, measure.chance).text);
  return TRUE;
}

/* Returns a class that has only one batch, or NULL. */
static const char *
class_of_one_batch (const MtDataset *data)
{
  for (guint32 label = 0; label < data->n_classes; label++) {
    guint32 batch = MT_NONE;
    gboolean several = FALSE;

    for (size_t i = 0; i < data->n_samples; i++)
      if (data->samples[i].label == label) {
        several |= batch != MT_NONE && batch != data->samples[i].batch;
        batch = data->samples[i].batch;
      }
    if (!several)
      return data->classes[label];
  }
  return NULL;
}

/* A patient may have samples in several batches. */
static gboolean *
keep_untested_groups (const MtSplit *split, void *about)
{
  const MtSplits *usual = about;
  g_autofree gboolean *tested = g_new0 (gboolean, usual->n_clusters);
  gboolean *kept = g_new (gboolean, split->train.count);

  for (size_t i = 0; i < split->test.count; i++)
    tested[usual->clusters[split->test.samples[i]]] = TRUE;
  for (size_t i = 0; i < split->train.count; i++)
    kept[i] = !tested[usual->clusters[split->train.samples[i]]];
  return kept;
}

static MtSplits *
split_by_batch (const MtAudit *audit, MtVariation *data, const MtEvaluateSpec *evaluate,
                GError **error)
{
  data->groups = data->batches;
  data->n_groups = data->n_batches;
  for (size_t i = 0; i < data->n_samples; i++)
    data->samples[i].group = data->samples[i].batch;

  g_autoptr (MtSplits) by_batch = mt_splits_new (data, evaluate, FALSE, error);
  MtAudit held_out = *audit;

  held_out.splits = by_batch;
  held_out.evaluate = *evaluate;
  if (!by_batch)
    return NULL;

  MtSplits *splits = mt_splits_derive (&held_out, data, by_batch->count, NULL, keep_untested_groups,
                                       audit->splits, error);

  g_prefix_error (error, "without a batch, and the groups that have samples in it, ");
  return splits;
}

static gboolean
hold_batches_out (const MtAudit *audit, MtFinding *finding, GError **error)
{
  g_auto (MtVariation) data = mt_variation_of (audit->data);
  MtEvaluateSpec evaluate = free_folds (audit, &data);
  MtMeasure usual = { "score", "batches mixed" },
            measure = { "batches_held_out", "whole batches held out" };
  const char *confounded = class_of_one_batch (&data);

  if (confounded) {
    mt_finding_say (finding, MT_ALARM,
                    "All of class '%s' is from one batch, so class and batch cannot be told apart.",
                    confounded);
    return TRUE;
  }
  evaluate.unit = MT_UNIT_SAMPLE;
  evaluate.groups = MT_GROUPS_HONOUR;
  evaluate.split.count = 0;
  evaluate.folds = data.n_batches <= MOST_BATCHES_LEFT_OUT ? MT_FOLDS_GROUPS : USUAL_FOLDS;

  g_autoptr (MtSplits) splits = split_by_batch (audit, &data, &evaluate, error);

  if (!splits || !measure_usual (audit, finding, &usual, error) ||
      !mt_finding_measure (finding, audit, (MtTrial){ &data, &evaluate, splits, audit->variant },
                           &measure, error))
    return FALSE;

  gboolean falls = measure.score < usual.interval.low && measure.score < usual.score - MT_MATTERS;

  mt_finding_say (finding, falls ? MT_ALARM : MT_PASSED,
                  "With whole batches held out, the score %s from %s to %s%s.",
                  falls ? "falls" : "goes", mt_audit_word (audit, usual.score).text,
                  mt_audit_word (audit, measure.score).text,
                  falls ? "; expect that in a new batch" : ", which is no clear loss");
  return TRUE;
}

gboolean
mt_control_batches (const MtAudit *audit, MtFinding *finding, GError **error)
{
  gboolean known = audit->data->n_batches > 1;

  for (size_t i = 0; i < audit->data->n_samples; i++)
    known &= audit->data->samples[i].batch != MT_NONE;
  if (!known) {
    mt_finding_say (finding, MT_SKIPPED,
                    "There are no batches to compare. Name each sample's hospital, scanner or "
                    "staining run in data.batch.");
    return TRUE;
  }
  return mt_finding_try (finding, audit, predict_batch, "Whether the features tell the batch",
                         error) &&
         mt_finding_try (finding, audit, hold_batches_out, "The score in a new batch", error);
}
