/* The principal components of the training rows, found once for all the fits that want them. */
#pragma once

#include "common/gram.h"

typedef struct {
  size_t count;      /* those asked for that have any variance; may be 0 */
  const float *sums; /* of squares along each, largest first */

  /* Private. */
  const MtMatrix *x;
  const MtSpread *spread;
  MtMatrix vectors;
  GBytes *shared;
} MtComponents;

/* The most that rows of this shape can have; 0 stands for a size that is not known yet. */
size_t mt_components_limit (size_t rows, size_t cols);

/* A node's check() for a number of dimensions that the user typed. */
gboolean mt_components_check (size_t dims, size_t rows, size_t cols, GError **error);

/* Up to @count. They must not outlive @training or @spread. */
MtComponents *mt_components_new (const MtTraining *training, const MtSpread *spread, size_t count,
                                 GError **error);
void mt_components_free (MtComponents *components);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtComponents, mt_components_free)

/* The training rows' coordinates. There must be a component. */
MtMatrix *mt_components_scores (const MtComponents *components);

/* @dims directions among the input's columns: the rows of @mix, which weigh the components, or
 * the components themselves if it is NULL; then zeros. */
MtMatrix *mt_components_axes (const MtComponents *components, const MtMatrix *mix, size_t dims);
