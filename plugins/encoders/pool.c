/* The mean, the maximum or the deviation of each value over a sample's descriptors: the baseline
 * that a learned encoding has to beat. */
#include <math.h>
#include <microtome.h>

enum { MEAN, MAXIMUM, DEVIATION };

typedef struct {
  MtList statistics;
} Pool;

static const MtParam params[] = {
  { MT_FIELD (MT_PARAM_CHOICE, TRUE, Pool, statistics), "mean", .words = "mean max std",
    .help = "What to take of each value; several stand side by side" },
  { 0 },
};

typedef struct {
  double count;
  double values[]; /* the sums, then the sums of squares, then the maxima */
} Sums;

static gboolean
pool_check (const void *parameters, const MtShape *in, size_t rows, size_t *cols, GError **error)
{
  *cols = in->cols * ((const Pool *) parameters)->statistics.count;
  return TRUE;
}

static gboolean
pool_open (MtNode *node, GError **error)
{
  node->sums_size = sizeof (Sums) + 3 * node->in.cols * sizeof (double);
  return pool_check (node->params, &node->in, 0, &node->cols, error);
}

static void
pool_accumulate (const MtNode *node, void *state, const MtBlock *block)
{
  Sums *sums = state;
  size_t cols = node->in.cols;
  double *restrict sum = sums->values, *restrict squares = sum + cols,
                   *restrict highest = squares + cols;

  for (size_t j = 0; !sums->count && block->values.rows && j < cols; j++)
    highest[j] = block->values.row[0][j];
  for (size_t i = 0; i < block->values.rows; i++)
    for (size_t j = 0; j < cols; j++) {
      double value = block->values.row[i][j];

      sum[j] += value;
      squares[j] += value * value;
      highest[j] = MAX (highest[j], value);
    }
  sums->count += (double) block->values.rows;
}

static void
pool_merge (const MtNode *node, void *state, const void *other)
{
  Sums *sums = state;
  const Sums *more = other;
  size_t cols = node->in.cols;

  for (size_t j = 0; j < 2 * cols; j++)
    sums->values[j] += more->values[j];
  for (size_t j = 2 * cols; more->count && j < 3 * cols; j++)
    sums->values[j] = sums->count ? MAX (sums->values[j], more->values[j]) : more->values[j];
  sums->count += more->count;
}

static void
pool_finish (const MtNode *node, void *state, float *out)
{
  const MtList *statistics = &((const Pool *) node->params)->statistics;
  const Sums *sums = state;
  size_t cols = node->in.cols;
  double count = MAX (sums->count, 1);

  for (size_t k = 0; k < statistics->count; k++)
    for (size_t j = 0; j < cols; j++) {
      double mean = sums->values[j] / count,
             variance = sums->values[cols + j] / count - mean * mean;

      *out++ = (float) (statistics->ints[k] == MEAN      ? mean
                        : statistics->ints[k] == MAXIMUM ? sums->values[2 * cols + j]
                                                         : sqrt (MAX (variance, 0)));
    }
}

static const MtNodeClass pool_class = {
  .size = sizeof (MtNodeClass),
  .name = "pool",
  .kind = MT_ENCODER,
  .version = 1,
  .summary = "Mean, maximum or deviation of the descriptors",
  .method = "Each sample's descriptors were pooled by their {statistics}.",
  .params = params,
  .params_size = sizeof (Pool),
  .check = pool_check,
  .open = pool_open,
  .accumulate = pool_accumulate,
  .finish = pool_finish,
  .merge = pool_merge,
};

MT_PLUGIN_NODES (&pool_class);
