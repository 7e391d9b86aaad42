/* TIFF and BigTIFF through libtiff. This file decides which pages make the picture: the user's
 * choice, a pyramid's largest level, or the channels that ImageJ or OME metadata describes. */
#include "readers/tiff-file.h"

/* NULL if the chain of directories is broken. */
static GArray *
list_directories (TIFF *tiff)
{
  g_autoptr (GArray) list = g_array_new (FALSE, FALSE, sizeof (MtTiffDirectory));

  for (;;) {
    MtTiffDirectory directory = mt_tiff_directory (tiff);

    g_array_append_val (list, directory);
    if (TIFFLastDirectory (tiff))
      return g_steal_pointer (&list);
    if (!TIFFReadDirectory (tiff))
      return NULL;
  }
}

/* A thumbnail or a lower level of a pyramid: smaller, and marked so or of the same shape. */
static gboolean
is_reduction (const MtTiffDirectory *page, const MtTiffDirectory *largest)
{
  double height = (double) page->width * largest->height / MAX (largest->width, 1);
  double slack = 1 + (double) largest->height / MAX (largest->width, 1);

  return page->width < largest->width &&
         ((page->kind & FILETYPE_REDUCEDIMAGE) ||
          (page->width <= 0.75 * largest->width && ABS (height - page->height) <= slack));
}

static void
drop_reductions (GArray *pages, GArray *dropped)
{
  MtTiffDirectory *all = (MtTiffDirectory *) pages->data, largest = all[0];
  guint kept = 0;

  for (guint i = 1; i < pages->len; i++)
    if (all[i].width > largest.width)
      largest = all[i];
  for (guint i = 0; i < pages->len; i++)
    if (!is_reduction (&all[i], &largest))
      all[kept++] = all[i];
    else
      g_array_append_val (dropped, all[i]);
  g_array_set_size (pages, kept);
}

/* The number after @key, such as "\nchannels=" or " SizeC="; 1 if there is none. */
static guint64
stated (const char *description, const char *key)
{
  const char *at = strstr (description, key);

  return at ? g_ascii_strtoull (at + strlen (key) + strspn (at + strlen (key), "\"'"), NULL, 10)
            : 1;
}

static gboolean
pages_are_channels (const char *description, guint pages)
{
  if (g_str_has_prefix (description, "ImageJ="))
    return stated (description, "\nchannels=") == pages;
  return strstr (description, "openmicroscopy.org") && stated (description, "SizeC=") == pages &&
         stated (description, "SizeZ=") == 1 && stated (description, "SizeT=") == 1;
}

/* Leaves the one page, or the channels, that make the picture. */
static gboolean
choose_pages (GArray *pages, GArray *smaller, const char *description, const MtReading *reading,
              GError **error)
{
  guint count = pages->len;

  if (g_str_has_prefix (description, "ImageJ=") && stated (description, "\nimages=") > count &&
      reading->page != 1)
    return mt_refuse (
        error, "this ImageJ stack lists only %u of its pages; export the one that you need", count);
  if (count == 1)
    return mt_check_single_page (reading, error);
  if ((guint) reading->page > count)
    return mt_refuse (error, "data.page is %d, but the file has %u pages", reading->page, count);
  if (reading->page) {
    g_array_set_size (g_array_remove_range (pages, 0, reading->page - 1), 1);
    return TRUE;
  }
  drop_reductions (pages, smaller);
  if (pages->len == 1 || pages_are_channels (description, pages->len))
    return TRUE;
  gboolean has_channels =
      stated (description, "\nchannels=") > 1 || stated (description, "SizeC=") > 1;

  return mt_refuse (
      error,
      "it has %u pages that are not the channels of one picture; choose one with "
      "data.page, from 1%s",
      count,
      g_str_has_prefix (description, "Aperio") ? ", or build microtome with OpenSlide"
      : has_channels
          ? ". A page may be a single channel; to use all, export one slice or a projection"
          : "");
}

/* Scanners keep their pixel size and bounds in tags of their own, which OpenSlide knows. */
static gboolean
may_be_a_scanners (TIFF *tiff, const MtReading *reading)
{
  return !reading->page && !reading->as_mask && reading->most_pixels != G_MAXSIZE &&
         TIFFIsTiled (tiff) && !TIFFLastDirectory (tiff) && mt_tiff_is_plain_colour (tiff);
}

static MtImage *
read_picture (TIFF *tiff, MtReading *reading, GError **error)
{
  const char *text = "";

  TIFFGetField (tiff, TIFFTAG_IMAGEDESCRIPTION, &text);

  gboolean tiled = TIFFIsTiled (tiff);
  g_autofree char *description = g_strdup (text);
  g_autoptr (GArray) pages = list_directories (tiff);
  g_autoptr (GArray) smaller = g_array_new (FALSE, FALSE, sizeof (MtTiffDirectory));

  if (!pages || !choose_pages (pages, smaller, description, reading, error))
    return NULL;

  const MtTiffDirectory *first = (const MtTiffDirectory *) pages->data;

  gboolean large = (guint64) first->width * first->height > reading->most_pixels;
  MtSlide *slide = large || (reading->most_pixels != G_MAXSIZE && (tiled || smaller->len))
                       ? mt_tiff_slide_new (tiff, first, pages->len, smaller, reading)
                       : NULL;

  /* A small section is a slide too, or it would not be seen at the others' magnification. */
  if (slide && (large || slide->microns > 0))
    reading->slide = slide;
  else if (slide)
    slide->close (slide);
  return reading->slide ? NULL : mt_tiff_read_pages (tiff, first, pages->len, NULL, reading, error);
}

static MtImage *
read_tiff (MtReading *reading, GError **error)
{
  GError *refusal = NULL;
  MtTiffFile file;

  mt_tiff_open (&file, reading);

  if (file.tiff && !reading->last_resort && may_be_a_scanners (file.tiff, reading)) {
    mt_tiff_close (&file, TRUE, NULL, NULL);
    return NULL;
  }

  g_autoptr (MtImage) image = file.tiff ? read_picture (file.tiff, reading, &refusal) : NULL;

  file.invented &= !reading->slide;
  return mt_tiff_close (&file, image || reading->slide, refusal, error) ? g_steal_pointer (&image)
                                                                        : NULL;
}

static gboolean
recognises (const guint8 *bytes, size_t length)
{
  static const char magic[][4] = { "II*\0", "MM\0*", "II+\0", "MM\0+" };

  for (size_t i = 0; length >= 4 && i < G_N_ELEMENTS (magic); i++)
    if (memcmp (bytes, magic[i], 4) == 0)
      return TRUE;
  return FALSE;
}

static const MtReaderClass reader = {
  .size = sizeof reader,
  .name = "tiff",
  .summary = "TIFF and BigTIFF, with ImageJ and OME channels",
  .suffixes = (const char *const[]){ ".tif", ".tiff", NULL },
  .recognises = recognises,
  .read = read_tiff,
};

MT_PLUGIN_READERS (&reader);
