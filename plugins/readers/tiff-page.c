/* Strips and tiles are unpacked here, since libtiff's RGBA interface cuts samples to 8 bits and
 * refuses floats. Integers of up to 16 bits are stretched to fill 8 or 16; those of 32 become
 * floats in 0..1, and those of 64, which never use their range, floats as stored. */
#include "readers/tiff-page.h"
#include <math.h>

/* Bytes in one decoded tile beyond which it may not be larger than the image. */
#define SMALL_TILE (64 << 20)

typedef struct {
  TIFF *tiff;
  MtReading *reading;
  guint32 width, height;
  guint16 samples, bits, format, photometric, planar, compression;
  int alpha;        /* which sample, or -1 */
  gboolean raw;     /* integers are taken as stored */
  gboolean invert;  /* min-is-white */
  double full;      /* the stored value of full brightness */
  double low, high; /* the extremes of wide integers, in 0..1 */
  MtBox box;        /* what is wanted of it */
  MtImage *image;
} Page;

/* libtiff has put whole-byte samples in this machine's order; others are packed high bit first. */
static guint64
sample_bits (const guint8 *row, size_t index, guint bits)
{
  guint64 value = 0;

  switch (bits) {
  case 8:
    return row[index];
  case 16:
    return ((const guint16 *) row)[index];
  case 32:
    return ((const guint32 *) row)[index];
  case 64:
    return ((const guint64 *) row)[index];
  default:
    for (size_t bit = index * bits; bit < (index + 1) * bits; bit++)
      value = value << 1 | ((row[bit / 8] >> (7 - bit % 8)) & 1);
    return value;
  }
}

static double
sample_value (const Page *page, const guint8 *row, size_t index)
{
  if (page->format == SAMPLEFORMAT_IEEEFP)
    return page->bits == 16   ? mt_half_value (((const guint16 *) row)[index])
           : page->bits == 32 ? ((const float *) row)[index]
                              : ((const double *) row)[index];

  guint64 value = sample_bits (row, index, page->bits);

  if (page->format == SAMPLEFORMAT_INT && page->bits > 16)
    return page->bits == 64 ? (double) (gint64) value : (gint32) value;
  /* Flipping the sign bit moves the lowest value to zero. */
  if (page->format == SAMPLEFORMAT_INT && !page->raw)
    value ^= G_GUINT64_CONSTANT (1) << (page->bits - 1);
  return (double) value;
}

static double
full_scale (MtPixelType type)
{
  return type == MT_PIXEL_U8 ? 255 : type == MT_PIXEL_U16 ? 65535 : 1;
}

static void
put (MtPixelType type, void *pixels, size_t index, double value)
{
  if (type == MT_PIXEL_U8)
    ((guint8 *) pixels)[index] = lrint (value);
  else if (type == MT_PIXEL_U16)
    ((guint16 *) pixels)[index] = lrint (value);
  else
    ((float *) pixels)[index] = (float) value;
}

/* @count pixels' values of one sample, which lie @stride apart from @first on in @row. */
static void
store_run (Page *page, void *out, const guint8 *row, size_t first, size_t stride, size_t count)
{
  MtPixelType type = page->image->type;
  size_t size = mt_sample_size (type);
  double scale = page->raw ? 1 : full_scale (type) / page->full;

  if (page->format == SAMPLEFORMAT_UINT && page->bits == 8 * size && size < 4 && !page->invert) {
    mt_gather (out, row + first * size, count, stride, size);
    return;
  }
  for (size_t i = 0; i < count; i++) {
    double value = sample_value (page, row, first + i * stride);

    value = (page->invert ? page->full - value : value) * scale;
    page->low = MIN (page->low, value);
    page->high = MAX (page->high, value);
    put (type, out, i, value);
  }
}

