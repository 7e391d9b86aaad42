#include "report/words.h"
#include <math.h>

enum { MOST_NAMES = 12, FEW_CLUSTERS = 10 };

MtWord
mt_score_word (MtMetric metric, double score)
{
  return metric == MT_AUC ? mt_decimal (score) : mt_percent (score);
}

MtWord
mt_interval_word (MtMetric metric, MtInterval interval)
{
  if (isnan (interval.low))
    return mt_word ("-");
  return mt_word ("%s to %s", mt_score_word (metric, interval.low).text,
                  mt_score_word (metric, interval.high).text);
}

const char *
mt_unit_key (MtUnit unit)
{
  return unit == MT_UNIT_GROUP ? "group" : "sample";
}

const char *
mt_verdict_key (MtVerdict verdict, gboolean with_baseline)
{
  static const char *const keys[] = { [MT_IS_REFERENCE] = "best",
                                      [MT_UNTESTED] = "untested",
                                      [MT_TIED] = "tied",
                                      [MT_WORSE] = "worse",
                                      [MT_BETTER] = "better" };

  return verdict == MT_IS_REFERENCE && with_baseline ? "baseline" : keys[verdict];
}

void
mt_append_data_words (GString *out, const MtDataset *data)
{
  g_string_append_printf (out, "%s in %s",
                          mt_counted (data->n_samples, data->form.flow != MT_IMAGES ? "sample"
                                                       : data->samples->object      ? "object"
                                                                                    : "image")
                              .text,
                          mt_counted (data->n_classes, "class").text);
  if (data->n_groups)
    g_string_append_printf (out, " from %s", mt_counted (data->n_groups, "group").text);
}

void
mt_append_protocol_words (GString *out, const MtResults *results)
{
  const MtSplits *splits = results->splits;
  const MtSplit *first = splits->at;

  switch (splits->protocol) {
  case MT_BY_FOLDS:
    g_string_append_printf (out, "stratified %u-fold cross-validation", splits->folds);
    break;
  case MT_BY_GROUPS:
    g_string_append (out, "leave-one-group-out cross-validation");
    break;
  case MT_BY_FOLD_COLUMN:
    g_string_append_printf (out, "cross-validation on the data's own %u folds", splits->folds);
    break;
  case MT_BY_SHARES:
    g_string_append_printf (out, "a stratified split into %s training, %s validation and %s",
                            mt_counted (first->train.count, "").text,
                            mt_counted (first->validation.count, "").text,
                            mt_counted (first->test.count, "test sample").text);
    break;
  case MT_BY_TEST_SET:
    g_string_append_printf (out, "an outside test set of %s",
                            mt_counted (first->test.count, "sample").text);
    break;
  }
  if (splits->repeats > 1)
    g_string_append_printf (out, ", repeated %u times", splits->repeats);
}

char *
mt_run_sentence (const MtAnalysis *analysis)
{
  GString *out = g_string_new (NULL);

  g_string_printf (out, "%s on ", mt_counted (analysis->n_entries, "variant").text);
  mt_append_data_words (out, analysis->results->data);
  g_string_append (out, ", evaluated by ");
  mt_append_protocol_words (out, analysis->results);
  g_string_append (out, analysis->unit == MT_UNIT_GROUP ? ". Scores are by group." : ".");
  return g_string_free (out, FALSE);
}

char *
mt_ranking_caption (const MtAnalysis *analysis)
{
  GString *out = g_string_new (NULL);

  g_string_printf (out, "The interval is a 95%% bootstrap interval of the %s.",
                   mt_metric_words (analysis->metric));
  if (analysis->test != MT_NO_TEST)
    g_string_append_printf (out,
                            " Each p is from a %s against the %s, with Holm's correction; "
                            "tied means that no difference was shown at the 5%% level.",
                            analysis->test == MT_CORRECTED_T_TEST ? "corrected resampled t-test"
                                                                  : "paired bootstrap test",
                            analysis->baseline ? "baseline" : "best variant");
  return g_string_free (out, FALSE);
}

MtWord
mt_confusion_words (const MtAnalysis *analysis)
{
  guint repeats = analysis->results->splits->repeats;

  return mt_word ("%ss%s", mt_unit_key (analysis->unit),
                  repeats > 1 ? mt_word (", summed over %u repeats", repeats).text : "");
}

static void
append_estimate (GString *out, MtMetric metric, double score, MtInterval interval)
{
  g_string_append (out, mt_score_word (metric, score).text);
  if (!isnan (interval.low))
    g_string_append_printf (out, " (95%% interval %s)", mt_interval_word (metric, interval).text);
  g_string_append_c (out, '.');
}

