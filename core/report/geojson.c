#include "base/json.h"
#include "report/heatmap.h"
#include "score/metrics.h"
#include <math.h>

static char *
quoted (const char *prefix, const char *text)
{
  g_autofree char *whole = g_strconcat (prefix, text, NULL);
  g_autoptr (JsonNode) node = json_node_init_string (json_node_alloc (), whole);

  return json_to_string (node, FALSE);
}

static void
append_square (GString *out, MtBox box, double scale)
{
  long left = lround ((double) box.x * scale),
       right = lround ((double) (box.x + box.width) * scale);
  long top = lround ((double) box.y * scale),
       bottom = lround ((double) (box.y + box.height) * scale);

  g_string_append_printf (out,
                          "{\"type\":\"Polygon\",\"coordinates\":[[[%ld,%ld],[%ld,%ld],[%ld,%ld],[%"
                          "ld,%ld],[%ld,%ld]]]}",
                          left, top, right, top, right, bottom, left, bottom, left, top);
}

GBytes *
mt_heatmap_geojson (const MtHeatmap *map)
{
  size_t classes = map->probabilities->cols;
  g_auto (GStrv) names = g_new0 (char *, classes + 1);
  g_auto (GStrv) headings = g_new0 (char *, classes + 1);
  GString *out = g_string_new ("{\"type\":\"FeatureCollection\",\"features\":[");
  const char *separator = "\n";

  for (size_t c = 0; c < classes; c++) {
    names[c] = quoted ("", map->classes[c]);
    headings[c] = quoted ("p_", map->classes[c]);
  }
  for (guint i = 0; i < map->tiles->len; i++) {
    const float *row = map->probabilities->row[i];

    if (!row)
      continue;

    size_t class = mt_most_probable (row, classes);
    MtColour colour = mt_class_colour (class);
    char number[G_ASCII_DTOSTR_BUF_SIZE];

    g_string_append_printf (out, "%s{\"type\":\"Feature\",\"geometry\":", separator);
    append_square (out, mt_tile_at (map->tiles, i)->box, map->canvas->scale);
    g_string_append_printf (
        out,
        ",\"properties\":{\"objectType\":\"tile\",\"classification\":{\"name\":%s,"
        "\"color\":[%d,%d,%d]},\"measurements\":{",
        names[class], colour.rgb[0], colour.rgb[1], colour.rgb[2]);
    for (size_t c = 0; c < classes; c++)
      g_string_append_printf (out, "%s%s:%s", c ? "," : "", headings[c],
                              g_ascii_formatd (number, sizeof number, "%.6g", row[c]));
    g_string_append (out, "}}}");
    separator = ",\n";
  }
  return g_string_free_to_bytes (g_string_append (out, "\n]}\n"));
}
