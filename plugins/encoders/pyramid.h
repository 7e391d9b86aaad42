/* A spatial pyramid (Lazebnik, Schmid and Ponce 2006): square grids of regions over an image.
 *
 * Descriptors are summed once, in the cells of a grid fine enough that every region is made of
 * whole cells. Cells and regions both count row by row, and regions grid after grid. */
#pragma once

#include <microtome.h>

typedef struct {
  const MtList *grids; /* regions along a side of each; borrowed */
  size_t side, cells, regions;
} MtPyramid;

MtPyramid mt_pyramid (const MtList *grids);

/* Calls @add with the rows of @block that are centred in each cell, if it has any. */
typedef void (*MtCellAdder) (size_t cell, const MtMatrix *rows, void *data);
void mt_pyramid_deal (const MtPyramid *pyramid, const MtBlock *block, MtCellAdder add, void *data);

/* Adds up the cells of @region, where @sums has @length values for each cell. Free with g_free().
 */
double *mt_pyramid_gather (const MtPyramid *pyramid, size_t region, const double *sums,
                           size_t length);
