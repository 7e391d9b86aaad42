#include "extractors/patches.h"
#include "common/grey.h"
#include "extractors/grid.h"
#include <string.h>

static MtGrid
grid_of (const MtPatches *patches, const MtImage *image, size_t scale)
{
  return mt_grid_new (image, 0, patches->size * scale, patches->stride * scale);
}

size_t
mt_patches_margin (const MtPatches *patches)
{
  size_t margin = 0;

  for (size_t i = 0; i < patches->scales.count; i++)
    margin = MAX (margin, (size_t) patches->size * patches->scales.ints[i] / 2 + 1);
  return margin;
}

gboolean
mt_patches_count (const MtPatches *patches, const MtImage *image, size_t *count, GError **error)
{
  size_t least = G_MAXSIZE;

  *count = 0;
  for (size_t i = 0; i < patches->scales.count; i++) {
    MtGrid grid = grid_of (patches, image, patches->scales.ints[i]);

    *count += mt_grid_count (&grid, image);
    least = MIN (least, grid.side);
  }
  return *count > 0 || mt_grid_refuse (image, least, error);
}

typedef struct {
  const MtPatches *patches;
  const MtImage *image;
  const MtGrey *grey; /* NULL for colour */
  MtGrid grid;
  size_t scale;
  float *band; /* the rows of a run of patches, at their scale */
  float *line; /* one row of the image under them */
} Cutter;

static void
read_line (const Cutter *cutter, int channel, size_t x, size_t y, size_t count, float *out)
{
  if (cutter->grey)
    mt_grey_read (cutter->grey, x, y, count, out);
  else
    mt_image_read (cutter->image, channel, x, y, count, out);
}

/* @count means of scale x scale pixels, from (@x, @y) of the image rightwards. */
static void
read_shrunk (const Cutter *cutter, int channel, size_t x, size_t y, size_t count, float *out)
{
  size_t scale = cutter->scale;

  if (scale == 1) {
    read_line (cutter, channel, x, y, count, out);
    return;
  }
  memset (out, 0, count * sizeof (float));
  for (size_t down = 0; down < scale; down++) {
    read_line (cutter, channel, x, y + down, count * scale, cutter->line);
    for (size_t across = 0; across < scale; across++)
      for (size_t i = 0; i < count; i++)
        out[i] += cutter->line[i * scale + across];
  }
  for (size_t i = 0; i < count; i++)
    out[i] /= (float) (scale * scale);
}

/* Neighbouring patches share one read of the image. */
static void
cut_row (void *data, size_t row, const guint32 *columns, const MtMatrix *out)
{
  const Cutter *cutter = data;
  const MtGrid *grid = &cutter->grid;
  size_t size = cutter->patches->size, stride = cutter->patches->stride;

  for (size_t first = 0, end = 1; first < out->rows; first = end++) {
    while (end < out->rows && columns[end] == columns[end - 1] + 1)
      end++;

    MtMatrix run = mt_matrix_slice (out, first, end - first);
    size_t width = (run.rows - 1) * stride + size;

    for (size_t c = 0; c * size * size < out->cols; c++) {
      for (size_t y = 0; y < size; y++)
        read_shrunk (cutter, (int) c, grid->x + columns[first] * grid->step,
                     grid->y + row * grid->step + y * cutter->scale, width,
                     cutter->band + y * width);
      MT_CALL (mt_patches_cut) (cutter->band, width, size, stride, c * size * size, &run);
    }
  }
  if (cutter->patches->contrast != MT_RAW_CONTRAST)
    MT_CALL (mt_patches_normalise) (out, cutter->patches->contrast);
}

void
mt_patches_extract (const MtPatches *patches, const MtImage *image, MtSink *sink)
{
  size_t widest = MIN (image->width, (size_t) MT_BLOCK_ROWS * patches->stride + patches->size);
  size_t planes = patches->colour ? image->channels : 1;
  g_autoptr (MtGrey) grey = patches->colour ? NULL : mt_grey_new (image);
  g_autoptr (MtBatch) batch = mt_batch_new (sink, planes * patches->size * patches->size);
  g_autofree float *band = g_new (float, (size_t) patches->size *widest);
  MtCursor cursor = { image, sink->picks, sink->n_picks };

  for (size_t i = 0; i < patches->scales.count; i++) {
    size_t scale = patches->scales.ints[i];
    g_autofree float *line = g_new (float, MIN (image->width, widest * scale));
    Cutter cutter = { patches, image, grey, grid_of (patches, image, scale), scale, band, line };

    mt_batch_fill (batch, &cutter.grid, &cursor, cut_row, &cutter);
  }
  mt_batch_push (batch);
}

typedef struct {
  MtSink sink;
  MtMatrix out;
  size_t filled;
} Collector;

static void
collect (MtSink *sink, const MtBlock *block)
{
  Collector *collector = (Collector *) sink;

  for (size_t i = 0; i < block->values.rows; i++)
    memcpy (collector->out.row[collector->filled++], block->values.row[i],
            block->values.cols * sizeof (float));
}

/* One pick from each of as many equal stretches of the image's patches. */
static gboolean
sample_image (const MtPatches *patches, const MtImage *image, MtRandom random, MtMatrix out,
              GError **error)
{
  size_t count;

  if (!mt_patches_count (patches, image, &count, error))
    return FALSE;

  size_t distinct = MIN (count, out.rows);
  g_autofree size_t *picks = g_new (size_t, distinct);

  for (size_t i = 0; i < distinct; i++) {
    size_t first = i * count / distinct, end = (i + 1) * count / distinct;

    picks[i] = first + mt_random_below (&random, end - first);
  }

  Collector collector = { { picks, distinct, collect }, out };

  mt_patches_extract (patches, image, &collector.sink);
  for (size_t i = distinct; i < out.rows; i++)
    memcpy (out.row[i], out.row[(i - distinct) * distinct / (out.rows - distinct)],
            out.cols * sizeof (float));
  return TRUE;
}

typedef struct {
  MtPatches patches;
  const MtTraining *training;
  const MtMatrix *out;
  GError **errors; /* one an image, so that the first is the same at any number of threads */
} Sampling;

static void
sample_row (size_t row, void *data)
{
  const Sampling *job = data;
  const MtTraining *training = job->training;
  size_t first = row * job->out->rows / training->rows;
  size_t end = (row + 1) * job->out->rows / training->rows;
  g_autoptr (MtImage) image =
      first < end ? training->load (training, row, job->errors + row) : NULL;

  if (image)
    sample_image (&job->patches, image, mt_random_stream (training->seed, row),
                  mt_matrix_slice (job->out, first, end - first), job->errors + row);
}

gboolean
mt_patches_sample (const MtPatches *patches, const MtTraining *training, MtMatrix *out,
                   GError **error)
{
  g_autofree GError **errors = g_new0 (GError *, training->rows);
  Sampling job = { { patches->size, 1, patches->scales }, training, out, errors };
  gboolean succeeded = TRUE;

  mt_parallel_for (training->rows, sample_row, &job);
  for (size_t row = 0; row < training->rows; row++)
    if (errors[row]) {
      g_propagate_error (succeeded ? error : NULL, errors[row]);
      succeeded = FALSE;
    }
  return succeeded;
}
