/* Shrinks the directions in which the groups of one class differ, such as its patients: a soft
 * form of nuisance attribute projection. With the offsets of the groups' means from their class's
 * as the rows of D, a row x becomes x - D' (D D' + ridge I)^-1 D x. */
#include "common/limits.h"
#include "common/product.h"
#include "reducers/algebra.h"
#include <math.h>

enum { MOST_MEANS = 512 };

typedef struct {
  double ridge;
  int least;
} Nuisance;

static const MtParam params[] = {
  { MT_REAL (Nuisance, ridge), "0.2", .min = 1e-4, .max = 1e4,
    .help = "As a share of the rows' variance; the smaller, the more is removed" },
  { MT_INT (Nuisance, least), "16", .min = 1, .max = 1e8,
    .help = "The rows of a class that a group needs for their mean to count" },
  { 0 },
};

/* The rows of one class in one group. */
typedef struct {
  guint32 label;
  GArray *rows;
} Cell;

static void
clear_cell (void *cell)
{
  g_array_unref (((Cell *) cell)->rows);
}

static int
larger_first (const void *a, const void *b)
{
  return (int) ((const Cell *) b)->rows->len - (int) ((const Cell *) a)->rows->len;
}

static GArray *
largest_cells (const MtTraining *training, size_t least)
{
  GArray *cells = g_array_new (FALSE, FALSE, sizeof (Cell));
  g_autofree gint64 *keys = g_new (gint64, training->rows);
  g_autoptr (GHashTable) found = g_hash_table_new (g_int64_hash, g_int64_equal);
  guint kept = 0;

  g_array_set_clear_func (cells, clear_cell);
  for (guint32 i = 0; i < training->rows; i++) {
    keys[i] = (gint64) training->labels[i] * (gint64) training->rows + training->groups[i];

    GArray *rows = g_hash_table_lookup (found, &keys[i]);

    if (!rows) {
      rows = g_array_new (FALSE, FALSE, sizeof i);
      g_hash_table_insert (found, &keys[i], rows);
      g_array_append_vals (cells, &(Cell){ training->labels[i], rows }, 1);
    }
    g_array_append_val (rows, i);
  }
  g_array_sort (cells, larger_first);
  while (kept < MIN (cells->len, MOST_MEANS) &&
         g_array_index (cells, Cell, kept).rows->len >= least)
    kept++;
  return g_array_set_size (cells, kept);
}

static void
add_scaled (float *sum, const float *row, float factor, size_t cols)
{
  for (size_t j = 0; j < cols; j++)
    sum[j] += factor * row[j];
}

/* Without cells it is one row of zeros, which removes nothing. */
static MtMatrix *
offsets_of (const MtTraining *training, const GArray *cells)
{
  size_t cols = training->x->cols;
  MtMatrix *offsets = mt_matrix_new (MAX (cells->len, 1), cols);
  g_autoptr (MtMatrix) sums = mt_matrix_new (training->shape.classes, cols);
  g_autofree float *counts = g_new0 (float, training->shape.classes);

  for (guint c = 0; c < cells->len; c++) {
    const Cell *cell = &g_array_index (cells, Cell, c);

    for (guint i = 0; i < cell->rows->len; i++)
      add_scaled (offsets->row[c], training->x->row[g_array_index (cell->rows, guint32, i)],
                  1 / (float) cell->rows->len, cols);
    add_scaled (sums->row[cell->label], offsets->row[c], 1, cols);
    counts[cell->label]++;
  }
  for (guint c = 0; c < cells->len; c++) {
    guint32 label = g_array_index (cells, Cell, c).label;

    add_scaled (offsets->row[c], sums->row[label], -1 / counts[label], cols);
  }
  return offsets;
}

