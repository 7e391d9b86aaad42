/* One image or tile on its way through a tree. It is extracted once, and each block of its
 * descriptors goes down every branch while it is still in the processor's cache. */
#pragma once

#include "run/tree.h"

/* A branch's work on it. */
typedef struct {
  gboolean active;
  MtSink *sink;  /* also gets its descriptors; or NULL */
  void *sums;    /* an encoder's */
  float *vector; /* for an extractor that measures */
  double seconds;
  GError *error;
} MtVisit;

typedef struct {
  const MtTree *tree;
  size_t copy; /* 0 for the original */
  guint64 seed;
  size_t width, height; /* of the whole picture */
} MtOccasion;

/* Any thread. @visits has an entry for each branch. */
void mt_visit (const MtOccasion *occasion, const MtImage *image, MtVisit *visits);
