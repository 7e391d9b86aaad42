/* Every metric is 1 less a weighted sum of losses, one for each cell: a class in a repeat. For the
 * accuracies a loss counts wrong cases; for the AUC, pairs that are out of order. So each variant
 * is boiled down to the cases that can add to a loss, and these are walked for many draws at once.
 */
#include "evaluate/bootstrap.h"
#include "score/metrics.h"
#include "score/roc.h"
#include <math.h>
#include <microtome/random.h>

/* A block's draws, and then what each left out. */
enum { BLOCK = 16, LANES = 2 * BLOCK };
G_STATIC_ASSERT (MT_DRAWS % BLOCK == 0);

typedef struct {
  float lane[LANES];
} Weights;

typedef struct {
  double lane[LANES];
} Shares;

/* In ascending order of probability, a negative loses to every positive before it. A positive is
 * listed on both sides of its ties, with half its weight each time. */
typedef struct {
  guint32 cluster : 31, positive : 1;
} Step;

typedef struct {
  const MtCases *cases;
  MtMetric metric;
  const MtMatrix *const *probabilities;
  size_t count, cells;
  guint64 seed;
  GArray **walks; /* Step: for each variant, for each cell */
  MtDraws *draws;
} Bootstrap;

static void
list_wrong_cases (GArray **walks, const guint32 *labels, const guint32 *clusters,
                  const MtMatrix *rows)
{
  for (size_t i = 0; i < rows->rows; i++)
    if (mt_most_probable (rows->row[i], rows->cols) != labels[i])
      g_array_append_vals (walks[labels[i]], &(Step){ clusters[i], FALSE }, 1);
}

static void
list_ordered_cases (GArray *walk, guint32 class, const guint32 *labels, const guint32 *clusters,
                    const MtMatrix *rows)
{
  g_autoptr (MtRoc) roc = mt_roc_new (labels, rows, class);
  g_autofree struct {
    guint32 before, negatives, after;
  } *next = g_malloc0_n (roc->bands, sizeof *next);
  guint32 length = 0;

  /* The negatives of band 0 lose to none. */
  for (size_t b = 1; b < roc->bands; b++) {
    next[b].before = length;
    next[b].negatives = length += roc->positive[b];
    next[b].after = length += roc->negative[b];
    length += roc->positive[b];
  }
  g_array_set_size (walk, length);
  for (size_t i = 0; i < rows->rows; i++) {
    guint32 b = roc->band[i];
    Step step = { clusters[i], labels[i] == class };

    if (step.positive)
      g_array_index (walk, Step, next[b].after++) = step;
    if (b > 0)
      g_array_index (walk, Step, step.positive ? next[b].before++ : next[b].negatives++) = step;
  }
}

static void
list_walks (size_t variant, void *data)
{
  const Bootstrap *self = data;
  const MtCases *cases = self->cases;

  for (size_t r = 0; r < cases->splits->repeats; r++) {
    GArray **walks = self->walks + variant * self->cells + r * cases->classes;
    MtSpan span = mt_cases_of_repeat (cases, r);
    MtMatrix rows = mt_matrix_slice (self->probabilities[variant], span.first, span.count);
    const guint32 *labels = cases->labels + span.first, *clusters = cases->clusters + span.first;

    for (guint32 c = 0; c < cases->classes; c++) {
      walks[c] = g_array_new (FALSE, FALSE, sizeof (Step));
      if (self->metric == MT_AUC)
        list_ordered_cases (walks[c], c, labels, clusters, &rows);
    }
    if (self->metric != MT_AUC)
      list_wrong_cases (walks, labels, clusters, &rows);
  }
}

void
mt_bootstrap_draw (size_t clusters, guint64 seed, size_t number, guint32 *counts)
{
  MtRandom random = mt_random_stream (~seed, number); /* apart from the splits' streams */

  for (size_t i = 0; i < clusters; i++)
    counts[mt_random_below (&random, clusters)]++;
}

static Weights *
draw_block (const Bootstrap *self, size_t block)
{
  size_t clusters = self->cases->n_clusters;
  Weights *weights = mt_alloc (clusters, sizeof *weights);
  /* A draw at a time, as its own counts stay in cache where the block's weights do not. */
  g_autofree guint32 *counts = g_new0 (guint32, BLOCK * clusters);

  for (size_t d = 0; d < BLOCK; d++)
    mt_bootstrap_draw (clusters, self->seed, block * BLOCK + d, counts + d * clusters);
  for (size_t i = 0; i < clusters; i++)
    for (size_t d = 0; d < BLOCK; d++) {
      weights[i].lane[d] = (float) (gint32) counts[d * clusters + i];
      weights[i].lane[BLOCK + d] = counts[d * clusters + i] == 0;
    }
  return weights;
}

