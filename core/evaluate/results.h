/* What a run found, before any statistics. */
#pragma once

#include "evaluate/splits.h"

/* The columns that a variant's last selector kept, best first. */
typedef struct {
  size_t count, of; /* 0 without a selector */
  GStrv names;
  double *scores; /* NaN for a column that the selector did not rank */
} MtSelection;

/* What `keep: best` or `keep: match` saw: the validation score of the top columns. */
typedef struct {
  size_t points; /* 0 without such a search; the last point has all columns */
  size_t *counts;
  double *scores;
  size_t best, match;           /* points: the first at the maximum, and at the last one's score */
  MtMatrix *at_best, *at_match; /* probabilities of the test samples with that many columns */
} MtCurve;

/* A variant on one split. */
typedef struct {
  /* A row for each test sample and a column for each class. The predicted class is the first
   * with the largest value. */
  MtMatrix *probabilities;
  size_t features;                 /* columns that reached the classifier */
  GStrv tuned_names, tuned_values; /* what tuning chose; NULL if nothing is tuned */
  MtSelection selection;
  MtCurve curve;
} MtOutcome;

typedef enum {
  MT_EXHIBIT_FILTERS, /* a square picture in each row */
  MT_EXHIBIT_SPACE,   /* one or two coordinates for every sample of the data */
  MT_EXHIBIT_ERRORS,  /* a row for each round of a fit: the error overall, then in each class */
} MtExhibitKind;

/* Something that a node shows of its fit on the first split. Variants that share the fit have
 * exhibits with equal digests. */
typedef struct {
  MtExhibitKind kind;
  const MtNodeClass *class;
  MtDigest digest;
  MtMatrix *values;
} MtExhibit;

typedef struct {
  const MtVariant *variant;
  GError *error;       /* why it failed, in which case ignore the rest; or NULL */
  MtOutcome *outcomes; /* one for each split */
  GArray *exhibits;    /* MtExhibit */
} MtVariantResult;

/* One node class's work over the whole run. Seconds are summed over threads. */
typedef struct {
  const MtNodeClass *class;
  double fit_seconds, apply_seconds;
  size_t fits, cached_fits;
} MtNodeTime;

typedef struct {
  const MtSpec *spec;
  const MtDataset *data;
  const MtSplits *splits;
  MtVariantResult *variants; /* as in spec->variants; at least one did not fail */
  size_t n_variants;
  GArray *times; /* MtNodeTime */
  size_t tasks_computed, tasks_cached;
  double wall_seconds;
  guint jobs;
} MtResults;

void mt_results_free (MtResults *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtResults, mt_results_free)
