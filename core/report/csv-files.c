#include "data/csv.h"
#include "report/files.h"
#include "report/words.h"
#include <math.h>

enum { FLUSH_BYTES = 1 << 18 };

/* An empty cell for NaN. */
static void
add_number (GString *line, double value)
{
  g_string_append_c (line, ',');
  if (!isnan (value))
    g_string_append_printf (line, "%.9g", value);
}

/* Nine digits tell any two floats apart, so the file gives the same choices and scores. There can
 * be millions, and printf() would take most of the report's time. */
static void
add_probability (GString *line, float value)
{
  if (!(value >= 0 && value <= 1)) {
    add_number (line, value);
    return;
  }
  if (value == 0 || value == 1) {
    g_string_append_len (line, value == 0 ? ",0" : ",1", 2);
    return;
  }
  char text[24] = ",0.", *end = text + 3;
  double scaled = value;
  int zeros = 0;

  for (; scaled < 0.1; zeros++)
    scaled *= 10;
  guint32 digits = MIN ((guint32) llrint (scaled * 1e9), 999999999);
  gboolean scientific = zeros > 3;

  if (scientific)
    text[1] = (char) ('0' + digits / 100000000);
  for (int i = 0; !scientific && i < zeros; i++)
    *end++ = '0';
  for (int i = 9 - scientific; i-- > 0; digits /= 10)
    end[i] = (char) ('0' + digits % 10);
  for (end += 9 - scientific; end[-1] == '0' && end[-2] != '.';)
    end--;
  if (scientific) {
    end = stpcpy (end, "e-");
    *end++ = (char) ('0' + (zeros + 1) / 10);
    *end++ = (char) ('0' + (zeros + 1) % 10);
  }
  g_string_append_len (line, text, end - text);
}

static void
add_text (GString *line, const char *text)
{
  g_string_append_c (line, ',');
  mt_csv_append_text (line, text);
}

static void
add_numbers (GString *line, const MtEntry *entry, const double *values, size_t count)
{
  for (size_t i = 0; i < count; i++)
    add_number (line, entry->result->error ? NAN : values[i]);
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
  add_text (text, error ? "failed" : mt_verdict_key (c->verdict, analysis->baseline != NULL));
  ADD_NUMBERS (
      text, entry, best ? analysis->corrected : NAN, best ? analysis->corrected_interval.low : NAN,
      best ? analysis->corrected_interval.high : NAN, g->accuracy, g->mean_class_accuracy, g->auc);
  add_text (text, mt_metric_key (analysis->metric));
  add_text (text, error ? error->message : "");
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
  for (size_t c = 0; c < data->n_classes; c++) {
    g_autofree char *heading = g_strconcat ("p_", data->classes[c], NULL);

    add_text (text, heading);
  }
  g_string_append_c (text, '\n');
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
        add_text (line, data->samples[cases->ids[i]].name);
        group = data->samples[cases->ids[i]].group;
      }
      add_text (line, group == MT_NONE ? "" : data->groups[group]);
      add_text (line, data->classes[cases->labels[i]]);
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
      add_text (text, data->classes[mt_most_probable (probabilities, cases->classes)]);
      for (size_t c = 0; c < cases->classes; c++)
        add_probability (text, probabilities[c]);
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
        add_text (selected, outcome->selection.names[i]);
        add_number (selected, outcome->selection.scores[i]);
        g_string_append_c (selected, '\n');
      }
      for (size_t i = 0; i < outcome->curve.points; i++) {
        start_split_row (curves, e, &splits->at[s], outcome->curve.counts[i]);
        add_number (curves, outcome->curve.scores[i]);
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
