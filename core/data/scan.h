/* The one pass over all images that comes before any other work. */
#pragma once

#include "data/source.h"

/* Gives @entries their sizes and digests, and @dataset its store and channels. Under
 * data.skip_unusable it removes entries. */
gboolean mt_scan_images (MtDataset *dataset, GArray *entries, const MtDataRequest *request,
                         GError **error);
