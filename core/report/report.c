#include "report/report.h"
#include "report/files.h"
#include <errno.h>
#include <locale.h>
#include <stdio.h>

gboolean
mt_report_check_folder (const char *folder, GError **error)
{
  static const char *const names[] = { "summary.csv",        "predictions.csv", "groups.csv",
                                       "results.json",       "pipeline.yaml",   "report.html",
                                       "summary.tex",        "selected.csv",    "curves.csv",
                                       "figures/ranking.svg" };
  g_autoptr (MtOutput) output = mt_output_open (folder, MT_OUTPUT_RESULTS, error);

  for (size_t i = 0; output && i < G_N_ELEMENTS (names); i++)
    if (!mt_output_check (output, names[i], error))
      return FALSE;
  return output != NULL;
}

static gboolean
write_files (const MtAnalysis *analysis, const char *folder, GError **error)
{
  g_autoptr (MtOutput) output = mt_output_open (folder, MT_OUTPUT_RESULTS, error);

  if (!output)
    return FALSE;
  g_autofree char *resolved = mt_spec_resolved (analysis->results->spec);
  g_autoptr (GString) pipeline = g_string_new (resolved);

  mt_write_csv (analysis, output);
  mt_write_json (analysis, output);
  mt_write_latex (analysis, output);
  mt_write_html (analysis, output);
  mt_output_write (output, "pipeline.yaml", pipeline);
  return mt_output_commit (output, error);
}

/* While one lives, this thread writes numbers with a point, whatever the user's locale. */
typedef locale_t UserLocale;

static UserLocale
use_c_locale (void)
{
  return uselocale (newlocale (LC_ALL_MASK, "C", NULL));
}

static void
restore_locale (UserLocale *user)
{
  freelocale (uselocale (*user));
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UserLocale, restore_locale)

/* Not g_print(), which would turn names into question marks in an ASCII locale. */
static gboolean
print (const GString *text, GError **error)
{
  return (fputs (text->str, stdout) >= 0 && fflush (stdout) == 0) ||
         mt_fail (error, "cannot write to standard output: %s", g_strerror (errno));
}

gboolean
mt_report (const MtResults *results, const char *folder, GError **error)
{
  g_auto (UserLocale) user = use_c_locale ();
  g_autoptr (MtAnalysis) analysis = mt_analysis_new (results);
  g_autoptr (GString) text = g_string_new (NULL);

  mt_describe_run (text, analysis, folder);
  return write_files (analysis, folder, error) && print (text, error);
}

gboolean
mt_report_across (const char *const *folders, GError **error)
{
  g_auto (UserLocale) user = use_c_locale ();
  g_autoptr (GString) text = g_string_new (NULL);

  return mt_describe_across (text, folders, error) && print (text, error);
}
