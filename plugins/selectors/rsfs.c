/* Random subset feature selection. A column's relevance sums how much better than average the
 * random subsets scored that held it. Dummies, which are drawn alike but never reach the
 * classifier, show what relevance comes by chance. */
#include "common/citations.h"
#include "common/limits.h"
#include "common/sample.h"
#include <math.h>

enum { DUMMIES = 100, DUMMY_DRAWS = 10, BATCH = 250, PERIOD = 1000 };

/* A normal probability of 0.99. */
#define DEVIATIONS 2.326
/* It stops when the selection's size over a period varies by less than this share. */
#define STEADY 0.005

typedef struct {
  const MtConfig *classifier;
  int size, trials, rows;
} Rsfs;

static const MtParam params[] = {
  { MT_NODE (Rsfs, classifier), "{knn: {k: 3}}", .kind = MT_CLASSIFIER,
    .help = "Scores each subset on validation samples" },
  { MT_INT (Rsfs, size), "auto", .min = 1, .max = 1e6, .words = "auto",
    .help = "Columns drawn for a trial; auto is the square root of their number" },
  { MT_INT (Rsfs, trials), "300000", .min = 1, .max = 1e9,
    .help = "The most trials; it stops sooner once the selection is steady" },
  { MT_INT (Rsfs, rows), "512", .min = 20, .max = 1e9,
    .help = "The most rows that a trial trains on; it scores half as many" },
  { 0 },
};

typedef struct {
  size_t cols;
  double *relevance; /* of the columns, then of the dummies */
  size_t *stamps;    /* the last trial that drew each */
  size_t trials;
  double sizes, squared_sizes; /* of the selection, over this period */
} Tally;

static size_t
count_relevant (const Tally *tally)
{
  const double *dummies = tally->relevance + tally->cols;
  double sum = 0, squares = 0;
  size_t count = 0;

  for (size_t d = 0; d < DUMMIES; d++) {
    sum += dummies[d];
    squares += dummies[d] * dummies[d];
  }
  double bar =
      sum / DUMMIES + DEVIATIONS * sqrt (fmax (squares - sum * sum / DUMMIES, 0) / (DUMMIES - 1));

  for (size_t j = 0; j < tally->cols; j++)
    count += tally->relevance[j] > bar;
  return count;
}

static void
credit (Tally *tally, size_t entry, double amount)
{
  if (tally->stamps[entry] != tally->trials)
    tally->relevance[entry] += amount;
  tally->stamps[entry] = tally->trials;
}

/* Each is compared with the mean of its batch, since batches score on different rows. */
static void
add_batch (Tally *tally, const MtTrials *trials, const double *scores, MtRandom *random)
{
  double mean = 0;

  for (size_t t = 0; t < trials->count; t++)
    mean += scores[t] / (double) trials->count;
  for (size_t t = 0; t < trials->count; t++) {
    tally->trials++;
    for (size_t i = 0; i < trials->size; i++)
      credit (tally, trials->columns[t * trials->size + i], scores[t] - mean);
    for (size_t i = 0; i < DUMMY_DRAWS; i++)
      credit (tally, tally->cols + mt_random_below (random, DUMMIES), scores[t] - mean);
    double size = (double) count_relevant (tally);

    tally->sizes += size;
    tally->squared_sizes += size * size;
  }
}

static gboolean
is_steady (Tally *tally)
{
  if (tally->trials % PERIOD)
    return FALSE;
  double mean = tally->sizes / PERIOD, variance = tally->squared_sizes / PERIOD - mean * mean;

  tally->sizes = tally->squared_sizes = 0;
  return mean > 0 && variance <= STEADY * STEADY * mean * mean;
}

/* On a fresh sample of each holdout. They are scored together, since one alone can lack a class. */
static gboolean
score_batch (const Rsfs *rsfs, const MtTraining *training, const MtTrials *trials, MtRandom *random,
             double *scores, GError **error)
{
  size_t count = training->n_holdouts, each = MAX ((size_t) rsfs->rows / 2 / count, 1);
  g_autoptr (GPtrArray) samples = g_ptr_array_new_with_free_func ((GDestroyNotify) mt_sample_free);
  g_autofree MtHoldout *sampled = g_new (MtHoldout, count);

  for (size_t h = 0; h < count; h++) {
    const MtHoldout *whole = &training->holdouts[h];
    MtTraining held_out = {
      .shape = training->shape, .rows = whole->x->rows, .x = whole->x, .labels = whole->labels
    };
    MtSample *trained =
        mt_sample_new (whole->training, MIN ((size_t) rsfs->rows, whole->training->rows), random);
    MtSample *scored = mt_sample_new (&held_out, MIN (each, held_out.rows), random);

    g_ptr_array_add (samples, trained);
    g_ptr_array_add (samples, scored);
    sampled[h] = (MtHoldout){ &trained->training, scored->x, scored->labels };
  }
  g_autoptr (MtSubset) subset = mt_subset_new (rsfs->classifier, sampled, count, training->metric);

  return mt_subset_try (subset, trials, scores, error);
}

static gboolean
rsfs_check (const void *parameters, const MtShape *in, size_t rows, size_t *cols, GError **error)
{
  return mt_check_columns ("size", ((const Rsfs *) parameters)->size, in, error);
}

static gboolean
rsfs_fit (const void *parameters, const MtTraining *training, MtState *state, GError **error)
{
  const Rsfs *rsfs = parameters;
  size_t cols = training->x->cols;
  size_t size =
      rsfs->size == MT_AUTO ? (size_t) lround (sqrt ((double) cols)) : (size_t) rsfs->size;
  g_autofree double *relevance = g_new0 (double, cols + DUMMIES);
  g_autofree size_t *stamps = g_new0 (size_t, cols + DUMMIES);
  g_autofree guint32 *columns = g_new (guint32, BATCH * size);
  MtRandom random = mt_random_stream (training->seed, 0);
  Tally tally = { cols, relevance, stamps };

  do {
    MtTrials trials = { MIN (BATCH, rsfs->trials - tally.trials), size, columns };
    double scores[BATCH];

    for (size_t i = 0; i < trials.count * size; i++)
      columns[i] = mt_random_below (&random, cols);
    if (!score_batch (rsfs, training, &trials, &random, scores, error))
      return FALSE;
    add_batch (&tally, &trials, scores, &random);
  } while (tally.trials < (size_t) rsfs->trials && !is_steady (&tally));
  mt_ranking_set_top (state, relevance, cols, count_relevant (&tally));
  return TRUE;
}

static const MtNodeClass rsfs_class = {
  .size = sizeof (MtNodeClass),
  .name = "rsfs",
  .kind = MT_SELECTOR,
  .version = 1,
  .traits = MT_USES_LABELS | MT_VALIDATES | MT_FINDS_SET | MT_WANTS_STANDARD,
  .summary = "Random subset feature selection around any classifier",
  .method = "Features were chosen by their relevance in random subsets, by the validation score of "
            "{classifier} (kept: {keep}).",
  .citation = MT_POHJALAINEN_CITATION,
  .params = params,
  .params_size = sizeof (Rsfs),
  .check = rsfs_check,
  .fit = rsfs_fit,
};

MT_PLUGIN_NODES (&rsfs_class);
