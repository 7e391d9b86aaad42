/* The classes of an image's tiles, as a picture and as shapes. */
#pragma once

#include "data/tiles.h"

typedef struct {
  const MtCanvas *canvas;
  const GArray *tiles;     /* MtTile */
  MtMatrix *probabilities; /* a row for each; NULL for one that has no class */
  GStrv classes;
  const char *name;
  size_t side;
} MtHeatmap;

typedef struct {
  guint8 rgb[3];
} MtColour;

MtColour mt_class_colour (size_t class);

gboolean mt_heatmap_can_draw (GError **error);
GBytes *mt_heatmap_png (const MtHeatmap *map, GError **error);

/* As QuPath writes its own objects: in pixels of the slide's first level. */
GBytes *mt_heatmap_geojson (const MtHeatmap *map);
