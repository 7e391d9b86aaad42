#include "models/pictures.h"

#include <math.h>
#include <tiffio.h>

static float
nucleus_at (size_t x, size_t y, int kind, guint64 seed)
{
  size_t cell = kind ? 12 : 18;
  MtRandom random = mt_random_stream (seed, y / cell * 1000003 + x / cell);
  float u =
      (float) (x % cell) - (float) cell * (0.35f + 0.3f * (float) mt_random_uniform (&random));
  float v =
      (float) (y % cell) - (float) cell * (0.35f + 0.3f * (float) mt_random_uniform (&random));

  return CLAMP ((kind ? 14.0f : 8.0f) - u * u - v * v, 0, 4) / 4;
}

MtImage *
paint_tissue (size_t width, size_t height, int kind, size_t radius, guint64 seed)
{
  static const float stains[2][3] = { { 0.65f, 0.70f, 0.29f }, { 0.20f, 0.90f, 0.39f } };
  MtImage *image = mt_image_new (width, height, 3, MT_PIXEL_U8, NULL);
  MtRandom random = mt_random_stream (seed, 0);
  float slant = (float) mt_random_uniform (&random);

  image->colour = TRUE;
  memset (image->pixels, 243, 3 * width * height);
  for (size_t y = 0; y < height; y++) {
    double across =
        radius
            ? sqrt (fmax (pow ((double) radius, 2) - pow ((double) y - (double) height / 2, 2), 0))
            : (double) width;

    for (size_t x = (size_t) fmax ((double) width / 2 - across, 0);
         x < (size_t) fmin ((double) width / 2 + across, (double) width); x++) {
      float nucleus = nucleus_at (x, y, kind, seed), noise = (float) mt_random_uniform (&random);
      float eosin = (1 - nucleus) *
                    (0.7f + 0.3f * sinf (slant * (float) x + 0.6f * (float) y) + 0.3f * noise);

      for (int c = 0; c < 3; c++)
        mt_image_write (
            image, c, x, y, 1,
            &(float){ expf (-nucleus * (1.2f + noise / 2) * stains[0][c] - eosin * stains[1][c]) });
    }
  }
  return image;
}

static void
write_block (TIFF *tiff, const MtImage *image, MtBox box, guint8 *block)
{
  const guint8 *planes = image->pixels;

  for (size_t y = 0; y < MIN (box.height, image->height - box.y); y++)
    for (size_t c = 0; c < image->channels; c++)
      for (size_t x = 0; x < MIN (box.width, image->width - box.x); x++)
        block[(y * box.width + x) * image->channels + c] =
            planes[c * image->plane_size + (box.y + y) * image->width + box.x + x];
  ck_assert_int_ge (TIFFIsTiled (tiff) ? TIFFWriteTile (tiff, block, box.x, box.y, 0, 0)
                                       : TIFFWriteScanline (tiff, block, box.y, 0),
                    0);
}

static void
write_page (TIFF *tiff, const MtImage *image, guint32 tile)
{
  MtBox box = { 0, 0, tile ? tile : image->width, tile ? tile : 1 };
  g_autofree guint8 *block = g_malloc0 (box.width * box.height * image->channels);

  TIFFSetField (tiff, TIFFTAG_IMAGEWIDTH, (guint32) image->width);
  TIFFSetField (tiff, TIFFTAG_IMAGELENGTH, (guint32) image->height);
  TIFFSetField (tiff, TIFFTAG_SAMPLESPERPIXEL, (int) image->channels);
  TIFFSetField (tiff, TIFFTAG_BITSPERSAMPLE, 8);
  TIFFSetField (tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  TIFFSetField (tiff, TIFFTAG_PHOTOMETRIC,
                image->colour ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
  TIFFSetField (tiff, tile ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, tile ? tile : 50);
  if (tile)
    TIFFSetField (tiff, TIFFTAG_TILEWIDTH, tile);
  for (box.y = 0; box.y < image->height; box.y += box.height)
    for (box.x = 0; box.x < image->width; box.x += box.width)
      write_block (tiff, image, box, block);
  ck_assert (TIFFWriteDirectory (tiff));
}

void
save_tiff (const char *path, const MtImage *image, TiffShape shape)
{
  g_autoptr (MtImage) level = NULL;

  write_text (path, "");

  TIFF *tiff = TIFFOpen (path, "w");

  if (shape.microns > 0) {
    TIFFSetField (tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_CENTIMETER);
    TIFFSetField (tiff, TIFFTAG_XRESOLUTION, 1e4 / shape.microns);
    TIFFSetField (tiff, TIFFTAG_YRESOLUTION, 1e4 / shape.microns);
  }
  if (shape.nested)
    TIFFSetField (tiff, TIFFTAG_SUBIFD, shape.levels, (toff_t[8]){ 0 });
  write_page (tiff, image, shape.tile);
  for (guint i = 0; i < shape.levels; i++) {
    g_autoptr (MtImage) larger = level;

    image = level = mt_image_resample (image, (MtSampling){ 0, 0, 4, 4 }, image->width / 4,
                                       image->height / 4, NULL);
    TIFFSetField (tiff, TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE);
    write_page (tiff, level, shape.tile);
  }
  TIFFClose (tiff);
}

void
write_tissue (const char *folder, size_t count, size_t side)
{
  g_autoptr (GString) manifest = g_string_new ("image,label,group,fold\n");
  g_autofree char *list = g_build_filename (folder, "all.csv", NULL);

  for (size_t i = 0; i < 2 * count; i++) {
    const char *label = i < count ? "sparse" : "dense";
    g_autofree char *path = g_strdup_printf ("%s/%s/%02zu.tif", folder, label, i);
    g_autoptr (MtImage) image = paint_tissue (side, side, i >= count, 0, i);

    save_tiff (path, image, (TiffShape){ 0 });
    g_string_append_printf (manifest, "%s,%s,p%zu,%zu\n", path + strlen (folder) + 1, label, i / 2,
                            i / 2 % 3 + 1);
  }
  write_text (list, manifest->str);
}

MtMatrix *
read_features (const char *path)
{
  g_autofree char *text = read_text (path);
  g_auto (GStrv) lines = g_strsplit (g_strchomp (text), "\n", -1);
  g_auto (GStrv) header = g_strsplit (lines[0], ",", -1);
  size_t first = 0;

  while (g_strv_contains ((const char *[]){ "id", "label", "group", "fold", NULL }, header[first]))
    first++;

  MtMatrix *values = mt_matrix_new (g_strv_length (lines) - 1, g_strv_length (header) - first);

  for (size_t i = 0; i < values->rows; i++) {
    g_auto (GStrv) cells = g_strsplit (lines[i + 1], ",", -1);

    for (size_t j = 0; j < values->cols; j++)
      values->row[i][j] = (float) g_ascii_strtod (cells[first + j], NULL);
  }
  return values;
}
