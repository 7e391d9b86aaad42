/* A run's scores, ranking, intervals and tests. */
#pragma once

#include "evaluate/classes.h"
#include "score/metrics.h"

/* Of the paired tests. Intervals cover the rest. */
#define MT_SIGNIFICANCE 0.05

typedef struct {
  double low, high; /* NaN where one cluster is all that was tested */
} MtInterval;

/* A variant's predictions for samples, or for groups. */
typedef struct {
  MtMatrix *probabilities; /* a row for each case */
  MtScores *by_repeat, mean;
  guint32 *confusion; /* true class by predicted class, summed over repeats */
} MtScored;

typedef enum { MT_IS_REFERENCE, MT_UNTESTED, MT_TIED, MT_WORSE, MT_BETTER } MtVerdict;

/* A variant against the best, or against the baseline, by the run's metric. */
typedef struct {
  double difference; /* NaN for the reference itself */
  MtInterval interval;
  double p, adjusted_p; /* NaN for the reference itself, and where there is no test */
  MtVerdict verdict;
} MtComparison;

typedef struct {
  const char *name;
  const MtVariantResult *result;
  MtScored by[2];     /* by MtUnit, where the analysis has such cases */
  MtScores *by_split; /* by the run's unit, as is the next */
  MtClassScores *by_class;
  double score; /* by the run's metric and unit */
  MtInterval interval;
  double features; /* the mean over splits */
  MtComparison with_best, with_baseline;
} MtEntry;

typedef enum { MT_NO_TEST, MT_CORRECTED_T_TEST, MT_PAIRED_BOOTSTRAP } MtPairedTest;

typedef struct {
  const MtResults *results;
  MtMetric metric;
  MtUnit unit;
  MtCases *cases[2]; /* by MtUnit; NULL where groups cannot be scored */

  /* The n_ranked that finished, best first, then those that failed, which have only a name and a
   * result. Equals keep the order of the pipeline file. */
  MtEntry *entries;
  size_t n_entries, n_ranked;
  const MtEntry *baseline; /* NULL if none is named, or it failed */
  MtPairedTest test;

  /* What picking the best can be expected to score; NaN where there was no choice. */
  double corrected;
  MtInterval corrected_interval;
} MtAnalysis;

MtAnalysis *mt_analysis_new (const MtResults *results);
void mt_analysis_free (MtAnalysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtAnalysis, mt_analysis_free)

/* The comparison that tables show: with the baseline if there is one. */
static inline const MtComparison *
mt_comparison_of (const MtAnalysis *analysis, const MtEntry *entry)
{
  return analysis->baseline ? &entry->with_baseline : &entry->with_best;
}
