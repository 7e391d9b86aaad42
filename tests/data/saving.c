#include "data/saving.h"
#include <png.h>
#include <tiffio.h>

enum { TILE = 16, MOST_ROW_BYTES = SIDE * 8 * 8 };

static guint
count_samples (const Saving *saving)
{
  return (saving->colours == RGB ? 3 : saving->colours == CMYK ? 4 : 1) + saving->extras;
}

/* In this machine's byte order. */
static void
put_sample (guint8 *row, size_t index, const Saving *saving, double value)
{
  union {
    guint8 u8;
    guint16 u16;
    guint32 u32;
    guint64 u64;
    float f32;
  } sample = { 0 };
  guint bits = saving->bits;

  if (bits % 8) {
    for (guint b = 0; b < bits; b++)
      row[(index * bits + b) / 8] |= ((guint) value >> (bits - 1 - b) & 1)
                                     << (7 - (index * bits + b) % 8);
    return;
  }
  if (saving->format == SAMPLEFORMAT_IEEEFP)
    sample.f32 = (float) value;
  else if (bits == 8)
    sample.u8 = (guint8) value;
  else if (bits == 16)
    sample.u16 = (guint16) value;
  else if (bits == 32)
    sample.u32 = (guint32) value;
  else
    sample.u64 = (guint64) value;
  memcpy (row + index * bits / 8, &sample, bits / 8);
}

/* @count channels from @first on, of the pixels in @box. Returns the bytes of a row. */
static size_t
paint (guint8 *out, const Saving *saving, MtBox box, size_t first, size_t count)
{
  size_t row_bytes = (box.width * count * saving->bits + 7) / 8;

  memset (out, 0, row_bytes * box.height);
  for (size_t y = 0; y < box.height; y++)
    for (size_t i = 0; i < box.width * count; i++)
      put_sample (out + y * row_bytes, i, saving,
                  saving->painter (box.x + i / count, box.y + y, first + i % count));
  return row_bytes;
}

