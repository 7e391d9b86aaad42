/* What a tree's branches make of one sample. */
#pragma once

#include "run/tree.h"

/* What is wanted of a branch: its vector, its descriptors, or neither. */
typedef struct {
  float *vector;
  MtSink *sink;
} MtTap;

/* Any thread. @taps has an entry for each branch, and @copy is 0 for the sample as it is. Errors
 * go to the tree. */
void mt_describe (MtTree *tree, size_t sample, size_t copy, const MtTap *taps);
