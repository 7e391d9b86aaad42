/* A slide or large image at the resolution that the user chose, read in parts from any thread. */
#pragma once

#include "data/picture.h"

/* Takes @image. */
MtSlide *mt_slide_of_image (MtImage *image);
void mt_slide_close (MtSlide *slide);

/* What is inside is known for squares of this many pixels. */
enum { MT_CELL = 64 };

typedef struct MtCanvas {
  size_t width, height;
  double scale; /* pixels of the slide's first level, per pixel */
  const char *path;
  const MtDataSpec *spec;
  MtSlide *slide, *mask;
  gboolean decoded;   /* the slide is an image in memory, with its channels ready to use */
  gboolean as_colour; /* grey stands in for colour */

  guint8 *cells; /* 1 for a square that has tissue, or some of the mask; NULL if all count */
  size_t cells_across, cells_down;
  MtImage *swatch; /* for the tiles to carry; the canvas frees it */
} MtCanvas;

/* Takes the picture's slides, or its image. */
MtCanvas *mt_canvas_new (MtPicture *picture, const char *path, const MtDataSpec *spec,
                         GError **error);
void mt_canvas_free (MtCanvas *canvas);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtCanvas, mt_canvas_free)

/* The pixels of the canvas shrunk @factor times, which @box counts. At 1 they have the mask. */
MtImage *mt_canvas_read (const MtCanvas *canvas, double factor, MtBox box, GError **error);
guint8 *mt_canvas_read_mask (const MtCanvas *canvas, MtBox box, GError **error);

/* The slide's own pixels that are read for one such pixel, along a side. */
double mt_canvas_cost (const MtCanvas *canvas, double factor);
