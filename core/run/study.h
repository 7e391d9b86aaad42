/* Every variant on every split. */
#pragma once

#include "run/run.h"

/* A variant that fails is marked in the results. NULL if all do. */
MtResults *mt_study (MtRun *run, const MtSpec *spec, const MtSplits *splits, GError **error);

/* Before any work: whether a variant's parameters suit the smallest part that it is fitted on. */
gboolean mt_study_feasible (const MtVariant *variant, const MtDataset *data, const MtSplits *splits,
                            GError **error);
