/* The result files. */
#pragma once

#include "evaluate/analysis.h"
#include "report/output.h"

/* summary.csv and predictions.csv; groups.csv where groups are scored. */
void mt_write_csv (const MtAnalysis *analysis, MtOutput *output);
/* results.json */
void mt_write_json (const MtAnalysis *analysis, MtOutput *output);
