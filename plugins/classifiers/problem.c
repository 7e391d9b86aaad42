#include "classifiers/problem.h"

/* Rows that are centred and multiplied at a time, and rows that are packed for them. */
enum { STRIP_ROWS = 96, PANEL_ROWS = 1024 };

static MtRows
rows_slice (MtRows rows, size_t first, size_t count)
{
  return (MtRows){ MIN (count, rows.count - first), rows.index + first };
}

static size_t
count_slices (MtRows rows, size_t size)
{
  return (rows.count + size - 1) / size;
}

static MtMatrix *
centred_rows (const MtProblem *problem, MtRows rows)
{
  g_autoptr (MtMatrix) picked = mt_matrix_pick (problem->training->x, rows.index, rows.count);

  return mt_centred (picked, problem->mean, NULL);
}

/* The rows on one side of a block, ready to meet many on the other. */
typedef struct MtKernelColumns {
  const MtProblem *problem;
  MtRows rows;
  float *terms;
  MtPanel *panel; /* NULL if the Gram matrix is at hand */
} Columns;

static Columns
columns_of (const MtProblem *problem, MtRows rows, gboolean pack)
{
  Columns columns = { problem, rows, mt_alloc0 (mt_padded (rows.count), sizeof (float)) };

  for (size_t j = 0; j < rows.count; j++)
    columns.terms[j] = problem->terms[rows.index[j]];
  if (pack) {
    g_autoptr (MtMatrix) centred = centred_rows (problem, rows);

    columns.panel = mt_panel_new (centred, mt_gram_precision (problem->training->x));
  }
  return columns;
}

static void
columns_clear (Columns *columns)
{
  g_free (columns->terms);
  mt_panel_free (columns->panel);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Columns, columns_clear)

static void
dots_to_values (const Columns *columns, MtRows a, float **out)
{
  const MtProblem *problem = columns->problem;
  size_t count = columns->rows.count;

  for (size_t i = 0; i < a.count; i++) {
    float term = problem->terms[a.index[i]];

    MT_CALL (mt_kernel_values) (&problem->function, out[i], term, columns->terms, count);
  }
}

static void
fill_strip (const Columns *columns, MtRows a, float **out)
{
  const MtProblem *problem = columns->problem;
  MtRows b = columns->rows;

  if (columns->panel) {
    g_autoptr (MtMatrix) centred = centred_rows (problem, a);

    mt_product (centred, columns->panel, NULL, &(MtMatrix){ a.count, b.count, out });
  } else
    for (size_t i = 0; i < a.count; i++) {
      const float *dots = problem->gram + a.index[i] * problem->training->rows;

      for (size_t j = 0; j < b.count; j++)
        out[i][j] = dots[b.index[j]];
    }
  dots_to_values (columns, a, out);
}

typedef struct {
  const Columns *columns;
  MtRows a;
  MtMatrix *out;
} Block;

static void
block_strip (size_t strip, void *data)
{
  const Block *block = data;
  size_t first = strip * STRIP_ROWS;

  fill_strip (block->columns, rows_slice (block->a, first, STRIP_ROWS), block->out->row + first);
}

MtKernelColumns *
mt_kernel_columns_new (const MtProblem *problem, MtRows b)
{
  Columns columns = columns_of (problem, b, !problem->gram);

  return g_memdup2 (&columns, sizeof columns);
}

void
mt_kernel_columns_free (MtKernelColumns *columns)
{
  if (columns)
    columns_clear (columns);
  g_free (columns);
}

void
mt_kernel_against (const MtKernelColumns *columns, MtRows a, MtMatrix *out)
{
  mt_parallel_for (count_slices (a, STRIP_ROWS), block_strip, &(Block){ columns, a, out });
}

void
mt_kernel_block (const MtProblem *problem, MtRows a, MtRows b, MtMatrix *out)
{
  gboolean symmetric = !problem->gram && a.index == b.index && a.count == b.count;
  g_auto (Columns) columns = columns_of (problem, b, !problem->gram && !symmetric);

  if (symmetric) {
    g_autoptr (MtMatrix) centred = centred_rows (problem, a);

    mt_gram (centred, mt_gram_precision (problem->training->x),
             &(MtMatrix){ a.count, a.count, out->row });
    dots_to_values (&columns, a, out->row);
  } else
    mt_kernel_against (&columns, a, out);
}

void
mt_linear_weights (const MtProblem *problem, MtRows a, const double *coef, size_t from,
                   size_t count, float *out)
{
  g_autofree float **rows = g_new (float *, a.count);

  for (size_t i = 0; i < a.count; i++)
    rows[i] = problem->training->x->row[a.index[i]] + from;
  MT_CALL (mt_combine_rows) (out, &(MtMatrix){ a.count, count, rows }, coef, problem->mean + from);
}

typedef struct {
  const MtProblem *problem;
  MtRows a, b;
  const double *coef;
  const float *weights; /* for the linear kernel, in place of a and coef */
  double *sums;
} Sums;

static void
linear_sums (size_t slice, void *data)
{
  const Sums *job = data;
  MtRows b = rows_slice (job->b, slice * PANEL_ROWS, PANEL_ROWS);
  g_autoptr (MtMatrix) rows = mt_matrix_pick (job->problem->training->x, b.index, b.count);

  MT_CALL (mt_score_rows) (job->sums + slice * PANEL_ROWS, rows, job->weights, job->problem->mean);
}

static void
kernel_sums (size_t slice, void *data)
{
  const Sums *job = data;
  MtRows b = rows_slice (job->b, slice * PANEL_ROWS, PANEL_ROWS);
  g_auto (Columns) columns = columns_of (job->problem, b, !job->problem->gram);
  g_autoptr (MtMatrix) values = mt_matrix_new (STRIP_ROWS, mt_padded (b.count));
  double *sums = job->sums + slice * PANEL_ROWS;

  for (size_t first = 0; first < job->a.count; first += STRIP_ROWS) {
    MtRows strip = rows_slice (job->a, first, STRIP_ROWS);

    fill_strip (&columns, strip, values->row);
    for (size_t i = 0; i < strip.count; i++)
      MT_CALL (mt_add_scaled) (sums, job->coef[first + i], values->row[i], b.count);
  }
}

void
mt_kernel_sums (const MtProblem *problem, MtRows a, const double *coef, MtRows b, double *sums)
{
  size_t cols = problem->training->x->cols;
  g_autofree float *weights = NULL;

  if (!a.count || !b.count)
    return;
  if (problem->function.type == MT_LINEAR) {
    weights = mt_alloc (cols, sizeof (float));
    mt_linear_weights (problem, a, coef, 0, cols, weights);
  }
  mt_parallel_for (count_slices (b, PANEL_ROWS), weights ? linear_sums : kernel_sums,
                   &(Sums){ problem, a, b, coef, weights, sums });
}
