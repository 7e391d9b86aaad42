/* The table of variants. */
#pragma once

#include "evaluate/analysis.h"
#include "report/table.h"

/* The variants that finished, best first. In HTML, a name leads to "variant-RANK". A @full table
 * has every score, and the differences. */
MtTable *mt_ranking_table (const MtAnalysis *analysis, gboolean full);
