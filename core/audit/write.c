/* An audit as audit.json, audit.html and lines for the terminal. */
#include "audit/control.h"
#include "base/json.h"
#include "build-config.h"
#include "report/page.h"
#include <math.h>

/* Of audit.json, by the same rule as that of results.json. */
enum { FORMAT = 1, MOST_PAIRS_SHOWN = 20 };

static const char *const concerns[] = {
  [MT_PASSED] = "passed", [MT_NOTED] = "note", [MT_ALARM] = "alarm", [MT_SKIPPED] = "skipped"
};

static const MtFinding *
finding_at (const MtAudit *audit, guint i)
{
  return audit->findings->pdata[i];
}

static size_t
count_concern (const MtAudit *audit, MtConcern concern)
{
  size_t count = 0;

  for (guint i = 0; i < audit->findings->len; i++)
    count += finding_at (audit, i)->concern == concern;
  return count;
}

static gboolean
is_identical (const MtDataset *data, const MtTwins *pair)
{
  return mt_digest_equal (&data->samples[pair->first].content,
                          &data->samples[pair->second].content);
}

static void
add_measure (JsonBuilder *json, const MtMeasure *measure)
{
  json_builder_begin_object (mt_json_named (json, measure->key));
  mt_json_add_real (json, "score", measure->score);
  mt_json_add_real (json, "low", measure->interval.low);
  mt_json_add_real (json, "high", measure->interval.high);
  mt_json_add_real (json, "chance", measure->chance);
  json_builder_end_object (json);
}

static void
add_pairs (JsonBuilder *json, const MtDataset *data, const GArray *twins)
{
  json_builder_begin_array (mt_json_named (json, "pairs"));
  for (guint i = 0; i < twins->len; i++) {
    const MtTwins *pair = &g_array_index (twins, MtTwins, i);
    const MtSample *a = &data->samples[pair->first], *b = &data->samples[pair->second];

    mt_json_add_texts (json_builder_begin_object (json), "samples", (char *[]){ a->name, b->name },
                       2);
    mt_json_add_texts (json, "labels",
                       (char *[]){ data->classes[a->label], data->classes[b->label] }, 2);
    if (data->n_groups)
      mt_json_add_texts (json, "groups",
                         (char *[]){ data->groups[a->group], data->groups[b->group] }, 2);
    json_builder_add_boolean_value (mt_json_named (json, "identical"), is_identical (data, pair));
    mt_json_add_real (json, "likeness", pair->likeness);
    json_builder_end_object (json);
  }
  json_builder_end_array (json);
}

static void
write_json (const MtAudit *audit, MtOutput *output)
{
  g_autoptr (JsonBuilder) json = json_builder_new ();

  mt_json_add_count (json_builder_begin_object (json), "format", FORMAT);
  mt_json_add_text (json, "microtome", PACKAGE_VERSION);
  mt_json_add_text (json, "variant", audit->variant->name);
  if (*audit->choice)
    mt_json_add_text (json, "choice", audit->choice);
  mt_json_add_text (json, "metric", mt_metric_key (audit->evaluate.metric));
  add_measure (json, &audit->score);
  mt_json_add_count (json, "alarms", count_concern (audit, MT_ALARM));
  json_builder_begin_object (mt_json_named (json, "controls"));
  for (guint i = 0; i < audit->findings->len; i++) {
    const MtFinding *finding = finding_at (audit, i);

    json_builder_begin_object (mt_json_named (json, finding->key));
    mt_json_add_text (json, "status", concerns[finding->concern]);
    mt_json_add_text (json, "verdict", finding->verdict->str);
    for (guint j = 0; j < finding->figures->len; j++) {
      MtFigure figure = g_array_index (finding->figures, MtFigure, j);

      mt_json_add_real (json, figure.key, figure.value);
    }
    for (guint j = 0; j < finding->measures->len; j++)
      add_measure (json, &g_array_index (finding->measures, MtMeasure, j));
    if (finding->twins->len)
      add_pairs (json, audit->data, finding->twins);
    json_builder_end_object (json);
  }

  g_autoptr (GString) text = mt_json_finish (json_builder_end_object (json));

  mt_output_write (output, "audit.json", text);
}

static GString *
draw_measures (const MtAudit *audit, const GArray *measures)
{
  static const char *const keys[] = { "score, with its 95% interval", "chance", NULL };
  const MtMeasure *all = (const MtMeasure *) measures->data;
  g_autofree const char **names = g_new (const char *, measures->len);
  g_auto (GStrv) notes = g_new0 (char *, measures->len + 1);
  MtAxis axis =
      mt_axis (mt_metric_words (audit->evaluate.metric), audit->evaluate.metric != MT_AUC);

  for (guint i = 0; i < measures->len; i++) {
    names[i] = all[i].title;
    notes[i] = g_strdup (mt_audit_word (audit, all[i].score).text);
    mt_axis_cover (&axis, all[i].chance);
    mt_axis_cover (&axis, fmin (all[i].score, all[i].interval.low));
    mt_axis_cover (&axis, fmax (all[i].score, all[i].interval.high));
  }

  MtChart chart = mt_chart_rows (axis, names, (const char *const *) notes, measures->len, keys);

  for (guint i = 0; i < measures->len; i++) {
    mt_svg_mark (chart.svg, mt_chart_x (&chart, all[i].chance), mt_chart_y (&chart, i), 3.5, 1);
    mt_chart_estimate (&chart, i, all[i].score, all[i].interval.low, all[i].interval.high, 0);
  }
  return chart.svg;
}

