/* Stages as a tree of open nodes. An image is extracted once, and each block of its descriptors
 * goes down every branch while it is still in the processor's cache. */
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

/* @fits are those of the stages from the extractor to @stage. */
MtBranch *mt_tree_grow (MtTree *tree, const MtStage *stage, MtWork *const *fits, GError **error);

/* What is wanted of a branch for one image: its vector, its descriptors, or neither. */
typedef struct {
  float *vector;
  MtSink *sink;
} MtTap;

/* Any thread. @taps has an entry for each branch. */
void mt_tree_flow (MtTree *tree, size_t sample, const MtTap *taps);

/* Notes a branch's time on one image, and takes any @error. Any thread. */
void mt_tree_record (MtTree *tree, MtBranch *branch, size_t sample, double seconds, GError *error);

/* Whether a branch and those before it have worked on every image so far. Any thread. */
gboolean mt_tree_check (MtTree *tree, const MtBranch *branch, GError **error);
