/* The rows of a file of descriptors, which reaches it as an image of floats. */
#include "common/limits.h"
#include <microtome.h>

static gboolean
precomputed_count (const void *params, const MtImage *image, size_t *count, GError **error)
{
  *count = image->height;
  return TRUE;
}

static gboolean
precomputed_extract (const MtNode *node, const MtImage *image, MtSink *sink, GError **error)
{
  size_t count = sink->picks ? sink->n_picks : image->height;
  float *rows[MT_BLOCK_ROWS];
  MtPoint centres[MT_BLOCK_ROWS];

  for (size_t first = 0; first < count; first += MT_BLOCK_ROWS) {
    MtBlock block = { { MIN (MT_BLOCK_ROWS, count - first), node->cols, rows }, centres };

    for (size_t i = 0; i < block.values.rows; i++) {
      size_t row = sink->picks ? sink->picks[first + i] : first + i;

      rows[i] = (float *) image->pixels + row * image->width;
      centres[i] = (MtPoint){ 0, (float) row };
    }
    sink->push (sink, &block);
  }
  return TRUE;
}

static const MtNodeClass precomputed_class = {
  .size = sizeof (MtNodeClass),
  .name = "precomputed",
  .kind = MT_EXTRACTOR,
  .version = 1,
  .traits = MT_READS_ROWS,
  .summary = "Descriptors from .npy or HDF5 files; added where a manifest lists them",
  .method = "Each sample came as a set of precomputed descriptors.",
  .check = mt_check_same_columns,
  .count = precomputed_count,
  .extract = precomputed_extract,
};

MT_PLUGIN_NODES (&precomputed_class);
