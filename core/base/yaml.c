#include "base/yaml.h"
#include <string.h>

static GPtrArray *
new_children (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) mt_yaml_unref);
}

MtYaml *
mt_yaml_new (MtYamlType type, const char *text, const MtYaml *at)
{
  MtYaml *node = g_atomic_rc_box_new0 (MtYaml);

  *node = (MtYaml){ type, at->source, at->line, at->column, g_strdup (text) };
  if (type != MT_YAML_SCALAR)
    node->items = new_children ();
  if (type == MT_YAML_MAP)
    node->keys = new_children ();
  return node;
}

MtYaml *
mt_yaml_ref (const MtYaml *node)
{
  return g_atomic_rc_box_acquire ((MtYaml *) node);
}

static void
clear (void *data)
{
  MtYaml *node = data;

  g_free (node->text);
  g_clear_pointer (&node->keys, g_ptr_array_unref);
  g_clear_pointer (&node->items, g_ptr_array_unref);
}

void
mt_yaml_unref (MtYaml *node)
{
  if (node)
    g_atomic_rc_box_release_full (node, clear);
}

MtYaml *
mt_yaml_copy (const MtYaml *node)
{
  MtYaml *copy = mt_yaml_new (node->type, NULL, node);

  for (guint i = 0; i < mt_yaml_length (node); i++) {
    g_ptr_array_add (copy->items, mt_yaml_ref (mt_yaml_item (node, i)));
    if (node->keys)
      g_ptr_array_add (copy->keys, mt_yaml_ref (mt_yaml_key (node, i)));
  }
  return copy;
}

static gboolean
find_key (const MtYaml *node, const char *key, guint *index)
{
  if (!node || node->type != MT_YAML_MAP)
    return FALSE;
  for (*index = 0; *index < node->keys->len; ++*index)
    if (g_str_equal (mt_yaml_key (node, *index)->text, key))
      return TRUE;
  return FALSE;
}

MtYaml *
mt_yaml_get (const MtYaml *node, const char *key)
{
  guint i = 0;

  return find_key (node, key, &i) ? mt_yaml_item (node, i) : NULL;
}

void
mt_yaml_set (MtYaml *map, const char *key, MtYaml *value)
{
  guint i = 0;

  if (find_key (map, key, &i)) {
    mt_yaml_unref (mt_yaml_item (map, i));
    map->items->pdata[i] = value;
  } else {
    g_ptr_array_add (map->keys, mt_yaml_new (MT_YAML_SCALAR, key, value));
    g_ptr_array_add (map->items, value);
  }
}

void
mt_yaml_remove (MtYaml *map, const char *key)
{
  guint i = 0;

  if (find_key (map, key, &i)) {
    g_ptr_array_remove_index (map->keys, i);
    g_ptr_array_remove_index (map->items, i);
  }
}

static gboolean
spells_null (const char *text)
{
  return !*text || g_str_equal (text, "~") || g_str_equal (text, "null");
}

gboolean
mt_yaml_is_empty (const MtYaml *node)
{
  return !node || (node->type == MT_YAML_SCALAR && !node->quoted && spells_null (node->text));
}

char *
mt_yaml_place (const MtYaml *node)
{
  if (!node->line)
    return g_strdup (node->source);
  return g_strdup_printf ("%s:%u:%u", node->source, node->line, node->column);
}

gboolean
mt_yaml_refuse (const MtYaml *at, GError **error, const char *format, ...)
{
  g_autofree char *place = mt_yaml_place (at);
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  return mt_refuse (error, "%s: %s", place, message);
}

char *
mt_yaml_quote (const char *text)
{
  gboolean plain = !spells_null (text) && !g_str_equal (text, "-");

  for (const char *at = text; *at; at++)
    plain = plain && (g_ascii_isalnum (*at) || strchr ("_-+./", *at));
  if (plain)
    return g_strdup (text);

  GString *out = g_string_new ("\"");
  for (const char *at = text; *at; at = g_utf8_next_char (at)) {
    gunichar c = g_utf8_get_char (at);

    if (c == '"' || c == '\\')
      g_string_append_c (out, '\\');
    if (c == ' ' || (g_unichar_isgraph (c) && !g_unichar_isspace (c)))
      g_string_append_unichar (out, c);
    else
      g_string_append_printf (out, "\\U%08x", c);
  }
  return g_string_free (g_string_append_c (out, '"'), FALSE);
}

static void
append_flow (GString *out, const MtYaml *node)
{
  if (node->type == MT_YAML_SCALAR) {
    g_autofree char *text =
        mt_yaml_is_empty (node) ? g_strdup ("null") : mt_yaml_quote (node->text);

    g_string_append (out, text);
    return;
  }
  g_string_append_c (out, node->keys ? '{' : '[');
  for (guint i = 0; i < mt_yaml_length (node); i++) {
    g_string_append (out, i ? ", " : "");
    if (node->keys) {
      g_autofree char *key = mt_yaml_quote (mt_yaml_key (node, i)->text);

      g_string_append_printf (out, "%s: ", key);
    }
    append_flow (out, mt_yaml_item (node, i));
  }
  g_string_append_c (out, node->keys ? '}' : ']');
}

char *
mt_yaml_text (const MtYaml *node)
{
  GString *out = g_string_new (NULL);

  append_flow (out, node);
  return g_string_free (out, FALSE);
}
