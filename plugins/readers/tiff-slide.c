/* A large TIFF, read in parts. Each read opens the file anew, so threads share nothing of
 * libtiff's. */
#include "readers/tiff-file.h"

/* Whole rows of a file in strips, which every tile across would otherwise decode again. */
typedef struct {
  size_t level, y;
  MtImage *image;
} Band;

typedef struct {
  MtSlide slide;
  MtReading reading;
  GArray *levels; /* MtTiffDirectory; or with several channels, one for each */
  guint channels;
  gboolean striped[MT_MOST_LEVELS];

  GMutex mutex;
  Band bands[2]; /* the newer first, as one row of tiles ends while the next begins */
} Slide;

static MtImage *
decode (const Slide *self, size_t level, MtBox box, GError **error)
{
  MtReading reading = self->reading;
  GError *refusal = NULL;
  MtTiffFile file;

  mt_tiff_open (&file, &reading);

  g_autoptr (MtImage) image =
      file.tiff
          ? mt_tiff_read_pages (file.tiff, &g_array_index (self->levels, MtTiffDirectory, level),
                                self->channels, &box, &reading, &refusal)
          : NULL;

  return mt_tiff_close (&file, image != NULL, refusal, error) ? g_steal_pointer (&image) : NULL;
}

static gboolean
covers (const Band *band, size_t level, MtBox box)
{
  return band->image && band->level == level && band->y <= box.y &&
         box.y + box.height <= band->y + band->image->height;
}

static MtImage *
read_box (MtSlide *slide, size_t level, MtBox box, GError **error)
{
  Slide *self = (Slide *) slide;

  if (!self->striped[level])
    return decode (self, level, box, error);

  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->mutex);
  Band *band = &self->bands[covers (&self->bands[1], level, box)];

  if (!covers (band, level, box)) {
    mt_image_free (self->bands[1].image);
    self->bands[1] = *band;
    *band = (Band){ level, box.y,
                    decode (self, level,
                            (MtBox){ 0, box.y, slide->levels[level].width, box.height }, error) };
  }
  box.y -= band->y;
  return band->image ? mt_image_crop (band->image, box, MT_ALL_CHANNELS, error) : NULL;
}

static void
close_slide (MtSlide *slide)
{
  Slide *self = (Slide *) slide;

  mt_image_free (self->bands[0].image);
  mt_image_free (self->bands[1].image);
  g_mutex_clear (&self->mutex);
  g_array_unref (self->levels);
  g_free ((char *) self->reading.path);
  g_free (self);
}

/* 0 unless OME metadata states it. Its usual unit is the micrometre. */
static double
ome_microns (const char *description)
{
  static const char key[] = " PhysicalSizeX=";
  const char *size = strstr (description, key);

  if (!size || !size[strlen (key)])
    return 0;
  return g_ascii_strtod (size + strlen (key) + 1, NULL) *
         (g_regex_match_simple ("PhysicalSizeXUnit=.nm", description, G_REGEX_RAW, 0)   ? 1e-3
          : g_regex_match_simple ("PhysicalSizeXUnit=.mm", description, G_REGEX_RAW, 0) ? 1e3
                                                                                        : 1);
}

/* Most programs write 72 dots an inch whatever the picture, so only a microscope's range counts. */
static double
pixel_microns (TIFF *tiff)
{
  const char *description = "";
  float dots = 0;
  guint16 unit;

  TIFFGetField (tiff, TIFFTAG_XRESOLUTION, &dots);
  TIFFGetFieldDefaulted (tiff, TIFFTAG_RESOLUTIONUNIT, &unit);

  TIFFGetField (tiff, TIFFTAG_IMAGEDESCRIPTION, &description);

  double microns = ome_microns (description);

  if (!(microns > 0))
    microns = (unit == RESUNIT_CENTIMETER ? 1e4 : unit == RESUNIT_INCH ? 25400 : 0) / dots;

  return microns >= 0.05 && microns <= 10 ? microns : 0;
}

