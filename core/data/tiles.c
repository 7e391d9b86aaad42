#include "data/tiles.h"
#include <microtome/random.h>
#include <string.h>

enum { USUAL_SIDE = 1024, MOST_READ_SIDE = 4096, SWATCH_PIXELS = 16384, SWATCH_TILES = 16 };

/* Counts the pixels of @box in cells that count, and marks them in @mask unless that is NULL. */
static size_t
fill_cells (const MtCanvas *canvas, MtBox box, guint8 *mask, size_t stride)
{
  size_t area = 0, right = box.x + box.width, bottom = box.y + box.height;

  for (size_t y = box.y, below; y < bottom; y = below) {
    below = MIN ((y / MT_CELL + 1) * MT_CELL, bottom);
    for (size_t x = box.x, next; x < right; x = next) {
      next = MIN ((x / MT_CELL + 1) * MT_CELL, right);
      if (canvas->cells && !canvas->cells[y / MT_CELL * canvas->cells_across + x / MT_CELL])
        continue;
      area += (below - y) * (next - x);
      for (size_t row = y; mask && row < below; row++)
        memset (mask + (row - box.y) * stride + x - box.x, 1, next - x);
    }
  }
  return area;
}

/* Without a fitting level, a tile is shrunk from many more pixels, which must fit in memory. */
static size_t
usual_side (const MtCanvas *canvas)
{
  if (canvas->spec->tile != MT_AUTO)
    return canvas->spec->tile;
  return MT_CELL * (size_t) CLAMP (MOST_READ_SIDE / mt_canvas_cost (canvas, 1) / MT_CELL, 1,
                                   (double) USUAL_SIDE / MT_CELL);
}

GArray *
mt_tiles_list (const MtCanvas *canvas, size_t side)
{
  GArray *tiles = g_array_new (FALSE, FALSE, sizeof (MtTile));

  side = side ? side : usual_side (canvas);
  for (size_t y = 0; y < canvas->height; y += side)
    for (size_t x = 0; x < canvas->width; x += side) {
      MtTile tile = { { x, y, MIN (side, canvas->width - x), MIN (side, canvas->height - y) } };

      tile.area = fill_cells (canvas, tile.box, NULL, 0);
      if (tile.area)
        g_array_append_val (tiles, tile);
    }
  return tiles;
}

size_t
mt_tiles_fullest (const GArray *tiles)
{
  size_t fullest = 0;

  for (size_t i = 1; i < tiles->len; i++)
    if (mt_tile_at (tiles, i)->area > mt_tile_at (tiles, fullest)->area)
      fullest = i;
  return fullest;
}

MtImage *
mt_tile_read (const MtCanvas *canvas, MtBox box, size_t margin, GError **error)
{
  size_t x = box.x - MIN (box.x, margin), y = box.y - MIN (box.y, margin);
  MtBox wide = { x, y, MIN (box.x + box.width + margin, canvas->width) - x,
                 MIN (box.y + box.height + margin, canvas->height) - y };
  g_autoptr (MtImage) tile = mt_canvas_read (canvas, 1, wide, error);

  if (!tile)
    return NULL;

  g_autofree guint8 *users = tile->mask;

  tile->mask = g_malloc0_n (wide.width, wide.height);
  fill_cells (canvas, box, tile->mask + (box.y - y) * wide.width + box.x - x, wide.width);
  for (size_t i = 0; users && i < wide.width * wide.height; i++)
    tile->mask[i] &= users[i];
  tile->left = x;
  tile->top = y;
  if (canvas->swatch)
    tile->swatch =
        mt_image_crop (canvas->swatch, mt_picture_box (canvas->swatch), MT_ALL_CHANNELS, error);
  return tile->swatch || !canvas->swatch ? g_steal_pointer (&tile) : NULL;
}

typedef struct {
  const MtCanvas *canvas;
  const GArray *tiles;
  size_t most_pixels; /* of any tile */
  MtImage *swatch;    /* a row from each tile that it takes in */
  GError **errors;
} Gathering;

static void
copy_pixel (const MtImage *from, size_t pixel, MtImage *to, size_t place)
{
  size_t size = mt_picture_value_bytes (from);

  for (size_t c = 0; c < from->channels; c++)
    memcpy (mt_picture_plane (to, c) + place * size, mt_picture_plane (from, c) + pixel * size,
            size);
}

/* Copies the darkest and the brightest pixel to @place and the next. */
static void
copy_extremes (const MtImage *tile, int channel, MtImage *swatch, size_t place)
{
  g_autofree float *line = g_new (float, tile->width);
  float low = G_MAXFLOAT, high = -G_MAXFLOAT;
  size_t darkest = 0, brightest = 0;

  for (size_t y = 0; y < tile->height; y++) {
    int beyond = FALSE;

    mt_image_read (tile, channel, 0, y, tile->width, line);
    for (size_t x = 0; x < tile->width; x++)
      beyond |= (line[x] < low) | (line[x] > high);
    for (size_t x = 0; beyond && x < tile->width; x++) {
      darkest = line[x] < low ? y * tile->width + x : darkest;
      brightest = line[x] > high ? y * tile->width + x : brightest;
      low = MIN (low, line[x]);
      high = MAX (high, line[x]);
    }
  }
  copy_pixel (tile, darkest, swatch, place);
  copy_pixel (tile, brightest, swatch, place + 1);
}

static void
gather_row (size_t row, void *data)
{
  const Gathering *job = data;
  MtImage *swatch = job->swatch;
  const MtTile *chosen =
      mt_tile_at (job->tiles, (2 * row + 1) * job->tiles->len / (2 * swatch->height));
  g_autoptr (MtImage) tile = mt_canvas_read (job->canvas, 1, chosen->box, &job->errors[row]);
  size_t place = row * swatch->width, end = place + swatch->width;
  MtRandom random = mt_random_stream (0, row);

  if (!tile)
    return;
  for (int channel = MT_GREY; channel < (int) tile->channels; channel++, place += 2)
    copy_extremes (tile, channel, swatch, place);
  /* The mask leaves out the extremes, and gives a smaller tile its smaller share. */
  for (size_t pixels = tile->width * tile->height; place < end; place++) {
    size_t drawn = mt_random_below (&random, job->most_pixels), pixel = drawn % pixels;

    copy_pixel (tile, pixel, swatch, place);
    swatch->mask[place] = drawn < pixels && (!tile->mask || tile->mask[pixel]);
  }
}

MtImage *
mt_tiles_swatch (const MtCanvas *canvas, const GArray *tiles, GError **error)
{
  g_autoptr (MtImage) corner = mt_canvas_read (canvas, 1, (MtBox){ 0, 0, 1, 1 }, error);
  size_t rows = canvas->slide->on_glass ? MIN (tiles->len, SWATCH_TILES) : tiles->len;
  g_autofree GError **errors = g_new0 (GError *, rows);

  if (!corner)
    return NULL;

  size_t width = 2 * (corner->channels + 1) + SWATCH_PIXELS / rows + 1;
  g_autoptr (MtImage) swatch = mt_image_new (width, rows, corner->channels, corner->type, error);

  if (!swatch)
    return NULL;
  swatch->colour = corner->colour;
  swatch->mask = g_malloc0_n (width, rows);

  size_t side = usual_side (canvas),
         most_pixels = MIN (side, canvas->width) * MIN (side, canvas->height);

  mt_parallel_for (rows, gather_row, &(Gathering){ canvas, tiles, most_pixels, swatch, errors });
  return mt_first_error (errors, rows, error) ? g_steal_pointer (&swatch) : NULL;
}
