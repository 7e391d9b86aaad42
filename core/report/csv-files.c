#include "data/csv.h"
#include "report/files.h"
#include "report/words.h"
#include <math.h>

enum { FLUSH_BYTES = 1 << 18 };

static void
add_numbers (GString *line, const MtEntry *entry, const double *values, size_t count)
{
  for (size_t i = 0; i < count; i++)
    mt_csv_add_number (line, entry->result->error ? NAN : values[i]);
}

#define ADD_NUMBERS(line, entry, ...)                                                              \
  add_numbers (line, entry, (double[]){ __VA_ARGS__ }, G_N_ELEMENTS (((double[]){ __VA_ARGS__ })))

static void
add_summary_row (GString *text, const MtAnalysis *analysis, const MtEntry *entry)
{
  static const MtScores unscored = { NAN, NAN, NAN, NAN };
  const MtScores *s = &entry->by[analysis->unit].mean;
  const MtScores *g = analysis->cases[MT_UNIT_GROUP] ? &entry->by[MT_UNIT_GROUP].mean : &unscored;
  const MtComparison *c = mt_comparison_of (analysis, entry);
  const GError *error = entry->result->error;
  gboolean best = entry == analysis->entries;

  mt_csv_append_text (text, entry->name);
  ADD_NUMBERS (text, entry, s->accuracy, s->mean_class_accuracy, s->false_positive_rate, s->auc,
               entry->features, entry->interval.low, entry->interval.high, c->difference,
               c->interval.low, c->interval.high, c->p, c->adjusted_p);
  mt_csv_add_text (text,
                   error ? "failed" : mt_verdict_key (c->verdict, analysis->baseline != NULL));
  ADD_NUMBERS (
      text, entry, best ? analysis->corrected : NAN, best ? analysis->corrected_interval.low : NAN,
      best ? analysis->corrected_interval.high : NAN, g->accuracy, g->mean_class_accuracy, g->auc);
  mt_csv_add_text (text, mt_metric_key (analysis->metric));
  mt_csv_add_text (text, error ? error->message : "");
  g_string_append_c (text, '\n');
}

static void
write_summary (const MtAnalysis *analysis, MtOutput *output)
{
  g_autoptr (GString) text = g_string_new (
      "variant,accuracy,mean_class_accuracy,false_positive_rate,auc,features,low,high,"
      "difference,difference_low,difference_high,p,p_holm,verdict,"
      "corrected,corrected_low,corrected_high,"
      "group_accuracy,group_mean_class_accuracy,group_auc,metric,error\n");

  for (size_t i = 0; i < analysis->n_entries; i++)
    add_summary_row (text, analysis, &analysis->entries[i]);
  mt_output_write (output, "summary.csv", text);
}

static void
add_header (GString *text, const MtDataset *data, MtUnit unit)
{
  g_string_append_printf (text, "variant,repeat,%s,label,predicted",
                          unit == MT_UNIT_SAMPLE ? "fold,sample,group" : "group");
  mt_csv_add_class_headings (text, data->classes);
  g_string_append (text, unit == MT_UNIT_SAMPLE && data->samples->object ? ",x,y\n" : "\n");
}

/* Each case's cells from its repeat to its label, which are the same for every variant. */
static GStrv
describe_cases (const MtCases *cases, const MtDataset *data)
{
  GStrv described = g_new0 (char *, cases->count + 1);
  g_autoptr (GString) place = g_string_new (NULL);

  for (size_t s = 0; s < cases->splits->count; s++) {
    g_string_printf (place, ",%u", cases->splits->at[s].repeat);
    if (cases->unit == MT_UNIT_SAMPLE)
      g_string_append_printf (place, ",%u", cases->splits->at[s].fold);
    for (size_t i = cases->starts[s]; i < cases->starts[s + 1]; i++) {
      GString *line = g_string_new (place->str);
      guint32 group = cases->ids[i];

      if (cases->unit == MT_UNIT_SAMPLE) {
        mt_csv_add_text (line, data->samples[cases->ids[i]].name);
        group = data->samples[cases->ids[i]].group;
      }
      mt_csv_add_text (line, group == MT_NONE ? "" : data->groups[group]);
      mt_csv_add_text (line, data->classes[cases->labels[i]]);
      described[i] = g_string_free (line, FALSE);
    }
  }
  return described;
}

static void
write_predictions (const MtAnalysis *analysis, MtUnit unit, const char *name, MtOutput *output)
{
  const MtDataset *data = analysis->results->data;
  const MtCases *cases = analysis->cases[unit];
  g_auto (GStrv) described = describe_cases (cases, data);
  g_autoptr (GString) text = g_string_new (NULL);

  add_header (text, data, unit);
  for (size_t v = 0; v < analysis->n_ranked; v++)
    for (size_t i = 0; i < cases->count; i++) {
      const float *probabilities = analysis->entries[v].by[unit].probabilities->row[i];

      mt_csv_append_text (text, analysis->entries[v].name);
      g_string_append (text, described[i]);
      mt_csv_add_text (text, data->classes[mt_most_probable (probabilities, cases->classes)]);
      for (size_t c = 0; c < cases->classes; c++)
        mt_csv_add_probability (text, probabilities[c]);
      if (unit == MT_UNIT_SAMPLE && data->samples->object)
        mt_csv_add_point (text, data->samples[cases->ids[i]].centroid);
      g_string_append_c (text, '\n');
      if (text->len > FLUSH_BYTES)
        mt_output_write (output, name, text);
    }
  mt_output_write (output, name, text);
}

static void
start_split_row (GString *text, const MtEntry *entry, const MtSplit *split, size_t number)
{
  mt_csv_append_text (text, entry->name);
  g_string_append_printf (text, ",%u,%u,%zu", split->repeat, split->fold, number);
}

/* A file is written only if it has a row. */
static void
write_selections (const MtAnalysis *analysis, MtOutput *output)
{
  const MtSplits *splits = analysis->results->splits;
  g_autoptr (GString) selected = g_string_new ("variant,repeat,fold,rank,feature,score\n");
  g_autoptr (GString) curves = g_string_new ("variant,repeat,fold,features,score\n");

  for (const MtEntry *e = analysis->entries; e < analysis->entries + analysis->n_ranked; e++)
    for (size_t s = 0; s < splits->count; s++) {
      const MtOutcome *outcome = &e->result->outcomes[s];

      for (size_t i = 0; i < outcome->selection.count; i++) {
        start_split_row (selected, e, &splits->at[s], i + 1);
        mt_csv_add_text (selected, outcome->selection.names[i]);
        mt_csv_add_number (selected, outcome->selection.scores[i]);
        g_string_append_c (selected, '\n');
      }
      for (size_t i = 0; i < outcome->curve.points; i++) {
        start_split_row (curves, e, &splits->at[s], outcome->curve.counts[i]);
        mt_csv_add_number (curves, outcome->curve.scores[i]);
        g_string_append_c (curves, '\n');
      }
      if (outcome->selection.count)
        mt_output_write (output, "selected.csv", selected);
      if (outcome->curve.points)
        mt_output_write (output, "curves.csv", curves);
    }
}

void
mt_write_csv (const MtAnalysis *analysis, MtOutput *output)
{
  write_summary (analysis, output);
  write_selections (analysis, output);
  write_predictions (analysis, MT_UNIT_SAMPLE, "predictions.csv", output);
  if (analysis->cases[MT_UNIT_GROUP])
    write_predictions (analysis, MT_UNIT_GROUP, "groups.csv", output);
}
