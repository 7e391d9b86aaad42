/* Results with made-up predictions, on a real pipeline file, table and splits. */
#pragma once

#include "evaluate/analysis.h"
#include "support/support.h"

typedef struct {
  size_t samples, classes, variants; /* variants are named v1, v2 and so on */
  size_t group_size;                 /* 0 for no groups */
  const char *evaluate;              /* the inside of that section's braces */
  const char *const *class_names;    /* as CSV cells; or NULL */
  const char *yaml;                  /* in place of the made-up pipeline file; or NULL */
} StudyPlan;

typedef struct {
  MtSpec *spec;
  MtDataset *data;
  MtSplits *splits;
  MtResults *results;
} Study;

/* Writes its files to the working folder. Variants start with a skill of 2, falling to 1. */
Study *study_new (const StudyPlan *plan);
void study_free (Study *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Study, study_free)

/* The true class leads by @skill standard deviations of noise. Most of a sample's noise is the same
 * in every repeat, and part is its group's. */
void study_predict (Study *study, size_t variant, double skill, guint64 seed);

/* Calls mt_report(), which must succeed, and returns what it printed. */
char *study_report (const Study *study, const char *folder);
/* What mt_report_across() printed, or NULL. */
char *compare_folders (const char *const *folders, GError **error);
