/* The image in grey, with each tile tinted by its class, and a legend beside it. */
#include "report/heatmap.h"
#include "data/tissue.h"
#include "plugin/registry.h"
#include "report/svg.h"
#include "report/text.h"
#include "score/metrics.h"
#include <math.h>

enum { LONGEST_SIDE = 1600, LEGEND_WIDTH = 380, PAD = 20, LINE = 28, KEY = 18, LETTERS = 16 };

/* How much of its class's colour a tile gets at chance, and when it is certain. */
#define FAINTEST 0.15f
#define STRONGEST 0.7f

/* plugins/helpers/lettering.c */
typedef void (*Lettering) (const char *text, int size, guint8 *cover, int width, int height);

typedef struct {
  size_t width, height;
  guint8 *rgb;
} Sheet;

MtColour
mt_class_colour (size_t class)
{
  /* The charts' last colour is black, which would not show on grey. */
  static const char *const further[] = { "#f0e442", "#7b3294", "#8c510a", "#e7298a" };
  size_t beyond = class - (MT_COLOURS - 1);
  MtColour colour;

  if (class < MT_COLOURS - 1 || beyond < G_N_ELEMENTS (further)) {
    guint32 code = g_ascii_strtoull (
        (class < MT_COLOURS - 1 ? mt_colour (class) : further[beyond]) + 1, NULL, 16);

    return (MtColour){ { code >> 16, code >> 8, code } };
  }
  /* Hues then go round by the golden angle, darker and lighter in turn. */
  for (int c = 0; c < 3; c++)
    colour.rgb[c] = (guint8) ((class % 2 ? 100 : 175) + 80 * cos (2.4 * (double) class + 2.1 * c));
  return colour;
}

static Lettering
find_lettering (void)
{
  return (Lettering) mt_registry_symbol ("lettering", "mt_lettering");
}

gboolean
mt_heatmap_can_draw (GError **error)
{
  return find_lettering () ||
         mt_fail (error, "--heatmaps needs Pango for its legend; install it "
                         "(Debian: libpango1.0-dev), and build microtome again");
}

static void
blend (Sheet *sheet, size_t x, size_t y, MtColour colour, float share)
{
  guint8 *pixel = sheet->rgb + 3 * (y * sheet->width + x);

  for (int c = 0; c < 3; c++)
    pixel[c] = (guint8) ((float) pixel[c] + share * (float) (colour.rgb[c] - pixel[c]) + 0.5f);
}

static void
tint (Sheet *sheet, MtBox box, MtColour colour, float share)
{
  for (size_t y = box.y; y < MIN (box.y + box.height, sheet->height); y++)
    for (size_t x = box.x; x < MIN (box.x + box.width, sheet->width); x++)
      blend (sheet, x, y, colour, share);
}

static void
write_line (Sheet *sheet, size_t x, size_t y, const char *text)
{
  size_t width = sheet->width - PAD - x;
  g_autofree guint8 *cover = g_malloc0 (width * LINE);
  g_autofree char *printable = mt_printable (text);

  find_lettering () (printable, LETTERS, cover, (int) width, LINE);
  for (size_t i = 0; i < width * LINE; i++)
    blend (sheet, x + i % width, y + i / width, (MtColour){ { 34, 34, 34 } },
           (float) cover[i] / 255);
}

typedef struct {
  const MtCanvas *canvas;
  double factor;
  MtImage *grey;
} Overview;

static gboolean
shrink_block (MtBox box, void *data, GError **error)
{
  const Overview *overview = data;
  g_autoptr (MtImage) part = mt_canvas_read (overview->canvas, overview->factor, box, error);

  for (size_t y = 0; part && y < box.height; y++)
    mt_image_read (part, MT_GREY, 0, y, box.width,
                   (float *) overview->grey->pixels + (box.y + y) * overview->grey->width + box.x);
  return part != NULL;
}

static void
paint_image (Sheet *sheet, const MtImage *grey)
{
  float low, high;

  mt_image_range (grey, 0, &low, &high);
  for (size_t i = 0; high > low && i < grey->width * grey->height; i++)
    blend (sheet, i % grey->width, i / grey->width, (MtColour){ 0 },
           (high - ((const float *) grey->pixels)[i]) / (high - low));
}

static void
paint_tiles (Sheet *sheet, const MtHeatmap *map, double factor, size_t *counts)
{
  size_t classes = map->probabilities->cols;

  for (guint i = 0; i < map->tiles->len; i++) {
    const float *row = map->probabilities->row[i];
    MtBox box = mt_tile_at (map->tiles, i)->box;
    size_t x = (size_t) ((double) box.x / factor), y = (size_t) ((double) box.y / factor);

    if (!row)
      continue;

    size_t class = mt_most_probable (row, classes);
    float sureness = (row[class] * (float) classes - 1) / (float) (classes - 1);

    tint (sheet,
          (MtBox){ x, y, (size_t) ((double) (box.x + box.width) / factor) - x,
                   (size_t) ((double) (box.y + box.height) / factor) - y },
          mt_class_colour (class), FAINTEST + (STRONGEST - FAINTEST) * CLAMP (sureness, 0, 1));
    counts[class]++;
    counts[classes]++;
  }
}

static void
paint_legend (Sheet *sheet, const MtHeatmap *map, const size_t *counts)
{
  size_t classes = map->probabilities->cols, x = sheet->width - LEGEND_WIDTH + PAD, y = PAD;
  g_autofree char *title = g_path_get_basename (map->name);

  write_line (sheet, x, y, title);
  write_line (
      sheet, x, y += LINE,
      mt_word ("%s of %zu pixels", mt_counted (counts[classes], "tile").text, map->side).text);
  y += LINE / 2;
  for (size_t c = 0; c < classes; c++) {
    g_autofree char *line =
        g_strdup_printf ("%s (%s)", map->classes[c],
                         mt_percent ((double) counts[c] / (double) counts[classes]).text);

    y += LINE;
    tint (sheet, (MtBox){ x, y + (LINE - KEY) / 2, KEY, KEY }, mt_class_colour (c), STRONGEST);
    write_line (sheet, x + LINE, y, line);
  }
  write_line (sheet, x, y + 3 * LINE / 2, "A fainter tint is a less certain call.");
}

GBytes *
mt_heatmap_png (const MtHeatmap *map, GError **error)
{
  const MtCanvas *canvas = map->canvas;
  size_t classes = map->probabilities->cols;
  double factor = MAX ((double) MAX (canvas->width, canvas->height) / LONGEST_SIDE, 1);
  g_autoptr (MtImage) grey =
      mt_image_new ((size_t) MAX ((double) canvas->width / factor, 1),
                    (size_t) MAX ((double) canvas->height / factor, 1), 1, MT_PIXEL_FLOAT, error);

  if (!grey || !mt_for_each_box (grey->width, grey->height, mt_canvas_block_side (canvas, factor),
                                 shrink_block, &(Overview){ canvas, factor, grey }, error))
    return NULL;

  Sheet sheet = { grey->width + LEGEND_WIDTH, MAX (grey->height, 2 * PAD + (classes + 4) * LINE) };
  size_t bytes = 3 * sheet.width * sheet.height;
  g_autofree guint8 *pixels = sheet.rgb = memset (g_malloc (bytes), 255, bytes);
  g_autofree size_t *counts = g_new0 (size_t, classes + 1); /* the last is of all */

  paint_image (&sheet, grey);
  paint_tiles (&sheet, map, factor, counts);
  paint_legend (&sheet, map, counts);
  return mt_png_encode (pixels, sheet.width, sheet.height, 3);
}
