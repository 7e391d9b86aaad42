/* What dense extractors share: where descriptors lie, which are wanted, and the blocks in which
 * they leave. */
#pragma once

#include <microtome.h>

/* Square windows at regular steps. */
typedef struct {
  size_t x, y; /* the first window's top left pixel */
  size_t side, step;
  size_t cols, rows;
} MtGrid;

/* The windows from (@offset, @offset) on that fit in @image; there may be none. A tile has those
 * of the whole picture. */
MtGrid mt_grid_new (const MtImage *image, size_t offset, size_t side, size_t step);

/* How many are centred inside the mask. */
size_t mt_grid_count (const MtGrid *grid, const MtImage *image);

/* Says why an image has no descriptors, given the side of the smallest square that has one. */
gboolean mt_grid_refuse (const MtImage *image, size_t least, GError **error);

/* A wide image is taken in upright strips, so that memory does not grow with it. Gives the strip
 * that starts at column @first of @grid. */
MtGrid mt_grid_strip (const MtGrid *grid, size_t first);

/* Walks through an image's descriptors in their order. A copy looks ahead. */
typedef struct {
  const MtImage *image;
  const size_t *picks; /* those still to come, or NULL for all */
  size_t n_picks;
  size_t passed;
} MtCursor;

/* Passes a row of @grid, lists the columns that the mask and the picks leave, and counts them.
 * @columns has room for all of the grid's. */
size_t mt_cursor_take (MtCursor *cursor, const MtGrid *grid, size_t row, guint32 *columns);

/* Fills blocks across rows and scales. */
typedef struct {
  MtSink *sink;
  size_t cols, filled;
  float *values;
  float *row[MT_BLOCK_ROWS];
  MtPoint centres[MT_BLOCK_ROWS];
} MtBatch;

MtBatch *mt_batch_new (MtSink *sink, size_t cols);
void mt_batch_free (MtBatch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtBatch, mt_batch_free)

/* Fills the rows of @out, which are adjacent, for the windows at these columns of a row. */
typedef void (*MtDescribe) (void *data, size_t row, const guint32 *columns, const MtMatrix *out);

/* Passes all of @grid, from the top down, and pushes each block as it fills. */
void mt_batch_fill (MtBatch *batch, const MtGrid *grid, MtCursor *cursor, MtDescribe describe,
                    void *data);

/* Pushes what it holds, if anything, and starts again. */
void mt_batch_push (MtBatch *batch);
