/* Tables of variants. */
#pragma once

#include "evaluate/analysis.h"
#include "report/table.h"

/* The variants that finished, best first. In HTML, a name leads to its details. A @full table
 * has every score, and the differences. */
MtTable *mt_ranking_table (const MtAnalysis *analysis, gboolean full);

/* Ah, Nh, As and Ns of the variants that searched for a number of features; it may have no rows. */
MtTable *mt_search_table (const MtAnalysis *analysis);
extern const char mt_search_caption[];
