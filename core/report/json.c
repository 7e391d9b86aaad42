/* results.json. docs/results.md describes its members, which later releases must keep reading. */
#include "build-config.h"
#include "evaluate/bootstrap.h"
#include "evaluate/selection.h"
#include "report/files.h"
#include "report/words.h"
#include <json-glib/json-glib.h>
#include <math.h>

/* Each of these adds a member called @name or, where that is NULL, an element. */
static JsonBuilder *
named (JsonBuilder *json, const char *name)
{
  return name ? json_builder_set_member_name (json, name) : json;
}

static void
add_text (JsonBuilder *json, const char *name, const char *text)
{
  g_autofree char *valid = text ? g_utf8_make_valid (text, -1) : NULL;

  if (valid)
    json_builder_add_string_value (named (json, name), valid);
  else
    json_builder_add_null_value (named (json, name));
}

static void
add_count (JsonBuilder *json, const char *name, size_t count)
{
  json_builder_add_int_value (named (json, name), (gint64) count);
}

static void
add_real (JsonBuilder *json, const char *name, double value)
{
  if (isfinite (value))
    json_builder_add_double_value (named (json, name), value);
  else
    json_builder_add_null_value (named (json, name));
}

static void
add_texts (JsonBuilder *json, const char *name, char *const *texts, size_t count)
{
  json_builder_begin_array (named (json, name));
  for (size_t i = 0; i < count; i++)
    add_text (json, NULL, texts[i]);
  json_builder_end_array (json);
}

static void
add_interval (JsonBuilder *json, MtInterval interval)
{
  add_real (json, "low", interval.low);
  add_real (json, "high", interval.high);
}

static void
add_scores (JsonBuilder *json, const MtScores *scores)
{
  add_real (json, "accuracy", scores->accuracy);
  add_real (json, "mean_class_accuracy", scores->mean_class_accuracy);
  add_real (json, "false_positive_rate", scores->false_positive_rate);
  add_real (json, "auc", scores->auc);
}

static void
add_data (JsonBuilder *json, const MtResults *results)
{
  const MtDataset *data = results->data;
  g_autofree char *digest = mt_digest_text (data->digest);

  json_builder_begin_object (named (json, "data"));
  add_text (json, "path", results->spec->data.path);
  add_text (json, "digest", digest);
  add_count (json, "samples", data->n_samples);
  add_count (json, "groups", data->n_groups);
  add_count (json, "missing_values", data->missing);
  add_texts (json, "classes", data->classes, data->n_classes);
  add_texts (json, "notes", (char **) data->notes->pdata, data->notes->len);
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

  json_builder_begin_object (named (json, "evaluation"));
  add_text (json, "protocol", protocols[splits->protocol]);
  add_count (json, "folds", splits->folds);
  add_count (json, "repeats", splits->repeats);
  add_count (json, "seed", analysis->results->spec->evaluate.seed);
  add_text (json, "metric", mt_metric_key (analysis->metric));
  add_text (json, "unit", mt_unit_key (analysis->unit));
  add_text (json, "baseline", analysis->baseline ? analysis->baseline->name : NULL);
  add_text (json, "test", tests[analysis->test]);
  add_count (json, "draws", MT_DRAWS);
  json_builder_end_object (json);
}

static void
add_comparison (JsonBuilder *json, const MtEntry *entry, gboolean with_baseline)
{
  const MtComparison *comparison = with_baseline ? &entry->with_baseline : &entry->with_best;

  json_builder_begin_object (named (json, with_baseline ? "against_baseline" : "against_best"));
  add_real (json, "difference", comparison->difference);
  add_interval (json, comparison->interval);
  add_real (json, "p", comparison->p);
  add_real (json, "p_holm", comparison->adjusted_p);
  add_text (json, "verdict", mt_verdict_key (comparison->verdict, with_baseline));
  json_builder_end_object (json);
}

static void
add_scored (JsonBuilder *json, const MtCases *cases, const MtScored *scored)
{
  json_builder_begin_object (named (json, mt_word ("by_%s", mt_unit_key (cases->unit)).text));
  add_scores (json, &scored->mean);
  json_builder_begin_array (named (json, "repeats"));
  for (size_t r = 0; r < cases->splits->repeats; r++) {
    add_scores (json_builder_begin_object (json), &scored->by_repeat[r]);
    json_builder_end_object (json);
  }
  json_builder_end_array (json);
  json_builder_begin_array (named (json, "confusion"));
  for (size_t c = 0; c < cases->classes; c++) {
    json_builder_begin_array (json);
    for (size_t predicted = 0; predicted < cases->classes; predicted++)
      add_count (json, NULL, scored->confusion[c * cases->classes + predicted]);
    json_builder_end_array (json);
  }
  json_builder_end_array (json);
  json_builder_end_object (json);
}

