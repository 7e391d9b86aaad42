/* Minimum redundancy, maximum relevance (Peng, Long and Ding 2005).
 *
 * Each round adds the column with the highest I(column; label) less its mean I(column; chosen
 * column), where I is mutual information. Columns are first cut into three levels. */
#include <math.h>
#include <microtome.h>

enum { LEVELS = 3 };

typedef struct {
  int count;
  double threshold;
} Mrmr;

static const MtParam table[] = {
  { MT_INT (Mrmr, count), "100", .min = 1, .max = 100000,
    .help = "Columns to rank; the others follow in their own order" },
  { MT_REAL (Mrmr, threshold), "0.5", .min = 0, .max = 3,
    .help = "Standard deviations from the mean at which a value is low or high" },
  { 0 },
};

typedef struct {
  const MtTraining *training;
  double threshold;
  guint32 *levels; /* column after column */
  double *relevance, *redundancy;
  size_t newest; /* of the chosen columns */
} Search;

/* In bits. @others are below @kinds. */
static double
information (const guint32 *levels, const guint32 *others, size_t kinds, size_t rows)
{
  g_autofree double *joint = g_new0 (double, (LEVELS + 1) * kinds);
  double *of_others = joint + LEVELS * kinds, of_levels[LEVELS] = { 0 }, sum = 0;

  for (size_t i = 0; i < rows; i++) {
    joint[levels[i] * kinds + others[i]]++;
    of_levels[levels[i]]++;
    of_others[others[i]]++;
  }
  for (size_t cell = 0; cell < LEVELS * kinds; cell++)
    if (joint[cell] > 0)
      sum += joint[cell] * log2 (joint[cell] * (double) rows /
                                 (of_levels[cell / kinds] * of_others[cell % kinds]));
  return sum / (double) rows;
}

static void
prepare_column (size_t column, void *data)
{
  const Search *search = data;
  const MtTraining *training = search->training;
  float *const *x = training->x->row;
  size_t rows = training->rows;
  guint32 *levels = &search->levels[column * rows];
  double mean = 0, variance = 0;

  for (size_t i = 0; i < rows; i++)
    mean += x[i][column];
  mean /= (double) rows;
  for (size_t i = 0; i < rows; i++)
    variance += (x[i][column] - mean) * (x[i][column] - mean) / (double) rows;

  double band = search->threshold * sqrt (variance);

  for (size_t i = 0; i < rows; i++)
    levels[i] = (x[i][column] >= mean - band) + (x[i][column] > mean + band);
  search->relevance[column] = information (levels, training->labels, training->shape.classes, rows);
}

static void
add_redundancy (size_t column, void *data)
{
  const Search *search = data;
  size_t rows = search->training->rows;

  search->redundancy[column] += information (&search->levels[column * rows],
                                             &search->levels[search->newest * rows], LEVELS, rows);
}

static gboolean
fit (const void *params, const MtTraining *training, MtState *state, GError **error)
{
  const Mrmr *self = params;
  size_t cols = training->shape.cols, count = MIN ((size_t) self->count, cols);
  g_autofree guint32 *levels = mt_alloc (cols, training->rows * sizeof *levels);
  g_autofree guint32 *order = g_new (guint32, count);
  g_autofree double *relevance = g_new (double, cols), *redundancy = g_new0 (double, cols);
  g_autofree double *scores = g_new (double, count);
  Search search = { training, self->threshold, levels, relevance, redundancy };

  mt_parallel_for (cols, prepare_column, &search);
  for (size_t round = 0; round < count; round++) {
    scores[round] = -INFINITY;
    for (size_t j = 0; j < cols; j++) {
      double score = relevance[j] - redundancy[j] / (double) MAX (round, 1);

      if (score > scores[round]) {
        scores[round] = score;
        search.newest = j;
      }
    }
    order[round] = search.newest;
    relevance[search.newest] = -INFINITY;
    mt_parallel_for (cols, add_redundancy, &search);
  }
  mt_ranking_set (state, &(MtRanking){ count, order, scores, count });
  return TRUE;
}

static const MtNodeClass mrmr_class = {
  .size = sizeof (MtNodeClass),
  .name = "mrmr",
  .kind = MT_SELECTOR,
  .version = 1,
  .traits = MT_USES_LABELS,
  .summary = "Columns that tell much about the label, and little about each other",
  .method = "Features were ranked by minimum redundancy and maximum relevance, after cutting each "
            "into three levels at {threshold} standard deviations from its mean.",
  .citation = "Peng, Long and Ding (2005). Feature selection based on mutual information. IEEE "
              "Transactions on Pattern Analysis and Machine Intelligence 27(8).",
  .params = table,
  .params_size = sizeof (Mrmr),
  .fit = fit,
};

MT_PLUGIN_NODES (&mrmr_class);
