/* Stages as a tree of open nodes. */
#pragma once

#include "run/values.h"

typedef struct MtBranch MtBranch;
struct MtBranch {
  const MtStage *stage;
  MtNode *node;
  MtBranch *parent;
  GPtrArray *children;
  guint index;

  GError *error; /* on the first sample that it failed on */
  size_t failed_sample;
  double seconds;
};

typedef struct {
  MtRun *run;
  GPtrArray *branches; /* each after its parent */
  GMutex mutex;
} MtTree;

MtTree *mt_tree_new (MtRun *run);
/* Adds the time that its nodes took to the run's. */
void mt_tree_free (MtTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtTree, mt_tree_free)

/* @fits are those of the stages from the first to @stage. */
MtBranch *mt_tree_grow (MtTree *tree, const MtStage *stage, MtWork *const *fits, GError **error);

/* Takes @image, which may be NULL, and gives its @channel after the preprocessors up to @last, if
 * that is not NULL. */
MtImage *mt_branch_prepare (const MtBranch *last, int channel, MtImage *image, GError **error);

/* A copy of one channel, which is still the same tile. */
MtImage *mt_image_pick_channel (const MtImage *image, int channel, GError **error);

/* The margin that an extractor's tiles need, through the preprocessors before it. */
size_t mt_branch_margin (const MtBranch *extractor);

/* Notes a branch's time on one image, and takes any @error. Any thread. */
void mt_tree_record (MtTree *tree, MtBranch *branch, size_t sample, double seconds, GError *error);

/* Whether a branch and those before it have worked on every image so far. Any thread. */
gboolean mt_tree_check (MtTree *tree, const MtBranch *branch, GError **error);
