/* Sequential forward selection: each round adds the column that scores best with those before. */
#include "common/citations.h"
#include "common/sample.h"

typedef struct {
  const MtConfig *classifier;
  int patience;
} Sfs;

static const MtParam params[] = {
  { MT_NODE (Sfs, classifier), "knn", .kind = MT_CLASSIFIER,
    .help = "Scores each set on validation samples" },
  { MT_INT (Sfs, patience), "0", .min = 0, .max = 1e6,
    .help = "Additions in a row that may fail to beat the best score" },
  { 0 },
};

/* The validation rows of a lone holdout, to train on; NULL if they lack a class. Inner folds need
 * no such turn, since they predict every row already. */
static MtSample *
turn_around (const MtTraining *training)
{
  const MtHoldout *holdout = training->holdouts;
  g_autofree gboolean *present = g_new0 (gboolean, training->shape.classes);
  MtTraining reverse = { .shape = training->shape,
                         .rows = holdout->x->rows,
                         .x = holdout->x,
                         .labels = holdout->labels,
                         .seed = training->seed };
  size_t classes = 0;

  for (size_t i = 0; i < reverse.rows; i++)
    classes += !present[reverse.labels[i]]++;
  if (training->n_holdouts > 1 || classes < training->shape.classes)
    return NULL;
  return mt_sample_new (&reverse, reverse.rows, &(MtRandom){ 0 });
}

static gboolean
search (const Sfs *sfs, const MtTraining *training, MtSubset *subset, MtState *state,
        GError **error)
{
  size_t cols = training->x->cols, count = 0, chosen = 0;
  /* The columns that have entered, and then the others in ascending order. */
  g_autofree guint32 *order = g_new (guint32, cols);
  g_autofree double *scores = g_new0 (double, cols);
  gboolean settled = FALSE;

  for (size_t j = 0; j < cols; j++)
    order[j] = j;
  for (; count < cols && (training->wanted ? count < training->wanted : !settled); count++) {
    size_t best = count;

    if (!mt_subset_try (subset, &(MtTrials){ cols - count, 1, order + count }, scores + count,
                        error))
      return FALSE;
    for (size_t j = count + 1; j < cols; j++)
      if (scores[j] > scores[best] + MT_SAME_SCORE)
        best = j;
    guint32 column = order[best];

    memmove (order + count + 1, order + count, (best - count) * sizeof *order);
    order[count] = column;
    scores[count] = scores[best];
    mt_subset_add (subset, &column, 1);
    if (!settled && (!chosen || scores[count] > scores[chosen - 1] + MT_SAME_SCORE))
      chosen = count + 1;
    settled |= count + 1 - chosen > (size_t) sfs->patience;
  }
  mt_ranking_set (state, &(MtRanking){ count, order, scores, chosen });
  return TRUE;
}

static gboolean
sfs_fit (const void *parameters, const MtTraining *training, MtState *state, GError **error)
{
  const Sfs *sfs = parameters;
  g_autoptr (MtSample) reverse = turn_around (training);
  const MtTraining *first = training->holdouts->training;
  MtHoldout both[] = { training->holdouts[0],
                       { reverse ? &reverse->training : NULL, first->x, first->labels } };
  g_autoptr (MtSubset) subset =
      mt_subset_new (sfs->classifier, reverse ? both : training->holdouts,
                     reverse ? 2 : training->n_holdouts, training->metric);

  return search (sfs, training, subset, state, error);
}

static const MtNodeClass sfs_class = {
  .size = sizeof (MtNodeClass),
  .name = "sfs",
  .kind = MT_SELECTOR,
  .version = 1,
  .traits = MT_USES_LABELS | MT_VALIDATES | MT_FINDS_SET | MT_WANTS_STANDARD,
  .summary = "Sequential forward selection around any classifier",
  .method = "Features were chosen by sequential forward selection, by the validation score of "
            "{classifier} (kept: {keep}).",
  .citation = MT_POHJALAINEN_CITATION,
  .params = params,
  .params_size = sizeof (Sfs),
  .fit = sfs_fit,
};

MT_PLUGIN_NODES (&sfs_class);
