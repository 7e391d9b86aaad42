/* A YAML document as a tree that remembers where each part was written. Scalars stay text: the
 * parameter that receives one decides its type. */
#pragma once

#include <microtome/base.h>

typedef enum { MT_YAML_SCALAR, MT_YAML_LIST, MT_YAML_MAP } MtYamlType;

typedef struct MtYaml MtYaml;
struct MtYaml {
  MtYamlType type;
  const char *source; /* interned */
  guint line, column; /* from 1; 0 for text that is no file */
  char *text;         /* a scalar's */
  gboolean quoted;
  GPtrArray *keys;  /* a map's, all scalars */
  GPtrArray *items; /* a list's items, or a map's values */
};

MtYaml *mt_yaml_load (const char *path, GError **error);
/* @source names the text in messages, which then give no line. */
MtYaml *mt_yaml_parse (const char *text, const char *source, GError **error);

/* An empty node, or a scalar, placed where @at is. */
MtYaml *mt_yaml_new (MtYamlType type, const char *text, const MtYaml *at);
MtYaml *mt_yaml_ref (const MtYaml *node);
void mt_yaml_unref (MtYaml *node);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtYaml, mt_yaml_unref)

/* A list or map of its own with the same children. */
MtYaml *mt_yaml_copy (const MtYaml *node);

static inline guint
mt_yaml_length (const MtYaml *node)
{
  return node && node->items ? node->items->len : 0;
}

static inline MtYaml *
mt_yaml_item (const MtYaml *node, guint i)
{
  return g_ptr_array_index (node->items, i);
}

static inline MtYaml *
mt_yaml_key (const MtYaml *node, guint i)
{
  return g_ptr_array_index (node->keys, i);
}

/* NULL unless @node is a map that has @key. */
MtYaml *mt_yaml_get (const MtYaml *node, const char *key);
/* Takes @value, which replaces any earlier one. */
void mt_yaml_set (MtYaml *map, const char *key, MtYaml *value);
void mt_yaml_remove (MtYaml *map, const char *key);

/* Absent, or nothing written. */
gboolean mt_yaml_is_empty (const MtYaml *node);

/* "file:line:column". */
char *mt_yaml_place (const MtYaml *node);
/* mt_refuse() with that place in front. */
gboolean mt_yaml_refuse (const MtYaml *at, GError **error, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* Flow style on one line, quoted so that it reads back the same. */
char *mt_yaml_text (const MtYaml *node);
char *mt_yaml_quote (const char *text);
