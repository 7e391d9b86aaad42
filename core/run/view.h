/* The members' rows or images, and nothing of any other sample. */
#pragma once

#include "run/tree.h"

typedef struct MtView {
  MtTraining training;
  const MtDataset *data;
  const MtMembers *members;
  MtRows *rows; /* NULL for images */

  int channel;
  MtTree *tree;               /* or NULL */
  const MtBranch *last_stage; /* the preprocessor that the images come from, or NULL */
} MtView;

/* For an MT_TASK_VIEW whose inputs are done. */
MtView *mt_view_new (MtRun *run, const MtWork *work, GError **error);
void mt_view_free (MtView *view);

/* For a fit of @class, with a seed from the user's, the class and the samples alone. */
MtTraining mt_view_training (const MtView *view, const MtNodeClass *class, int seed);
