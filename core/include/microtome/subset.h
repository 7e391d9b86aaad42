/* Subset search: how well does a classifier predict validation rows from some of the columns?
 * The host answers by refitting, unless the classifier has a shortcut. */
#pragma once

#include <microtome/param.h>
#include <microtome/training.h>

/* @count sets of @size columns, end to end. Each is tried together with the base, which shares no
 * column with it. One set of size 0 tries the base alone. */
typedef struct {
  size_t count, size;
  const guint32 *columns;
} MtTrials;

/* For selectors. A search has a base of columns, at first empty. One thread uses it at a time. */
typedef struct MtSubset MtSubset;

/* It scores the pooled predictions for the @holdouts, which must outlive it. */
MT_API MtSubset *mt_subset_new (const MtConfig *classifier, const MtHoldout *holdouts,
                                size_t n_holdouts, MtMetric metric);
MT_API void mt_subset_free (MtSubset *subset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtSubset, mt_subset_free)

MT_API void mt_subset_add (MtSubset *subset, const guint32 *columns, size_t count);
/* Writes a score for each trial. Trials run faster together than one by one. */
MT_API gboolean mt_subset_try (MtSubset *subset, const MtTrials *trials, double *scores,
                               GError **error);

/* For classifiers: what fit() and apply() would predict, found faster by keeping work from trial to
 * trial. One thread calls it at a time, and it may run parallel loops. */
typedef struct {
  /* NULL where these parameters or sizes have no shortcut. */
  void *(*open) (const void *params, const MtHoldout *holdout);
  /* Writes the class of each validation row, trial after trial. @base only ever grows at its end.
   */
  void (*predict) (void *search, const guint32 *base, size_t n_base, const MtTrials *trials,
                   guint32 *predicted);
  GDestroyNotify free;
} MtShortcut;