static void
save_png (const char *path, const Saving *saving)
{
  FILE *file = fopen (path, "wb");
  png_structp png = png_create_write_struct (PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
  png_infop info = png_create_info_struct (png);
  int type = saving->colours == PALETTE ? PNG_COLOR_TYPE_PALETTE
             : saving->colours == RGB   ? PNG_COLOR_TYPE_RGB
                                        : PNG_COLOR_TYPE_GRAY;
  guint8 pixels[SIDE * MOST_ROW_BYTES], *rows[SIDE];
  size_t row_bytes = paint (pixels, saving, (MtBox){ 0, 0, SIDE, SIDE }, 0, count_samples (saving));
  png_color palette[256];

  for (size_t y = 0; y < SIDE; y++)
    rows[y] = pixels + y * row_bytes;
  for (int i = 0; i < 256; i++)
    palette[i] = (png_color){ 255 - i, 255 - i, 255 - i };
  png_init_io (png, file);
  png_set_IHDR (png, info, SIDE, SIDE, (int) saving->bits,
                type | (saving->alpha ? PNG_COLOR_MASK_ALPHA : 0), saving->interlaced, 0, 0);
  if (saving->colours == PALETTE)
    png_set_PLTE (png, info, palette, 1 << saving->bits);
  png_set_rows (png, info, rows);
  png_write_png (png, info, G_BYTE_ORDER == G_LITTLE_ENDIAN ? PNG_TRANSFORM_SWAP_ENDIAN : 0, NULL);
  png_destroy_write_struct (&png, &info);
  ck_assert_int_eq (fclose (file), 0);
}

static void
describe_page (TIFF *tiff, const Saving *saving, guint side)
{
  static const int photometrics[] = { PHOTOMETRIC_MINISBLACK, PHOTOMETRIC_MINISWHITE,
                                      PHOTOMETRIC_RGB, PHOTOMETRIC_PALETTE, PHOTOMETRIC_SEPARATED };
  guint16 extras[8] = { saving->alpha ? EXTRASAMPLE_UNASSALPHA : EXTRASAMPLE_UNSPECIFIED },
          map[256];

  TIFFSetField (tiff, TIFFTAG_IMAGEWIDTH, side);
  TIFFSetField (tiff, TIFFTAG_IMAGELENGTH, side);
  TIFFSetField (tiff, TIFFTAG_BITSPERSAMPLE, saving->bits);
  TIFFSetField (tiff, TIFFTAG_SAMPLESPERPIXEL, count_samples (saving));
  TIFFSetField (tiff, TIFFTAG_SAMPLEFORMAT, saving->format ? saving->format : SAMPLEFORMAT_UINT);
  TIFFSetField (tiff, TIFFTAG_PHOTOMETRIC, photometrics[saving->colours]);
  TIFFSetField (tiff, TIFFTAG_PLANARCONFIG,
                saving->planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
  TIFFSetField (tiff, saving->tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, TILE);
  if (saving->tiled)
    TIFFSetField (tiff, TIFFTAG_TILEWIDTH, TILE);
  if (saving->extras)
    TIFFSetField (tiff, TIFFTAG_EXTRASAMPLES, saving->extras, extras);
  if (saving->description)
    TIFFSetField (tiff, TIFFTAG_IMAGEDESCRIPTION, saving->description);
  for (int i = 0; i < 256; i++)
    map[i] = (255 - i) * 257;
  if (saving->colours == PALETTE)
    TIFFSetField (tiff, TIFFTAG_COLORMAP, map, map, map);
}

static void
save_page (TIFF *tiff, const Saving *saving, guint side, size_t first_channel)
{
  size_t planes = saving->planar ? count_samples (saving) : 1, width = saving->tiled ? TILE : side;
  guint8 block[TILE * MOST_ROW_BYTES];
  guint32 number = 0;

  describe_page (tiff, saving, side);
  for (size_t plane = 0; plane < planes; plane++)
    for (size_t y = 0; y < side; y += TILE)
      for (size_t x = 0; x < side; x += width) {
        size_t size = TILE * paint (block, saving, (MtBox){ x, y, width, TILE },
                                    first_channel + plane, count_samples (saving) / planes);

        ck_assert_int_gt ((saving->tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip) (
                              tiff, number++, block, (tmsize_t) size),
                          0);
      }
  ck_assert (TIFFWriteDirectory (tiff));
}

void
save_picture (const char *stem, const Saving *saving)
{
  g_autofree char *path = g_strconcat (stem, ".", saving->suffix, NULL);

  write_text (path, "");
  if (g_str_equal (saving->suffix, "png")) {
    save_png (path, saving);
    return;
  }

  TIFF *tiff = TIFFOpen (path, saving->mode ? saving->mode : "w");

  for (guint page = 0; page <= saving->more_pages; page++)
    save_page (tiff, saving, saving->pyramid ? SIDE >> (saving->more_pages - page) : SIDE,
               (size_t) page * count_samples (saving));
  TIFFClose (tiff);
}

void
save_bytes (const char *path, const void *bytes, size_t size)
{
  write_text (path, "");
  ck_assert (
      g_file_set_contents_full (path, bytes, (gssize) size, G_FILE_SET_CONTENTS_NONE, 0666, NULL));
}

void
save_npy (const char *path, const char *type, gboolean by_column, const char *shape,
          const void *values, size_t size)
{
  enum { HEADER = 118 };
  g_autofree char *fields =
      g_strdup_printf ("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }", type,
                       by_column ? "True" : "False", shape);
  g_autoptr (GString) file =
      g_string_new_len ((char[]){ '\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER, 0 }, 10);

  g_string_append_printf (file, "%-*s\n", HEADER - 1, fields);
  g_string_append_len (file, values, (gssize) size);
  save_bytes (path, file->str, file->len);
}
