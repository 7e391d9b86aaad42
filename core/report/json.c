/* results.json. docs/results.md describes its members, which later releases must keep reading. */
#include "base/json.h"
#include "build-config.h"
#include "evaluate/bootstrap.h"
#include "evaluate/selection.h"
#include "report/files.h"
#include "report/words.h"
#include <math.h>

static void
add_interval (JsonBuilder *json, MtInterval interval)
{
  mt_json_add_real (json, "low", interval.low);
  mt_json_add_real (json, "high", interval.high);
}

static void
add_scores (JsonBuilder *json, const MtScores *scores)
{
  mt_json_add_real (json, "accuracy", scores->accuracy);
  mt_json_add_real (json, "mean_class_accuracy", scores->mean_class_accuracy);
  mt_json_add_real (json, "false_positive_rate", scores->false_positive_rate);
  mt_json_add_real (json, "auc", scores->auc);
}

static void
add_data (JsonBuilder *json, const MtResults *results)
{
  const MtDataset *data = results->data;
  g_autofree char *digest = mt_digest_text (data->digest);

  json_builder_begin_object (mt_json_named (json, "data"));
  mt_json_add_text (json, "path", results->spec->data.path);
  mt_json_add_text (json, "digest", digest);
  mt_json_add_count (json, "samples", data->n_samples);
  mt_json_add_count (json, "groups", data->n_groups);
  mt_json_add_count (json, "missing_values", data->missing);
  mt_json_add_texts (json, "classes", data->classes, data->n_classes);
  mt_json_add_texts (json, "notes", (char **) data->notes->pdata, data->notes->len);
  json_builder_end_object (json);
}

static void
add_evaluation (JsonBuilder *json, const MtAnalysis *analysis)
{
  static const char *const protocols[] = { [MT_BY_FOLDS] = "folds",
                                           [MT_BY_GROUPS] = "groups",
                                           [MT_BY_FOLD_COLUMN] = "fold_column",
                                           [MT_BY_SHARES] = "split",
                                           [MT_BY_TEST_SET] = "test" };
  static const char *const tests[] = {
    [MT_CORRECTED_T_TEST] = "corrected_t", [MT_PAIRED_BOOTSTRAP] = "paired_bootstrap"
  };
  const MtSplits *splits = analysis->results->splits;

  json_builder_begin_object (mt_json_named (json, "evaluation"));
  mt_json_add_text (json, "protocol", protocols[splits->protocol]);
  mt_json_add_count (json, "folds", splits->folds);
  mt_json_add_count (json, "repeats", splits->repeats);
  mt_json_add_count (json, "seed", analysis->results->spec->evaluate.seed);
  mt_json_add_text (json, "metric", mt_metric_key (analysis->metric));
  mt_json_add_text (json, "unit", mt_unit_key (analysis->unit));
  mt_json_add_text (json, "baseline", analysis->baseline ? analysis->baseline->name : NULL);
  mt_json_add_text (json, "test", tests[analysis->test]);
  mt_json_add_count (json, "draws", MT_DRAWS);
  json_builder_end_object (json);
}

static void
add_comparison (JsonBuilder *json, const MtEntry *entry, gboolean with_baseline)
{
  const MtComparison *comparison = with_baseline ? &entry->with_baseline : &entry->with_best;

  json_builder_begin_object (
      mt_json_named (json, with_baseline ? "against_baseline" : "against_best"));
  mt_json_add_real (json, "difference", comparison->difference);
  add_interval (json, comparison->interval);
  mt_json_add_real (json, "p", comparison->p);
  mt_json_add_real (json, "p_holm", comparison->adjusted_p);
  mt_json_add_text (json, "verdict", mt_verdict_key (comparison->verdict, with_baseline));
  json_builder_end_object (json);
}

static void
add_scored (JsonBuilder *json, const MtCases *cases, const MtScored *scored)
{
  json_builder_begin_object (
      mt_json_named (json, mt_word ("by_%s", mt_unit_key (cases->unit)).text));
  add_scores (json, &scored->mean);
  json_builder_begin_array (mt_json_named (json, "repeats"));
  for (size_t r = 0; r < cases->splits->repeats; r++) {
    add_scores (json_builder_begin_object (json), &scored->by_repeat[r]);
    json_builder_end_object (json);
  }
  json_builder_end_array (json);
  json_builder_begin_array (mt_json_named (json, "confusion"));
  for (size_t c = 0; c < cases->classes; c++) {
    json_builder_begin_array (json);
    for (size_t predicted = 0; predicted < cases->classes; predicted++)
      mt_json_add_count (json, NULL, scored->confusion[c * cases->classes + predicted]);
    json_builder_end_array (json);
  }
  json_builder_end_array (json);
  json_builder_end_object (json);
}

static void
add_classes (JsonBuilder *json, const MtDataset *data, const MtEntry *entry)
{
  json_builder_begin_array (mt_json_named (json, "classes"));
  for (size_t c = 0; c < data->n_classes; c++) {
    mt_json_add_text (json_builder_begin_object (json), "name", data->classes[c]);
    mt_json_add_real (json, "precision", entry->by_class[c].precision);
    mt_json_add_real (json, "recall", entry->by_class[c].recall);
    mt_json_add_real (json, "auc", entry->by_class[c].auc);
    json_builder_end_object (json);
  }
  json_builder_end_array (json);
}