/* Stores axes A with A' A = D' (D D' + ridge I)^-1 D. */
static gboolean
nuisance_fit (const void *parameters, const MtTraining *training, MtState *state, GError **error)
{
  const Nuisance *self = parameters;
  g_autoptr (GBytes) shared = mt_finite_spread (training, error);

  if (!shared)
    return FALSE;

  const MtSpread *spread = g_bytes_get_data (shared, NULL);
  g_autoptr (GArray) cells = largest_cells (training, self->least);
  g_autoptr (MtMatrix) offsets = offsets_of (training, cells);
  g_autoptr (MtMatrix) vectors = mt_multiply_transposed (offsets, offsets);
  g_autofree float *values = mt_eigen (vectors, error);

  if (!values)
    return FALSE;

  g_autoptr (MtMatrix) axes = mt_multiply (vectors, offsets);
  float *stored = mt_state_add (state, "axes", MT_FLOAT, axes->rows, axes->cols);

  for (size_t k = 0; spread->variance > 0 && k < axes->rows; k++)
    add_scaled (stored + k * axes->cols, axes->row[k],
                (float) (1 / sqrt (fmaxf (values[k], 0) + self->ridge * spread->variance)),
                axes->cols);
  return TRUE;
}

typedef struct {
  MtPanel *axes, *transposed;
  size_t count;
} Shrinkage;

static void
free_shrinkage (void *data)
{
  Shrinkage *shrinkage = data;

  mt_panel_free (shrinkage->axes);
  mt_panel_free (shrinkage->transposed);
  g_free (shrinkage);
}

static gboolean
nuisance_open (MtNode *node, GError **error)
{
  const MtArray *stored = mt_state_expect (node->state, "axes", MT_FLOAT, 0, node->in.cols, error);

  if (!stored)
    return FALSE;

  g_autoptr (MtMatrix) axes = mt_matrix_wrap (stored->data, stored->rows, stored->cols);
  g_autoptr (MtMatrix) transposed = mt_matrix_new (axes->cols, axes->rows);

  for (size_t k = 0; k < axes->rows; k++)
    for (size_t j = 0; j < axes->cols; j++)
      transposed->row[j][k] = axes->row[k][j];
  node->cols = node->in.cols;
  node->prepared = g_memdup2 (
      &(Shrinkage){ mt_panel_new (axes, MT_FULL), mt_panel_new (transposed, MT_FULL), axes->rows },
      sizeof (Shrinkage));
  node->free_prepared = free_shrinkage;
  return TRUE;
}

static gboolean
nuisance_apply (const MtNode *node, const MtMatrix *in, MtMatrix *out, GError **error)
{
  const Shrinkage *shrinkage = node->prepared;
  g_autoptr (MtMatrix) along = mt_matrix_new (in->rows, shrinkage->count);

  mt_product (in, shrinkage->axes, NULL, along);
  mt_product (along, shrinkage->transposed, NULL, out);
  for (size_t i = 0; i < in->rows; i++)
    for (size_t j = 0; j < in->cols; j++)
      out->row[i][j] = in->row[i][j] - out->row[i][j];
  return TRUE;
}

static const MtNodeClass nuisance_class = {
  .size = sizeof (MtNodeClass),
  .name = "nuisance",
  .kind = MT_REDUCER,
  .version = 1,
  .traits = MT_USES_LABELS | MT_WANTS_STANDARD,
  .summary = "Shrinks what differs between the groups of a class, such as its patients",
  .method = "Directions in which the training groups of a class differ were shrunk by nuisance "
            "attribute projection, with a ridge of {ridge} times the variance.",
  .citation = "Solomonoff A, Campbell WM, Boardman I (2005). Advances in channel compensation for "
              "SVM speaker recognition. ICASSP, 629-632.",
  .params = params,
  .params_size = sizeof (Nuisance),
  .check = mt_check_same_columns,
  .fit = nuisance_fit,
  .open = nuisance_open,
  .apply = nuisance_apply,
};

MT_PLUGIN_NODES (&nuisance_class);
