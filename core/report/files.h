/* The forms that results take. Their writers count on the C locale, which mt_report() sets. */
#pragma once

#include "evaluate/analysis.h"
#include "report/output.h"

/* Of results.json. It rises only when a member goes or changes its meaning, and every earlier
 * format stays readable. */
enum { MT_RESULTS_FORMAT = 1 };

/* summary.csv and predictions.csv; groups.csv, selected.csv and curves.csv where they apply. */
void mt_write_csv (const MtAnalysis *analysis, MtOutput *output);
/* results.json */
void mt_write_json (const MtAnalysis *analysis, MtOutput *output);
/* summary.tex */
void mt_write_latex (const MtAnalysis *analysis, MtOutput *output);
/* report.html and the folder figures. */
void mt_write_html (const MtAnalysis *analysis, MtOutput *output);

/* What `run` and `compare` print. */
void mt_describe_run (GString *text, const MtAnalysis *analysis, const char *folder);
gboolean mt_describe_across (GString *text, const char *const *folders, GError **error);
