/* What the first reading of a file found, and how the members of a team share that. */
#pragma once

#include "data/source.h"

/* One of a file's samples: itself, or an object. It borrows the entry's texts. */
typedef struct {
  MtSample sample;
  GError *unusable;
} MtFound;

typedef struct {
  GArray *found;
  GError *unreadable;
  gboolean transparent, coarse, unscaled;
} MtFindings;

/* Fills in @findings, one for each entry: by calling @read in parallel, or from other members.
 * The pixels of what those read are not in this process's store. */
void mt_findings_gather (const GArray *entries, MtFindings *findings, MtLoopBody read, void *data);
