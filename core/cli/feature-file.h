/* Exported rows as a CSV feature table or a NumPy array.  */
#pragma once

#include "cli/draft.h"
#include "run/export.h"

typedef struct {
  MtDraft *draft;
  gboolean npy;
  size_t rows, cols;
  guint32 sample; /* whose descriptors came last */
  size_t first_row_of_sample;
} MtFeatureFile;

/* Tells the format by the name. */
gboolean mt_feature_file_choose (MtFeatureFile *file, const char *path, GError **error);
void mt_feature_file_write (MtFeatureFile *file, const MtDataset *data, const MtExported *rows);
gboolean mt_feature_file_commit (MtFeatureFile *file, GError **error);
