/* A histogram of grey values. For descriptors, write extract() in place of measure(). */
#include <microtome.h>

typedef struct {
  int bins;
} Params;

static const MtParam table[] = {
  { MT_INT (Params, bins), "16", .min = 2, .max = 256, .help = "Bins from black to white" },
  { 0 },
};

/* Declares the output's length, and names its columns. */
static gboolean
open_node (MtNode *node, GError **error)
{
  const Params *self = node->params;

  node->cols = self->bins;
  node->names = g_new0 (char *, node->cols + 1);
  for (size_t j = 0; j < node->cols; j++)
    node->names[j] = g_strdup_printf ("bin%zu", j + 1);
  return TRUE;
}

/* Any thread. Writes node->cols values. */
static gboolean
measure (const MtNode *node, const MtImage *image, float *out, GError **error)
{
  g_autofree float *grey = g_new (float, image->width);
  g_autofree size_t *counts = g_new0 (size_t, node->cols);
  float bins = (float) node->cols;
  size_t inside = 0;

  for (size_t y = 0; y < image->height; y++) {
    mt_image_read (image, MT_GREY, 0, y, image->width, grey);
    for (size_t x = 0; x < image->width; x++)
      if (!image->mask || image->mask[y * image->width + x]) {
        counts[(size_t) CLAMP (grey[x] * bins, 0, bins - 1)]++;
        inside++;
      }
  }
  for (size_t j = 0; j < node->cols; j++)
    out[j] = (float) counts[j] / (float) MAX (inside, 1);
  return TRUE;
}

static const MtNodeClass node_class = {
  .size = sizeof (MtNodeClass),
  .name = "my-method",
  .kind = MT_EXTRACTOR,
  .version = 1,
  .traits = MT_GIVES_MIXED_UNITS,
  .summary = "A histogram of grey values",
  .method = "Each image was described by a histogram of {bins} grey levels.",
  .params = table,
  .params_size = sizeof (Params),
  .open = open_node,
  .measure = measure,
};

MT_PLUGIN_NODES (&node_class);