/* @count pixels from @skipped on. @plane is the sample that a planar file's row holds. */
static void
store_row (Page *page, const guint8 *row, int plane, size_t skipped, size_t x, size_t y,
           size_t count)
{
  size_t stride = page->planar == PLANARCONFIG_SEPARATE ? 1 : page->samples;

  for (size_t part = 0; part < stride; part++) {
    int sample = plane + (int) part;
    size_t channel = sample - (page->alpha >= 0 && sample > page->alpha),
           first = skipped * stride + part;

    if (sample != page->alpha)
      store_run (page, mt_pixel_at (page->image, channel, x, y), row, first, stride, count);
    else
      for (size_t i = 0; i < count; i++)
        page->reading->transparent |= sample_value (page, row, first + i * stride) < page->full;
  }
}

/* A strip is a tile as wide as the image. */
static gboolean
read_blocks (Page *page, GError **error)
{
  TIFF *tiff = page->tiff;
  gboolean tiled = TIFFIsTiled (tiff);
  guint32 width = page->width, height = page->height;
  tmsize_t size = tiled ? TIFFTileSize (tiff) : TIFFStripSize (tiff);
  size_t row_size = tiled ? TIFFTileRowSize (tiff) : TIFFScanlineSize (tiff);
  int planes = page->planar == PLANARCONFIG_SEPARATE ? page->samples : 1;

  if (tiled)
    TIFFGetField (tiff, TIFFTAG_TILEWIDTH, &width);
  TIFFGetField (tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, &height);
  if (size <= 0 || !width || !height)
    return FALSE;
  if (tiled && size > SMALL_TILE &&
      (guint64) width * height / 2 > (guint64) page->width * page->height)
    return mt_refuse (error,
                      "its tiles of %u x %u pixels are larger than the image; export it again",
                      width, height);

  g_autofree guint8 *block = g_malloc (size);
  MtBox box = page->box;
  size_t right = box.x + box.width, bottom = box.y + box.height;

  for (int plane = 0; plane < planes; plane++)
    for (size_t y = box.y / height * height; y < bottom; y += height)
      for (size_t x = box.x / width * width; x < right; x += width) {
        size_t rows = MIN (height, bottom - y), left = MAX (x, box.x);
        /* Writers may leave out a tile that is all zeros. */
        gboolean absent =
            tiled && !TIFFGetStrileByteCount (tiff, TIFFComputeTile (tiff, x, y, 0, plane));

        if (absent)
          memset (block, 0, size);

        tmsize_t got =
            absent  ? size
            : tiled ? TIFFReadTile (tiff, block, x, y, 0, plane)
                    : TIFFReadEncodedStrip (tiff, TIFFComputeStrip (tiff, y, plane), block, size);

        if (got < (tmsize_t) (rows * row_size))
          return FALSE;
        for (size_t r = MAX (y, box.y) - y; r < rows; r++)
          store_row (page, block + r * row_size, plane, left - x, left - box.x, y + r - box.y,
                     MIN (x + width, right) - left);
      }
  return TRUE;
}

/* Moves the lowest 32-bit integer to 0. Around 0.5, where zero then lands, floats hold under 16
 * bits of a small range. So a picture that is signed in name only, as Pillow's are, stays unsigned.
 */
static void
shift_signed (const Page *page)
{
  float *pixels = page->image->pixels;

  if (page->low >= 0 && page->high < 0x1p-8)
    return;
  for (size_t i = 0; i < page->image->channels * page->box.width * page->box.height; i++)
    pixels[i] += page->invert ? -0.5f : 0.5f;
  page->reading->coarse |= page->high > page->low && page->high - page->low < 0x1p-8;
}

static MtImage *
new_colour_image (const Page *page, MtPixelType type, GError **error)
{
  MtImage *image = mt_image_new (page->box.width, page->box.height, 3, type, error);

  if (image)
    image->colour = TRUE;
  return image;
}

static MtImage *
apply_palette (const Page *page, GError **error)
{
  const MtImage *from = page->image;
  guint16 *map[3], used = 0;

  if (!TIFFGetField (page->tiff, TIFFTAG_COLORMAP, &map[0], &map[1], &map[2]))
    return NULL;
  /* Some programs write 8-bit entries where 0..65535 is meant. */
  for (size_t i = 0; i < (size_t) 1 << page->bits; i++)
    used |= map[0][i] | map[1][i] | map[2][i];

  MtImage *image = new_colour_image (page, MT_PIXEL_U16, error);

  for (size_t c = 0; image && c < 3; c++) {
    guint16 *out = mt_pixel_at (image, c, 0, 0);

    for (size_t i = 0; i < from->width * from->height; i++) {
      guint16 entry = map[c][sample_bits (from->pixels, i, 8 * mt_sample_size (from->type))];

      out[i] = used < 256 ? entry * 257 : entry;
    }
  }
  return image;
}

