/* A canvas as tiles. */
#pragma once

#include "data/canvas.h"

typedef struct {
  MtBox box;
  size_t area; /* its pixels that lie in cells that count */
} MtTile;

/* The MtTiles that have any area, in rows from the top. A @side of 0 is that of data.tile. */
GArray *mt_tiles_list (const MtCanvas *canvas, size_t side);

/* The first with the largest area. */
size_t mt_tiles_fullest (const GArray *tiles);

static inline const MtTile *
mt_tile_at (const GArray *tiles, size_t i)
{
  return &g_array_index (tiles, MtTile, i);
}

/* With @margin pixels around it, and a mask that leaves out those and whatever does not count. */
MtImage *mt_tile_read (const MtCanvas *canvas, MtBox box, size_t margin, GError **error);

/* See MtImage. It takes in every tile of a plain image, and a few of a slide. */
MtImage *mt_tiles_swatch (const MtCanvas *canvas, const GArray *tiles, GError **error);
