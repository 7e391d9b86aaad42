#include "forests/forest.h"
#include <math.h>

enum { BATCH = 50, MOST_AUTO_TREES = 2000 };

/* `trees: auto` stops once the mean out-of-bag error falls by less than this. */
#define LEAST_PROGRESS 0.002

typedef struct {
  MtTree tree;
  guint32 *classes; /* of its undrawn rows */
  double *importances;
} Grown;

typedef struct {
  MtGrower grower;
  MtImportance importance;
  gboolean watches_errors;
  size_t trees; /* before this batch */
  Grown batch[BATCH];

  GArray *nodes, *roots, *errors;
  double *importances;
  guint32 *votes;         /* out of bag, by row and class */
  gint32 *leaders;        /* of each row's votes; -1 before the first */
  size_t *voted, *missed; /* rows in all, and then by class */
} Forest;

static void
grow (size_t index, void *data)
{
  Forest *forest = data;
  const MtTraining *training = forest->grower.training;
  MtRandom random = mt_random_stream (training->seed, forest->trees + index);
  Grown grown = { mt_tree_grow (&forest->grower, &random) };
  const MtTreeNode *root = (const MtTreeNode *) grown.tree.nodes->data;
  const guint32 *undrawn = (const guint32 *) grown.tree.undrawn->data;
  g_autoptr (MtMatrix) x = mt_matrix_pick (training->x, undrawn, grown.tree.undrawn->len);

  if (forest->watches_errors || forest->importance == MT_BY_PERMUTATION) {
    grown.classes = g_new (guint32, x->rows);
    mt_tree_classify (root, x, grown.classes);
  }
  if (forest->importance == MT_BY_PERMUTATION && x->rows) {
    g_autofree guint32 *labels = g_new (guint32, x->rows);

    for (size_t i = 0; i < x->rows; i++)
      labels[i] = training->labels[undrawn[i]];
    grown.importances = g_new0 (double, x->cols);
    mt_tree_add_losses (root, x, labels, grown.classes, &random, grown.importances);
  }
  forest->batch[index] = grown;
}

static void
count_vote (Forest *forest, guint32 row, gint32 class)
{
  const MtTraining *training = forest->grower.training;
  guint32 *votes = forest->votes + row * training->shape.classes;
  gint32 label = training->labels[row], before = forest->leaders[row];

  votes[class]++;
  if (before >= 0 &&
      (votes[class] < votes[before] || (votes[class] == votes[before] && class >= before)))
    return;
  forest->leaders[row] = class;
  for (size_t at = 0; at <= (size_t) label + 1; at += label + 1) {
    forest->voted[at] += before < 0;
    forest->missed[at] += (class != label) - (before >= 0 && before != label);
  }
}

static void
add_tree (Forest *forest, Grown *grown)
{
  const MtTraining *training = forest->grower.training;
  const MtTree *tree = &grown->tree;

  if (forest->importance == MT_NO_IMPORTANCE) {
    g_array_append_val (forest->roots, forest->nodes->len);
    g_array_append_vals (forest->nodes, tree->nodes->data, tree->nodes->len);
  }
  for (guint i = 0; forest->importance == MT_BY_GAIN && i < tree->cuts->len; i++)
    forest->importances[g_array_index (tree->cuts, MtCut, i).column] +=
        g_array_index (tree->cuts, MtCut, i).gain;
  for (size_t j = 0; grown->importances && j < training->x->cols; j++)
    forest->importances[j] += grown->importances[j];
  for (guint i = 0; grown->classes && i < tree->undrawn->len; i++)
    count_vote (forest, g_array_index (tree->undrawn, guint32, i), grown->classes[i]);
  for (size_t c = 0; c <= training->shape.classes; c++) {
    float error = (float) forest->missed[c] / (float) MAX (forest->voted[c], 1);

    g_array_append_val (forest->errors, error);
  }
  mt_tree_clear (&grown->tree);
  g_free (grown->classes);
  g_free (grown->importances);
}

/* Compares the last third of the trees with the third before; the first is too erratic. */
static gboolean
has_levelled_off (const Forest *forest)
{
  size_t stride = forest->grower.training->shape.classes + 1, third = forest->trees / 3;
  double progress = 0;

  for (size_t t = forest->trees - third; t < forest->trees; t++)
    progress += g_array_index (forest->errors, float, (t - third) * stride) -
                g_array_index (forest->errors, float, t *stride);
  return third >= BATCH && progress / (double) third < LEAST_PROGRESS;
}

static guint32 *
rows_by_class (const MtTraining *training)
{
  g_autofree size_t *next = g_new0 (size_t, training->shape.classes + 1);
  guint32 *rows = g_new (guint32, training->rows);

  for (size_t i = 0; i < training->rows; i++)
    next[training->labels[i] + 1]++;
  for (size_t c = 0; c < training->shape.classes; c++)
    next[c + 1] += next[c];
  for (size_t i = 0; i < training->rows; i++)
    rows[next[training->labels[i]]++] = i;
  return rows;
}