static void
add_search (JsonBuilder *json, MtSearchScores scores)
{
  json_builder_begin_object (mt_json_named (json, "search"));
  mt_json_add_real (json, "ah", scores.ah);
  mt_json_add_real (json, "nh", scores.nh);
  mt_json_add_real (json, "as", scores.as);
  mt_json_add_real (json, "ns", scores.ns);
  mt_json_add_real (json, "test_ah", scores.test_ah);
  mt_json_add_real (json, "test_as", scores.test_as);
  json_builder_end_object (json);
}

static void
add_folds (JsonBuilder *json, const MtResults *results, const MtEntry *entry)
{
  const MtSplits *splits = results->splits;

  json_builder_begin_array (mt_json_named (json, "folds"));
  for (size_t s = 0; s < splits->count; s++) {
    const MtOutcome *outcome = &entry->result->outcomes[s];

    mt_json_add_count (json_builder_begin_object (json), "repeat", splits->at[s].repeat);
    mt_json_add_count (json, "fold", splits->at[s].fold);
    mt_json_add_count (json, "train", splits->at[s].train.count);
    mt_json_add_count (json, "test", splits->at[s].test.count);
    mt_json_add_count (json, "features", outcome->features);
    add_scores (json, &entry->by_split[s]);
    if (outcome->curve.points)
      add_search (json, mt_search_scores (results, entry->result, s));
    if (outcome->selection.count)
      mt_json_add_texts (json, "selected", outcome->selection.names, outcome->selection.count);
    json_builder_begin_object (mt_json_named (json, "tuned"));
    for (size_t i = 0; outcome->tuned_names && outcome->tuned_names[i]; i++)
      mt_json_add_text (json, outcome->tuned_names[i], outcome->tuned_values[i]);
    json_builder_end_object (json);
    json_builder_end_object (json);
  }
  json_builder_end_array (json);
}

static void
add_variant (JsonBuilder *json, const MtAnalysis *analysis, const MtEntry *entry)
{
  const GError *error = entry->result->error;

  mt_json_add_text (json_builder_begin_object (json), "name", entry->name);
  mt_json_add_text (json, "error", error ? error->message : NULL);
  if (!error) {
    mt_json_add_real (json, "score", entry->score);
    add_interval (json, entry->interval);
    mt_json_add_real (json, "features", entry->features);
    add_comparison (json, entry, FALSE);
    if (analysis->baseline)
      add_comparison (json, entry, TRUE);
    for (size_t unit = 0; unit < G_N_ELEMENTS (entry->by); unit++)
      if (analysis->cases[unit])
        add_scored (json, analysis->cases[unit], &entry->by[unit]);
    add_classes (json, analysis->results->data, entry);
    if (mt_searched (analysis->results, entry->result))
      add_search (json, mt_mean_search_scores (analysis->results, entry->result));
    add_folds (json, analysis->results, entry);
  }
  json_builder_end_object (json);
}

static void
add_run (JsonBuilder *json, const MtResults *results)
{
  json_builder_begin_object (mt_json_named (json, "run"));
  mt_json_add_real (json, "seconds", results->wall_seconds);
  mt_json_add_count (json, "jobs", results->jobs);
  mt_json_add_count (json, "tasks_computed", results->tasks_computed);
  mt_json_add_count (json, "tasks_cached", results->tasks_cached);
  json_builder_begin_array (mt_json_named (json, "nodes"));
  for (guint i = 0; i < results->times->len; i++) {
    const MtNodeTime *time = &g_array_index (results->times, MtNodeTime, i);

    mt_json_add_text (json_builder_begin_object (json), "name", time->class->name);
    mt_json_add_count (json, "version", time->class->version);
    mt_json_add_real (json, "fit_seconds", time->fit_seconds);
    mt_json_add_real (json, "apply_seconds", time->apply_seconds);
    mt_json_add_count (json, "fits", time->fits);
    mt_json_add_count (json, "cached_fits", time->cached_fits);
    json_builder_end_object (json);
  }
  json_builder_end_array (json);
  json_builder_end_object (json);
}

void
mt_write_json (const MtAnalysis *analysis, MtOutput *output)
{
  g_autoptr (JsonBuilder) json = json_builder_new ();
  g_autofree char *pipeline = mt_spec_resolved (analysis->results->spec);

  mt_json_add_count (json_builder_begin_object (json), "format", MT_RESULTS_FORMAT);
  mt_json_add_text (json, "microtome", PACKAGE_VERSION);
  mt_json_add_text (json, "pipeline", pipeline);
  add_data (json, analysis->results);
  add_evaluation (json, analysis);
  json_builder_begin_object (mt_json_named (json, "corrected"));
  mt_json_add_real (json, "score", analysis->corrected);
  add_interval (json, analysis->corrected_interval);
  json_builder_end_object (json);
  json_builder_begin_array (mt_json_named (json, "variants"));
  for (size_t i = 0; i < analysis->n_entries; i++)
    add_variant (json, analysis, &analysis->entries[i]);
  json_builder_end_array (json);
  add_run (json, analysis->results);

  g_autoptr (GString) text = mt_json_finish (json);

  mt_output_write (output, "results.json", text);
}
