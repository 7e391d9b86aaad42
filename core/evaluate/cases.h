/* A case is a sample, or a group, as tested in one repeat. All variants share their cases. */
#pragma once

#include "evaluate/results.h"

typedef struct {
  const MtSplits *splits;
  MtUnit unit;
  size_t count, classes;
  guint32 *ids; /* of the sample or group */
  guint32 *labels;
  guint32 *clusters; /* numbered among those that are tested */
  size_t n_clusters;

  /* Split s has cases starts[s] .. starts[s + 1] - 1. A group that is spread over the folds of a
   * repeat counts in the first. */
  size_t *starts;

  /* The case of each test sample, split after split. */
  guint32 *of_row;
  size_t rows;
} MtCases;

MtCases *mt_cases_new (const MtDataset *data, const MtSplits *splits, MtUnit unit);
void mt_cases_free (MtCases *cases);

/* A row for each case, from a variant's @outcomes, which must outlive it. */
MtMatrix *mt_cases_probabilities (const MtCases *cases, const MtOutcome *outcomes);

typedef struct {
  size_t first, count;
} MtSpan;

static inline MtSpan
mt_cases_of_split (const MtCases *cases, size_t split)
{
  return (MtSpan){ cases->starts[split], cases->starts[split + 1] - cases->starts[split] };
}

/* @repeat counts from 0. */
static inline MtSpan
mt_cases_of_repeat (const MtCases *cases, size_t repeat)
{
  size_t folds = cases->splits->folds, first = cases->starts[repeat * folds];

  return (MtSpan){ first, cases->starts[(repeat + 1) * folds] - first };
}

/* Whether each group has one label, and some have several samples. */
gboolean mt_groups_can_be_scored (const MtDataset *data);
