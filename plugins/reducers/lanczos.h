/* The leading eigenvectors of a large matrix's square, which is never formed. */
#pragma once

#include <microtome.h>

/* With c = @x - @mean, at least @count eigenvectors of c c' if @of_rows, else of c' c, one a row,
 * the largest first. Free *@values with g_free(). */
MtMatrix *mt_lanczos (const MtMatrix *x, const float *mean, gboolean of_rows, size_t count,
                      float **values, GError **error);
