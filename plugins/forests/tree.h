/* One decision tree, grown to purity by either way of cutting. */
#pragma once

#include <microtome.h>

/* A row goes to node `child` if its value is at most `cut`, and else to the one after. A leaf leads
 * to itself, so that many rows can descend in step. Nodes count from their tree's root. */
typedef struct {
  gint32 column, child;
  float cut;
  guint32 class;
} MtTreeNode;

/* A drawn row, and how often it was drawn. */
typedef struct {
  guint32 row;
  guint32 class : 24, weight : 8;
} MtMember;

/* The members at a node, sorted by class. */
typedef struct {
  const MtMember *members;
  size_t count;
  const guint32 *class_weights;
  guint32 weight;
} MtBranch;

typedef struct {
  size_t column;
  float cut;
  double gain; /* what it adds to the column's importance */
} MtCut;

typedef struct MtGrower MtGrower;

typedef struct {
  size_t (*usual_candidates) (size_t cols);
  /* What all trees on these rows share. */
  GBytes *(*prepare) (const MtTraining *training);
  size_t (*scratch_bytes) (const MtGrower *grower);
  /* FALSE makes a leaf. @scratch is one tree's, and starts as zeros. */
  gboolean (*find) (const MtGrower *grower, const MtBranch *branch, void *scratch, MtRandom *random,
                    MtCut *cut);
} MtCutter;

/* The best cut by Gini impurity, and the best of random cuts by information gain. */
extern const MtCutter mt_gini_cutter, mt_uniform_cutter;

struct MtGrower {
  const MtTraining *training;
  const MtCutter *cutter;
  const void *prepared;
  const guint32 *by_class; /* the rows, sorted by class */
  size_t candidates;
  gboolean replace;
};

typedef struct {
  GArray *nodes;   /* MtTreeNode */
  GArray *cuts;    /* MtCut */
  GArray *undrawn; /* guint32: the rows that are out of its bag */
} MtTree;

MtTree mt_tree_grow (const MtGrower *grower, MtRandom *random);
void mt_tree_clear (MtTree *tree);

static inline const MtTreeNode *
mt_tree_next (const MtTreeNode *root, const MtTreeNode *node, float value)
{
  return root + node->child + (value > node->cut);
}

void mt_tree_classify (const MtTreeNode *root, const MtMatrix *x, guint32 *classes);

/* Adds to each column's @losses how much the accuracy on @x falls when that column is shuffled.
 * @classes are those of mt_tree_classify(). */
void mt_tree_add_losses (const MtTreeNode *root, const MtMatrix *x, const guint32 *labels,
                         const guint32 *classes, MtRandom *random, double *losses);
