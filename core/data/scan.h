/* The one pass over all images that comes before any other work. */
#pragma once

#include "data/source.h"

/* Gives the source's entries their sizes and digests, and @dataset its store and form. A field
 * becomes an entry for each object, and entries that are to be skipped go. */
gboolean mt_scan_images (MtDataset *dataset, MtSource *source, const MtDataRequest *request,
                         GError **error);
