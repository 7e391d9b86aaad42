/* A variant fitted on all training samples. */
#pragma once

#include "model/model.h"
#include "run/run.h"

/* @splits are from mt_splits_new_whole(). Adds what tuning chose to @choices, as texts. */
MtModel *mt_train (MtRun *run, const MtSpec *spec, const MtVariant *variant, const MtSplits *splits,
                   GPtrArray *choices, GError **error);
