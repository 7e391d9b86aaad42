/* Another size, by linear interpolation that averages when it shrinks. */
#include <math.h>
#include <microtome.h>

#define USUAL_SCALE 0.5

typedef struct {
  double scale;
  MtList size;
} Resize;

static const MtParam params[] = {
  { MT_REAL (Resize, scale), .min = 0.01, .max = 16,
    .help = "Factor for both sides; 0.5 unless size is given" },
  { MT_INTS (Resize, size), .min = 1, .max = 16384,
    .help = "In place of scale: pixels along the longer side, or [width, height]" },
  { 0 },
};

static double
scale_of (const Resize *self)
{
  return self->scale > 0 ? self->scale : USUAL_SCALE;
}

static gboolean
resize_check (const void *parameters, const MtShape *in, size_t rows, size_t *cols, GError **error)
{
  const Resize *self = parameters;

  *cols = in->cols;
  if (self->scale > 0 && self->size.count)
    return mt_refuse (error, "it has both scale and size; give one");
  return self->size.count <= 2 || mt_refuse (error, "size takes one number, or [width, height]");
}

static size_t
resize_margin (const void *self, size_t after)
{
  return (size_t) ceil ((double) (after + 2) / scale_of (self));
}

static size_t
scaled (size_t length, double scale)
{
  return MAX (llround ((double) length * scale), 1);
}

static MtImage *
resize_transform (const MtNode *node, const MtImage *image, GError **error)
{
  const Resize *self = node->params;
  const MtList *size = &self->size;
  double scale =
      size->count ? size->ints[0] / (double) MAX (image->width, image->height) : scale_of (self);
  size_t width = size->count == 2 ? (size_t) size->ints[0] : scaled (image->width, scale);
  size_t height = size->count == 2 ? (size_t) size->ints[1] : scaled (image->height, scale);
  MtSampling sampling = { 0, 0, (double) image->width / (double) width,
                          (double) image->height / (double) height };

  if (size->count && image->swatch) {
    mt_refuse (error, "a slide or large image comes in tiles, and cannot take a size; give scale, "
                      "or set data.resolution");
    return NULL;
  }
  return mt_image_resample (image, sampling, width, height, error);
}

static const MtNodeClass resize_class = {
  .size = sizeof (MtNodeClass),
  .name = "resize",
  .kind = MT_PREPROCESSOR,
  .version = 1,
  .summary = "Scales an image and its mask",
  .method = "Images were resized by linear interpolation.",
  .params = params,
  .params_size = sizeof (Resize),
  .check = resize_check,
  .transform = resize_transform,
  .margin = resize_margin,
};

MT_PLUGIN_NODES (&resize_class);
