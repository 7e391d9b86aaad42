/* New data for a model, in batches of bounded size. */
#pragma once

#include "data/dataset.h"

/* A batch may have no samples, but only notes; request->failures has what was left out. */
typedef gboolean (*MtBatchSink) (const MtDataset *batch, void *data, GError **error);

typedef struct {
  const MtDataRequest *request; /* with the expected form */
  gboolean needs_groups;
  size_t batch_size; /* the most files or rows */
  MtBatchSink sink;
  void *data;
} MtFeed;

/* The NULL-ended @inputs are files, folders, manifests and tables. Samples keep their order. */
gboolean mt_feed (const MtFeed *feed, const char *const *inputs, GError **error);
