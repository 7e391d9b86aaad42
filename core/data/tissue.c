#include "data/tissue.h"
#include <string.h>

/* Tissue is looked for with a cell as this many pixels square. Two of them make it count. */
enum { SIDE = 4, FACTOR = MT_CELL / SIDE, LEAST_PIXELS = 2, BLOCK = 1024 };

typedef struct {
  size_t width, height, side, across;
  MtBoxVisit visit;
  void *data;
  GError **errors;
  gint failed;
} Boxes;

static void
visit_box (size_t index, void *data)
{
  Boxes *boxes = data;
  size_t side = boxes->side, x = index % boxes->across * side, y = index / boxes->across * side;
  MtBox box = { x, y, MIN (side, boxes->width - x), MIN (side, boxes->height - y) };

  if (!g_atomic_int_get (&boxes->failed) && !boxes->visit (box, boxes->data, &boxes->errors[index]))
    g_atomic_int_set (&boxes->failed, TRUE);
}

gboolean
mt_for_each_box (size_t width, size_t height, size_t side, MtBoxVisit visit, void *data,
                 GError **error)
{
  size_t across = (width + side - 1) / side, count = across * ((height + side - 1) / side);
  g_autofree GError **errors = g_new0 (GError *, count);

  mt_parallel_for (count, visit_box, &(Boxes){ width, height, side, across, visit, data, errors });
  return mt_first_error (errors, count, error);
}

size_t
mt_canvas_block_side (const MtCanvas *canvas, double factor)
{
  return SIDE * (size_t) CLAMP (BLOCK / mt_canvas_cost (canvas, factor) / SIDE, 1, 256);
}

/* Glass is bright and colourless, and what a scanner left out is often black. */
static gboolean
is_tissue (float red, float green, float blue)
{
  float high = MAX (red, MAX (green, blue)), low = MIN (red, MIN (green, blue));

  return high > 0.1f && (high - low > 0.07f || low < 0.75f);
}

static gboolean
count_tissue (MtBox box, void *data, GError **error)
{
  MtCanvas *canvas = data;
  g_autoptr (MtImage) image = mt_canvas_read (canvas, FACTOR, box, error);
  float line[3][BLOCK];

  for (size_t y = 0; image && y < box.height; y++) {
    guint8 *counts = canvas->cells + (box.y + y) / SIDE * canvas->cells_across;

    for (int c = 0; c < 3; c++)
      mt_image_read (image, image->colour ? c : 0, 0, y, box.width, line[c]);
    for (size_t x = 0; x < box.width; x++)
      counts[(box.x + x) / SIDE] += is_tissue (line[0][x], line[1][x], line[2][x]);
  }
  return image != NULL;
}

/* A cell's neighbours count too, which keeps the tissue's edge and closes small holes. */
static void
spread_tissue (MtCanvas *canvas)
{
  size_t across = canvas->cells_across, down = canvas->cells_down;
  g_autofree guint8 *counts = canvas->cells;

  canvas->cells = g_malloc0_n (across, down);
  for (size_t y = 0; y < down; y++)
    for (size_t x = 0; x < across; x++)
      for (size_t v = y - (y > 0); counts[y * across + x] >= LEAST_PIXELS && v < MIN (y + 2, down);
           v++)
        memset (canvas->cells + v * across + x - (x > 0), 1, MIN (x + 2, across) - (x - (x > 0)));
}

static gboolean
mark_masked (MtBox box, void *data, GError **error)
{
  MtCanvas *canvas = data;
  g_autofree guint8 *mask = mt_canvas_read_mask (canvas, box, error);

  for (size_t y = 0; mask && y < box.height; y++)
    for (size_t x = 0; x < box.width; x += MT_CELL)
      if (memchr (mask + y * box.width + x, 1, MIN (MT_CELL, box.width - x)))
        canvas->cells[(box.y + y) / MT_CELL * canvas->cells_across + (box.x + x) / MT_CELL] = 1;
  return mask != NULL;
}

gboolean
mt_canvas_find_cells (MtCanvas *canvas, GError **error)
{
  canvas->cells_across = (canvas->width + MT_CELL - 1) / MT_CELL;
  canvas->cells_down = (canvas->height + MT_CELL - 1) / MT_CELL;
  canvas->cells = g_malloc0_n (canvas->cells_across, canvas->cells_down);
  if (canvas->mask)
    return mt_for_each_box (canvas->width, canvas->height,
                            MT_CELL * (size_t) CLAMP (16 / canvas->scale, 1, 16), mark_masked,
                            canvas, error);

  if (!mt_for_each_box ((canvas->width + FACTOR - 1) / FACTOR,
                        (canvas->height + FACTOR - 1) / FACTOR,
                        mt_canvas_block_side (canvas, FACTOR), count_tissue, canvas, error))
    return FALSE;
  spread_tissue (canvas);
  return TRUE;
}
