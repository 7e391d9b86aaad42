/* Regions of an image: square grids, as in a spatial pyramid (Lazebnik, Schmid and Ponce 2006), and
 * rings that follow the mask's edge.
 *
 * Descriptors are summed once, in cells fine enough that every region is made of whole cells. Cells
 * count row by row and then ring by ring, from the outside. Regions count in the order of the list.
 */
#pragma once

#include <microtome.h>

/* In the list of grids. */
#define MT_RINGS MT_AUTO

typedef struct {
  const MtList *grids;  /* regions along a side of each; borrowed */
  const MtList *depths; /* at which one ring ends and the next begins; borrowed */
  size_t side, rings, cells, regions;
} MtPyramid;

MtPyramid mt_pyramid (const MtList *grids, const MtList *depths);
gboolean mt_pyramid_check (const MtPyramid *pyramid, GError **error);
unsigned mt_pyramid_needs (const MtPyramid *pyramid);

/* Calls @add with the rows of @block that are centred in each cell, if it has any. */
typedef void (*MtCellAdder) (size_t cell, const MtMatrix *rows, void *data);
void mt_pyramid_deal (const MtPyramid *pyramid, const MtBlock *block, MtCellAdder add, void *data);

/* Adds up the cells of @region, where @sums has @length values for each cell. Free with g_free().
 */
double *mt_pyramid_gather (const MtPyramid *pyramid, size_t region, const double *sums,
                           size_t length);
