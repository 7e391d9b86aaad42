/* How much of a score comes from knowing the patient, or the batch. */
#include "audit/control.h"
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

gboolean
mt_control_groups (const MtAudit *audit, MtFinding *finding, GError **error)
{
  g_auto (MtVariation) data = mt_variation_of (audit->data);
  MtEvaluateSpec evaluate = free_folds (audit, &data);
  MtMeasure honoured = audit->score, ignored = { "groups_ignored", "groups ignored" };
  g_autofree char *cause = NULL;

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

  honoured.key = "groups_honoured";
  honoured.title = "groups honoured";
  g_array_append_val (finding->measures, honoured);
  evaluate.groups = MT_GROUPS_IGNORE;
  if (!mt_finding_measure (finding, audit, (MtTrial){ &data, &evaluate, NULL, audit->variant },
                           &ignored, &cause, error))
    return FALSE;
  if (cause) {
    mt_finding_say (finding, MT_SKIPPED, "It cannot be scored by sample: %s.", cause);
    return TRUE;
  }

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

/* With groups whole, or else the features would only have to know the patient. */
static gboolean
predict_batch (const MtAudit *audit, MtFinding *finding, GError **error)
{
  g_auto (MtVariation) data = mt_variation_of (audit->data);
  MtEvaluateSpec evaluate = free_folds (audit, &data);
  MtMeasure measure = { "batch_predicted", "naming the batch" };
  g_autofree char *cause = NULL;

  evaluate.unit = MT_UNIT_SAMPLE;
  data.classes = data.batches;
  data.n_classes = data.n_batches;
  for (size_t i = 0; i < data.n_samples; i++)
    data.samples[i].label = data.samples[i].batch;
  if (!mt_finding_measure (finding, audit, (MtTrial){ &data, &evaluate, NULL, audit->variant },
                           &measure, &cause, error))
    return FALSE;
  if (cause)
    mt_finding_say (finding, MT_SKIPPED,
                    "Whether the features tell the batch cannot be tested: %s.", cause);
  else
    mt_finding_say (finding, mt_beats_chance (&measure) ? MT_ALARM : MT_PASSED,
                    "The features %s the batch: %s, where chance is %s.",
                    mt_beats_chance (&measure) ? "give away" : "do not clearly tell",
                    mt_audit_word (audit, measure.score).text,
                    mt_audit_word (audit, measure.chance).text);
  return TRUE;
}

static gboolean
hold_batches_out (const MtAudit *audit, MtFinding *finding, GError **error)
{
  g_auto (MtVariation) data = mt_variation_of (audit->data);
  MtEvaluateSpec evaluate = free_folds (audit, &data);
  MtMeasure measure = { "batches_held_out", "whole batches held out" };
  g_autofree char *cause = NULL;

  evaluate.unit = MT_UNIT_SAMPLE;
  evaluate.groups = MT_GROUPS_HONOUR;
  evaluate.split.count = 0;
  evaluate.folds = data.n_batches <= MOST_BATCHES_LEFT_OUT ? MT_FOLDS_GROUPS : USUAL_FOLDS;
  data.groups = data.batches;
  data.n_groups = data.n_batches;
  for (size_t i = 0; i < data.n_samples; i++)
    data.samples[i].group = data.samples[i].batch;
  if (!mt_finding_measure (finding, audit, (MtTrial){ &data, &evaluate, NULL, audit->variant },
                           &measure, &cause, error))
    return FALSE;

  gboolean falls =
      measure.score < audit->score.interval.low && measure.score < audit->score.score - MT_MATTERS;

  if (cause)
    mt_finding_say (
        finding, MT_ALARM,
        "Whole batches cannot be held out, so class and batch cannot be told apart: %s.", cause);
  else
    mt_finding_say (finding, falls ? MT_ALARM : MT_PASSED,
                    "With whole batches held out, the score %s from %s to %s%s.",
                    falls ? "falls" : "goes", mt_audit_word (audit, audit->score.score).text,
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
  g_array_append_vals (finding->measures, &audit->score, 1);
  return predict_batch (audit, finding, error) && hold_batches_out (audit, finding, error);
}
