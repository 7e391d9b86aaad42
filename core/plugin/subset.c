#include "plugin/subset.h"
#include "plugin/node.h"

typedef struct {
  const MtList *nodes;
  const MtTraining *training;
  const MtMatrix *validation;
  const guint32 *order;
  const MtList *counts;
  MtMatrix *probabilities;
  GError **errors;
} Curve;

static MtMatrix *
pick_columns (const MtMatrix *from, const guint32 *columns, size_t count)
{
  MtMatrix *picked = mt_matrix_new (from->rows, count);

  for (size_t i = 0; i < from->rows; i++)
    for (size_t j = 0; j < count; j++)
      picked->row[i][j] = from->row[i][columns[j]];
  return picked;
}

static gboolean
transform (const MtNode *node, MtMatrix **x, GError **error)
{
  g_autoptr (MtMatrix) in = *x;

  *x = mt_node_apply (node, in, error);
  return *x != NULL;
}

static void
refit (size_t point, void *data)
{
  const Curve *curve = data;
  size_t count = curve->counts->ints[point], rows = curve->validation->rows;
  g_autoptr (MtMatrix) x = pick_columns (curve->training->x, curve->order, count);
  g_autoptr (MtMatrix) validation = pick_columns (curve->validation, curve->order, count);
  MtMatrix out = mt_matrix_slice (curve->probabilities, point * rows, rows);
  MtTraining training = *curve->training;
  GError **error = &curve->errors[point];

  training.shape.names = NULL;
  for (size_t i = 0; i < curve->nodes->count; i++) {
    training.x = x;
    training.shape.cols = x->cols;
    training.search = i + 1 == curve->nodes->count;

    g_autoptr (MtNode) node = mt_node_fit (curve->nodes->nodes[i], &training, error);
    if (node && training.search)
      mt_node_apply_into (node, validation, &out, error);
    else if (!node || !transform (node, &x, error) || !transform (node, &validation, error))
      return;
  }
}

gboolean
mt_subset_curve (const MtList *nodes, const MtTraining *training, const MtMatrix *validation,
                 const guint32 *order, const MtList *counts, MtMatrix *probabilities,
                 GError **error)
{
  g_autofree GError **errors = g_new0 (GError *, counts->count);

  mt_parallel_for (counts->count, refit,
                   &(Curve){ nodes, training, validation, order, counts, probabilities, errors });
  return mt_first_error (errors, counts->count, error);
}
