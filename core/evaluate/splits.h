/* Which samples train and which test. All variants share one set of splits. */
#pragma once

#include "data/dataset.h"

typedef struct {
  MtSet train, validation;
} MtInnerSplit;

typedef struct {
  guint repeat, fold; /* from 1 */
  MtSet train, test;
  MtSet validation;    /* under evaluate.split, the share that is never trained on; else empty */
  MtInnerSplit *inner; /* what tuning scores on; none unless a variant is tuned */
  size_t n_inner;
} MtSplit;

typedef enum {
  MT_BY_FOLDS,       /* stratified folds */
  MT_BY_GROUPS,      /* each group is left out once */
  MT_BY_FOLD_COLUMN, /* the data's own folds */
  MT_BY_SHARES,      /* evaluate.split: one split a repeat */
  MT_BY_TEST_SET,    /* evaluate.test: one split */
} MtProtocol;

typedef struct {
  MtProtocol protocol;
  guint repeats, folds;
  MtSplit *at; /* repeats * folds, by repeat and then fold */
  size_t count;

  /* For each sample, the number of the cluster that never parts from it: its group, unless
   * groups are ignored, merged with any that holds an identical sample. */
  guint32 *clusters;
  size_t n_clusters;
} MtSplits;

MtSplits *mt_splits_new (const MtDataset *data, const MtEvaluateSpec *spec, gboolean with_inner,
                         GError **error);
/* For a model: one split that trains on all samples but those of evaluate.test, and tests none. */
MtSplits *mt_splits_new_whole (const MtDataset *data, const MtEvaluateSpec *spec,
                               gboolean with_inner, GError **error);
void mt_splits_free (MtSplits *splits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtSplits, mt_splits_free)

/* Makes a @split that has only the inner splits of @train, for a node that validates inside its
 * fit. @validation is empty, or the share to validate on. */
gboolean mt_split_cut_inner (const MtSplits *splits, const MtDataset *data,
                             const MtEvaluateSpec *spec, const MtSet *train,
                             const MtSet *validation, MtSplit *split, GError **error);
/* Gives a split that has its parts its inner splits. */
gboolean mt_split_add_inner (const MtSplits *splits, const MtDataset *data,
                             const MtEvaluateSpec *spec, MtSplit *split, GError **error);
void mt_split_clear (MtSplit *split);
