/* Which parts of a canvas count. */
#pragma once

#include "data/canvas.h"

/* Sets canvas->cells: from its mask if it has one, or else by looking for tissue. */
gboolean mt_canvas_find_cells (MtCanvas *canvas, GError **error);

/* Calls @visit in parallel with each square of @side pixels in an area, in rows from the top. */
typedef gboolean (*MtBoxVisit) (MtBox box, void *data, GError **error);
gboolean mt_for_each_box (size_t width, size_t height, size_t side, MtBoxVisit visit, void *data,
                          GError **error);

/* The side of squares, in pixels shrunk @factor times, that take a few megabytes to read. */
size_t mt_canvas_block_side (const MtCanvas *canvas, double factor);