static void
describe_winner (GString *out, const MtAnalysis *analysis)
{
  const MtEntry *best = analysis->entries;

  g_string_printf (out, analysis->n_ranked > 1 ? "Best: %s, with %s " : "Result: %s has %s ",
                   best->name, mt_metric_words (analysis->metric));
  append_estimate (out, analysis->metric, best->score, best->interval);
  if (!isnan (analysis->corrected)) {
    g_string_append_printf (
        out, " Corrected for having been picked from %zu variants: ", analysis->n_ranked);
    append_estimate (out, analysis->metric, analysis->corrected, analysis->corrected_interval);
  }
}

static void
describe_other_unit (GString *out, const MtAnalysis *analysis)
{
  MtUnit other = analysis->unit == MT_UNIT_SAMPLE ? MT_UNIT_GROUP : MT_UNIT_SAMPLE;
  double score = mt_scores_get (&analysis->entries[0].by[other].mean, analysis->metric);

  if (analysis->cases[other])
    g_string_printf (out, "By %s, its %s is %s.", mt_unit_key (other),
                     mt_metric_words (analysis->metric),
                     mt_score_word (analysis->metric, score).text);
}

static GPtrArray *
names_judged (const MtAnalysis *analysis, gboolean with_baseline, MtVerdict verdict)
{
  GPtrArray *names = g_ptr_array_new ();

  for (const MtEntry *e = analysis->entries; e < analysis->entries + analysis->n_ranked; e++)
    if ((with_baseline ? e->with_baseline : e->with_best).verdict == verdict)
      g_ptr_array_add (names, (char *) e->name);
  return names;
}

static void
describe_baseline (GString *out, const MtAnalysis *analysis)
{
  const char *name = analysis->results->spec->evaluate.baseline;

  if (name && !analysis->baseline)
    g_string_printf (out, "The baseline, %s, failed, so the tests are against the best.", name);
  if (!analysis->baseline || analysis->test == MT_NO_TEST)
    return;
  g_autoptr (GPtrArray) better = names_judged (analysis, TRUE, MT_BETTER);
  g_autoptr (GPtrArray) worse = names_judged (analysis, TRUE, MT_WORSE);

  g_string_printf (out, "Better than the baseline, %s: %s", name, better->len ? "" : "none");
  mt_append_list (out, better, "and", MOST_NAMES);
  g_string_append (out, worse->len ? ". Worse: " : ". Worse: none");
  mt_append_list (out, worse, "and", MOST_NAMES);
  g_string_append_c (out, '.');
}

static void
describe_caution (GString *out, const MtAnalysis *analysis)
{
  const MtResults *results = analysis->results;
  size_t clusters = analysis->cases[analysis->unit]->n_clusters;
  gboolean grouped = results->data->n_groups > 0;

  if (grouped && results->spec->evaluate.groups == MT_GROUPS_IGNORE)
    g_string_assign (out, "Groups were ignored, so one group can stand on both sides of a split; "
                          "new groups may score lower.");
  else if (clusters > 1 && clusters < FEW_CLUSTERS)
    g_string_printf (out, "Only %s were tested, so the intervals are rough.",
                     mt_counted (clusters, grouped ? "group" : "sample").text);
}

static void
describe_rivals (GString *out, const MtAnalysis *analysis)
{
  g_autoptr (GPtrArray) tied = names_judged (analysis, FALSE, MT_TIED);
  size_t worse = analysis->n_ranked - 1 - tied->len;

  if (analysis->n_ranked < 2)
    return;
  if (analysis->test == MT_NO_TEST) {
    g_string_assign (out, "The test samples are too few or too alike to test the differences.");
  } else if (!tied->len) {
    g_string_assign (out, "Every other variant is significantly worse than the best.");
  } else {
    g_string_assign (out, "Cannot be told apart from the best: ");
    mt_append_list (out, tied, "and", MOST_NAMES);
    g_string_append_printf (out, ". %s %s significantly worse.",
                            worse ? mt_counted (worse, "variant").text : "No variant",
                            worse > 1 ? "are" : "is");
  }
}

GStrv
mt_verdict (const MtAnalysis *analysis)
{
  static void (*const parts[]) (GString *, const MtAnalysis *) = {
    describe_winner, describe_other_unit, describe_caution, describe_baseline, describe_rivals,
  };
  g_autoptr (GStrvBuilder) paragraphs = g_strv_builder_new ();

  for (size_t i = 0; i < G_N_ELEMENTS (parts); i++) {
    g_autoptr (GString) text = g_string_new (NULL);

    parts[i](text, analysis);
    if (text->len)
      g_strv_builder_add (paragraphs, text->str);
  }
  return g_strv_builder_end (paragraphs);
}
