/* PNG through libpng, at the stored depth. Gamma, colour profiles and sBIT are not applied. */
#include "readers/pixels.h"
#include <png.h>

typedef struct {
  MtReading *reading;
  size_t offset;
  MtImage *image;
  guint8 *rows;
  GError **error;
} Decoder;

static void
on_error (png_structp png, png_const_charp message)
{
  Decoder *decoder = png_get_error_ptr (png);

  mt_refuse (decoder->error, "damaged PNG file (%s); copy or export it again", message);
  png_longjmp (png, 1);
}

static void
on_warning (png_structp png, png_const_charp message)
{
}

static void
on_read (png_structp png, png_bytep out, size_t count)
{
  Decoder *decoder = png_get_io_ptr (png);

  if (count > decoder->reading->length - decoder->offset)
    png_error (png, "truncated");
  memcpy (out, decoder->reading->bytes + decoder->offset, count);
  decoder->offset += count;
}

static void
store_row (Decoder *decoder, const guint8 *row, size_t y, size_t samples)
{
  const MtImage *image = decoder->image;
  size_t size = mt_sample_size (image->type);
  guint8 opacity = 0xff;

  for (size_t c = 0; c < image->channels; c++)
    mt_gather (mt_pixel_at (image, c, 0, y), row + c * size, image->width, samples, size);
  for (size_t x = 1; samples > image->channels && x <= image->width; x++)
    opacity &= row[x * samples * size - 1] & row[(x * samples - 1) * size];
  decoder->reading->transparent |= opacity != 0xff;
}

static void
read_rows (Decoder *decoder, png_structp png, png_infop info)
{
  int passes = png_set_interlace_handling (png);
  size_t height = decoder->image->height;

  png_read_update_info (png, info);
  size_t row_size = png_get_rowbytes (png, info);

  /* Only interlacing comes back to a row. */
  decoder->rows = g_malloc_n (passes > 1 ? height : 1, row_size);
  for (int pass = 1; pass <= passes; pass++)
    for (size_t y = 0; y < height; y++) {
      guint8 *row = decoder->rows + (passes > 1 ? y * row_size : 0);

      png_read_row (png, row, NULL);
      if (pass == passes)
        store_row (decoder, row, y, png_get_channels (png, info));
    }
  png_read_end (png, NULL);
}

static gboolean
decode (Decoder *decoder, png_structp png, png_infop info)
{
  if (setjmp (png_jmpbuf (png)))
    return FALSE;
  png_set_read_fn (png, decoder, on_read);
  png_set_user_limits (png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* mt_image_new() has ours */
  png_set_keep_unknown_chunks (png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
  png_read_info (png, info);

  int kind = png_get_color_type (png, info);
  gboolean indices =
      (kind == PNG_COLOR_TYPE_PALETTE || kind == PNG_COLOR_TYPE_GRAY) && decoder->reading->as_mask;
  gboolean colour = (kind & PNG_COLOR_MASK_COLOR) && !indices;
  gboolean deep = png_get_bit_depth (png, info) == 16;

  decoder->image = mt_image_new (png_get_image_width (png, info), png_get_image_height (png, info),
                                 colour ? 3 : 1, deep ? MT_PIXEL_U16 : MT_PIXEL_U8, decoder->error);
  if (!decoder->image)
    return FALSE;
  decoder->image->colour = colour;
  if (indices)
    png_set_packing (png);
  else
    png_set_expand (png);
  if (deep && G_BYTE_ORDER == G_LITTLE_ENDIAN)
    png_set_swap (png);
  read_rows (decoder, png, info);
  return TRUE;
}

static MtImage *
read_png (MtReading *reading, GError **error)
{
  if (!mt_check_single_page (reading, error))
    return NULL;

  Decoder decoder = { .reading = reading, .error = error };
  png_structp png = png_create_read_struct (PNG_LIBPNG_VER_STRING, &decoder, on_error, on_warning);
  png_infop info = png_create_info_struct (png);

  if (!info)
    mt_fail (error, "libpng could not start");
  else if (!decode (&decoder, png, info))
    g_clear_pointer (&decoder.image, mt_image_free);
  png_destroy_read_struct (&png, &info, NULL);
  g_free (decoder.rows);
  return decoder.image;
}

static gboolean
recognises (const guint8 *bytes, size_t length)
{
  return length >= 8 && png_sig_cmp (bytes, 0, 8) == 0;
}

static const MtReaderClass reader = {
  .size = sizeof reader,
  .name = "png",
  .summary = "PNG, 1 to 16 bits",
  .suffixes = (const char *const[]){ ".png", NULL },
  .recognises = recognises,
  .read = read_png,
};

MT_PLUGIN_READERS (&reader);
