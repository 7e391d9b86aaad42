/* Scanners' formats through OpenSlide. A slide is cut to the bounds of what was scanned, as in
 * QuPath. Plain TIFFs are left to the TIFF reader, which keeps their depth. */
#include "readers/pixels.h"
#include <openslide.h>

typedef struct {
  MtSlide slide;
  openslide_t *file;
  gint64 left, top; /* of the bounds, on the first level */
} Slide;

static double
number (openslide_t *file, const char *name, double fallback)
{
  const char *text = openslide_get_property_value (file, name);
  double value = text ? g_ascii_strtod (text, NULL) : 0;

  return value > 0 && value < 1e12 ? value : fallback;
}

static gboolean
check_file (openslide_t *file, GError **error)
{
  const char *fault = openslide_get_error (file);

  return !fault ||
         mt_refuse (error, "damaged or unsupported slide (%s); copy or export it again", fault);
}

/* Its pixels are premultiplied by their opacity, and what is transparent is glass. */
static MtImage *
read_box (MtSlide *slide, size_t level, MtBox box, GError **error)
{
  const Slide *self = (const Slide *) slide;
  double factor = openslide_get_level_downsample (self->file, (int) level);
  size_t count = box.width * box.height;
  g_autoptr (MtImage) image = mt_image_new (box.width, box.height, 3, MT_PIXEL_U8, error);

  if (!image)
    return NULL;

  g_autofree guint32 *packed = g_new (guint32, count);

  openslide_read_region (self->file, packed, self->left + llround ((double) box.x * factor),
                         self->top + llround ((double) box.y * factor), (int) level, box.width,
                         box.height);
  if (!check_file (self->file, error))
    return NULL;
  for (int c = 0; c < 3; c++) {
    guint8 *restrict plane = mt_pixel_at (image, c, 0, 0);

    for (size_t i = 0; i < count; i++)
      plane[i] = (packed[i] >> (16 - 8 * c)) + 255 - (packed[i] >> 24);
  }
  image->colour = TRUE;
  return g_steal_pointer (&image);
}

static void
close_slide (MtSlide *slide)
{
  openslide_close (((Slide *) slide)->file);
  g_free (slide);
}

static MtSlide *
describe (openslide_t *file)
{
  Slide *self = g_new (Slide, 1);
  MtSlide *slide = &self->slide;
  gint64 width, height;

  *self = (Slide){ { sizeof *slide, MIN (openslide_get_level_count (file), MT_MOST_LEVELS),
                     .on_glass = TRUE, number (file, OPENSLIDE_PROPERTY_NAME_MPP_X, 0), read_box,
                     close_slide },
                   file,
                   (gint64) number (file, OPENSLIDE_PROPERTY_NAME_BOUNDS_X, 0),
                   (gint64) number (file, OPENSLIDE_PROPERTY_NAME_BOUNDS_Y, 0) };
  openslide_get_level0_dimensions (file, &width, &height);
  for (size_t i = 0; i < slide->n_levels; i++) {
    double factor = openslide_get_level_downsample (file, (int) i);

    slide->levels[i].width = MAX (
        llround (number (file, OPENSLIDE_PROPERTY_NAME_BOUNDS_WIDTH, (double) width) / factor), 1);
    slide->levels[i].height = MAX (
        llround (number (file, OPENSLIDE_PROPERTY_NAME_BOUNDS_HEIGHT, (double) height) / factor),
        1);
  }
  return slide;
}

static MtImage *
read_slide (MtReading *reading, GError **error)
{
  const char *vendor =
      reading->page || reading->as_mask ? NULL : openslide_detect_vendor (reading->path);
  openslide_t *file =
      vendor && !g_str_equal (vendor, "generic-tiff") ? openslide_open (reading->path) : NULL;

  if (file && check_file (file, error))
    reading->slide = describe (file);
  else if (file)
    openslide_close (file);
  return NULL;
}

/* OpenSlide judges by the path, since some formats are several files. */
static gboolean
recognises (const guint8 *bytes, size_t length)
{
  return length > 0;
}

static const MtReaderClass reader = {
  .size = sizeof reader,
  .name = "openslide",
  .summary = "Whole slides from Aperio, Hamamatsu, Leica, MIRAX, Philips, Sakura and Ventana",
  .suffixes = (const char *const[]){ ".svs", ".ndpi", ".scn", ".mrxs", ".svslide", ".bif", NULL },
  .recognises = recognises,
  .read = read_slide,
};

MT_PLUGIN_READERS (&reader);
