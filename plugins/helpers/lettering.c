/* Text in any script for the heatmaps' legend. It stands apart from the runtime, which would
 * otherwise load Pango at every start. */
#include <microtome/base.h>
#include <pango/pangocairo.h>
#include <string.h>

/* Fills @cover with how much of each pixel one line of @text covers. */
MT_API void mt_lettering (const char *text, int size, guint8 *cover, int width, int height);

void
mt_lettering (const char *text, int size, guint8 *cover, int width, int height)
{
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_A8, width, height);
  cairo_t *cairo = cairo_create (surface);
  PangoLayout *layout = pango_cairo_create_layout (cairo);
  PangoFontDescription *font = pango_font_description_from_string ("sans");
  int used;

  pango_font_description_set_absolute_size (font, size * PANGO_SCALE);
  pango_layout_set_font_description (layout, font);
  pango_layout_set_width (layout, width * PANGO_SCALE);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_MIDDLE);
  pango_layout_set_auto_dir (layout, FALSE);
  pango_layout_set_text (layout, text, -1);
  pango_layout_get_pixel_size (layout, NULL, &used);
  cairo_move_to (cairo, 0, (height - used) / 2.0);
  pango_cairo_show_layout (cairo, layout);

  cairo_surface_flush (surface);
  for (int y = 0; y < height; y++)
    memcpy (cover + y * width,
            cairo_image_surface_get_data (surface) + y * cairo_image_surface_get_stride (surface),
            width);
  pango_font_description_free (font);
  g_object_unref (layout);
  cairo_destroy (cairo);
  cairo_surface_destroy (surface);
}
