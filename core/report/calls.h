/* A model's predictions as CSV: a row for each sample as it comes, or for each group at the end. */
#pragma once

#include "model/model.h"

typedef struct MtCalls MtCalls;

MtCalls *mt_calls_new (const MtModel *model, gboolean by_group);
void mt_calls_free (MtCalls *calls);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtCalls, mt_calls_free)

/* Each appends to @out what is ready, with the header first. A NULL row is left out. */
void mt_calls_add (MtCalls *calls, const MtDataset *batch, const MtMatrix *probabilities,
                   GString *out);
void mt_calls_finish (MtCalls *calls, GString *out);

typedef struct {
  size_t samples;
  size_t labelled, agreeing; /* with a label that is one of the model's classes */
} MtTally;

MtTally mt_calls_tally (const MtCalls *calls);
