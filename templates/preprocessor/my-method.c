/* Gamma correction. */
#include <math.h>
#include <microtome.h>

typedef struct {
  double gamma;
} Params;

static const MtParam table[] = {
  { MT_REAL (Params, gamma), "0.5", .min = 0.1, .max = 2, .help = "Power of each pixel" },
  { 0 },
};

/* Any thread. Returns a new image, which gets the mask of the old one. For an image of other
 * channels, add an open() that sets node->cols to 1 or 3. */
static MtImage *
transform (const MtNode *node, const MtImage *image, GError **error)
{
  const Params *self = node->params;
  MtImage *made = mt_image_new (image->width, image->height, image->channels, image->type, error);
  g_autofree float *line = g_new (float, image->width);

  for (int channel = 0; made && channel < (int) image->channels; channel++)
    for (size_t y = 0; y < image->height; y++) {
      mt_image_read (image, channel, 0, y, image->width, line);
      for (size_t x = 0; x < image->width; x++)
        line[x] = powf (fmaxf (line[x], 0), (float) self->gamma);
      mt_image_write (made, channel, 0, y, image->width, line);
    }
  return made;
}

static const MtNodeClass node_class = {
  .size = sizeof (MtNodeClass),
  .name = "my-method",
  .kind = MT_PREPROCESSOR,
  .version = 1,
  .summary = "Gamma correction",
  .method = "Pixels were raised to the power {gamma}.",
  .params = table,
  .params_size = sizeof (Params),
  .transform = transform,
};

MT_PLUGIN_NODES (&node_class);
