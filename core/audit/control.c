#include "audit/control.h"
#include "plan/flow.h"
#include "plan/route.h"
#include "run/study.h"
#include "spec/variants.h"
#include <math.h>

MtVariation
mt_variation_of (const MtDataset *data)
{
  MtVariation variation = *data;

  variation.samples = g_memdup2 (data->samples, data->n_samples * sizeof *data->samples);
  return variation;
}

void
mt_variation_clear (MtVariation *variation)
{
  g_free (variation->samples);
}

MtTrial
mt_trial_of (const MtAudit *audit)
{
  return (MtTrial){ audit->data, &audit->evaluate, audit->splits, audit->variant };
}

/* What must live as long as a trial's results. */
typedef struct {
  MtSpec spec;
  MtSplits *splits;
  MtRun *run;
  MtResults *results;
} Outcome;

static void
clear_outcome (Outcome *outcome)
{
  g_clear_pointer (&outcome->results, mt_results_free);
  g_clear_pointer (&outcome->run, mt_run_free);
  mt_splits_free (outcome->splits);
  g_ptr_array_unref (outcome->spec.variants);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Outcome, clear_outcome)

static gboolean
study (const MtAudit *audit, MtTrial trial, Outcome *outcome, GError **error)
{
  MtSpec *spec = &outcome->spec;

  *outcome = (Outcome){ *audit->spec };
  spec->evaluate = *trial.evaluate;
  spec->variants = trial.variant ? g_ptr_array_new () : g_ptr_array_ref (spec->variants);
  if (trial.variant)
    g_ptr_array_add (spec->variants, (void *) trial.variant);
  if (!trial.splits)
    trial.splits = outcome->splits =
        mt_splits_new (trial.data, trial.evaluate, mt_spec_decides (spec), error);
  if (!trial.splits)
    return FALSE;
  outcome->run = mt_run_new (trial.data, &spec->evaluate, audit->cache, audit->memory);
  outcome->results = mt_study (outcome->run, spec, trial.splits, error);
  return outcome->results != NULL;
}

/* What always naming one class would score, among the classes that were tested. */
static double
chance_of (const MtAnalysis *analysis)
{
  const MtCases *cases = analysis->cases[analysis->unit];
  g_autofree size_t *counts = g_new0 (size_t, cases->classes);
  double largest = 0, tested = 0;

  for (size_t i = 0; i < cases->count; i++) {
    tested += !counts[cases->labels[i]]++;
    largest = fmax (largest, (double) counts[cases->labels[i]]);
  }
  return analysis->metric == MT_AUC        ? 0.5
         : analysis->metric == MT_ACCURACY ? largest / (double) cases->count
                                           : 1 / tested;
}

gboolean
mt_trial_run (const MtAudit *audit, MtTrial trial, MtMeasure *measure, GError **error)
{
  g_auto (Outcome) outcome;

  measure->score = measure->interval.low = measure->interval.high = measure->chance = NAN;
  if (!study (audit, trial, &outcome, error))
    return FALSE;

  g_autoptr (MtAnalysis) analysis = mt_analysis_new (outcome.results);

  measure->score = analysis->entries->score;
  measure->interval = analysis->entries->interval;
  measure->chance = chance_of (analysis);
  return TRUE;
}

double
mt_trial_score (const MtAudit *audit, MtTrial trial, GError **error)
{
  g_auto (Outcome) outcome;

  if (!study (audit, trial, &outcome, error))
    return NAN;

  MtCases *cases = mt_cases_new (trial.data, outcome.results->splits, MT_UNIT_SAMPLE);
  double best = 0;

  for (guint i = 0; i < outcome.spec.variants->len; i++) {
    if (outcome.results->variants[i].error)
      continue;

    g_autoptr (MtMatrix) probabilities =
        mt_cases_probabilities (cases, outcome.results->variants[i].outcomes);

    best =
        fmax (best, mt_score_probabilities (trial.evaluate->metric, cases->labels, probabilities));
  }
  mt_cases_free (cases);
  return best;
}

static MtSet
derive_set (const MtSet *from, const guint32 *place, const gboolean *kept)
{
  MtSet set = { g_new (guint32, from->count + 1) };

  for (size_t i = 0; i < from->count; i++) {
    guint32 sample = place ? place[from->samples[i]] : from->samples[i];

    if (sample != MT_NONE && (!kept || kept[i]))
      set.samples[set.count++] = sample;
  }
  return set;
}

static gboolean
check_classes (const MtDataset *data, const MtSplit *split, GError **error)
{
  g_autofree gboolean *trained = g_new0 (gboolean, data->n_classes);
  size_t classes = 0;

  for (size_t i = 0; i < split->train.count; i++)
    classes += !trained[data->samples[split->train.samples[i]].label]++;
  return (classes == data->n_classes && split->test.count) ||
         mt_refuse (error, "there are too few samples or groups to keep every class in training");
}