static MtImage *
mix_inks (const Page *page, GError **error)
{
  MtImage *image = new_colour_image (page, page->image->type, error);
  size_t width = page->box.width;
  g_autofree float *ink = g_new (float, width), *black = g_new (float, width);

  for (size_t y = 0; image && y < image->height; y++) {
    mt_image_read (page->image, 3, 0, y, width, black);
    for (int c = 0; c < 3; c++) {
      mt_image_read (page->image, c, 0, y, width, ink);
      for (size_t x = 0; x < width; x++)
        put (image->type, mt_pixel_at (image, c, 0, y), x,
             (1.0 - ink[x]) * (1.0 - black[x]) * full_scale (image->type));
    }
  }
  return image;
}

/* Subsampled YCbCr has 8 bits, so here the RGBA interface loses nothing. */
static MtImage *
read_ycbcr (const Page *page, GError **error)
{
  g_autoptr (MtImage) image = new_colour_image (page, MT_PIXEL_U8, error);
  size_t count = (size_t) page->width * page->height;
  guint16 orientation;

  if (!image)
    return NULL;

  g_autofree guint32 *packed = g_new (guint32, count);

  TIFFGetFieldDefaulted (page->tiff, TIFFTAG_ORIENTATION, &orientation);
  if (!TIFFReadRGBAImageOriented (page->tiff, page->width, page->height, packed, orientation, 1))
    return NULL;
  for (size_t c = 0; c < 3; c++)
    for (size_t i = 0; i < count; i++)
      ((guint8 *) mt_pixel_at (image, c, 0, 0))[i] = packed[i] >> (8 * c);
  return g_steal_pointer (&image);
}

/* Writers tag a fourth channel as alpha unasked, and pad a mask in colour with an untagged one. */
static gboolean
is_alpha (const Page *page, guint16 tag)
{
  if (page->reading->as_mask)
    return tag != EXTRASAMPLE_UNSPECIFIED || page->photometric == PHOTOMETRIC_RGB;
  return tag != EXTRASAMPLE_UNSPECIFIED && page->reading->channels != page->samples;
}

