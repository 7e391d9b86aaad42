/* Which samples must never stand on both sides of a split. */
#pragma once

#include "evaluate/splits.h"

/* Fills in splits->clusters, numbered by first sample. */
void mt_clusters_find (MtSplits *splits, const MtDataset *data, const MtEvaluateSpec *spec);

/* Refuses sides that the user fixed, if they part a cluster. @sides has a number for each
 * sample; @how ends the sentence "... are in", such as "different folds". */
gboolean mt_clusters_check_sides (const MtDataset *data, const MtEvaluateSpec *spec,
                                  const guint32 *sides, const char *how, GError **error);

/* Whether a sample that has this one's content is a copy of it. */
gboolean mt_sample_is_distinctive (const MtDataset *data, size_t sample);
