#include "extractors/grid.h"

#define STRIP_PIXELS 2048

static size_t
windows_along (size_t length, size_t offset, size_t side, size_t step)
{
  return length < offset + side ? 0 : (length - offset - side) / step + 1;
}

static size_t
first_from (size_t start, size_t offset, size_t step)
{
  return start <= offset ? offset - start : (step - (start - offset) % step) % step;
}

MtGrid
mt_grid_new (const MtImage *image, size_t offset, size_t side, size_t step)
{
  MtGrid grid = { first_from (image->left, offset, step), first_from (image->top, offset, step),
                  side, step };

  grid.cols = windows_along (image->width, grid.x, side, step);
  grid.rows = windows_along (image->height, grid.y, side, step);
  if (grid.cols == 0 || grid.rows == 0)
    grid.cols = grid.rows = 0;
  return grid;
}

/* The mask at a row's first centre. One that lies between pixels counts as the upper left. */
static const guint8 *
mask_of_row (const MtGrid *grid, const MtImage *image, size_t row)
{
  size_t half = (grid->side - 1) / 2;

  return image->mask + (grid->y + row * grid->step + half) * image->width + grid->x + half;
}

size_t
mt_grid_count (const MtGrid *grid, const MtImage *image)
{
  size_t count = 0;

  if (!image->mask)
    return grid->cols * grid->rows;
  for (size_t row = 0; row < grid->rows; row++) {
    const guint8 *mask = mask_of_row (grid, image, row);

    for (size_t i = 0; i < grid->cols; i++)
      count += mask[i * grid->step];
  }
  return count;
}

gboolean
mt_grid_refuse (const MtImage *image, size_t least, GError **error)
{
  if (MIN (image->width, image->height) < least)
    return mt_refuse (error,
                      "the image has %zux%zu pixels, and a descriptor needs at least %zux%zu; "
                      "use larger images or smaller descriptors",
                      image->width, image->height, least, least);

  size_t inside = 0;

  for (size_t i = 0; i < image->width * image->height; i++)
    inside += image->mask[i];
  return mt_refuse (error,
                    "the mask holds no descriptor's centre: its %zu pixels lie between centres or "
                    "too near the edge of the %zux%zu image; use a larger mask, or smaller or "
                    "denser descriptors",
                    inside, image->width, image->height);
}

MtGrid
mt_grid_strip (const MtGrid *grid, size_t first)
{
  MtGrid strip = *grid;

  strip.x += first * grid->step;
  strip.cols = MIN (grid->cols - first, STRIP_PIXELS / grid->step + 1);
  return strip;
}

static size_t
list_inside (const MtGrid *grid, const MtImage *image, size_t row, guint32 *columns)
{
  const guint8 *mask = mask_of_row (grid, image, row);
  size_t count = 0;

  for (size_t i = 0; i < grid->cols; i++) {
    columns[count] = i;
    count += mask[i * grid->step];
  }
  return count;
}

size_t
mt_cursor_take (MtCursor *cursor, const MtGrid *grid, size_t row, guint32 *columns)
{
  gboolean masked = cursor->image->mask != NULL;
  size_t inside = masked ? list_inside (grid, cursor->image, row, columns) : grid->cols;
  size_t first = cursor->passed, count = 0;

  cursor->passed += inside;
  if (!cursor->picks) {
    for (guint32 i = 0; !masked && i < (guint32) inside; i++)
      columns[i] = i;
    return inside;
  }
  for (; cursor->n_picks > 0 && *cursor->picks < cursor->passed; cursor->n_picks--) {
    size_t place = *cursor->picks++ - first;

    columns[count++] = masked ? columns[place] : place;
  }
  return count;
}

MtBatch *
mt_batch_new (MtSink *sink, size_t cols)
{
  MtBatch *batch = g_new (MtBatch, 1);

  batch->sink = sink;
  batch->cols = cols;
  batch->filled = 0;
  batch->values = mt_alloc (MT_BLOCK_ROWS * cols, sizeof (float));
  for (size_t i = 0; i < MT_BLOCK_ROWS; i++)
    batch->row[i] = batch->values + i * cols;
  return batch;
}

void
mt_batch_free (MtBatch *batch)
{
  if (batch)
    g_free (batch->values);
  g_free (batch);
}

/* As many of @count windows as there is room for. */
static MtMatrix
add_windows (MtBatch *batch, const MtGrid *grid, size_t row, const guint32 *columns, size_t count)
{
  MtMatrix added = { MIN (count, MT_BLOCK_ROWS - batch->filled), batch->cols,
                     batch->row + batch->filled };
  MtPoint *centres = batch->centres + batch->filled;
  float half = (float) (grid->side - 1) / 2, step = (float) grid->step;
  float x = (float) grid->x + half, y = (float) (grid->y + row * grid->step) + half;

  for (size_t i = 0; i < added.rows; i++)
    centres[i] = (MtPoint){ x + (float) (gint32) columns[i] * step, y };
  batch->filled += added.rows;
  return added;
}

void
mt_batch_fill (MtBatch *batch, const MtGrid *grid, MtCursor *cursor, MtDescribe describe,
               void *data)
{
  g_autofree guint32 *columns = g_new0 (guint32, grid->cols);

  for (size_t row = 0; row < grid->rows; row++) {
    size_t count = mt_cursor_take (cursor, grid, row, columns);

    for (size_t done = 0; done < count;) {
      MtMatrix out = add_windows (batch, grid, row, columns + done, count - done);

      describe (data, row, columns + done, &out);
      done += out.rows;
      if (batch->filled == MT_BLOCK_ROWS)
        mt_batch_push (batch);
    }
  }
}

void
mt_batch_push (MtBatch *batch)
{
  MtBlock block = { { batch->filled, batch->cols, batch->row }, batch->centres };

  if (batch->filled > 0)
    batch->sink->push (batch->sink, &block);
  batch->filled = 0;
}
