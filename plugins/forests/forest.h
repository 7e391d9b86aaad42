/* Many trees, with their out-of-bag errors and the importance of each column. */
#pragma once

#include "forests/tree.h"

typedef enum { MT_BY_PERMUTATION, MT_BY_GAIN, MT_NO_IMPORTANCE } MtImportance;

typedef struct {
  int trees, candidates; /* each may be MT_AUTO */
  gboolean replace;
  int importance; /* MtImportance */
} MtForestParams;

/* Adds the array "errors" to @state, except in a search. With MT_NO_IMPORTANCE it adds the trees
 * too, and returns NULL; else it returns each column's mean over the trees. */
double *mt_forest_grow (const MtForestParams *params, const MtCutter *cutter,
                        const MtTraining *training, MtState *state);

/* The shares of the trees' votes. */
void mt_forest_vote (const MtState *state, const MtMatrix *in, MtMatrix *out);

/* As a classifier's open(): whether every way down every stored tree ends at a class. */
gboolean mt_forest_check (MtNode *node, GError **error);
