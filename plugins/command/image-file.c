#include "command/image-file.h"
#include <string.h>
#include <tiffio.h>
#include <unistd.h>

/* Uncompressed and interleaved, which every reader of TIFF takes. */
static gboolean
write_pixels (TIFF *tiff, const MtImage *image)
{
  size_t size = image->type == MT_PIXEL_U8 ? 1 : image->type == MT_PIXEL_U16 ? 2 : sizeof (float);
  g_autofree guint8 *row = g_malloc_n (image->width * image->channels, size);

  TIFFSetField (tiff, TIFFTAG_IMAGEWIDTH, (guint32) image->width);
  TIFFSetField (tiff, TIFFTAG_IMAGELENGTH, (guint32) image->height);
  TIFFSetField (tiff, TIFFTAG_SAMPLESPERPIXEL, (int) image->channels);
  TIFFSetField (tiff, TIFFTAG_BITSPERSAMPLE, (int) (8 * size));
  TIFFSetField (tiff, TIFFTAG_SAMPLEFORMAT,
                image->type == MT_PIXEL_FLOAT ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
  TIFFSetField (tiff, TIFFTAG_PHOTOMETRIC,
                image->channels == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
  TIFFSetField (tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  for (size_t y = 0; y < image->height; y++) {
    const guint8 *first = (const guint8 *) image->pixels + y * image->width * size;

    for (size_t x = 0; x < image->width; x++)
      for (size_t c = 0; c < image->channels; c++)
        memcpy (row + (x * image->channels + c) * size, first + c * image->plane_size + x * size,
                size);
    if (TIFFWriteScanline (tiff, row, y, 0) < 0)
      return FALSE;
  }
  return TIFFFlush (tiff);
}

static gboolean
write_temporary (const MtImage *image, char **path, GError **error)
{
  int descriptor = g_file_open_tmp ("microtome-XXXXXX.tif", path, NULL);
  TIFF *tiff = descriptor >= 0 ? TIFFFdOpen (descriptor, *path, "w") : NULL;
  gboolean written = tiff && write_pixels (tiff, image);

  if (tiff)
    TIFFClose (tiff);
  else if (descriptor >= 0)
    close (descriptor);
  return written ||
         mt_fail (error,
                  "an image for the program cannot be written to %s; make room, or set TMPDIR",
                  g_get_tmp_dir ());
}

static gboolean
write_mask (const MtImage *image, char **path, GError **error)
{
  g_autoptr (MtImage) mask = mt_image_new (image->width, image->height, 1, MT_PIXEL_U8, error);

  for (size_t i = 0; mask && i < image->width * image->height; i++)
    ((guint8 *) mask->pixels)[i] = image->mask[i] ? 255 : 0;
  return mask && write_temporary (mask, path, error);
}

gboolean
image_files_make (ImageFiles *files, const MtImage *image, GError **error)
{
  gboolean own = image->path && !strpbrk (image->path, "\t\r\n");

  if ((!own && !write_temporary (image, &files->temporary[0], error)) ||
      (image->mask && !write_mask (image, &files->temporary[1], error)))
    return FALSE;

  g_autofree char *path = g_canonicalize_filename (own ? image->path : files->temporary[0], NULL);

  files->request = image->mask ? g_strconcat (path, "\t", files->temporary[1], "\n", NULL)
                               : g_strconcat (path, "\n", NULL);
  return TRUE;
}

void
image_files_clear (ImageFiles *files)
{
  for (size_t i = 0; i < G_N_ELEMENTS (files->temporary); i++) {
    if (files->temporary[i])
      unlink (files->temporary[i]);
    g_free (files->temporary[i]);
  }
  g_free (files->request);
}
