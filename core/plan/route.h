/* The tasks that take a variant through a split. */
#pragma once

#include "plan/graph.h"

/* Whether a variant tunes a parameter or searches for a number of columns. */
gboolean mt_variant_decides (const MtVariant *variant);
/* Whether any of its variants does. */
gboolean mt_spec_decides (const MtSpec *spec);

/* The option that each of mt_steps_flatten()'s @steps has in a candidate. Earlier steps vary
 * more slowly. */
const MtOption *mt_candidate_option (const GPtrArray *steps, size_t candidate,
                                     const MtStep *wanted);

/* The choice among a variant's candidates, by the split's inner splits. */
MtTask *mt_plan_decision (MtGraph *graph, const MtVariant *variant, const MtSplit *split,
                          GError **error);

typedef struct {
  MtTask *classify;
  MtTask *selection; /* of the last selector on each branch, or NULL */
  GPtrArray *shown;  /* tasks whose states hold exhibits */
} MtFinal;

/* Fits a candidate on the whole training part, and predicts the test part. A selector that
 * searches keeps @keep columns. The caller frees final->shown. */
gboolean mt_plan_final (MtGraph *graph, const MtVariant *variant, const MtSplit *split,
                        size_t candidate, int keep, MtFinal *final, GError **error);

/* Fits a variant without classifier on all samples. Gives its rows, or where it ends in
 * descriptors, NULL and its last *@stage; these must be of grey or colour images. */
MtTask *mt_plan_features (MtGraph *graph, const MtVariant *variant, const MtStage **stage);

/* Fits a candidate, classifier included, on the split's training part. Returns the fits' tasks in
 * the order in which mt_plan_prediction() asks for their states. */
GPtrArray *mt_plan_training (MtGraph *graph, const MtVariant *variant, const MtSplit *split,
                             size_t candidate, int keep, GError **error);

/* Gives a node's stored state, or NULL with an error if the model has none at that @place. */
typedef MtState *(*MtStateSource) (const MtNodeClass *class, size_t place, const void *data,
                                   GError **error);

/* The rows of class probabilities for all samples, by a variant without choices. */
MtTask *mt_plan_prediction (MtGraph *graph, const MtVariant *variant, MtStateSource source,
                            const void *data, GError **error);
