/* What `microtome run` prints. */
#include "report/files.h"
#include "report/ranking.h"
#include "report/words.h"

/* Past these, columns go by number; and then the matrix is left to the report. */
enum { MOST_HEADING_WIDTH = 70, MOST_CLASSES = 30 };

static gboolean
names_fit_as_headings (const MtDataset *data)
{
  size_t width = 0;

  for (size_t c = 0; c < data->n_classes; c++)
    width += mt_text_width (data->classes[c]) + 2;
  return width <= MOST_HEADING_WIDTH || width <= 4 * data->n_classes;
}

static void
append_confusion (GString *text, const MtAnalysis *analysis)
{
  const MtDataset *data = analysis->results->data;
  const MtEntry *best = analysis->entries;
  const guint32 *counts = best->by[analysis->unit].confusion;
  gboolean named = names_fit_as_headings (data);
  g_autoptr (MtTable) table = mt_table_new ();
  g_autofree char *title =
      g_strdup_printf ("Confusion matrix of %s (%s; rows are true, columns predicted):", best->name,
                       mt_confusion_words (analysis).text);

  if (!named)
    mt_table_column (table, "", MT_RIGHT);
  mt_table_column (table, "", MT_LEFT);
  for (size_t c = 0; c < data->n_classes; c++)
    mt_table_column (table, named ? data->classes[c] : mt_word ("%zu", c + 1).text, MT_RIGHT);
  mt_table_column (table, "recall", MT_RIGHT);
  for (size_t c = 0; c < data->n_classes; c++) {
    if (!named)
      mt_table_cell (table, mt_word ("%zu", c + 1).text);
    mt_table_cell (table, data->classes[c]);
    for (size_t predicted = 0; predicted < data->n_classes; predicted++)
      mt_table_cell (table, mt_word ("%u", *counts++).text);
    mt_table_cell (table, mt_percent (best->by_class[c].recall).text);
  }
  mt_append_wrapped (text, title);
  mt_table_append_text (table, text);
  g_string_append_c (text, '\n');
}

static void
append_failures (GString *text, const MtAnalysis *analysis)
{
  for (size_t i = analysis->n_ranked; i < analysis->n_entries; i++) {
    const MtEntry *entry = &analysis->entries[i];
    g_autofree char *name = mt_printable (entry->name);
    g_autofree char *cause = mt_printable (entry->result->error->message);

    g_string_append_printf (text, "Failed: %s: %s\n%s", name, cause,
                            i + 1 == analysis->n_entries ? "\n" : "");
  }
}

static void
append_searches (GString *text, const MtAnalysis *analysis)
{
  g_autoptr (MtTable) table = mt_search_table (analysis);

  if (!mt_table_rows (table))
    return;
  mt_append_wrapped (text, mt_search_caption);
  mt_table_append_text (table, text);
  g_string_append_c (text, '\n');
}

void
mt_describe_run (GString *text, const MtAnalysis *analysis, const char *folder)
{
  g_autoptr (MtTable) ranking = mt_ranking_table (analysis, FALSE);
  g_autofree char *run = mt_run_sentence (analysis);
  g_autofree char *report = g_build_filename (folder, "report.html", NULL);
  g_auto (GStrv) verdict = mt_verdict (analysis);

  mt_append_wrapped (text, run);
  g_string_append_c (text, '\n');
  mt_table_append_text (ranking, text);
  g_string_append_c (text, '\n');
  append_failures (text, analysis);
  append_searches (text, analysis);
  if (analysis->results->data->n_classes <= MOST_CLASSES)
    append_confusion (text, analysis);
  for (char **paragraph = verdict; *paragraph; paragraph++)
    mt_append_wrapped (text, *paragraph);
  g_string_append_printf (text, "\nReport: %s\n", report);
}
