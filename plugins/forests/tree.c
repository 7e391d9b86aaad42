#include "forests/tree.h"
#include <math.h>

/* Without replacement, a tree gets as many distinct rows as it would with it. */
#define DRAWN_SHARE 0.632

enum { MOST_WEIGHT = 255, IN_STEP = 8 };

static guint8 *
draw_rows (const MtGrower *grower, MtRandom *random)
{
  size_t rows = grower->training->rows;
  guint8 *weights = g_new0 (guint8, rows);

  if (grower->replace) {
    for (size_t i = 0; i < rows; i++) {
      guint8 *weight = &weights[mt_random_below (random, rows)];

      *weight += *weight < MOST_WEIGHT;
    }
    return weights;
  }
  for (size_t i = 0, wanted = (size_t) ceil (DRAWN_SHARE * (double) rows); i < rows; i++)
    wanted -= weights[i] = mt_random_below (random, rows - i) < wanted;
  return weights;
}

/* Keeps the order on both sides, and returns the size of the first. */
static size_t
divide (const MtMatrix *x, const MtCut *cut, MtMember *members, size_t count, MtMember *spare)
{
  size_t left = 0, right = 0;

  for (size_t i = 0; i < count; i++) {
    MtMember member = members[left] = spare[right] = members[i];
    gboolean above = x->row[member.row][cut->column] > cut->cut;

    left += !above;
    right += above;
  }
  memcpy (members + left, spare, right * sizeof *spare);
  return left;
}

/* Fills in the weights, and returns the heaviest class. Ties are drawn by lot, since always taking
 * the first would favour that class where rows are identical. */
static guint32
weigh (MtBranch *branch, guint32 *class_weights, size_t classes, MtRandom *random)
{
  size_t start = mt_random_below (random, classes), heaviest = start;

  memset (class_weights, 0, classes * sizeof *class_weights);
  for (size_t i = 0; i < branch->count; i++) {
    class_weights[branch->members[i].class] += branch->members[i].weight;
    branch->weight += branch->members[i].weight;
  }
  for (size_t c = 0; c < classes; c++)
    if (class_weights[c] > class_weights[heaviest])
      heaviest = c;
  branch->class_weights = class_weights;
  return heaviest;
}

typedef struct {
  guint32 node, first, count;
} Pending;

MtTree
mt_tree_grow (const MtGrower *grower, MtRandom *random)
{
  const MtTraining *training = grower->training;
  g_autofree guint8 *weights = draw_rows (grower, random);
  g_autofree MtMember *members = g_new (MtMember, 2 * training->rows);
  g_autofree guint32 *class_weights = g_new (guint32, training->shape.classes);
  g_autofree void *scratch = mt_alloc0 (grower->cutter->scratch_bytes (grower), 1);
  g_autofree Pending *stack = g_new0 (Pending, training->rows + 1);
  MtTree tree = { g_array_new (FALSE, FALSE, sizeof (MtTreeNode)),
                  g_array_new (FALSE, FALSE, sizeof (MtCut)),
                  g_array_new (FALSE, FALSE, sizeof (guint32)) };

  for (const guint32 *row = grower->by_class; row < grower->by_class + training->rows; row++)
    if (weights[*row])
      members[stack->count++] = (MtMember){ *row, training->labels[*row], weights[*row] };
    else
      g_array_append_vals (tree.undrawn, row, 1);
  g_array_set_size (tree.nodes, 1);
  for (size_t depth = 1; depth > 0;) {
    Pending at = stack[--depth];
    MtBranch branch = { members + at.first, at.count };
    MtTreeNode node = { 0, at.node, INFINITY,
                        weigh (&branch, class_weights, training->shape.classes, random) };
    MtCut cut;

    if (class_weights[node.class] < branch.weight &&
        grower->cutter->find (grower, &branch, scratch, random, &cut)) {
      guint32 left =
          divide (training->x, &cut, members + at.first, at.count, members + training->rows);

      node = (MtTreeNode){ cut.column, tree.nodes->len, cut.cut, node.class };
      g_array_set_size (tree.nodes, tree.nodes->len + 2);
      g_array_append_val (tree.cuts, cut);
      stack[depth++] = (Pending){ node.child + 1, at.first + left, at.count - left };
      stack[depth++] = (Pending){ node.child, at.first, left };
    }
    g_array_index (tree.nodes, MtTreeNode, at.node) = node;
  }
  return tree;
}

void
mt_tree_clear (MtTree *tree)
{
  g_array_unref (tree->nodes);
  g_array_unref (tree->cuts);
  g_array_unref (tree->undrawn);
}

/* Several rows descend at once, so that their loads overlap and no branch is guessed. */
void
mt_tree_classify (const MtTreeNode *root, const MtMatrix *x, guint32 *classes)
{
  for (size_t first = 0; first < x->rows; first += IN_STEP) {
    const float *rows[IN_STEP];
    const MtTreeNode *at[IN_STEP];

    for (size_t i = 0; i < IN_STEP; i++) {
      rows[i] = x->row[MIN (first + i, x->rows - 1)];
      at[i] = root;
    }
    for (gboolean moved = TRUE; moved;) {
      moved = FALSE;
      for (size_t i = 0; i < IN_STEP; i++) {
        const MtTreeNode *next = mt_tree_next (root, at[i], rows[i][at[i]->column]);

        moved |= next != at[i];
        at[i] = next;
      }
    }
    for (size_t i = 0; i < MIN (IN_STEP, x->rows - first); i++)
      classes[first + i] = at[i]->class;
  }
}

static gboolean
is_leaf (const MtTreeNode *node)
{
  return node->cut == INFINITY;
}

/* The class of @row, from @node on, if @column had @value. */
static guint32
classify_altered (const MtTreeNode *root, const MtTreeNode *node, const float *row, gint32 column,
                  float value)
{
  while (!is_leaf (node))
    node = mt_tree_next (root, node, node->column == column ? value : row[node->column]);
  return node->class;
}

/* Only a column on a row's path can change its class. The rows stand in one random ring, and each
 * column's shuffle is a turn of that ring by an amount of its own. */
void
mt_tree_add_losses (const MtTreeNode *root, const MtMatrix *x, const guint32 *labels,
                    const guint32 *classes, MtRandom *random, double *losses)
{
  g_autofree guint32 *ring = mt_random_permutation (random, x->rows);
  g_autofree guint32 *turns = g_new (guint32, x->cols), *left_at = g_new0 (guint32, x->cols);
  double share = 1 / (double) x->rows;

  for (size_t j = 0; j < x->cols; j++)
    turns[j] = 1 + mt_random_below (random, MAX (x->rows, 2) - 1);
  for (size_t i = 0; i < x->rows; i++) {
    const float *row = x->row[ring[i]];
    guint32 label = labels[ring[i]];

    for (const MtTreeNode *node = root, *next; !is_leaf (node); node = next) {
      gint32 column = node->column;
      size_t donor = i + turns[column];
      float value = x->row[ring[donor - (donor < x->rows ? 0 : x->rows)]][column];
      const MtTreeNode *detour = mt_tree_next (root, node, value);

      next = mt_tree_next (root, node, row[column]);
      if (detour == next || left_at[column] == i + 1)
        continue;
      left_at[column] = i + 1;
      losses[column] += share * ((classes[ring[i]] == label) -
                                 (classify_altered (root, detour, row, column, value) == label));
    }
  }
}