static void
describe (Page *page)
{
  TIFF *tiff = page->tiff;
  guint16 n_extras = 0, *extras = NULL;

  TIFFGetField (tiff, TIFFTAG_IMAGEWIDTH, &page->width);
  TIFFGetField (tiff, TIFFTAG_IMAGELENGTH, &page->height);
  TIFFGetField (tiff, TIFFTAG_PHOTOMETRIC, &page->photometric);
  TIFFGetField (tiff, TIFFTAG_COMPRESSION, &page->compression);
  TIFFGetField (tiff, TIFFTAG_EXTRASAMPLES, &n_extras, &extras);
  TIFFGetFieldDefaulted (tiff, TIFFTAG_SAMPLESPERPIXEL, &page->samples);
  TIFFGetFieldDefaulted (tiff, TIFFTAG_BITSPERSAMPLE, &page->bits);
  TIFFGetFieldDefaulted (tiff, TIFFTAG_SAMPLEFORMAT, &page->format);
  TIFFGetFieldDefaulted (tiff, TIFFTAG_PLANARCONFIG, &page->planar);
  for (int i = 0; i < n_extras && page->alpha < 0; i++)
    if (page->samples > 1 && is_alpha (page, extras[i]))
      page->alpha = page->samples - n_extras + i;
  if (page->photometric == PHOTOMETRIC_YCBCR && page->compression == COMPRESSION_JPEG &&
      page->planar == PLANARCONFIG_CONTIG) {
    TIFFSetField (tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    page->photometric = PHOTOMETRIC_RGB;
  }
  if (page->format == SAMPLEFORMAT_VOID)
    page->format = SAMPLEFORMAT_UINT;
  page->invert = page->photometric == PHOTOMETRIC_MINISWHITE && !page->reading->as_mask;
  page->raw = page->photometric == PHOTOMETRIC_PALETTE || page->bits == 64 ||
              (page->reading->as_mask && page->photometric != PHOTOMETRIC_SEPARATED);
  page->full = page->format == SAMPLEFORMAT_IEEEFP ? 1 : ldexp (1, page->bits) - 1;
}

static gboolean
check_supported (const Page *page, GError **error)
{
  gboolean wide = page->bits == 16 || page->bits == 32 || page->bits == 64;
  gboolean integer = page->format == SAMPLEFORMAT_UINT || page->format == SAMPLEFORMAT_INT;
  gboolean palette = page->photometric == PHOTOMETRIC_PALETTE;
  guint32 depth = 1;

  TIFFGetField (page->tiff, TIFFTAG_IMAGEDEPTH, &depth);
  if (depth > 1)
    return mt_refuse (error, "the page is a volume of %u slices; export one slice", depth);
  if (page->reading->as_mask && page->compression == COMPRESSION_JPEG)
    return mt_refuse (error, "JPEG compression turns a mask's zeros into other values; save the "
                             "TIFF with LZW or no compression");
  if (page->photometric > PHOTOMETRIC_YCBCR)
    return mt_refuse (error, "TIFF colour space %u is not supported; export it as RGB or grey",
                      page->photometric);
  if (integer ? page->bits >= 1 && (page->bits <= 16 || (wide && !palette))
              : page->format == SAMPLEFORMAT_IEEEFP && wide && !palette)
    return TRUE;
  return mt_refuse (error,
                    "TIFF samples of format %u and %u bits are not supported; export them as "
                    "16-bit integers or 32-bit floats",
                    page->format, page->bits);
}

gboolean
mt_tiff_reads_boxes (TIFF *tiff)
{
  Page page = { tiff, &(MtReading){ 0 }, .photometric = PHOTOMETRIC_MINISBLACK };

  describe (&page);
  return page.photometric != PHOTOMETRIC_YCBCR &&
         (TIFFIsTiled (tiff) ? TIFFTileSize (tiff) : TIFFStripSize (tiff)) <= SMALL_TILE;
}

MtImage *
mt_tiff_read_page (TIFF *tiff, const MtBox *box, gboolean is_channel, MtReading *reading,
                   GError **error)
{
  Page page = { tiff,        reading,         .photometric = PHOTOMETRIC_MINISBLACK,
                .alpha = -1, .low = INFINITY, .high = -INFINITY };
  guint16 inks = INKSET_CMYK;

  describe (&page);
  page.box = box ? *box : (MtBox){ 0, 0, page.width, page.height };
  if (!check_supported (&page, error) || page.box.x + page.box.width > page.width ||
      page.box.y + page.box.height > page.height || (box && page.photometric == PHOTOMETRIC_YCBCR))
    return NULL;
  if (page.photometric == PHOTOMETRIC_YCBCR)
    return read_ycbcr (&page, error);

  MtPixelType type = page.format == SAMPLEFORMAT_IEEEFP || page.bits > 16 ? MT_PIXEL_FLOAT
                     : 8 % page.bits == 0                                 ? MT_PIXEL_U8
                                                                          : MT_PIXEL_U16;
  size_t channels = page.samples - (page.alpha >= 0);
  g_autoptr (MtImage) image = mt_image_new (page.box.width, page.box.height, channels, type, error);

  page.image = image;
  if (!image || !read_blocks (&page, error))
    return NULL;

  if (page.format == SAMPLEFORMAT_INT && page.bits == 32 && !page.raw && !box)
    shift_signed (&page);
  TIFFGetField (tiff, TIFFTAG_INKSET, &inks);
  if (page.photometric == PHOTOMETRIC_PALETTE && !reading->as_mask && !is_channel)
    return apply_palette (&page, error);
  if (page.photometric == PHOTOMETRIC_SEPARATED && inks == INKSET_CMYK && channels == 4)
    return mix_inks (&page, error);
  image->colour = page.photometric == PHOTOMETRIC_RGB && channels == 3;
  return g_steal_pointer (&image);
}
