/* Multi-cluster feature selection (Cai, Zhang and He 2010): embeds the rows by the spectrum of
 * their neighbour graph, and asks the lasso which columns explain that embedding. */
#include "common/limits.h"
#include "selectors/lasso.h"
#include "selectors/unlabelled.h"
#include <cblas.h>
#include <math.h>

enum { DEPTH = 24, WIDTH_ROWS = 3000 };

typedef struct {
  int neighbours, clusters, nonzero;
} Mcfs;

static const MtParam params[] = {
  { MT_INT (Mcfs, neighbours), "5", .min = 1, .max = 100,
    .help = "Nearest rows that a row is joined to, or all if they are fewer" },
  { MT_INT (Mcfs, clusters), "5", .min = 1, .max = 1000,
    .help = "Dimensions of the embedding, or as many as the rows allow" },
  { MT_INT (Mcfs, nonzero), "auto", .min = 1, .max = 1e8, .words = "auto",
    .help = "The most columns in each regression; auto is half of them" },
  { 0 },
};

typedef struct {
  guint32 from, to;
  double weight;
} Edge;

typedef struct {
  size_t rows;
  GArray *edges; /* each pair once, with weights over the roots of both degrees */
  double *roots; /* of the degrees */
} Graph;

/* Among an even sample of the rows. */
static double
mean_distance (const MtVarying *varying)
{
  enum { STRIP = 128 };
  size_t count = MIN (varying->rows, WIDTH_ROWS), cols = varying->cols;
  g_autofree float *rows = g_new (float, count *cols), *squares = g_new (float, count);
  g_autofree float *dots = g_new (float, STRIP *count);
  double sum = 0;

  for (size_t i = 0; i < count; i++) {
    const float *row =
        memcpy (rows + i * cols, varying->x->row[i * varying->rows / count], cols * sizeof (float));

    squares[i] = cblas_sdot (cols, row, 1, row, 1);
  }
  for (size_t first = 0; first < count; first += STRIP) {
    size_t end = MIN (first + STRIP, count);

    cblas_sgemm (CblasRowMajor, CblasNoTrans, CblasTrans, end - first, end, cols, 1,
                 rows + first * cols, cols, rows, cols, 0, dots, count);
    for (size_t i = first; i < end; i++)
      for (size_t j = 0; j < i; j++)
        sum += sqrtf (fmaxf (squares[i] + squares[j] - 2 * dots[(i - first) * count + j], 0));
  }
  return sum / ((double) count * (double) (count - 1) / 2);
}

static gboolean
is_among (const MtNeighbour *neighbours, size_t k, size_t row)
{
  while (k-- > 0)
    if (neighbours[k].row == row)
      return TRUE;
  return FALSE;
}

static void
join_neighbours (Graph *graph, const MtVarying *varying, size_t k)
{
  g_autofree MtNeighbour *neighbours = mt_varying_neighbours (varying, k);
  double width = fmax (mean_distance (varying), G_MINFLOAT);

  for (size_t i = 0; k > 0 && i < graph->rows * k; i++) {
    /* The floor leaves a far outlier a degree to divide by. */
    Edge edge = { i / k, neighbours[i].row,
                  exp (-fmin (neighbours[i].distance / (2 * width * width), 20)) };

    if (edge.to < edge.from && is_among (neighbours + edge.to * k, k, edge.from))
      continue;
    g_array_append_val (graph->edges, edge);
    graph->roots[edge.from] += edge.weight;
    graph->roots[edge.to] += edge.weight;
  }
  for (size_t i = 0; i < graph->rows; i++)
    graph->roots[i] = sqrt (graph->roots[i]);
  for (Edge *e = (Edge *) graph->edges->data; e < (Edge *) graph->edges->data + graph->edges->len;
       e++)
    e->weight /= graph->roots[e->from] * graph->roots[e->to];
}

