#include "data/csv.h"
#include "report/files.h"
#include <math.h>

enum { FLUSH_BYTES = 1 << 18 };

/* An empty cell for NaN. */
static void
add_number (GString *line, const char *format, double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_c (line, ',');
  if (!isnan (value))
    g_string_append (line, g_ascii_formatd (text, sizeof text, format, value));
}

static void
add_text (GString *line, const char *text)
{
  g_string_append_c (line, ',');
  mt_csv_append_text (line, text);
}

static void
write_summary (const MtAnalysis *analysis, MtOutput *output)
{
  g_autoptr (GString) text = g_string_new (
      "variant,accuracy,mean_class_accuracy,false_positive_rate,auc,features,error\n");

  for (size_t i = 0; i < analysis->n_entries; i++) {
    const MtEntry *entry = &analysis->entries[i];
    const MtScores *s = &entry->by[analysis->unit].mean;
    double values[] = { s->accuracy, s->mean_class_accuracy, s->false_positive_rate, s->auc,
                        entry->features };

    mt_csv_append_text (text, entry->name);
    for (size_t j = 0; j < G_N_ELEMENTS (values); j++)
      add_number (text, "%.9g", entry->result->error ? NAN : values[j]);
    add_text (text, entry->result->error ? entry->result->error->message : "");
    g_string_append_c (text, '\n');
  }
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
      /* Nine digits tell any two floats apart, so the file gives the same choices and scores. */
      for (size_t c = 0; c < cases->classes; c++)
        add_number (text, "%.9g", probabilities[c]);
      g_string_append_c (text, '\n');
      if (text->len > FLUSH_BYTES)
        mt_output_write (output, name, text);
    }
  mt_output_write (output, name, text);
}

void
mt_write_csv (const MtAnalysis *analysis, MtOutput *output)
{
  write_summary (analysis, output);
  write_predictions (analysis, MT_UNIT_SAMPLE, "predictions.csv", output);
  if (analysis->cases[MT_UNIT_GROUP])
    write_predictions (analysis, MT_UNIT_GROUP, "groups.csv", output);
}
