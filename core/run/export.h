/* What a variant makes of every sample, for `microtome features`. */
#pragma once

#include "run/run.h"

/* Rows in the order of the user's files. They are all the vectors at once, one for each of
 * @samples, or a block of the descriptors of samples[0], at @centres. */
typedef struct {
  const MtMatrix *values;
  const char *const *names; /* of the columns, or NULL */
  const guint32 *samples;
  const MtPoint *centres;
} MtExported;

typedef void (*MtExportSink) (const MtExported *rows, void *data);

/* Fits the variant on all samples, so it must have no node that uses labels. With a NULL @sink it
 * only fills the cache. */
gboolean mt_export (MtRun *run, const MtVariant *variant, MtExportSink sink, void *data,
                    GError **error);
