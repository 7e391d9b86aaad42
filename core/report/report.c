#include "report/report.h"
#include "report/files.h"

gboolean
mt_report_check_folder (const char *folder, GError **error)
{
  static const char *const names[] = { "summary.csv",  "predictions.csv", "groups.csv",
                                       "results.json", "pipeline.yaml",   "report.html",
                                       "summary.tex" };
  g_autoptr (MtOutput) output = mt_output_open (folder, error);

  for (size_t i = 0; output && i < G_N_ELEMENTS (names); i++)
    if (!mt_output_check (output, names[i], error))
      return FALSE;
  return output != NULL;
}

static gboolean
write_files (const MtAnalysis *analysis, const char *folder, GError **error)
{
  g_autoptr (MtOutput) output = mt_output_open (folder, error);

  if (!output)
    return FALSE;
  g_autofree char *resolved = mt_spec_resolved (analysis->results->spec);
  g_autoptr (GString) pipeline = g_string_new (resolved);

  mt_write_csv (analysis, output);
  mt_output_write (output, "pipeline.yaml", pipeline);
  return mt_output_commit (output, error);
}

gboolean
mt_report (const MtResults *results, const char *folder, GError **error)
{
  g_autoptr (MtAnalysis) analysis = mt_analysis_new (results);

  if (!write_files (analysis, folder, error))
    return FALSE;
  for (size_t i = 0; i < analysis->n_ranked; i++)
    g_print ("%5.1f%%  %s\n", 100 * analysis->entries[i].score, analysis->entries[i].name);
  return TRUE;
}

gboolean
mt_report_across (const char *const *folders, GError **error)
{
  return mt_fail (error, "this build cannot compare results across data sets");
}
