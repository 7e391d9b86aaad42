#pragma once

#include <microtome.h>

/* Refuses more centres than @rows descriptors, or than @sample of them, can give. @parameter names
 * @count in the message. @rows is 0 where it is not known. */
gboolean mt_kmeans_check (size_t count, const char *parameter, size_t sample, size_t rows,
                          GError **error);

/* Writes @count x x->cols @centres, and returns each row's centre; none is without a row. Free with
 * g_free(). Refuses if too few rows differ. */
guint32 *mt_kmeans (const MtMatrix *x, size_t count, const char *parameter, guint64 seed,
                    float *centres, GError **error);
