/* How far a ranking can be trusted. */
#pragma once

#include "evaluate/analysis.h"

/* Fills in the intervals, comparisons and corrected score of an @analysis that is ranked. */
void mt_infer (MtAnalysis *analysis);