MtSplits *
mt_splits_derive (const MtAudit *audit, const MtDataset *data, size_t count, const guint32 *place,
                  MtTrainingFilter filter, void *about, GError **error)
{
  const MtSplits *from = audit->splits;
  g_autoptr (MtSplits) splits = g_new (MtSplits, 1);

  *splits = (MtSplits){ from->protocol, count / from->folds,
                        from->folds,    g_new0 (MtSplit, count),
                        count,          g_new (guint32, data->n_samples) };

  g_autofree guint32 *numbers = g_new0 (guint32, from->n_clusters); /* from 1 */

  for (size_t i = 0; i < audit->data->n_samples; i++) {
    guint32 *number = &numbers[from->clusters[i]];

    if (place && place[i] == MT_NONE)
      continue;
    *number = *number ? *number : ++splits->n_clusters;
    splits->clusters[place ? place[i] : i] = *number - 1;
  }
  for (size_t s = 0; s < count; s++) {
    const MtSplit *model = &from->at[s];
    g_autofree gboolean *kept = filter ? filter (model, about) : NULL;
    MtSplit *split = &splits->at[s];

    *split = (MtSplit){ model->repeat, model->fold, derive_set (&model->train, place, kept),
                        derive_set (&model->test, place, NULL),
                        derive_set (&model->validation, place, NULL) };
    if (!check_classes (data, split, error) ||
        (mt_spec_decides (audit->spec) &&
         !mt_split_add_inner (splits, data, &audit->evaluate, split, error)))
      return NULL;
  }
  return g_steal_pointer (&splits);
}

gboolean
mt_finding_try (MtFinding *finding, const MtAudit *audit, MtControl control, const char *subject,
                GError **error)
{
  g_autoptr (GError) failure = NULL;

  if (control (audit, finding, &failure))
    return TRUE;
  if (!g_error_matches (failure, MT_ERROR, MT_ERROR_INPUT))
    return mt_first_error (&failure, 1, error);
  mt_finding_say (finding, MT_SKIPPED, "%s cannot be tested: %s.", subject, failure->message);
  return TRUE;
}

void
mt_finding_say (MtFinding *finding, MtConcern concern, const char *format, ...)
{
  va_list arguments;

  /* A control that ran in part has not passed. */
  if (!finding->verdict->len || concern == finding->concern)
    finding->concern = concern;
  else
    finding->concern = concern == MT_ALARM || finding->concern == MT_ALARM ? MT_ALARM : MT_NOTED;
  g_string_append (finding->verdict, finding->verdict->len ? " " : "");
  va_start (arguments, format);
  g_string_append_vprintf (finding->verdict, format, arguments);
  va_end (arguments);
}

void
mt_finding_add_figure (MtFinding *finding, const char *key, double value)
{
  g_array_append_vals (finding->figures, &(MtFigure){ key, value }, 1);
}

gboolean
mt_finding_measure (MtFinding *finding, const MtAudit *audit, MtTrial trial, MtMeasure *measure,
                    GError **error)
{
  if (!mt_trial_run (audit, trial, measure, error))
    return FALSE;
  g_array_append_vals (finding->measures, measure, 1);
  return TRUE;
}

gboolean
mt_finding_measure_columns (MtFinding *finding, const MtAudit *audit, const MtMatrix *values,
                            size_t first, size_t count, MtMeasure *measure, GError **error)
{
  const MtStep *last = audit->variant->steps->pdata[audit->variant->steps->len - 1];
  g_autoptr (MtYaml) step = mt_yaml_new (MT_YAML_SCALAR, last->class->name, last->at);
  g_autoptr (GPtrArray) variants = mt_variants_read (step, error);
  g_autoptr (MtMatrix) table = mt_matrix_new (values->rows, count);
  g_auto (MtVariation) data = mt_variation_of (audit->data);
  g_auto (GStrv) names = g_new0 (char *, count + 1);

  for (size_t j = 0; j < count; j++)
    names[j] = g_strdup_printf ("trivial%zu", first + j);
  for (size_t i = 0; i < values->rows; i++) {
    memcpy (table->row[i], values->row[i] + first, count * sizeof (float));
    mt_digest_add (&data.samples[i].digest, table->row[i], count * sizeof (float));
  }
  data.table = table;
  data.form = (MtForm){ MT_VECTORS, count, .names = names };
  return variants && mt_flow_complete (variants->pdata[0], &data, error) &&
         mt_finding_measure (
             finding, audit,
             (MtTrial){ &data, &audit->evaluate, audit->splits, variants->pdata[0] }, measure,
             error);
}
