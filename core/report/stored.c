#include "report/stored.h"
#include "base/json.h"
#include "report/files.h"
#include <math.h>

static char *
text_member (JsonNode *node, const char *name)
{
  return g_strdup (mt_json_text (mt_json_member (node, name)));
}

static double
number_member (JsonNode *node, const char *name)
{
  return mt_json_number (mt_json_member (node, name));
}

static gboolean
read_members (MtStored *stored, JsonNode *root)
{
  JsonNode *variants = mt_json_member (root, "variants");

  stored->metric = text_member (mt_json_member (root, "evaluation"), "metric");
  stored->digest = text_member (mt_json_member (root, "data"), "digest");
  if (!variants || !JSON_NODE_HOLDS_ARRAY (variants))
    return FALSE;
  for (guint i = 0; i < json_array_get_length (json_node_get_array (variants)); i++) {
    JsonNode *node = json_array_get_element (json_node_get_array (variants), i);
    MtStoredVariant variant = { text_member (node, "name"), number_member (node, "score") };

    if (!variant.name)
      return FALSE;
    g_array_append_val (stored->variants, variant);
  }
  return stored->metric && stored->digest;
}

MtStored *
mt_stored_read (const char *path, GError **error)
{
  gboolean is_folder = g_file_test (path, G_FILE_TEST_IS_DIR);
  g_autofree char *file = g_build_filename (path, is_folder ? "results.json" : NULL, NULL);
  g_autofree char *text = NULL;
  g_autoptr (GError) cause = NULL;

  if (!g_file_get_contents (file, &text, NULL, &cause)) {
    mt_refuse (error, "%s; name folders that `microtome run --out` wrote", cause->message);
    return NULL;
  }
  g_autoptr (JsonParser) parser = json_parser_new ();
  JsonNode *root =
      json_parser_load_from_data (parser, text, -1, NULL) ? json_parser_get_root (parser) : NULL;
  double format = number_member (root, "format");
  g_autoptr (MtStored) stored = g_new0 (MtStored, 1);

  stored->variants = g_array_new (FALSE, FALSE, sizeof (MtStoredVariant));
  if (format > MT_RESULTS_FORMAT)
    mt_refuse (error, "%s has format %g, and this release reads up to format %d; update microtome",
               file, format, MT_RESULTS_FORMAT);
  else if (isnan (format) || !read_members (stored, root))
    mt_refuse (error, "%s is damaged, or is not microtome's results.json; run the pipeline again",
               file);
  else
    return g_steal_pointer (&stored);
  return NULL;
}

void
mt_stored_free (MtStored *stored)
{
  for (guint i = 0; i < stored->variants->len; i++)
    g_free (g_array_index (stored->variants, MtStoredVariant, i).name);
  g_array_unref (stored->variants);
  g_free (stored->metric);
  g_free (stored->digest);
  g_free (stored);
}

double
mt_stored_score (const MtStored *stored, const char *name)
{
  for (guint i = 0; i < stored->variants->len; i++) {
    const MtStoredVariant *variant = &g_array_index (stored->variants, MtStoredVariant, i);

    if (g_str_equal (variant->name, name))
      return variant->score;
  }
  return NAN;
}