/* The normalised graph plus 1, so that no eigenvalue is negative; the trivial one becomes 0. */
static void
spread_along_edges (const double *in, double *out, size_t count, const void *data)
{
  const Graph *graph = data;
  const Edge *edges = (const Edge *) graph->edges->data;
  size_t rows = graph->rows;
  double square = cblas_ddot (rows, graph->roots, 1, graph->roots, 1);

  for (; count-- > 0; in += rows, out += rows) {
    memcpy (out, in, rows * sizeof *out);
    cblas_daxpy (rows, -2 * cblas_ddot (rows, graph->roots, 1, in, 1) / square, graph->roots, 1,
                 out, 1);
    for (const Edge *e = edges; e < edges + graph->edges->len; e++) {
      out[e->from] += e->weight * in[e->to];
      out[e->to] += e->weight * in[e->from];
    }
  }
}

static double *
embed (const Mcfs *mcfs, const MtVarying *varying, size_t count)
{
  size_t rows = varying->rows;
  g_autoptr (GArray) edges = g_array_new (FALSE, FALSE, sizeof (Edge));
  g_autofree double *roots = g_new0 (double, rows);
  double *vectors = mt_random_vectors (count, rows);
  Graph graph = { rows, edges, roots };

  join_neighbours (&graph, varying, MIN ((size_t) mcfs->neighbours, rows - 1));
  mt_leading_eigenvectors (&(MtOperator){ rows, spread_along_edges, &graph }, vectors, count,
                           DEPTH);
  for (size_t k = 0; k < count; k++)
    for (size_t i = 0; i < rows; i++)
      vectors[k * rows + i] /= roots[i];
  return vectors;
}

typedef struct {
  MtDesign design;
  const double *embedding;
  size_t most;
  double *coefficients, *correlations; /* a row for each dimension */
} Regressions;

static void
regress (size_t k, void *data)
{
  const Regressions *r = data;

  mt_lasso (&r->design, r->embedding + k * r->design.rows, r->most,
            r->coefficients + k * r->design.cols, r->correlations + k * r->design.cols);
}

/* Into the first of @count rows. */
static void
take_largest (double *values, size_t count, size_t cols)
{
  for (size_t i = 0; i < count * cols; i++)
    values[i % cols] = fmax (fabs (values[i % cols]), fabs (values[i]));
}

static gboolean
mcfs_check (const void *parameters, const MtShape *in, size_t rows, size_t *cols, GError **error)
{
  return mt_check_square (parameters, in, rows, cols, error) &&
         mt_check_columns ("nonzero", ((const Mcfs *) parameters)->nonzero, in, error);
}

static gboolean
mcfs_fit (const void *parameters, const MtTraining *training, MtState *state, GError **error)
{
  const Mcfs *mcfs = parameters;
  g_autoptr (MtVarying) varying = mt_varying_new (training->x);
  size_t rows = varying->rows, cols = varying->cols,
         count = MIN ((size_t) mcfs->clusters, rows - 1);
  g_autofree double *coefficients = g_new (double, count *cols),
                    *correlations = g_new (double, count *cols);

  if (cols) {
    g_autofree double *embedding = embed (mcfs, varying, count), *x = mt_varying_doubles (varying);
    g_autofree double *gram = cols <= rows ? mt_alloc (cols * cols, sizeof (double)) : NULL;
    size_t most = mcfs->nonzero == MT_AUTO ? (cols + 1) / 2 : (size_t) mcfs->nonzero;

    if (gram)
      cblas_dgemm (CblasRowMajor, CblasTrans, CblasNoTrans, cols, cols, rows, 1, x, cols, x, cols,
                   0, gram, cols);
    mt_parallel_for (
        count, regress,
        &(Regressions){ { rows, cols, x, gram }, embedding, most, coefficients, correlations });
    take_largest (coefficients, count, cols);
    take_largest (correlations, count, cols);
  }
  mt_varying_rank (varying, coefficients, correlations, state);
  return TRUE;
}

static const MtNodeClass mcfs_class = {
  .size = sizeof (MtNodeClass),
  .name = "mcfs",
  .kind = MT_SELECTOR,
  .version = 1,
  .summary = "Multi-cluster feature selection, without labels",
  .method = "Features were ranked without labels by multi-cluster feature selection ({neighbours} "
            "neighbours, {clusters} clusters; kept: {keep}).",
  .citation = "Cai D, Zhang C, He X (2010). Unsupervised feature selection for multi-cluster data. "
              "KDD, 333-342.",
  .params = params,
  .params_size = sizeof (Mcfs),
  .check = mcfs_check,
  .fit = mcfs_fit,
};

MT_PLUGIN_NODES (&mcfs_class);
