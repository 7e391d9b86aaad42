/* Two forests, each as a classifier and as a selector. */
#include "common/limits.h"
#include "forests/forest.h"

#define BREIMAN "Breiman L (2001). Random forests. Machine Learning 45, 5-32."
#define CISS "Ciss S (2015). Random uniform forests. HAL, hal-01104340."

#define TREES(usual)                                                                               \
  {                                                                                                \
    MT_INT (MtForestParams, trees), usual,                                                         \
        .min = 1, .max = 100000, .words = "auto",                                                  \
        .help = "Trees to grow; auto stops where the out-of-bag error levels off"                  \
  }
#define CANDIDATES(meaning)                                                                        \
  {                                                                                                \
    MT_INT (MtForestParams, candidates), "auto",                                                   \
        .min = 1, .max = 1e7, .words = "auto",                                                     \
        .help = "Columns to try at each node; auto is " meaning                                    \
  }
#define REPLACE                                                                                    \
  {                                                                                                \
    MT_BOOL (MtForestParams, replace), "true",                                                     \
        .help = "Draw each tree's rows with replacement; else it gets 63.2% of them"               \
  }
#define GINI_PARAMS TREES ("500"), CANDIDATES ("the square root of their number"), REPLACE

static const MtParam gini_params[] = { GINI_PARAMS, { 0 } };

static const MtParam gini_importance_params[] = {
  GINI_PARAMS,
  { MT_CHOICE (MtForestParams, importance), "permutation", .words = "permutation gini",
    .help = "The loss of out-of-bag accuracy when a column is shuffled, or the fall in impurity at "
            "its cuts" },
  { 0 },
};

static const MtParam uniform_params[] = {
  TREES ("100"),
  CANDIDATES ("4/3 of their number, drawn with replacement"),
  REPLACE,
  { 0 },
};

static gboolean
check_candidates (const void *params, const MtShape *in, size_t rows, size_t *cols, GError **error)
{
  return mt_check_columns ("candidates", ((const MtForestParams *) params)->candidates, in, error);
}

static double *
grow (const void *params, const MtCutter *cutter, MtImportance importance,
      const MtTraining *training, MtState *state)
{
  MtForestParams settings = *(const MtForestParams *) params;

  settings.importance = importance;
  return mt_forest_grow (&settings, cutter, training, state);
}

static gboolean
fit_gini (const void *params, const MtTraining *training, MtState *state, GError **error)
{
  grow (params, &mt_gini_cutter, MT_NO_IMPORTANCE, training, state);
  return TRUE;
}

static gboolean
fit_uniform (const void *params, const MtTraining *training, MtState *state, GError **error)
{
  grow (params, &mt_uniform_cutter, MT_NO_IMPORTANCE, training, state);
  return TRUE;
}

static gboolean
rank_gini (const void *params, const MtTraining *training, MtState *state, GError **error)
{
  g_autofree double *scores = mt_forest_grow (params, &mt_gini_cutter, training, state);

  mt_ranking_set_scores (state, scores, training->x->cols);
  return TRUE;
}

static gboolean
rank_uniform (const void *params, const MtTraining *training, MtState *state, GError **error)
{
  g_autofree double *scores = grow (params, &mt_uniform_cutter, MT_BY_GAIN, training, state);
  double total = 0;

  for (size_t j = 0; j < training->x->cols; j++)
    total += scores[j];
  for (size_t j = 0; total > 0 && j < training->x->cols; j++)
    scores[j] *= 100 / total;
  mt_ranking_set_scores (state, scores, training->x->cols);
  return TRUE;
}

static gboolean
vote (const MtNode *node, const MtMatrix *in, MtMatrix *out, GError **error)
{
  mt_forest_vote (node->state, in, out);
  return TRUE;
}

#define FOREST_CLASS                                                                               \
  .size = sizeof (MtNodeClass), .version = 1, .traits = MT_USES_LABELS | MT_SHOWS_ERRORS,          \
  .params_size = sizeof (MtForestParams)

static const MtNodeClass forest_class = {
  FOREST_CLASS,
  .name = "forest",
  .kind = MT_CLASSIFIER,
  .summary = "Random forest",
  .method = "Samples were classified by the vote of a random forest (trees: {trees}).",
  .citation = BREIMAN,
  .params = gini_params,
  .check = check_candidates,
  .fit = fit_gini,
  .open = mt_forest_check,
  .apply = vote,
};

static const MtNodeClass uniform_forest_class = {
  FOREST_CLASS,
  .name = "uniform-forest",
  .kind = MT_CLASSIFIER,
  .summary = "Random uniform forest, whose cuts are drawn at random",
  .method = "Samples were classified by the vote of a random uniform forest (trees: {trees}).",
  .citation = CISS,
  .params = uniform_params,
  .fit = fit_uniform,
  .open = mt_forest_check,
  .apply = vote,
};

static const MtNodeClass forest_importance_class = {
  FOREST_CLASS,
  .name = "forest-importance",
  .kind = MT_SELECTOR,
  .summary = "Ranks columns by their importance to a random forest",
  .method = "Features were ranked by their {importance} importance in a random forest (trees: "
            "{trees}; kept: {keep}).",
  .citation = BREIMAN,
  .params = gini_importance_params,
  .check = check_candidates,
  .fit = rank_gini,
};

static const MtNodeClass uniform_forest_importance_class = {
  FOREST_CLASS,
  .name = "uniform-forest-importance",
  .kind = MT_SELECTOR,
  .summary = "Ranks columns by their percentage of a random uniform forest's information gain",
  .method = "Features were ranked by their share of the information gain in a random uniform "
            "forest (trees: {trees}; kept: {keep}).",
  .citation = CISS,
  .params = uniform_params,
  .fit = rank_uniform,
};

MT_PLUGIN_NODES (&forest_class, &uniform_forest_class, &forest_importance_class,
                 &uniform_forest_importance_class);
