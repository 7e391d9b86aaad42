/* The HEp-2 paper's hybrid of filters (its Algorithm 1). Rank positions are cut into blocks that
 * halve in size. It starts with the columns that every filter puts in the first block, and then,
 * block by block, tries each column that at least two filters put there. */
#include "common/citations.h"
#include <microtome.h>

typedef struct {
  MtList filters;
  const MtConfig *classifier;
} Hybrid;

static const MtParam params[] = {
  { MT_NODES (Hybrid, filters), "[chi2, anova, info-gain, dependency]", .kind = MT_SELECTOR,
    .help = "The selectors whose rankings vote" },
  { MT_NODE (Hybrid, classifier), "{svm: {kernel: rbf}}", .kind = MT_CLASSIFIER,
    .help = "Scores each set on validation samples" },
  { 0 },
};

typedef struct {
  guint32 column, votes;
  size_t summed_ranks;
  gboolean kept;
} Candidate;

typedef struct {
  size_t cols, filters;
  guint32 *ranks; /* by column and filter */
  Candidate *candidates;
  GArray *order, *scores;
} Vote;

static gboolean
rank_by_filters (const Hybrid *hybrid, const MtTraining *training, Vote *vote, GError **error)
{
  for (size_t f = 0; f < vote->filters; f++) {
    g_autoptr (MtNode) filter = mt_node_fit (hybrid->filters.nodes[f], training, error);

    if (!filter)
      return FALSE;
    MtRanking ranking = mt_ranking_get (filter->state);

    for (size_t j = 0; j < vote->cols; j++)
      vote->ranks[j * vote->filters + f] = vote->cols;
    for (size_t r = 0; r < ranking.count; r++)
      vote->ranks[ranking.order[r] * vote->filters + f] = r;
  }
  for (size_t j = 0; j < vote->cols; j++) {
    vote->candidates[j].column = j;
    for (size_t f = 0; f < vote->filters; f++)
      vote->candidates[j].summed_ranks += vote->ranks[j * vote->filters + f];
  }
  return TRUE;
}

static int
most_promising_first (const void *a, const void *b)
{
  const Candidate *first = a, *second = b;

  if (first->votes != second->votes)
    return first->votes > second->votes ? -1 : 1;
  if (first->summed_ranks != second->summed_ranks)
    return first->summed_ranks < second->summed_ranks ? -1 : 1;
  return first->column < second->column ? -1 : 1;
}

/* For the ranks from @first up to @end. */
static void
count_votes (Vote *vote, size_t first, size_t end)
{
  for (Candidate *c = vote->candidates; c < vote->candidates + vote->cols; c++) {
    const guint32 *ranks = vote->ranks + c->column * vote->filters;

    c->votes = 0;
    for (size_t f = 0; f < vote->filters; f++)
      c->votes += ranks[f] >= first && ranks[f] < end;
  }
  qsort (vote->candidates, vote->cols, sizeof *vote->candidates, most_promising_first);
}

/* Its score in the ranking is the share of columns that it lies ahead of, on average. */
static void
enter (Vote *vote, Candidate *candidate)
{
  double score = 1 - (double) candidate->summed_ranks / (double) (vote->filters * vote->cols);

  candidate->kept = TRUE;
  g_array_append_val (vote->order, candidate->column);
  g_array_append_val (vote->scores, score);
}

static gboolean
choose (Vote *vote, MtSubset *subset, GError **error)
{
  const Candidate *end = vote->candidates + vote->cols;
  double best = 0, score;

  for (size_t first = 0, next; first < vote->cols; first = next) {
    next = first + (vote->cols - first + 1) / 2;
    count_votes (vote, first, next);
    for (Candidate *c = vote->candidates; !first && c < end && c->votes == vote->filters; c++) {
      enter (vote, c);
      mt_subset_add (subset, &c->column, 1);
    }
    if (!first && vote->order->len && !mt_subset_try (subset, &(MtTrials){ 1 }, &best, error))
      return FALSE;
    for (Candidate *c = vote->candidates; c < end && c->votes >= MIN (vote->filters, 2); c++) {
      if (c->kept)
        continue;
      if (!mt_subset_try (subset, &(MtTrials){ 1, 1, &c->column }, &score, error))
        return FALSE;
      if (score > best + MT_SAME_SCORE) {
        best = score;
        enter (vote, c);
        mt_subset_add (subset, &c->column, 1);
      }
    }
  }
  return TRUE;
}

static gboolean
hybrid_check (const void *parameters, const MtShape *in, size_t rows, size_t *cols, GError **error)
{
  return ((const Hybrid *) parameters)->filters.count ||
         mt_refuse (error, "filters is empty; name some, such as [chi2, anova]");
}

static gboolean
hybrid_fit (const void *parameters, const MtTraining *training, MtState *state, GError **error)
{
  const Hybrid *hybrid = parameters;
  size_t cols = training->x->cols;
  g_autofree guint32 *ranks = g_new (guint32, cols * hybrid->filters.count);
  g_autofree Candidate *candidates = g_new0 (Candidate, cols);
  g_autoptr (GArray) order = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) scores = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (MtSubset) subset = mt_subset_new (hybrid->classifier, training->holdouts,
                                               training->n_holdouts, training->metric);
  Vote vote = { cols, hybrid->filters.count, ranks, candidates, order, scores };
  /* Inner folds each validate on rows of the others, so no one of them can rank for all. */
  const MtTraining *ranked = training->n_holdouts == 1 ? training->holdouts->training : training;

  if (!rank_by_filters (hybrid, ranked, &vote, error) || !choose (&vote, subset, error))
    return FALSE;
  size_t chosen = order->len;

  count_votes (&vote, 0, 0);
  for (size_t j = 0; j < cols; j++)
    if (!candidates[j].kept)
      enter (&vote, &candidates[j]);
  mt_ranking_set (state,
                  &(MtRanking){ cols, (guint32 *) order->data, (double *) scores->data, chosen });
  return TRUE;
}

static const MtNodeClass hybrid_class = {
  .size = sizeof (MtNodeClass),
  .name = "hybrid",
  .kind = MT_SELECTOR,
  .version = 1,
  .traits = MT_USES_LABELS | MT_VALIDATES | MT_FINDS_SET | MT_WANTS_STANDARD,
  .summary = "Keeps the columns that several filters agree on and that raise the validation score",
  .method = "Features on which the filters {filters} agreed were kept if they raised the "
            "validation score of {classifier} (kept: {keep}).",
  .citation = MT_HEP2_CITATION,
  .params = params,
  .params_size = sizeof (Hybrid),
  .check = hybrid_check,
  .fit = hybrid_fit,
};

MT_PLUGIN_NODES (&hybrid_class);