gboolean
mt_tiff_is_plain_colour (TIFF *tiff)
{
  guint16 photometric = 0, bits = 0;

  TIFFGetField (tiff, TIFFTAG_PHOTOMETRIC, &photometric);
  TIFFGetField (tiff, TIFFTAG_BITSPERSAMPLE, &bits);
  return bits == 8 && (photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_YCBCR);
}

static int
widest_first (const void *a, const void *b)
{
  guint32 first = ((const MtTiffDirectory *) a)->width,
          second = ((const MtTiffDirectory *) b)->width;

  return (first < second) - (first > second);
}

/* Lower levels stand among the pages, or hang from the first as OME-TIFF has them. */
static GArray *
list_candidates (TIFF *tiff, const GArray *smaller)
{
  GArray *candidates = g_array_copy ((GArray *) smaller);
  guint16 count = 0;
  toff_t *listed = NULL;

  TIFFGetField (tiff, TIFFTAG_SUBIFD, &count, &listed);

  g_autofree toff_t *offsets = g_memdup2 (listed, count * sizeof *listed);

  for (guint16 i = 0; i < MIN (count, MT_MOST_LEVELS) && TIFFSetSubDirectory (tiff, offsets[i]);
       i++) {
    MtTiffDirectory directory = mt_tiff_directory (tiff);

    g_array_append_val (candidates, directory);
  }
  g_array_sort (candidates, widest_first);
  return candidates;
}

static void
add_level (Slide *self, TIFF *tiff, const MtTiffDirectory *page)
{
  size_t level = self->slide.n_levels++;

  self->slide.levels[level].width = page->width;
  self->slide.levels[level].height = page->height;
  self->striped[level] = !TIFFIsTiled (tiff);
}

/* A photograph of the slide's label is smaller too, but has another shape. */
static void
add_lower_levels (Slide *self, TIFF *tiff, const MtTiffDirectory *top, const GArray *smaller)
{
  g_autoptr (GArray) candidates = list_candidates (tiff, smaller);

  for (guint i = 0; i < candidates->len && self->slide.n_levels < MT_MOST_LEVELS; i++) {
    const MtTiffDirectory *page = &g_array_index (candidates, MtTiffDirectory, i);
    double height = (double) page->width * top->height / top->width;

    if (page->width && page->height &&
        page->width < self->slide.levels[self->slide.n_levels - 1].width &&
        fabs (height - page->height) <= 1 + (double) top->height / top->width &&
        TIFFSetSubDirectory (tiff, page->offset) && mt_tiff_reads_boxes (tiff)) {
      g_array_append_vals (self->levels, page, 1);
      add_level (self, tiff, page);
    }
  }
}

MtSlide *
mt_tiff_slide_new (TIFF *tiff, const MtTiffDirectory *pages, guint count, const GArray *smaller,
                   const MtReading *reading)
{
  if (!TIFFSetSubDirectory (tiff, pages->offset) || !mt_tiff_reads_boxes (tiff))
    return NULL;

  Slide *self = g_new (Slide, 1);
  gboolean colour = mt_tiff_is_plain_colour (tiff);
  double microns = pixel_microns (tiff);

  *self = (Slide){ { sizeof (MtSlide), .read = read_box, close_slide },
                   { .as_mask = reading->as_mask,
                     .path = g_strdup (reading->path),
                     .channels = reading->channels },
                   g_array_append_vals (g_array_new (FALSE, FALSE, sizeof *pages), pages, count),
                   count };
  g_mutex_init (&self->mutex);
  add_level (self, tiff, pages);
  if (count == 1)
    add_lower_levels (self, tiff, pages, smaller);
  /* A pyramid in colour is taken for a scanned slide. */
  self->slide.on_glass = colour && self->slide.n_levels > 1;
  self->slide.microns = self->slide.on_glass ? microns : 0;
  return &self->slide;
}
