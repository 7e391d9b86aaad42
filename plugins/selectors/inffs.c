/* Infinite feature selection (Roffo, Melzi and Cristani 2015): columns are the nodes of a graph
 * whose edges are heavy between spread-out, uncorrelated ones, and a column's score sums all the
 * paths that start at it. */
#include "common/order.h"
#include "common/product.h"
#include "selectors/unlabelled.h"
#include <cblas.h>
#include <math.h>

enum { DEPTH = 12 };

typedef struct {
  double alpha, factor;
} Inffs;

static const MtParam params[] = {
  { MT_REAL (Inffs, alpha), "0.5", .min = 0, .max = 1,
    .help = "Weight of spread against lack of correlation" },
  { MT_REAL (Inffs, factor), "0.9", .min = 0.01, .max = 0.999,
    .help = "How much of its weight a path keeps at each step" },
  { 0 },
};

typedef struct {
  const MtMatrix *x;
  const guint32 *sources;
  MtMatrix *ranks; /* a row for each column, centred and of unit length */
  double *spreads; /* standard deviations of the columns stretched to 0..1 */
} Columns;

static void
describe_column (size_t j, void *data)
{
  const Columns *columns = data;
  size_t rows = columns->x->rows;
  g_autofree MtOrdered *ordered = mt_order_column (columns->x, columns->sources[j]);
  double low = ordered[0].value, range = ordered[rows - 1].value - low, sum = 0, squares = 0;
  float *ranks = columns->ranks->row[j];

  for (size_t first = 0, end = 0; first < rows; first = end) {
    double stretched = (ordered[first].value - low) / range;

    while (end < rows && ordered[end].value == ordered[first].value)
      end++;
    for (size_t i = first; i < end; i++)
      ranks[ordered[i].row] = (float) (((double) (first + end) - (double) rows) / 2);
    sum += (double) (end - first) * stretched;
    squares += (double) (end - first) * stretched * stretched;
  }
  cblas_sscal (rows, 1 / cblas_snrm2 (rows, ranks, 1), ranks, 1);
  columns->spreads[j] = sqrt ((squares - sum * sum / (double) rows) / (double) rows);
}

static MtMatrix *
edge_weights (const Inffs *inffs, const MtMatrix *x, const MtVarying *varying)
{
  size_t cols = varying->cols;
  g_autoptr (MtMatrix) ranks = mt_matrix_new (cols, x->rows);
  g_autofree double *spreads = g_new (double, cols);
  MtMatrix *edges = mt_matrix_new (cols, cols);
  double least = INFINITY, most = 0;

  mt_parallel_for (cols, describe_column, &(Columns){ x, varying->sources, ranks, spreads });
  mt_gram (ranks, MT_FULL, edges);
  for (size_t j = 0; j < cols; j++) {
    least = MIN (least, spreads[j]);
    most = MAX (most, spreads[j]);
  }
  double scale = most - least > 1e-9 ? inffs->alpha / (most - least) : 0;

  for (size_t i = 0; i < cols; i++)
    for (size_t j = 0; j < cols; j++)
      edges->row[i][j] = (float) (scale * (MAX (spreads[i], spreads[j]) - least) +
                                  (1 - inffs->alpha) * MAX (1 - fabsf (edges->row[i][j]), 0));
  return edges;
}

static void
follow_edges (const double *in, double *out, size_t count, const void *data)
{
  const MtMatrix *edges = data;

  for (size_t i = 0; i < edges->rows; i++) {
    double sums[8] = { 0 };
    size_t j = 0;

    for (; j + 8 <= edges->cols; j += 8)
      for (size_t lane = 0; lane < 8; lane++)
        sums[lane] += edges->row[i][j + lane] * in[j + lane];
    for (out[i] = 0; j < edges->cols; j++)
      out[i] += edges->row[i][j] * in[j];
    for (size_t lane = 0; lane < 8; lane++)
      out[i] += sums[lane];
  }
}

/* Solves (I - rate A) s = 1 by conjugate gradients, and returns s - 1. */
static double *
sum_paths (const MtMatrix *edges, double rate)
{
  size_t n = edges->rows;
  g_autofree double *residual = g_new (double, 3 * n);
  double *direction = residual + n, *image = direction + n, *sums = g_new (double, n);
  double error = (double) n;

  for (size_t j = 0; j < n; j++) {
    residual[j] = direction[j] = 1;
    sums[j] = -1;
  }
  for (size_t step = 0; step < 2 * n && error > 1e-20; step++) {
    double before = error;

    follow_edges (direction, image, 1, edges);
    cblas_daxpby (n, 1, direction, 1, -rate, image, 1);
    double length = error / cblas_ddot (n, direction, 1, image, 1);

    cblas_daxpy (n, length, direction, 1, sums, 1);
    cblas_daxpy (n, -length, image, 1, residual, 1);
    error = cblas_ddot (n, residual, 1, residual, 1);
    cblas_daxpby (n, 1, residual, 1, error / before, direction, 1);
  }
  return sums;
}

static gboolean
inffs_fit (const void *parameters, const MtTraining *training, MtState *state, GError **error)
{
  const Inffs *inffs = parameters;
  g_autoptr (MtVarying) varying = mt_varying_new (training->x);
  g_autofree double *scores = NULL;

  if (varying->cols) {
    g_autoptr (MtMatrix) edges = edge_weights (inffs, training->x, varying);
    g_autofree double *start = mt_random_vectors (1, varying->cols);
    double largest = mt_leading_eigenvectors (&(MtOperator){ varying->cols, follow_edges, edges },
                                              start, 1, DEPTH);

    scores = sum_paths (edges, largest > 0 ? inffs->factor / largest : 0);
  }
  mt_varying_rank (varying, scores, NULL, state);
  return TRUE;
}

static const MtNodeClass inffs_class = {
  .size = sizeof (MtNodeClass),
  .name = "inffs",
  .kind = MT_SELECTOR,
  .version = 1,
  .summary =
      "Infinite feature selection: ranks spread-out, uncorrelated columns first, without labels",
  .method = "Features were ranked without labels by infinite feature selection (alpha {alpha}; "
            "kept: {keep}).",
  .citation = "Roffo G, Melzi S, Cristani M (2015). Infinite feature selection. ICCV, 4202-4210.",
  .params = params,
  .params_size = sizeof (Inffs),
  .check = mt_check_square,
  .fit = inffs_fit,
};

MT_PLUGIN_NODES (&inffs_class);
