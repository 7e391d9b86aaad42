#include "readers/tiff-file.h"
#include <stdio.h>

static tmsize_t
on_read (thandle_t handle, void *out, tmsize_t wanted)
{
  MtTiffFile *file = handle;
  size_t start = MIN (file->offset, file->reading->length);
  size_t count = MIN ((size_t) wanted, file->reading->length - start);

  memcpy (out, file->reading->bytes + start, count);
  file->offset += count;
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
  return ((MtTiffFile *) handle)->reading->length;
}

static toff_t
on_seek (thandle_t handle, toff_t offset, int whence)
{
  MtTiffFile *file = handle;

  offset += whence == SEEK_CUR ? file->offset : whence == SEEK_END ? on_size (handle) : 0;
  return file->offset = offset;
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
  MtTiffFile *file = data;

  g_free (file->fault);
  file->fault = g_strdup_vprintf (format, arguments);
  file->invented |= invents_pixels (module);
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

void
mt_tiff_open (MtTiffFile *file, const MtReading *reading)
{
  TIFFOpenOptions *options = TIFFOpenOptionsAlloc ();

  *file = (MtTiffFile){ .reading = reading };
  TIFFOpenOptionsSetErrorHandlerExtR (options, on_error, file);
  TIFFOpenOptionsSetWarningHandlerExtR (options, on_warning, file);
  /* m: a mapping would come to hold all of a slide. O: read only the offsets of wanted tiles. */
  file->tiff = reading->bytes ? TIFFClientOpenExt ("TIFF", "rm", file, on_read, on_write, on_seek,
                                                   on_close, on_size, NULL, NULL, options)
                              : TIFFOpenExt (reading->path, "rmO", options);
  TIFFOpenOptionsFree (options);
}

gboolean
mt_tiff_close (MtTiffFile *file, gboolean succeeded, GError *refusal, GError **error)
{
  if (file->tiff)
    TIFFClose (file->tiff);

  g_autofree char *fault = file->fault;

  return mt_first_error (&refusal, 1, error) &&
         ((succeeded && !file->invented) ||
          mt_refuse (error, "damaged or unsupported TIFF file (%s); copy or export it again",
                     fault ? fault : "truncated"));
}

MtTiffDirectory
mt_tiff_directory (TIFF *tiff)
{
  MtTiffDirectory directory = { TIFFCurrentDirOffset (tiff) };

  TIFFGetField (tiff, TIFFTAG_IMAGEWIDTH, &directory.width);
  TIFFGetField (tiff, TIFFTAG_IMAGELENGTH, &directory.height);
  TIFFGetField (tiff, TIFFTAG_SUBFILETYPE, &directory.kind);
  return directory;
}

static MtImage *
read_directory (TIFF *tiff, const MtTiffDirectory *page, const MtBox *box, gboolean is_channel,
                MtReading *reading, GError **error)
{
  if (page->offset != TIFFCurrentDirOffset (tiff) && !TIFFSetSubDirectory (tiff, page->offset))
    return NULL;
  return mt_tiff_read_page (tiff, box, is_channel, reading, error);
}

MtImage *
mt_tiff_read_pages (TIFF *tiff, const MtTiffDirectory *pages, guint count, const MtBox *box,
                    MtReading *reading, GError **error)
{
  g_autoptr (MtImage) image = NULL;

  if (count == 1)
    return read_directory (tiff, pages, box, FALSE, reading, error);
  for (guint c = 0; c < count; c++) {
    g_autoptr (MtImage) page = read_directory (tiff, &pages[c], box, TRUE, reading, error);

    if (page && !image)
      image = mt_image_new (page->width, page->height, count, page->type, error);
    if (!page || !image)
      return NULL;
    if (page->channels != 1 || pages[c].width != pages->width || pages[c].height != pages->height ||
        page->type != image->type) {
      mt_refuse (
          error,
          "its channels are not grey pages of one size and depth; choose one with data.page");
      return NULL;
    }
    memcpy (mt_pixel_at (image, c, 0, 0), page->pixels,
            page->width * page->height * mt_sample_size (page->type));
  }
  return g_steal_pointer (&image);
}