/* What a unit of each class's loss takes from a repeat's score. FALSE if it has no score. */
static gboolean
share_out_repeat (const Bootstrap *self, const Weights *members, size_t lane, Shares *shares)
{
  size_t classes = self->cases->classes;
  double all = 0, present = 0;

  for (size_t c = 0; c < classes; c++) {
    all += members[c].lane[lane];
    present += members[c].lane[lane] > 0;
  }
  if (present < (self->metric == MT_AUC ? 2 : 1))
    return FALSE;
  for (size_t c = 0; c < classes; c++) {
    double size = members[c].lane[lane], rivals = self->metric == MT_AUC ? all - size : 1;

    if (size > 0)
      shares[c].lane[lane] = 1 / (self->metric == MT_ACCURACY ? all : present * size * rivals);
  }
  return TRUE;
}

/* Also counts the @repeats that have a score. */
static Shares *
share_out (const Bootstrap *self, const Weights *weights, Shares *repeats)
{
  const MtCases *cases = self->cases;
  Shares *shares = g_new0 (Shares, self->cells);

  for (size_t r = 0; r < cases->splits->repeats; r++) {
    g_autofree Weights *members = g_new0 (Weights, cases->classes);
    MtSpan span = mt_cases_of_repeat (cases, r);

    for (size_t i = span.first; i < span.first + span.count; i++)
      for (size_t l = 0; l < LANES; l++)
        members[cases->labels[i]].lane[l] += weights[cases->clusters[i]].lane[l];
    for (size_t l = 0; l < LANES; l++)
      repeats->lane[l] += share_out_repeat (self, members, l, shares + r * cases->classes);
  }
  return shares;
}

static Weights
count_wrong (const GArray *walk, const Weights *weights)
{
  Weights loss = { 0 };

  for (guint i = 0; i < walk->len; i++)
    for (size_t l = 0; l < LANES; l++)
      loss.lane[l] += weights[g_array_index (walk, Step, i).cluster].lane[l];
  return loss;
}

static Weights
count_disorder (const GArray *walk, const Weights *weights)
{
  Weights loss = { 0 }, passed = { 0 };

  for (guint i = 0; i < walk->len; i++) {
    Step step = g_array_index (walk, Step, i);
    const float *weight = weights[step.cluster].lane;

    if (step.positive)
      for (size_t l = 0; l < LANES; l++)
        passed.lane[l] += weight[l] / 2;
    else
      for (size_t l = 0; l < LANES; l++)
        loss.lane[l] += weight[l] * passed.lane[l];
  }
  return loss;
}

static void
score_block (size_t block, void *data)
{
  const Bootstrap *self = data;
  Shares repeats = { 0 };
  g_autofree Weights *weights = draw_block (self, block);
  g_autofree Shares *shares = share_out (self, weights, &repeats);

  for (size_t v = 0; v < self->count; v++) {
    Shares lost = { 0 };

    for (size_t cell = 0; cell < self->cells; cell++) {
      const GArray *walk = self->walks[v * self->cells + cell];
      Weights loss = (self->metric == MT_AUC ? count_disorder : count_wrong) (walk, weights);

      for (size_t l = 0; l < LANES; l++)
        lost.lane[l] += shares[cell].lane[l] * loss.lane[l];
    }
    for (size_t l = 0; l < LANES; l++) {
      double *scores = l < BLOCK ? self->draws[v].drawn : self->draws[v].left_out;

      scores[block * BLOCK + l % BLOCK] =
          repeats.lane[l] > 0 ? MAX (1 - lost.lane[l] / repeats.lane[l], 0) : NAN;
    }
  }
}

MtDraws *
mt_bootstrap (const MtCases *cases, MtMetric metric, const MtMatrix *const *probabilities,
              size_t count, guint64 seed)
{
  size_t cells = cases->splits->repeats * cases->classes;
  g_autofree GArray **walks = g_new (GArray *, count * cells);
  Bootstrap self = { cases, metric, probabilities, count, cells, seed, walks };

  self.draws = g_new (MtDraws, count);
  mt_parallel_for (count, list_walks, &self);
  mt_parallel_for (MT_DRAWS / BLOCK, score_block, &self);
  for (size_t i = 0; i < count * cells; i++)
    g_array_unref (walks[i]);
  return self.draws;
}
