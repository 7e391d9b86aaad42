/* Builds the tree from libyaml's events. Its own loader keeps duplicate keys and bounds neither
 * nesting nor aliases. */
#include "base/yaml.h"
#include <glib/gstdio.h>
#include <string.h>
#include <yaml.h>

enum { MAX_DEPTH = 64, MAX_VALUES = 1000000, MAX_MEGABYTES = 16 };

typedef struct {
  MtYaml *node;
  size_t values, bytes; /* with its aliases spelled out */
  guint height;
} Anchor;

typedef struct {
  yaml_parser_t parser;
  yaml_event_t event;
  const char *text, *source;
  gboolean is_file;
  GHashTable *anchors;
  size_t values, bytes;
  guint deepest;
} Reader;

static void
free_anchor (void *anchor)
{
  mt_yaml_unref (((Anchor *) anchor)->node);
  g_free (anchor);
}

static MtYaml
place_of (const Reader *reader, yaml_mark_t mark)
{
  return (MtYaml){ .source = reader->source,
                   .line = reader->is_file ? mark.line + 1 : 0,
                   .column = mark.column + 1 };
}

static const char *
syntax_remedy (const Reader *reader)
{
  const char *problem = reader->parser.problem;
  glong offset = MIN ((glong) reader->parser.problem_mark.index, g_utf8_strlen (reader->text, -1));

  if (*g_utf8_offset_to_pointer (reader->text, offset) == '\t')
    return "indent with spaces, not tabs";
  if (strstr (problem, "escape") || strstr (problem, "hexdecimal"))
    return "put text that has backslashes in 'single quotes'";
  if (strstr (problem, "unexpected ':'"))
    return "put a space after the colon";
  return "check the indentation, brackets and quotes here and on the line before, and put text "
         "that starts with { [ * & or % in quotes";
}

static gboolean
advance (Reader *reader, GError **error)
{
  yaml_event_delete (&reader->event);
  if (yaml_parser_parse (&reader->parser, &reader->event))
    return TRUE;

  MtYaml at = place_of (reader, reader->parser.problem_mark);
  if (!reader->parser.problem)
    return mt_fail (error, "%s: out of memory", reader->source);
  return mt_yaml_refuse (&at, error, "invalid YAML (%s); %s", reader->parser.problem,
                         syntax_remedy (reader));
}

static gboolean
charge (Reader *reader, const Anchor *size, guint depth, const MtYaml *at, GError **error)
{
  reader->values += size->values;
  reader->bytes += size->bytes;
  reader->deepest = MAX (reader->deepest, depth + size->height);
  if (reader->deepest > MAX_DEPTH)
    return mt_yaml_refuse (at, error, "nested deeper than the limit of %d levels", MAX_DEPTH);
  if (reader->values > MAX_VALUES || reader->bytes > (size_t) MAX_MEGABYTES << 20)
    return mt_yaml_refuse (at, error, "past the limit of %d values or %d MiB, aliases included",
                           MAX_VALUES, MAX_MEGABYTES);
  return TRUE;
}

static MtYaml *read_node (Reader *reader, guint depth, GError **error);

static gboolean
read_list (Reader *reader, MtYaml *list, guint depth, GError **error)
{
  while (advance (reader, error)) {
    if (reader->event.type == YAML_SEQUENCE_END_EVENT)
      return TRUE;

    MtYaml *item = read_node (reader, depth + 1, error);
    if (!item)
      break;
    g_ptr_array_add (list->items, item);
  }
  return FALSE;
}

/* `<<: *other` adds the keys that the map lacks. */
static void
merge (MtYaml *map, const MtYaml *other, GHashTable *seen)
{
  for (guint i = 0; i < mt_yaml_length (other); i++) {
    if (other->type == MT_YAML_LIST) {
      merge (map, mt_yaml_item (other, i), seen);
    } else if (g_hash_table_add (seen, mt_yaml_key (other, i)->text)) {
      g_ptr_array_add (map->keys, mt_yaml_ref (mt_yaml_key (other, i)));
      g_ptr_array_add (map->items, mt_yaml_ref (mt_yaml_item (other, i)));
    }
  }
}

static gboolean
read_map (Reader *reader, MtYaml *map, guint depth, GError **error)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (MtYaml) merged = mt_yaml_new (MT_YAML_LIST, NULL, map);

  while (advance (reader, error)) {
    if (reader->event.type == YAML_MAPPING_END_EVENT) {
      merge (map, merged, seen);
      return TRUE;
    }

    g_autoptr (MtYaml) key = read_node (reader, depth + 1, error);
    if (!key)
      break;
    if (key->type != MT_YAML_SCALAR)
      return mt_yaml_refuse (key, error, "a key must be plain text; check the brackets");
    const MtYaml *earlier = g_hash_table_lookup (seen, key->text);
    if (earlier)
      return mt_yaml_refuse (key, error, "'%s' is given twice, on lines %u and %u; keep one",
                             key->text, earlier->line, key->line);

    MtYaml *value = advance (reader, error) ? read_node (reader, depth + 1, error) : NULL;
    if (!value)
      break;
    if (g_str_equal (key->text, "<<") && value->items) {
      g_ptr_array_add (merged->items, value);
      continue;
    }
    g_hash_table_insert (seen, key->text, key);
    g_ptr_array_add (map->keys, g_steal_pointer (&key));
    g_ptr_array_add (map->items, value);
  }
  return FALSE;
}

