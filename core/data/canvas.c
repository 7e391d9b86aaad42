#include "data/canvas.h"
#include "data/decode.h"
#include "data/tissue.h"
#include <math.h>

/* Scanners' 20x differ by a few percent, which is not worth a resampling's blur. */
#define SAME_RESOLUTION 0.05
#define MOST_SIDE (1 << 22)

typedef struct {
  MtSlide slide;
  MtImage *image;
} ImageSlide;

static MtImage *
read_from_image (MtSlide *slide, size_t level, MtBox box, GError **error)
{
  return mt_image_crop (((ImageSlide *) slide)->image, box, MT_ALL_CHANNELS, error);
}

static void
close_image (MtSlide *slide)
{
  mt_image_free (((ImageSlide *) slide)->image);
  g_free (slide);
}

MtSlide *
mt_slide_of_image (MtImage *image)
{
  ImageSlide *whole = g_new (ImageSlide, 1);

  *whole = (ImageSlide){ { sizeof (MtSlide),
                           1,
                           { { image->width, image->height } },
                           .read = read_from_image,
                           close_image },
                         image };
  return &whole->slide;
}

void
mt_slide_close (MtSlide *slide)
{
  if (slide)
    slide->close (slide);
}

/* A level's sides are rounded, so a factor that is nearly whole is meant to be. */
static double
shrinkage (const MtSlide *slide, size_t level)
{
  double width = (double) slide->levels[level].width;
  double factor = (double) slide->levels[0].width / width;

  return fabs (factor - round (factor)) * width <= round (factor) ? round (factor) : factor;
}

/* The smallest that is fine enough. */
static size_t
level_for (const MtSlide *slide, double scale)
{
  size_t level = 0;

  while (level + 1 < slide->n_levels &&
         shrinkage (slide, level + 1) <= scale * (1 + SAME_RESOLUTION))
    level++;
  return level;
}

static double
choose_scale (const MtSlide *slide, const MtDataSpec *spec)
{
  if (!(slide->microns > 0) || spec->resolution == MT_FULL_RESOLUTION)
    return 1;

  double scale = spec->resolution / slide->microns,
         own = shrinkage (slide, level_for (slide, scale));

  return fabs (scale / own - 1) <= SAME_RESOLUTION ? own : scale;
}

MtCanvas *
mt_canvas_new (MtPicture *picture, const char *path, const MtDataSpec *spec, GError **error)
{
  g_autoptr (MtCanvas) canvas = g_new (MtCanvas, 1);
  gboolean ready = picture->image != NULL;
  MtSlide *slide = ready ? mt_slide_of_image (g_steal_pointer (&picture->image))
                         : g_steal_pointer (&picture->slide);
  double scale = choose_scale (slide, spec);
  double width = (double) slide->levels[0].width / scale;
  double height = (double) slide->levels[0].height / scale;

  *canvas = (MtCanvas){ .scale = scale,
                        path,
                        spec,
                        slide,
                        g_steal_pointer (&picture->mask_slide),
                        ready || picture->decoded };
  if (MAX (width, height) > MOST_SIDE || width * height > 1e11) {
    mt_refuse (error,
               "%s: it would have %.0f x %.0f pixels; the limits are %d a side and 100 "
               "gigapixels: raise data.resolution",
               path, width, height, MOST_SIDE);
    return NULL;
  }
  canvas->width = (size_t) MAX (width, 1);
  canvas->height = (size_t) MAX (height, 1);

  gboolean finds = spec->tissue == MT_TISSUE_AUTO ? slide->on_glass && !spec->channels.count
                                                  : spec->tissue == MT_TISSUE_FIND && !ready;

  if ((canvas->mask || finds) && !mt_canvas_find_cells (canvas, error))
    return NULL;
  return g_steal_pointer (&canvas);
}

void
mt_canvas_free (MtCanvas *canvas)
{
  if (!canvas)
    return;
  mt_slide_close (canvas->slide);
  mt_slide_close (canvas->mask);
  mt_image_free (canvas->swatch);
  g_free (canvas->cells);
  g_free (canvas);
}

double
mt_canvas_cost (const MtCanvas *canvas, double factor)
{
  double scale = canvas->scale * factor;

  return scale / shrinkage (canvas->slide, level_for (canvas->slide, scale));
}

/* The pixels of a level that a stretch of the canvas is interpolated from. */
static void
cover (size_t first, size_t count, double step, size_t length, size_t *from, size_t *covered)
{
  double reach = step == 1 ? 0 : ceil (step) + 1;

  *from = (size_t) CLAMP (floor ((double) first * step) - reach, 0, (double) length - 1);
  *covered = MIN ((size_t) (ceil ((double) (first + count) * step) + reach), length) - *from;
}

static MtImage *
read_part (const MtCanvas *canvas, MtSlide *slide, size_t level, MtBox box, GError **error)
{
  g_autoptr (MtImage) part = slide->read (slide, level, box, error);

  if (!part)
    return NULL;
  part->left = box.x;
  part->top = box.y;
  if (!mt_check_pixels (part, error))
    return NULL;
  part->left = part->top = 0;
  if (slide == canvas->mask)
    part->mask = mt_picture_inside (part, canvas->spec->mask_label);
  else if (!canvas->decoded && !mt_picture_keep_channels (part, canvas->spec, error))
    return NULL;
  return g_steal_pointer (&part);
}

static MtImage *
read_scaled (const MtCanvas *canvas, MtSlide *slide, double scale, MtBox box, GError **error)
{
  /* A mask's smaller levels may have been averaged. */
  size_t level = slide == canvas->mask ? 0 : level_for (slide, scale);
  double step = scale / shrinkage (slide, level);
  MtBox source;

  cover (box.x, box.width, step, slide->levels[level].width, &source.x, &source.width);
  cover (box.y, box.height, step, slide->levels[level].height, &source.y, &source.height);

  g_autoptr (MtImage) part = read_part (canvas, slide, level, source, error);
  MtSampling sampling = { (double) box.x * step - (double) source.x,
                          (double) box.y * step - (double) source.y, step, step };

  if (!part) {
    g_prefix_error (error, "%s%s: ", canvas->path, slide == canvas->mask ? ", its mask" : "");
    return NULL;
  }
  if (step == 1 && source.width == box.width && source.height == box.height)
    return g_steal_pointer (&part);
  return mt_image_resample (part, sampling, box.width, box.height, error);
}

guint8 *
mt_canvas_read_mask (const MtCanvas *canvas, MtBox box, GError **error)
{
  g_autoptr (MtImage) mask = read_scaled (canvas, canvas->mask, canvas->scale, box, error);

  return mask ? g_steal_pointer (&mask->mask) : NULL;
}

MtImage *
mt_canvas_read (const MtCanvas *canvas, double factor, MtBox box, GError **error)
{
  g_autoptr (MtImage) image =
      read_scaled (canvas, canvas->slide, canvas->scale * factor, box, error);

  if (!image)
    return NULL;
  if (canvas->mask && factor == 1) {
    image->mask = mt_canvas_read_mask (canvas, box, error);
    if (!image->mask)
      return NULL;
  }
  if (canvas->as_colour)
    mt_picture_as_colour (image);
  return g_steal_pointer (&image);
}