/* Near pairs come last in the list, and matter most. */
static void
show_pairs (MtPage *page, const MtDataset *data, const GArray *twins)
{
  g_autoptr (MtTable) table = mt_table_new ();
  static const char *const headings[] = { "sample", "label", "its twin", "label", "likeness" };

  for (size_t i = 0; i < G_N_ELEMENTS (headings); i++)
    mt_table_column (table, headings[i], MT_LEFT);
  for (guint i = twins->len; i-- > twins->len - MIN (twins->len, MOST_PAIRS_SHOWN);) {
    const MtTwins *pair = &g_array_index (twins, MtTwins, i);

    for (int second = FALSE; second <= TRUE; second++) {
      const MtSample *sample = &data->samples[second ? pair->second : pair->first];

      mt_table_cell (table, sample->name);
      mt_table_cell (table, data->classes[sample->label]);
    }
    mt_table_cell (table,
                   is_identical (data, pair) ? "identical" : mt_decimal (pair->likeness).text);
  }
  mt_table_append_html (table, page->body);
  if (twins->len > MOST_PAIRS_SHOWN)
    mt_page_element (page, "small", "audit.json lists all %s.",
                     mt_counted (twins->len, "pair").text);
}

static char *
summary (const MtAudit *audit)
{
  GString *text = g_string_new (NULL);
  size_t alarms = count_concern (audit, MT_ALARM);

  g_string_printf (text, "%sThe %s of %s is %s (%s) on ", audit->choice,
                   mt_metric_words (audit->evaluate.metric), audit->variant->name,
                   mt_audit_word (audit, audit->score.score).text,
                   mt_interval_word (audit->evaluate.metric, audit->score.interval).text);
  mt_append_data_words (text, audit->data);
  g_string_append_printf (text, ". Of %zu controls that could run, %s an alarm",
                          audit->findings->len - count_concern (audit, MT_SKIPPED),
                          alarms ? mt_word ("%zu raise%s", alarms, alarms == 1 ? "s" : "").text
                                 : "none raises");
  for (guint i = 0, named = 0; i < audit->findings->len; i++)
    if (finding_at (audit, i)->concern == MT_ALARM)
      g_string_append_printf (text, "%s%s", named++ ? "; " : ": ", finding_at (audit, i)->title);
  g_string_append_c (text, '.');
  return g_string_free (text, FALSE);
}

static void
write_page (const MtAudit *audit, const char *opening, MtOutput *output)
{
  g_autoptr (GString) body = g_string_new (NULL), contents = g_string_new (NULL);
  MtPage page = { NULL, output, body, contents };

  mt_page_element (&page, "p", "%s", opening);
  for (guint i = 0; i < audit->findings->len; i++) {
    const MtFinding *finding = finding_at (audit, i);
    const char *concern = concerns[finding->concern];

    mt_page_section (&page, finding->title);
    g_string_append_printf (body, "<blockquote class=\"%s\"><p><b>%c%s.</b> ", concern,
                            g_ascii_toupper (*concern), concern + 1);
    mt_append_markup (body, finding->verdict->str);
    g_string_append (body, "</p></blockquote>\n");
    if (finding->measures->len > 1)
      mt_page_figure (&page, draw_measures (audit, finding->measures),
                      mt_word ("audit-%s", finding->key).text, "Scores on test samples.");
    if (finding->twins->len)
      show_pairs (&page, audit->data, finding->twins);
  }
  g_string_append (body, "<hr>");
  mt_page_write (&page, "Audit of ", audit->spec, "audit.html");
}

gboolean
mt_audit_check_folder (const char *folder, GError **error)
{
  g_autoptr (MtOutput) output = mt_output_open (folder, MT_OUTPUT_AUDIT, error);

  return output && mt_output_check (output, "audit.json", error) &&
         mt_output_check (output, "audit.html", error);
}

gboolean
mt_audit_write (const MtAudit *audit, const char *folder, GString *text, GError **error)
{
  g_autoptr (MtOutput) output = mt_output_open (folder, MT_OUTPUT_AUDIT, error);
  g_autofree char *opening = summary (audit), *page = g_build_filename (folder, "audit.html", NULL);

  if (!output)
    return FALSE;
  write_json (audit, output);
  write_page (audit, opening, output);

  mt_append_wrapped (text, opening);
  for (guint i = 0; i < audit->findings->len; i++) {
    const MtFinding *finding = finding_at (audit, i);

    g_string_append_printf (text, "\n%s: %s\n", finding->title,
                            finding->concern == MT_ALARM ? "ALARM" : concerns[finding->concern]);
    mt_append_wrapped (text, finding->verdict->str);
  }
  g_string_append_printf (text, "\nReport: %s\n", page);
  return mt_output_commit (output, error);
}
