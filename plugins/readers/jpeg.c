/* JPEG through libjpeg. Pixels come as stored: EXIF orientation and profiles are not applied. */
#include "readers/pixels.h"
#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

typedef struct {
  struct jpeg_decompress_struct jpeg;
  struct jpeg_error_mgr errors;
  jmp_buf escape;
  MtImage *image;
  GError **error;
} Decoder;

static void
on_error (j_common_ptr jpeg)
{
  Decoder *decoder = jpeg->client_data;
  char message[JMSG_LENGTH_MAX];

  jpeg->err->format_message (jpeg, message);
  mt_refuse (decoder->error, "damaged or unsupported JPEG file (%s); copy or export it again",
             message);
  longjmp (decoder->escape, 1);
}

/* After most warnings libjpeg makes up the pixels that it could not read. */
static void
on_message (j_common_ptr jpeg, int level)
{
  int code = jpeg->err->msg_code;

  if (level < 0 && code != JWRN_JFIF_MAJOR && code != JWRN_NOT_SEQUENTIAL)
    on_error (jpeg);
}

static void
store_row (const Decoder *decoder, const guint8 *row, size_t y)
{
  const MtImage *image = decoder->image;
  /* Adobe's files store 255 for no ink. */
  guint8 flip = decoder->jpeg.saw_Adobe_marker ? 0 : 0xff;

  for (size_t c = 0; c < image->channels; c++) {
    guint8 *out = mt_pixel_at (image, c, 0, y);

    if (decoder->jpeg.out_color_space != JCS_CMYK)
      mt_gather (out, row + c, image->width, image->channels, 1);
    else
      for (size_t x = 0; x < image->width; x++)
        out[x] = ((row[4 * x + c] ^ flip) * (row[4 * x + 3] ^ flip) + 127) / 255;
  }
}

static gboolean
decode (Decoder *decoder, const MtReading *reading)
{
  struct jpeg_decompress_struct *jpeg = &decoder->jpeg;

  if (setjmp (decoder->escape))
    return FALSE;
  jpeg_create_decompress (jpeg);
  jpeg_mem_src (jpeg, reading->bytes, reading->length);
  jpeg_read_header (jpeg, TRUE);

  gboolean colour = jpeg->out_color_space == JCS_RGB || jpeg->out_color_space == JCS_CMYK;

  decoder->image = mt_image_new (jpeg->image_width, jpeg->image_height,
                                 colour ? 3 : jpeg->num_components, MT_PIXEL_U8, decoder->error);
  if (!decoder->image)
    return FALSE;
  decoder->image->colour = colour;
  jpeg_start_decompress (jpeg);

  JSAMPARRAY rows = jpeg->mem->alloc_sarray ((j_common_ptr) jpeg, JPOOL_IMAGE,
                                             jpeg->output_width * jpeg->output_components, 1);

  for (size_t y = 0; y < jpeg->output_height; y++) {
    jpeg_read_scanlines (jpeg, rows, 1);
    store_row (decoder, rows[0], y);
  }
  return TRUE;
}

static MtImage *
read_jpeg (MtReading *reading, GError **error)
{
  Decoder decoder = { .error = error };

  if (reading->as_mask) {
    mt_refuse (error, "JPEG compression turns a mask's zeros into other values; save masks as PNG "
                      "or TIFF");
    return NULL;
  }
  if (!mt_check_single_page (reading, error))
    return NULL;
  decoder.jpeg.err = jpeg_std_error (&decoder.errors);
  decoder.jpeg.client_data = &decoder;
  decoder.errors.error_exit = on_error;
  decoder.errors.emit_message = on_message;
  if (!decode (&decoder, reading))
    g_clear_pointer (&decoder.image, mt_image_free);
  jpeg_destroy_decompress (&decoder.jpeg);
  return decoder.image;
}

static gboolean
recognises (const guint8 *bytes, size_t length)
{
  return length >= 3 && memcmp (bytes, "\xff\xd8\xff", 3) == 0;
}

static const MtReaderClass reader = {
  .size = sizeof reader,
  .name = "jpeg",
  .summary = "JPEG: grey, colour and CMYK",
  .suffixes = (const char *const[]){ ".jpg", ".jpeg", NULL },
  .recognises = recognises,
  .read = read_jpeg,
};

MT_PLUGIN_READERS (&reader);