static void
store (MtState *state, const char *name, MtType type, GArray *array, size_t rows)
{
  size_t bytes = (size_t) array->len * g_array_get_element_size (array);

  memcpy (mt_state_add (state, name, type, rows, bytes / rows / sizeof (gint32)), array->data,
          bytes);
}

double *
mt_forest_grow (const MtForestParams *params, const MtCutter *cutter, const MtTraining *training,
                MtState *state)
{
  size_t cols = training->x->cols, classes = training->shape.classes;
  size_t most = params->trees == MT_AUTO ? MOST_AUTO_TREES : (size_t) params->trees;
  g_autoptr (GBytes) prepared = cutter->prepare (training);
  g_autoptr (GArray) nodes = g_array_new (FALSE, FALSE, sizeof (MtTreeNode));
  g_autoptr (GArray) roots = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) errors = g_array_new (FALSE, FALSE, sizeof (float));
  g_autofree guint32 *by_class = rows_by_class (training),
                     *votes = g_new0 (guint32, training->rows * classes);
  g_autofree gint32 *leaders =
      memset (g_new (gint32, training->rows), -1, training->rows * sizeof (gint32));
  g_autofree size_t *tallies = g_new0 (size_t, 2 * (classes + 1));
  Forest forest = {
    { training, cutter, g_bytes_get_data (prepared, NULL), by_class,
      params->candidates == MT_AUTO ? cutter->usual_candidates (cols) : (size_t) params->candidates,
      params->replace },
    params->importance,
    !training->search || params->trees == MT_AUTO,
    .nodes = nodes,
    roots,
    errors,
    params->importance == MT_NO_IMPORTANCE ? NULL : g_new0 (double, cols),
    votes,
    leaders,
    tallies,
    tallies + classes + 1,
  };

  do {
    size_t count = MIN (BATCH, most - forest.trees);

    mt_parallel_for (count, grow, &forest);
    for (size_t i = 0; i < count; i++)
      add_tree (&forest, &forest.batch[i]);
    forest.trees += count;
  } while (forest.trees < most && !(params->trees == MT_AUTO && has_levelled_off (&forest)));

  if (!training->search)
    store (state, "errors", MT_FLOAT, errors, forest.trees);
  if (!forest.importances) {
    store (state, "nodes", MT_INT32, nodes, nodes->len);
    store (state, "roots", MT_INT32, roots, 1);
  }
  for (size_t j = 0; forest.importances && j < cols; j++)
    forest.importances[j] /= (double) forest.trees;
  return forest.importances;
}

static gboolean
tree_is_sound (const MtTreeNode *tree, size_t count, const MtNode *node)
{
  for (size_t i = 0; i < count; i++) {
    const MtTreeNode *at = &tree[i];
    size_t child = (guint32) at->child;

    if ((guint32) at->column >= node->in.cols ||
        !(child == i ? at->cut == INFINITY && at->class < node->cols
                     : child > i && child + 1 < count))
      return FALSE;
  }
  return count > 0;
}

gboolean
mt_forest_check (MtNode *node, GError **error)
{
  const MtArray *nodes = mt_state_expect (node->state, "nodes", MT_INT32, 0,
                                          sizeof (MtTreeNode) / sizeof (gint32), error);
  const MtArray *roots =
      nodes ? mt_state_expect_indices (node->state, "roots", 1, 0, nodes->rows, error) : NULL;

  for (size_t t = 0; roots && t < roots->cols; t++) {
    const guint32 *root = (const guint32 *) roots->data + t;
    size_t end = t + 1 < roots->cols ? root[1] : nodes->rows;

    if (end < *root || !tree_is_sound ((const MtTreeNode *) nodes->data + *root, end - *root, node))
      return mt_refuse (error, "its stored tree %zu is broken; train the model again", t + 1);
  }
  return roots != NULL;
}

void
mt_forest_vote (const MtState *state, const MtMatrix *in, MtMatrix *out)
{
  const MtTreeNode *nodes = mt_state_get (state, "nodes")->data;
  const MtArray *roots = mt_state_get (state, "roots");
  g_autofree guint32 *classes = g_new0 (guint32, in->rows),
                     *votes = g_new0 (guint32, in->rows * out->cols);

  for (size_t t = 0; t < roots->cols; t++) {
    mt_tree_classify (nodes + ((const guint32 *) roots->data)[t], in, classes);
    for (size_t i = 0; i < in->rows; i++)
      votes[i * out->cols + classes[i]]++;
  }
  for (size_t i = 0; i < in->rows; i++)
    for (size_t c = 0; c < out->cols; c++)
      out->row[i][c] = (float) votes[i * out->cols + c] / (float) roots->cols;
}
