/* The pixels of small squares as descriptors (Varma and Zisserman 2009). They keep what gradients
 * lose: colour, and the strength of contrast. */
#include "extractors/patches.h"
#include "extractors/views.h"

typedef struct {
  int size, step;
  MtList scales;
  gboolean colour;
  int contrast;
  MtViewParams view;
} Patches;

enum { AUTO_CONTRAST = MT_RAW_CONTRAST + 1 };

static const MtParam params[] = {
  { MT_INT (Patches, size), "7", .min = 1, .max = 32, .help = "Side of a patch in pixels" },
  { MT_INT (Patches, step), "2", .min = 1, .max = 1024, .help = "Pixels between patches" },
  { MT_INTS (Patches, scales), "1", .min = 1, .max = 64,
    .help = "Factors by which the image is shrunk before patches are cut" },
  { MT_BOOL (Patches, colour), "false",
    .help = "Each channel as it is, in place of the grey image stretched to 0..1" },
  { MT_CHOICE (Patches, contrast), "auto", .words = "unit log raw auto",
    .help = "Take the mean away and scale to unit variance, or to the logarithm of the norm; auto "
            "is raw for colour, else log" },
  MT_VIEW_PARAMS (Patches),
  { 0 },
};

static MtPatches
patches_of (const Patches *self)
{
  int usual = self->colour ? MT_RAW_CONTRAST : MT_LOG_CONTRAST;

  return (MtPatches){ self->size, self->step, self->scales,
                      self->contrast == AUTO_CONTRAST ? usual : self->contrast, self->colour };
}

static gboolean
patches_check (const void *parameters, const MtShape *in, size_t rows, size_t *cols, GError **error)
{
  const Patches *self = parameters;

  *cols = (self->colour ? in->cols : 1) * self->size * self->size;
  return mt_views_check (&self->view, error);
}

static gboolean
patches_open (MtNode *node, GError **error)
{
  const Patches *self = node->params;
  MtViews *views = mt_views_new ((MtLayout){ self->colour ? node->in.cols : 1, self->size, 1 });

  node->cols = views->cols;
  node->prepared = views;
  node->free_prepared = (GDestroyNotify) mt_views_free;
  return TRUE;
}

static gboolean
patches_count (const void *parameters, const MtImage *image, size_t *count, GError **error)
{
  const Patches *self = parameters;
  MtPatches patches = patches_of (self);
  MtImage seen = mt_views_extent (&self->view, image);
  gboolean any = mt_patches_count (&patches, &seen, count, error);

  *count *= self->view.views;
  return any;
}

static void
extract_as_it_is (const MtNode *node, const MtImage *image, MtSink *sink)
{
  MtPatches patches = patches_of (node->params);

  mt_patches_extract (&patches, image, sink);
}

static gboolean
patches_extract (const MtNode *node, const MtImage *image, MtSink *sink, GError **error)
{
  const Patches *self = node->params;
  MtImage seen = mt_views_extent (&self->view, image);
  size_t count = 0;

  if (sink->picks)
    patches_count (self, image, &count, NULL);
  mt_views_extract (node->prepared, &self->view, extract_as_it_is, node, &seen,
                    count / self->view.views, sink);
  return TRUE;
}

static size_t
patches_margin (const void *self, size_t after)
{
  MtPatches patches = patches_of (self);

  return mt_patches_margin (&patches);
}

static const MtNodeClass patches_class = {
  .size = sizeof (MtNodeClass),
  .name = "patches",
  .kind = MT_EXTRACTOR,
  .version = 1,
  .summary = "The pixels of small squares, grey or in colour",
  .method =
      "Patches of {size}x{size} pixels were cut every {step} pixels at scales {scales} (colour: "
      "{colour}; contrast: {contrast}; views: {views}; aligned: {align}).",
  .citation =
      "Varma M, Zisserman A (2009). A statistical approach to material classification using "
      "image patch exemplars. IEEE Transactions on Pattern Analysis and Machine Intelligence "
      "31(11), 2032-2047.",
  .params = params,
  .params_size = sizeof (Patches),
  .check = patches_check,
  .open = patches_open,
  .count = patches_count,
  .extract = patches_extract,
  .margin = patches_margin,
};

MT_PLUGIN_NODES (&patches_class);
