/* TIFF and BigTIFF through libtiff. This file decides which pages make the picture: the user's
 * choice, a pyramid's largest level, or the channels that ImageJ or OME metadata describes. */
#include "readers/tiff-page.h"
#include <stdio.h>

typedef struct {
  const MtReading *reading;
  guint64 offset;
  char *fault;       /* libtiff's last; it also reports tags that it can do without */
  gboolean invented; /* a codec went on past damage */
} Source;

typedef struct {
  toff_t offset;
  guint32 width, height, kind;
} Directory;

static tmsize_t
on_read (thandle_t handle, void *out, tmsize_t wanted)
{
  Source *source = handle;
  size_t start = MIN (source->offset, source->reading->length);
  size_t count = MIN ((size_t) wanted, source->reading->length - start);

  memcpy (out, source->reading->bytes + start, count);
  source->offset += count;
  return (tmsize_t) count;
}

static tmsize_t
on_write (thandle_t handle, void *bytes, tmsize_t count)
{
  return -1;
}

static toff_t
on_size (thandle_t handle)
{
  return ((Source *) handle)->reading->length;
}

static toff_t
on_seek (thandle_t handle, toff_t offset, int whence)
{
  Source *source = handle;

  offset += whence == SEEK_CUR ? source->offset : whence == SEEK_END ? on_size (handle) : 0;
  return source->offset = offset;
}

static int
on_close (thandle_t handle)
{
  return 0;
}

/* These codecs complain of damage, but fill in what is missing and succeed. */
static gboolean
invents_pixels (const char *module)
{
  return module && (g_str_equal (module, "JPEGLib") || g_str_has_prefix (module, "Fax"));
}

G_GNUC_PRINTF (4, 0)
static int
on_error (TIFF *tiff, void *data, const char *module, const char *format, va_list arguments)
{
  Source *source = data;

  g_free (source->fault);
  source->fault = g_strdup_vprintf (format, arguments);
  source->invented |= invents_pixels (module);
  return 1;
}

G_GNUC_PRINTF (4, 0)
static int
on_warning (TIFF *tiff, void *data, const char *module, const char *format, va_list arguments)
{
  if (invents_pixels (module))
    on_error (tiff, data, module, format, arguments);
  return 1;
}

/* NULL if the chain of directories is broken. */
static GArray *
list_directories (TIFF *tiff)
{
  g_autoptr (GArray) list = g_array_new (FALSE, FALSE, sizeof (Directory));

  for (;;) {
    Directory directory = { TIFFCurrentDirOffset (tiff) };

    TIFFGetField (tiff, TIFFTAG_IMAGEWIDTH, &directory.width);
    TIFFGetField (tiff, TIFFTAG_IMAGELENGTH, &directory.height);
    TIFFGetField (tiff, TIFFTAG_SUBFILETYPE, &directory.kind);
    g_array_append_val (list, directory);
    if (TIFFLastDirectory (tiff))
      return g_steal_pointer (&list);
    if (!TIFFReadDirectory (tiff))
      return NULL;
  }
}

/* A thumbnail or a lower level of a pyramid: smaller, and marked so or of the same shape. */
static gboolean
is_reduction (const Directory *page, const Directory *largest)
{
  double height = (double) page->width * largest->height / MAX (largest->width, 1);
  double slack = 1 + (double) largest->height / MAX (largest->width, 1);

  return page->width < largest->width &&
         ((page->kind & FILETYPE_REDUCEDIMAGE) ||
          (page->width <= 0.75 * largest->width && ABS (height - page->height) <= slack));
}

static void
drop_reductions (GArray *pages)
{
  Directory *all = (Directory *) pages->data, largest = all[0];
  guint kept = 0;

  for (guint i = 1; i < pages->len; i++)
    if (all[i].width > largest.width)
      largest = all[i];
  for (guint i = 0; i < pages->len; i++)
    if (!is_reduction (&all[i], &largest))
      all[kept++] = all[i];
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

static MtImage *
read_directory (TIFF *tiff, const GArray *pages, guint index, MtReading *reading, GError **error)
{
  toff_t offset = g_array_index (pages, Directory, index).offset;

  if (offset != TIFFCurrentDirOffset (tiff) && !TIFFSetSubDirectory (tiff, offset))
    return NULL;
  return mt_tiff_read_page (tiff, reading, error);
}

static MtImage *
read_channels (TIFF *tiff, const GArray *pages, MtReading *reading, GError **error)
{
  g_autoptr (MtImage) image = NULL;

  for (guint c = 0; c < pages->len; c++) {
    g_autoptr (MtImage) page = read_directory (tiff, pages, c, reading, error);

    if (page && !image)
      image = mt_image_new (page->width, page->height, pages->len, page->type, error);
    if (!page || !image)
      return NULL;
    if (page->channels != 1 || page->width != image->width || page->height != image->height ||
        page->type != image->type) {
      mt_refuse (error, "its channels are not grey pages of one size and depth; choose one with "
                        "data.page");
      return NULL;
    }
    memcpy (mt_pixel_at (image, c, 0, 0), page->pixels,
            page->width * page->height * mt_sample_size (page->type));
  }
  return g_steal_pointer (&image);
}

static MtImage *
read_picture (TIFF *tiff, MtReading *reading, GError **error)
{
  const char *text = "";

  TIFFGetField (tiff, TIFFTAG_IMAGEDESCRIPTION, &text);

  g_autofree char *description = g_strdup (text);
  g_autoptr (GArray) pages = list_directories (tiff);

  if (!pages)
    return NULL;

  guint count = pages->len;

  if (g_str_has_prefix (description, "ImageJ=") && stated (description, "\nimages=") > count &&
      reading->page != 1) {
    mt_refuse (error, "this ImageJ stack lists only %u of its pages; export the one that you need",
               count);
    return NULL;
  }
  if (count == 1)
    return mt_check_single_page (reading, error) ? mt_tiff_read_page (tiff, reading, error) : NULL;
  if ((guint) reading->page > count) {
    mt_refuse (error, "data.page is %d, but the file has %u pages", reading->page, count);
    return NULL;
  }
  if (reading->page)
    return read_directory (tiff, pages, reading->page - 1, reading, error);
  drop_reductions (pages);
  if (pages->len == 1)
    return read_directory (tiff, pages, 0, reading, error);
  if (pages_are_channels (description, pages->len))
    return read_channels (tiff, pages, reading, error);
  mt_refuse (error,
             "it has %u pages that are not the channels of one picture; choose one with "
             "data.page, from 1",
             count);
  return NULL;
}

static MtImage *
read_tiff (MtReading *reading, GError **error)
{
  Source source = { reading };
  TIFFOpenOptions *options = TIFFOpenOptionsAlloc ();
  GError *refusal = NULL;
  MtImage *image = NULL;

  TIFFOpenOptionsSetErrorHandlerExtR (options, on_error, &source);
  TIFFOpenOptionsSetWarningHandlerExtR (options, on_warning, &source);

  TIFF *tiff = TIFFClientOpenExt ("TIFF", "rm", &source, on_read, on_write, on_seek, on_close,
                                  on_size, NULL, NULL, options);

  if (tiff) {
    image = read_picture (tiff, reading, &refusal);
    TIFFClose (tiff);
  }
  if (refusal)
    g_propagate_error (error, refusal);
  else if (!image || source.invented) {
    g_clear_pointer (&image, mt_image_free);
    mt_refuse (error, "damaged or unsupported TIFF file (%s); copy or export it again",
               source.fault ? source.fault : "truncated");
  }
  TIFFOpenOptionsFree (options);
  g_free (source.fault);
  return image;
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
