#include "report/page.h"
#include "build-config.h"
#include "report/files.h"

static const char style[] =
    "body{font:15px/1.5 Helvetica,Arial,'Liberation Sans',sans-serif;color:#222;background:#fff;"
    "max-width:1080px;margin:2em auto;padding:0 1em;overflow-wrap:anywhere}"
    "h1{font-size:1.6em;margin-bottom:.2em}"
    "h2{font-size:1.25em;margin-top:1.8em;border-bottom:1px solid #ccc}"
    "nav a{margin-right:1em;display:inline-block}a{color:#0060a0;text-decoration:none}"
    "blockquote{margin:1em 0;padding:.1em 1em;background:#f0f6fa;border-left:4px solid #0072b2}"
    ".alarm{background:#fdf1e8;border-color:#d55e00}.skipped{background:#f6f6f6;border-color:#aaa}"
    ".scroll{overflow-x:auto;margin:1em 0}"
    "table{border-collapse:collapse;font-size:13px;overflow-wrap:normal}"
    "th,td{padding:3px 9px;text-align:left;border-bottom:1px solid #e2e2e2}"
    "th{border-color:#222;vertical-align:bottom}.n{text-align:right}td.n{white-space:nowrap}"
    "figure{display:inline-table;vertical-align:top;margin:1em 1.5em 1em 0}"
    "svg{max-width:100%;height:auto}"
    "figcaption{display:table-caption;caption-side:bottom}figcaption,small{font-size:13px;color:#"
    "555}"
    "details{border-bottom:1px solid #e2e2e2;padding:.4em 0}summary{cursor:pointer}"
    "pre{background:#f6f6f6;padding:1em;overflow-x:auto;font-size:13px}"
    ".mistakes figure{display:inline-block;width:160px;margin:.5em 1em .5em 0}"
    ".mistakes figcaption{display:block;line-height:1.3}"
    ".mistakes img{width:160px;height:160px;object-fit:contain;background:#f6f6f6}"
    "@media print{nav{display:none}figure,tr{break-inside:avoid}}";

void
mt_page_section (MtPage *page, const char *title)
{
  g_autofree char *id = g_strdelimit (g_ascii_strdown (title, -1), " ", '-');

  g_string_append_printf (page->contents, "<a href=\"#%s\">%s</a>\n", id, title);
  g_string_append_printf (page->body, "<h2 id=\"%s\">%s</h2>\n", id, title);
}

static void G_GNUC_PRINTF (3, 0)
    add_element (GString *out, const char *tag, const char *format, va_list arguments)
{
  g_autofree char *text = g_strdup_vprintf (format, arguments);

  g_string_append_printf (out, "<%s>", tag);
  mt_append_markup (out, text);
  g_string_append_printf (out, "</%s>\n", tag);
}

void
mt_page_element (MtPage *page, const char *tag, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  add_element (page->body, tag, format, arguments);
  va_end (arguments);
}

void
mt_page_figure (MtPage *page, GString *svg, const char *name, const char *caption_format, ...)
{
  g_autofree char *file = g_strdup_printf ("figures/%s.svg", name);
  va_list arguments;

  g_string_append (svg, "</svg>\n");
  g_string_append_printf (page->body, "<figure id=\"figure-%s\">%s", name, svg->str);
  va_start (arguments, caption_format);
  add_element (page->body, "figcaption", caption_format, arguments);
  va_end (arguments);
  g_string_append (page->body, "</figure>\n");
  mt_output_write (page->output, file, svg);
  g_string_free (svg, TRUE);
}

static void
show_verdict (MtPage *page)
{
  const MtAnalysis *analysis = page->analysis;
  const GPtrArray *notes = analysis->results->data->notes;
  g_autofree char *run = mt_run_sentence (analysis);
  g_auto (GStrv) verdict = mt_verdict (analysis);

  mt_page_element (page, "p", "%s", run);
  g_string_append (page->body, "<blockquote>");
  for (char **paragraph = verdict; *paragraph; paragraph++)
    mt_page_element (page, "p", "%s", *paragraph);
  g_string_append (page->body, "</blockquote>\n");
  for (size_t i = analysis->n_ranked; i < analysis->n_entries; i++)
    mt_page_element (page, "p", "Failed: %s: %s", analysis->entries[i].name,
                     analysis->entries[i].result->error->message);
  for (guint i = 0; i < notes->len; i++)
    mt_page_element (page, "p", "Note: %s", (char *) notes->pdata[i]);
}

void
mt_write_html (const MtAnalysis *analysis, MtOutput *output)
{
  static void (*const sections[]) (MtPage *) = {
    show_verdict,      mt_show_ranking,  mt_show_spread,   mt_show_tuning,
    mt_show_selection, mt_show_variants, mt_show_mistakes, mt_show_exhibits,
    mt_show_pipeline,  mt_show_times,    mt_show_methods,
  };
  g_autoptr (GString) body = g_string_new (NULL), contents = g_string_new (NULL);
  MtPage page = { analysis, output, body, contents };

  for (size_t i = 0; i < G_N_ELEMENTS (sections); i++)
    sections[i](&page);
  mt_page_write (&page, "", analysis->results->spec, "report.html");
}

void
mt_page_write (MtPage *page, const char *prefix, const MtSpec *spec, const char *name)
{
  g_autoptr (GString) title = g_string_new (prefix), head = g_string_new (NULL);
  g_autofree char *pipeline = g_path_get_basename (spec->path);
  g_autofree char *data = g_path_get_basename (spec->data.path);

  mt_page_element (page, "small", "Written by microtome " PACKAGE_VERSION ".");
  g_string_append (page->body, "</body></html>\n");

  mt_append_markup (title, pipeline);
  mt_append_markup (g_string_append (title, " on "), data);
  g_string_printf (
      head,
      "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width\">\n"
      "<title>%s</title>\n<style>%s</style></head>\n<body><h1>%s</h1>\n<nav>%s</nav>\n",
      title->str, style, title->str, page->contents->str);
  mt_output_write (page->output, name, head);
  mt_output_write (page->output, name, page->body);
}
