#include "encoders/pyramid.h"

MtPyramid
mt_pyramid (const MtList *grids)
{
  size_t side = 1, regions = 0;

  for (size_t i = 0; i < grids->count; i++) {
    size_t grid = grids->ints[i], step = side;

    while (side % grid != 0)
      side += step;
    regions += grid * grid;
  }
  return (MtPyramid){ grids, side, side * side, regions };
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
  size_t grid = pyramid->grids->ints[0];

  for (size_t next = 1; region >= grid * grid; next++) {
    region -= grid * grid;
    grid = pyramid->grids->ints[next];
  }

  size_t span = pyramid->side / grid, top = region / grid * span, left = region % grid * span;

  for (size_t y = top; y < top + span; y++)
    for (size_t x = left; x < left + span; x++)
      for (size_t at = 0; at < length; at++)
        total[at] += sums[(y * pyramid->side + x) * length + at];
  return total;
}
