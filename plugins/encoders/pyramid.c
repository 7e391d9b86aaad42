#include "encoders/pyramid.h"

static size_t
regions_of (const MtPyramid *pyramid, int grid)
{
  return grid == MT_RINGS ? pyramid->depths->count + 1 : (size_t) grid * grid;
}

MtPyramid
mt_pyramid (const MtList *grids, const MtList *depths)
{
  MtPyramid pyramid = { grids, depths, 1, 1 };

  for (size_t i = 0; i < grids->count; i++) {
    int grid = grids->ints[i];

    for (size_t step = pyramid.side; grid != MT_RINGS && pyramid.side % grid != 0;)
      pyramid.side += step;
    pyramid.regions += regions_of (&pyramid, grid);
    pyramid.rings = grid == MT_RINGS ? depths->count + 1 : pyramid.rings;
  }
  pyramid.cells = pyramid.side * pyramid.side * pyramid.rings;
  return pyramid;
}

gboolean
mt_pyramid_check (const MtPyramid *pyramid, GError **error)
{
  for (size_t i = 1; i < pyramid->depths->count; i++)
    if (pyramid->depths->reals[i] <= pyramid->depths->reals[i - 1])
      return mt_refuse (error, "rings must rise, as in [0.3, 0.6]");
  return TRUE;
}

unsigned
mt_pyramid_needs (const MtPyramid *pyramid)
{
  return (pyramid->side > 1 ? MT_NEEDS_CENTRES : 0) | (pyramid->rings > 1 ? MT_NEEDS_DEPTHS : 0);
}

/* A pixel's centre has whole coordinates, so the image begins at -0.5. */
static size_t
cell_along (const MtPyramid *pyramid, float position, size_t extent)
{
  double cell = (position + 0.5) * (double) pyramid->side / (double) extent;

  return cell > 0 ? (size_t) MIN (cell, (double) pyramid->side - 1) : 0;
}

void
mt_pyramid_deal (const MtPyramid *pyramid, const MtBlock *block, MtCellAdder add, void *data)
{
  size_t cells[MT_BLOCK_ROWS], left = block->values.rows;
  float *waiting[MT_BLOCK_ROWS], *chosen[MT_BLOCK_ROWS];

  if (pyramid->cells == 1) {
    add (0, &block->values, data);
    return;
  }
  for (size_t i = 0; i < left; i++) {
    cells[i] = cell_along (pyramid, block->centres[i].y, block->height) * pyramid->side +
               cell_along (pyramid, block->centres[i].x, block->width);
    for (size_t ring = 1; ring < pyramid->rings; ring++)
      cells[i] +=
          block->depths[i] > pyramid->depths->reals[ring - 1] ? pyramid->side * pyramid->side : 0;
    waiting[i] = block->values.row[i];
  }
  while (left > 0) {
    MtMatrix rows = { 0, block->values.cols, chosen };
    size_t cell = cells[0], kept = 0;

    for (size_t i = 0; i < left; i++)
      if (cells[i] == cell) {
        chosen[rows.rows++] = waiting[i];
      } else {
        cells[kept] = cells[i];
        waiting[kept++] = waiting[i];
      }
    add (cell, &rows, data);
    left = kept;
  }
}

double *
mt_pyramid_gather (const MtPyramid *pyramid, size_t region, const double *sums, size_t length)
{
  double *total = mt_alloc0 (length, sizeof (double));
  const int *grid = pyramid->grids->ints;
  size_t side = pyramid->side;

  for (; region >= regions_of (pyramid, *grid); grid++)
    region -= regions_of (pyramid, *grid);
  for (size_t cell = 0; cell < pyramid->cells; cell++) {
    size_t x = cell % side, y = cell / side % side;
    size_t own =
        *grid == MT_RINGS ? cell / side / side : y * *grid / side * *grid + x * *grid / side;

    for (size_t at = 0; own == region && at < length; at++)
      total[at] += sums[cell * length + at];
  }
  return total;
}
