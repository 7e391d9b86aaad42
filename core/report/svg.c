#include "report/svg.h"
#include "report/text.h"
#include <math.h>
#include <png.h>

enum { MOST_NAME_WIDTH = 52 };

const char *
mt_colour (size_t series)
{
  static const char *const colours[MT_COLOURS] = { "#0072b2", "#e69f00", "#009e73", "#d55e00",
                                                   "#56b4e9", "#cc79a7", "#000000" };

  return series == MT_BACKGROUND ? "#c4c4c4" : colours[series % MT_COLOURS];
}

double
mt_svg_width (const char *text)
{
  double width = 0;

  for (const char *c = text; *c; c++)
    width += g_ascii_isupper (*c) || strchr ("mw%@", *c) ? 3 : 0;
  return width + 6.4 * (double) mt_text_width (text);
}

void
mt_svg_name (GString *svg, double x, double y, MtAnchor anchor, const char *name)
{
  g_autofree char *shown = mt_shorten (name, MOST_NAME_WIDTH);

  mt_svg_text (svg, x, y, anchor, MT_INK, shown);
}

double
mt_svg_widest (const char *const *names, size_t count)
{
  double widest = 0;

  for (size_t i = 0; i < count; i++) {
    g_autofree char *shown = mt_shorten (names[i], MOST_NAME_WIDTH);

    widest = MAX (widest, mt_svg_width (shown));
  }
  return widest;
}

GString *
mt_svg_new (double width, double height)
{
  GString *svg = g_string_new (NULL);

  g_string_printf (svg,
                   "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
                   "viewBox=\"0 0 %.0f %.0f\" role=\"img\" font-size=\"12\" "
                   "font-family=\"Helvetica,Arial,'Liberation Sans',sans-serif\">\n",
                   width, height, width, height);
  mt_svg_box (svg, 0, 0, width, height, "#ffffff");
  return svg;
}

void
mt_svg_text (GString *svg, double x, double y, MtAnchor anchor, const char *colour,
             const char *text)
{
  static const char *const anchors[] = { "start", "middle", "end", "middle", "end" };

  g_string_append_printf (svg, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\" fill=\"%s\"", x,
                          y + 4, anchors[anchor], colour);
  if (anchor >= MT_UPWARD_MIDDLE)
    g_string_append_printf (svg, " transform=\"rotate(%d %.1f %.1f)\"",
                            anchor == MT_UPWARD_MIDDLE ? -90 : -45, x, y);
  g_string_append_c (svg, '>');
  mt_append_markup (svg, text);
  g_string_append (svg, "</text>\n");
}

void
mt_svg_line (GString *svg, double x0, double y0, double x1, double y1, const char *colour,
             double thickness)
{
  g_string_append_printf (svg,
                          "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"%s\" stroke-width=\"%g\"/>\n",
                          x0, y0, x1, y1, colour, thickness);
}

void
mt_svg_box (GString *svg, double x, double y, double width, double height, const char *fill)
{
  g_string_append_printf (
      svg, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\"/>\n", x, y,
      width, height, fill);
}

void
mt_svg_mark (GString *svg, double x, double y, double radius, size_t series)
{
  /* Circle, triangle, square, and a triangle on its tip. */
  static const int corners[] = { 0, 3, 4, 3 };
  static const double turns[] = { 0, -0.25, 0.125, 0.25 };
  size_t shape = series == MT_BACKGROUND ? 0 : series % G_N_ELEMENTS (corners);

  if (!corners[shape]) {
    g_string_append_printf (svg, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%g\"", x, y, radius);
  } else {
    g_string_append (svg, "<path d=\"");
    for (int i = 0; i < corners[shape]; i++) {
      double angle = 2 * G_PI * (turns[shape] + (double) i / corners[shape]);

      g_string_append_printf (svg, "%c%.1f %.1f", i ? 'L' : 'M', x + 1.3 * radius * cos (angle),
                              y + 1.3 * radius * sin (angle));
    }
    g_string_append (svg, "Z\"");
  }
  g_string_append_printf (svg, " fill=\"%s\"/>\n", mt_colour (series));
}

void
mt_svg_curve (GString *svg, const double *points, size_t count, size_t series)
{
  static const char *const dashes[] = { "none", "7 3", "2 3", "9 3 2 3" };
  gboolean faint = series == MT_BACKGROUND;

  g_string_append (svg, "<polyline points=\"");
  for (const double *p = points; p < points + 2 * count; p += 2) {
    gboolean level = p > points && p + 2 < points + 2 * count && p[-1] == p[1] && p[1] == p[3];

    if (!level && isfinite (p[0] + p[1]))
      g_string_append_printf (svg, "%.1f,%.1f ", p[0], p[1]);
  }
  g_string_append_printf (
      svg, "\" fill=\"none\" stroke=\"%s\" stroke-width=\"%s\" stroke-dasharray=\"%s\"/>\n",
      mt_colour (series), faint ? "1" : "1.8",
      dashes[faint ? 0 : series / MT_COLOURS % G_N_ELEMENTS (dashes)]);
}

GBytes *
mt_png_encode (const guint8 *pixels, size_t width, size_t height, size_t channels)
{
  png_image image = { .version = PNG_IMAGE_VERSION,
                      .width = width,
                      .height = height,
                      .format = channels == 3 ? PNG_FORMAT_RGB : PNG_FORMAT_GRAY,
                      .flags = PNG_IMAGE_FLAG_FAST };
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX (image);
  guchar *bytes = g_malloc (size);

  if (!png_image_write_to_memory (&image, bytes, &size, 0, pixels, 0, NULL))
    g_error ("cannot encode a picture: %s", image.message);
  return g_bytes_new_take (bytes, size);
}

void
mt_append_png (GString *out, const guint8 *pixels, size_t width, size_t height, size_t channels)
{
  g_autoptr (GBytes) png = mt_png_encode (pixels, width, height, channels);
  g_autofree char *text = g_base64_encode (g_bytes_get_data (png, NULL), g_bytes_get_size (png));

  g_string_append (g_string_append (out, "data:image/png;base64,"), text);
}
