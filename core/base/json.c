#include "base/json.h"
#include <math.h>

enum { MOST_DEPTH = 32 };

/* The parser recurses without a limit, and also takes comments and single quotes. */
static gboolean
is_shallow (const char *text, size_t length)
{
  gboolean quoted = FALSE;
  int depth = 0;

  for (size_t i = 0; i < length && depth <= MOST_DEPTH; i++) {
    char c = text[i];

    if (quoted)
      i += c == '\\';
    else if (c == '\'' || c == '/' || c == '#')
      return FALSE;
    else
      depth = MAX (depth + (c == '[' || c == '{') - (c == ']' || c == '}'), 0);
    quoted ^= c == '"';
  }
  return depth <= MOST_DEPTH;
}

JsonNode *
mt_json_parse (const char *text, size_t length)
{
  g_autoptr (JsonParser) parser = json_parser_new ();

  return text && length && is_shallow (text, length) &&
                 json_parser_load_from_data (parser, text, (gssize) length, NULL)
             ? json_parser_steal_root (parser)
             : NULL;
}

JsonNode *
mt_json_member (JsonNode *node, const char *name)
{
  return node && JSON_NODE_HOLDS_OBJECT (node)
             ? json_object_get_member (json_node_get_object (node), name)
             : NULL;
}

guint
mt_json_length (JsonNode *node)
{
  return node && JSON_NODE_HOLDS_ARRAY (node) ? json_array_get_length (json_node_get_array (node))
                                              : 0;
}

JsonNode *
mt_json_item (JsonNode *node, guint index)
{
  return index < mt_json_length (node) ? json_array_get_element (json_node_get_array (node), index)
                                       : NULL;
}

const char *
mt_json_text (JsonNode *node)
{
  const char *text = node && JSON_NODE_HOLDS_VALUE (node) ? json_node_get_string (node) : NULL;

  return text && g_utf8_validate (text, -1, NULL) ? text : NULL;
}

double
mt_json_number (JsonNode *node)
{
  GType type = node ? json_node_get_value_type (node) : G_TYPE_INVALID;

  return type == G_TYPE_DOUBLE || type == G_TYPE_INT64 ? json_node_get_double (node) : NAN;
}

gboolean
mt_json_size (JsonNode *node, size_t *size)
{
  double value = mt_json_number (node);
  gboolean whole = value >= 0 && value <= 0x1p53 && value == floor (value);

  *size = whole ? (size_t) value : 0;
  return whole;
}

GStrv
mt_json_texts (JsonNode *node)
{
  g_auto (GStrv) texts = mt_json_length (node) ? g_new0 (char *, mt_json_length (node) + 1) : NULL;

  for (guint i = 0; texts && i < mt_json_length (node); i++) {
    texts[i] = g_strdup (mt_json_text (mt_json_item (node, i)));
    if (!texts[i])
      return NULL;
  }
  return g_steal_pointer (&texts);
}

JsonArray *
mt_json_array_of_texts (const char *const *texts)
{
  JsonArray *array = json_array_new ();

  for (; texts && *texts; texts++)
    json_array_add_string_element (array, *texts);
  return array;
}

char *
mt_json_object_text (JsonObject *object)
{
  g_autoptr (JsonNode) node = json_node_init_object (json_node_alloc (), object);

  return json_to_string (node, FALSE);
}

JsonBuilder *
mt_json_named (JsonBuilder *json, const char *name)
{
  return name ? json_builder_set_member_name (json, name) : json;
}

void
mt_json_add_text (JsonBuilder *json, const char *name, const char *text)
{
  g_autofree char *valid = text ? g_utf8_make_valid (text, -1) : NULL;

  if (valid)
    json_builder_add_string_value (mt_json_named (json, name), valid);
  else
    json_builder_add_null_value (mt_json_named (json, name));
}

void
mt_json_add_count (JsonBuilder *json, const char *name, size_t count)
{
  json_builder_add_int_value (mt_json_named (json, name), (gint64) count);
}

void
mt_json_add_real (JsonBuilder *json, const char *name, double value)
{
  if (isfinite (value))
    json_builder_add_double_value (mt_json_named (json, name), value);
  else
    json_builder_add_null_value (mt_json_named (json, name));
}

void
mt_json_add_texts (JsonBuilder *json, const char *name, char *const *texts, size_t count)
{
  json_builder_begin_array (mt_json_named (json, name));
  for (size_t i = 0; i < count; i++)
    mt_json_add_text (json, NULL, texts[i]);
  json_builder_end_array (json);
}

GString *
mt_json_finish (JsonBuilder *json)
{
  g_autoptr (JsonNode) root = json_builder_get_root (json_builder_end_object (json));
  g_autoptr (JsonGenerator) generator = json_generator_new ();

  json_generator_set_root (generator, root);
  return g_string_append_c (json_generator_to_gstring (generator, g_string_new (NULL)), '\n');
}
