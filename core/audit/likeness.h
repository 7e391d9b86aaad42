/* Images that are one picture twice: saved again, brightened, resized, turned or mirrored. */
#pragma once

#include "audit/audit.h"

/* Adds an MtTwins for each such pair among the @count @samples, of which no two are identical. */
gboolean mt_find_near_twins (const MtDataset *data, const guint32 *samples, size_t count,
                             GArray *twins, GError **error);
