/* Exported rows as a CSV feature table or a NumPy array. The file appears whole or not at all. */
#pragma once

#include "run/export.h"

typedef struct MtFeatureFile MtFeatureFile;

MtFeatureFile *mt_feature_file_open (const char *path, GError **error);
void mt_feature_file_write (MtFeatureFile *file, const MtDataset *data, const MtExported *rows);
/* Puts the file in its place, and says how large it is. */
gboolean mt_feature_file_commit (MtFeatureFile *file, size_t *rows, size_t *cols, GError **error);
void mt_feature_file_free (MtFeatureFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtFeatureFile, mt_feature_file_free)
