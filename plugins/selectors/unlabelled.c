#include "selectors/unlabelled.h"
#include "common/moments.h"
#include <math.h>

enum { MOST_SQUARE_SIDE = 16384 };

MtVarying *
mt_varying_new (const MtMatrix *x)
{
  g_autofree double *means = mt_column_means (x), *scales = mt_column_variances (x, means);
  MtVarying varying = { x->rows, 0, g_new (guint32, x->cols) };

  for (size_t j = 0; j < x->cols; j++)
    if (scales[j] > 0) {
      scales[j] = 1 / sqrt (scales[j]);
      varying.sources[varying.cols++] = j;
    }
  varying.x = mt_matrix_new (x->rows, varying.cols);
  for (size_t i = 0; i < x->rows; i++)
    for (size_t j = 0; j < varying.cols; j++) {
      size_t source = varying.sources[j];

      varying.x->row[i][j] = (float) ((x->row[i][source] - means[source]) * scales[source]);
    }
  return g_memdup2 (&varying, sizeof varying);
}

void
mt_varying_free (MtVarying *varying)
{
  mt_matrix_free (varying->x);
  g_free (varying->sources);
  g_free (varying);
}

double *
mt_varying_doubles (const MtVarying *varying)
{
  double *values = mt_alloc (varying->rows * varying->cols, sizeof (double));

  for (size_t i = 0; i < varying->rows * varying->cols; i++)
    values[i] = varying->x->row[0][i];
  return values;
}

typedef struct {
  const MtMatrix *x;
  const float *origin;
  size_t k;
  MtNeighbour *neighbours;
} Graph;

static void
join_block (size_t block, void *data)
{
  const Graph *graph = data;
  size_t first = block * MT_BLOCK_ROWS, k = graph->k;
  MtMatrix samples = mt_matrix_slice (graph->x, first, MT_BLOCK_ROWS);
  g_autofree MtNeighbour *nearest = mt_find_nearest (&samples, graph->x, graph->origin, k + 1);

  for (size_t i = 0; i < samples.rows; i++)
    for (size_t from = 0, to = 0; to < k; from++)
      if (nearest[i * (k + 1) + from].row != first + i)
        graph->neighbours[(first + i) * k + to++] = nearest[i * (k + 1) + from];
}

MtNeighbour *
mt_varying_neighbours (const MtVarying *varying, size_t k)
{
  g_autofree float *origin = g_new0 (float, varying->cols);
  Graph graph = { varying->x, origin, k, g_new (MtNeighbour, varying->rows * k) };

  mt_parallel_for ((varying->rows + MT_BLOCK_ROWS - 1) / MT_BLOCK_ROWS, join_block, &graph);
  return graph.neighbours;
}

typedef struct {
  double score, tie_break;
  guint32 column;
} Scored;

static int
best_first (const void *a, const void *b)
{
  const Scored *first = a, *second = b;

  if (first->score != second->score)
    return first->score > second->score ? -1 : 1;
  if (first->tie_break != second->tie_break)
    return first->tie_break > second->tie_break ? -1 : 1;
  return first->column < second->column ? -1 : 1;
}

void
mt_varying_rank (const MtVarying *varying, const double *scores, const double *tie_breaks,
                 MtState *state)
{
  g_autofree Scored *scored = g_new (Scored, varying->cols + 1);
  g_autofree guint32 *order = g_new (guint32, varying->cols);
  g_autofree double *ranked = g_new (double, varying->cols);

  for (size_t j = 0; j < varying->cols; j++)
    scored[j] = (Scored){ scores[j], tie_breaks ? tie_breaks[j] : 0, varying->sources[j] };
  qsort (scored, varying->cols, sizeof *scored, best_first);
  for (size_t j = 0; j < varying->cols; j++) {
    order[j] = scored[j].column;
    ranked[j] = scored[j].score;
  }
  mt_ranking_set (state, &(MtRanking){ varying->cols, order, ranked });
}

gboolean
mt_check_square (const void *params, const MtShape *in, size_t rows, size_t *cols, GError **error)
{
  return in->cols <= MOST_SQUARE_SIDE ||
         mt_refuse (
             error,
             "it gets %zu columns, and the limit is %d; put a filter such as anova before it",
             in->cols, MOST_SQUARE_SIDE);
}