static void
add_classes (JsonBuilder *json, const MtDataset *data, const MtEntry *entry)
{
  json_builder_begin_array (named (json, "classes"));
  for (size_t c = 0; c < data->n_classes; c++) {
    add_text (json_builder_begin_object (json), "name", data->classes[c]);
    add_real (json, "precision", entry->by_class[c].precision);
    add_real (json, "recall", entry->by_class[c].recall);
    add_real (json, "auc", entry->by_class[c].auc);
    json_builder_end_object (json);
  }
  json_builder_end_array (json);
}

static void
add_search (JsonBuilder *json, MtSearchScores scores)
{
  json_builder_begin_object (named (json, "search"));
  add_real (json, "ah", scores.ah);
  add_real (json, "nh", scores.nh);
  add_real (json, "as", scores.as);
  add_real (json, "ns", scores.ns);
  add_real (json, "test_ah", scores.test_ah);
  add_real (json, "test_as", scores.test_as);
  json_builder_end_object (json);
}

static void
add_folds (JsonBuilder *json, const MtResults *results, const MtEntry *entry)
{
  const MtSplits *splits = results->splits;

  json_builder_begin_array (named (json, "folds"));
  for (size_t s = 0; s < splits->count; s++) {
    const MtOutcome *outcome = &entry->result->outcomes[s];

    add_count (json_builder_begin_object (json), "repeat", splits->at[s].repeat);
    add_count (json, "fold", splits->at[s].fold);
    add_count (json, "train", splits->at[s].train.count);
    add_count (json, "test", splits->at[s].test.count);
    add_count (json, "features", outcome->features);
    add_scores (json, &entry->by_split[s]);
    if (outcome->curve.points)
      add_search (json, mt_search_scores (results, entry->result, s));
    if (outcome->selection.count)
      add_texts (json, "selected", outcome->selection.names, outcome->selection.count);
    json_builder_begin_object (named (json, "tuned"));
    for (size_t i = 0; outcome->tuned_names && outcome->tuned_names[i]; i++)
      add_text (json, outcome->tuned_names[i], outcome->tuned_values[i]);
    json_builder_end_object (json);
    json_builder_end_object (json);
  }
  json_builder_end_array (json);
}

static void
add_variant (JsonBuilder *json, const MtAnalysis *analysis, const MtEntry *entry)
{
  const GError *error = entry->result->error;

  add_text (json_builder_begin_object (json), "name", entry->name);
  add_text (json, "error", error ? error->message : NULL);
  if (!error) {
    add_real (json, "score", entry->score);
    add_interval (json, entry->interval);
    add_real (json, "features", entry->features);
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
  json_builder_begin_object (named (json, "run"));
  add_real (json, "seconds", results->wall_seconds);
  add_count (json, "jobs", results->jobs);
  add_count (json, "tasks_computed", results->tasks_computed);
  add_count (json, "tasks_cached", results->tasks_cached);
  json_builder_begin_array (named (json, "nodes"));
  for (guint i = 0; i < results->times->len; i++) {
    const MtNodeTime *time = &g_array_index (results->times, MtNodeTime, i);

    add_text (json_builder_begin_object (json), "name", time->class->name);
    add_count (json, "version", time->class->version);
    add_real (json, "fit_seconds", time->fit_seconds);
    add_real (json, "apply_seconds", time->apply_seconds);
    add_count (json, "fits", time->fits);
    add_count (json, "cached_fits", time->cached_fits);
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

  add_count (json_builder_begin_object (json), "format", MT_RESULTS_FORMAT);
  add_text (json, "microtome", PACKAGE_VERSION);
  add_text (json, "pipeline", pipeline);
  add_data (json, analysis->results);
  add_evaluation (json, analysis);
  json_builder_begin_object (named (json, "corrected"));
  add_real (json, "score", analysis->corrected);
  add_interval (json, analysis->corrected_interval);
  json_builder_end_object (json);
  json_builder_begin_array (named (json, "variants"));
  for (size_t i = 0; i < analysis->n_entries; i++)
    add_variant (json, analysis, &analysis->entries[i]);
  json_builder_end_array (json);
  add_run (json, analysis->results);

  g_autoptr (JsonNode) root = json_builder_get_root (json_builder_end_object (json));
  g_autoptr (JsonGenerator) generator = json_generator_new ();
  g_autoptr (GString) text = g_string_new (NULL);

  json_generator_set_root (generator, root);
  g_string_append_c (json_generator_to_gstring (generator, text), '\n');
  mt_output_write (output, "results.json", text);
}
