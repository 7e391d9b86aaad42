/* predict --heatmaps: a model applied to each tile of an image, as if that were a sample. */
#pragma once

#include "model/model.h"
#include "run/cache.h"

enum { MT_LEAST_TILE = 16, MT_MOST_TILE = 8192 };

typedef struct MtHeatmaps MtHeatmaps;

/* A @side of 0 is that of the model's training images. With a NULL @folder it only fills @cache. */
MtHeatmaps *mt_heatmaps_new (const MtModel *model, MtCache *cache, const char *folder, size_t side,
                             GError **error);
void mt_heatmaps_free (MtHeatmaps *heatmaps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtHeatmaps, mt_heatmaps_free)

gboolean mt_heatmaps_write (MtHeatmaps *heatmaps, const MtDataset *batch, size_t sample,
                            GError **error);
