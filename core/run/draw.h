/* The first few of one seeded order of a sample's descriptors, whatever their number. */
#pragma once

#include "run/tree.h"
#include <microtome/random.h>

/* A state with up to @quota of what @extractor gives as its one array. Any thread. */
MtState *mt_draw (const MtDataset *data, size_t sample, const MtBranch *extractor, MtRandom random,
                  size_t quota, GError **error);