static gboolean
read_scalar (Reader *reader, MtYaml *scalar, GError **error)
{
  scalar->text = g_strdup ((const char *) reader->event.data.scalar.value);
  scalar->quoted = reader->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
  reader->bytes += reader->event.data.scalar.length;
  if (strlen (scalar->text) != reader->event.data.scalar.length)
    return mt_yaml_refuse (scalar, error, "text cannot hold a NUL character; remove it");
  if (scalar->quoted)
    return TRUE;

  /* Word processors and web pages put these in, and they would be taken as part of the text. */
  if (g_str_has_prefix (scalar->text, "\u00a0") || strstr (scalar->text, ":\u00a0") ||
      g_str_has_prefix (scalar->text, "-\u00a0"))
    return mt_yaml_refuse (scalar, error, "this is a non-breaking space; type an ordinary one");
  if (g_str_has_prefix (scalar->text, "\u2018") || g_str_has_prefix (scalar->text, "\u201c"))
    return mt_yaml_refuse (scalar, error, "these are curly quotes; type straight ones");
  return TRUE;
}

static MtYaml *
read_alias (Reader *reader, guint depth, const MtYaml *at, GError **error)
{
  const char *name = (const char *) reader->event.data.alias.anchor;
  const Anchor *anchor = g_hash_table_lookup (reader->anchors, name);

  if (!anchor) {
    mt_yaml_refuse (at, error, "no &%s is complete before *%s; if it is text, quote it", name,
                    name);
    return NULL;
  }
  return charge (reader, anchor, depth, at, error) ? mt_yaml_ref (anchor->node) : NULL;
}

/* The node that starts at the current event. */
static MtYaml *
read_node (Reader *reader, guint depth, GError **error)
{
  const yaml_event_t *event = &reader->event;
  MtYaml at = place_of (reader, event->start_mark);
  MtYamlType type = MT_YAML_SCALAR;
  const yaml_char_t *label = event->data.scalar.anchor;

  if (event->type == YAML_ALIAS_EVENT)
    return read_alias (reader, depth, &at, error);
  if (event->type == YAML_SEQUENCE_START_EVENT) {
    type = MT_YAML_LIST;
    label = event->data.sequence_start.anchor;
  } else if (event->type == YAML_MAPPING_START_EVENT) {
    type = MT_YAML_MAP;
    label = event->data.mapping_start.anchor;
  }

  g_autofree char *name = g_strdup ((const char *) label);
  g_autoptr (MtYaml) node = mt_yaml_new (type, NULL, &at);
  size_t values = reader->values, bytes = reader->bytes;
  guint deepest = reader->deepest;

  reader->deepest = depth;
  if (!charge (reader, &(Anchor){ .values = 1 }, depth, &at, error) ||
      !(type == MT_YAML_SCALAR ? read_scalar (reader, node, error)
        : type == MT_YAML_LIST ? read_list (reader, node, depth, error)
                               : read_map (reader, node, depth, error)))
    return NULL;
  if (name) {
    Anchor anchor = { mt_yaml_ref (node), reader->values - values, reader->bytes - bytes,
                      reader->deepest - depth };

    g_hash_table_replace (reader->anchors, g_steal_pointer (&name),
                          g_memdup2 (&anchor, sizeof anchor));
  }
  reader->deepest = MAX (reader->deepest, deepest);
  return g_steal_pointer (&node);
}

/* The one document of the stream; empty ones, as a closing `---` makes, do not count. */
static MtYaml *
read_stream (Reader *reader, GError **error)
{
  MtYaml start = place_of (reader, (yaml_mark_t){ 0 });
  g_autoptr (MtYaml) root = mt_yaml_new (MT_YAML_SCALAR, "", &start);

  while (advance (reader, error)) {
    if (reader->event.type == YAML_STREAM_END_EVENT)
      return g_steal_pointer (&root);
    if (reader->event.type != YAML_DOCUMENT_START_EVENT)
      continue;

    g_autoptr (MtYaml) document = advance (reader, error) ? read_node (reader, 0, error) : NULL;
    if (!document)
      break;
    if (mt_yaml_is_empty (document))
      continue;
    if (!mt_yaml_is_empty (root)) {
      mt_yaml_refuse (document, error, "a second YAML document starts here; remove the `---`");
      break;
    }
    mt_yaml_unref (root);
    root = g_steal_pointer (&document);
  }
  return NULL;
}

static MtYaml *
parse (const char *text, size_t length, const char *source, gboolean is_file, GError **error)
{
  if (!g_utf8_validate_len (text, length, NULL)) {
    mt_refuse (error, "%s is not UTF-8 text; save it as UTF-8", source);
    return NULL;
  }

  g_autoptr (GHashTable) anchors =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_anchor);
  Reader reader = { .text = g_str_has_prefix (text, "\ufeff") ? g_utf8_next_char (text) : text,
                    .source = g_intern_string (source),
                    .is_file = is_file,
                    .anchors = anchors };
  yaml_parser_initialize (&reader.parser);
  yaml_parser_set_input_string (&reader.parser, (const guchar *) text, length);
  MtYaml *root = read_stream (&reader, error);
  yaml_event_delete (&reader.event);
  yaml_parser_delete (&reader.parser);
  return root;
}

MtYaml *
mt_yaml_parse (const char *text, const char *source, GError **error)
{
  return parse (text, strlen (text), source, FALSE, error);
}

MtYaml *
mt_yaml_load (const char *path, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autofree char *text = NULL;
  size_t length = 0;
  GStatBuf status;

  if (g_stat (path, &status) == 0 && status.st_size > MAX_MEGABYTES << 20)
    mt_refuse (error, "%s is past the limit of %d MiB for a pipeline file", path, MAX_MEGABYTES);
  else if (!g_file_get_contents (path, &text, &length, &cause))
    mt_refuse (error, "%s", cause->message);
  else
    return parse (text, length, path, TRUE, error);
  return NULL;
}
