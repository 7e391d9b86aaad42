/* What the controls share. */
#pragma once

#include "audit/audit.h"
#include "report/words.h"

/* A difference counts if it is this large, and also lies outside an interval. */
#define MT_MATTERS 0.05

/* The data with something changed. It owns its list of samples, and borrows all else. */
typedef MtDataset MtVariation;

MtVariation mt_variation_of (const MtDataset *data);
void mt_variation_clear (MtVariation *variation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MtVariation, mt_variation_clear)

/* A variant on some data. NULL splits are drawn by @evaluate. Only mt_trial_score() takes a NULL
 * variant, for the best of the pipeline's. */
typedef struct {
  const MtDataset *data;
  const MtEvaluateSpec *evaluate;
  const MtSplits *splits;
  const MtVariant *variant;
} MtTrial;

/* The audit's own, to change members of. */
MtTrial mt_trial_of (const MtAudit *audit);

/* Fills in the score, its interval and what chance would give. */
gboolean mt_trial_run (const MtAudit *audit, MtTrial trial, MtMeasure *measure, GError **error);

/* The score alone, by sample, or NaN with an error. */
double mt_trial_score (const MtAudit *audit, MtTrial trial, GError **error);

/* The first @count splits, less the samples that a split does not keep. @place gives each sample's
 * number in @data, or MT_NONE; NULL keeps them. */
typedef gboolean *(*MtTrainingFilter) (const MtSplit *split, void *about);
MtSplits *mt_splits_derive (const MtAudit *audit, const MtDataset *data, size_t count,
                            const guint32 *place, MtTrainingFilter filter, void *about,
                            GError **error);

void mt_finding_say (MtFinding *finding, MtConcern concern, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
void mt_finding_add_figure (MtFinding *finding, const char *key, double value);

/* Runs a trial and adds its measure. */
gboolean mt_finding_measure (MtFinding *finding, const MtAudit *audit, MtTrial trial,
                             MtMeasure *measure, GError **error);

/* Likewise for @count columns of @values, by the pipeline's kind of classifier with its defaults.
 */
gboolean mt_finding_measure_columns (MtFinding *finding, const MtAudit *audit,
                                     const MtMatrix *values, size_t first, size_t count,
                                     MtMeasure *measure, GError **error);

typedef gboolean (*MtControl) (const MtAudit *audit, MtFinding *finding, GError **error);

/* Runs a control, or a part of one. Where it refuses, the verdict says why @subject is untested. */
gboolean mt_finding_try (MtFinding *finding, const MtAudit *audit, MtControl control,
                         const char *subject, GError **error);

static inline gboolean
mt_beats_chance (const MtMeasure *measure)
{
  return measure->interval.low > measure->chance + MT_MATTERS;
}

static inline MtWord
mt_audit_word (const MtAudit *audit, double score)
{
  return mt_score_word (audit->evaluate.metric, score);
}

/* Each fills in a finding. */
gboolean mt_control_twins (const MtAudit *audit, MtFinding *finding, GError **error);
gboolean mt_control_groups (const MtAudit *audit, MtFinding *finding, GError **error);
gboolean mt_control_batches (const MtAudit *audit, MtFinding *finding, GError **error);
gboolean mt_control_shuffles (const MtAudit *audit, MtFinding *finding, GError **error);
gboolean mt_control_trivia (const MtAudit *audit, MtFinding *finding, GError **error);
gboolean mt_control_background (const MtAudit *audit, MtFinding *finding, GError **error);
gboolean mt_control_learning (const MtAudit *audit, MtFinding *finding, GError **error);
