/* Fisher's discriminants: the leading solutions of Sb w = e (St + rho I) w, with St the total
 * scatter, Sb the scatter of the class means and rho a hundredth of St's mean eigenvalue. */
#pragma once

#include "common/gram.h"

/* From the centred rows' Gram or kernel matrix, whose @rank is at most that given: @dims rows of
 * weights that sum to 0 and mix the rows into unit vectors. */
MtMatrix *mt_discriminants_of_gram (const MtMatrix *gram, size_t rank, const guint32 *labels,
                                    size_t classes, size_t dims, GError **error);

/* From the columns' scatter: @dims unit vectors. */
MtMatrix *mt_discriminants_of_columns (const MtTraining *training, const MtSpread *spread,
                                       size_t dims, GError **error);
