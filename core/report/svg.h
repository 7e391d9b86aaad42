/* Drawing in SVG, in pixels from the top left. */
#pragma once

#include <microtome/base.h>

#define MT_INK "#222222"
#define MT_FAINT "#767676"
#define MT_RULE "#e2e2e2"

/* Okabe and Ito's colours, which stay apart with any colour vision. Past them, lines differ by
 * their dashes and marks by their shapes. */
enum { MT_COLOURS = 7 };
const char *mt_colour (size_t series);

typedef enum { MT_START, MT_MIDDLE, MT_END, MT_UPWARD_MIDDLE, MT_SLANTED_END } MtAnchor;

/* The most pixels that @text may take. */
double mt_svg_width (const char *text);
/* A name is cut to the length that mt_svg_widest() counts on. */
void mt_svg_name (GString *svg, double x, double y, MtAnchor anchor, const char *name);
double mt_svg_widest (const char *const *names, size_t count);

/* An open drawing, for mt_page_figure() to close. */
GString *mt_svg_new (double width, double height);
/* @y is the middle of the letters. */
void mt_svg_text (GString *svg, double x, double y, MtAnchor anchor, const char *colour,
                  const char *text);
void mt_svg_line (GString *svg, double x0, double y0, double x1, double y1, const char *colour,
                  double thickness);
void mt_svg_box (GString *svg, double x, double y, double width, double height, const char *fill);
void mt_svg_mark (GString *svg, double x, double y, double radius, size_t series);
/* Through @count pairs of x and y. */
void mt_svg_curve (GString *svg, const double *points, size_t count, size_t series);
/* In place of a series: thin and grey. */
#define MT_BACKGROUND G_MAXSIZE

/* A PNG of 1 or 3 interleaved channels, and the same as a data URI. */
GBytes *mt_png_encode (const guint8 *pixels, size_t width, size_t height, size_t channels);
void mt_append_png (GString *out, const guint8 *pixels, size_t width, size_t height,
                    size_t channels);
