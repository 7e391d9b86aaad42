#include "data/key.h"
#include "data/columns.h"

enum { PLAIN_RANK = 2 };

/* One spelling of a name, whichever program saved it. */
static char *
spelling (const char *text)
{
  return g_strdelimit (g_utf8_normalize (text ? text : "", -1, G_NORMALIZE_NFC), "\\", '/');
}

char *
mt_cell_spelling (const MtSheet *sheet, guint row, int column)
{
  g_autofree char *text = mt_sheet_trimmed (sheet, row, column);

  return spelling (text);
}

/* Lets a path in the sheet go by its end, where that is no other row's too. */
static void
add_path_ends (GHashTable *rows)
{
  g_autoptr (GHashTable) ends = g_hash_table_new (g_str_hash, g_str_equal);
  GHashTableIter iterator;
  void *name, *row;

  g_hash_table_iter_init (&iterator, rows);
  while (g_hash_table_iter_next (&iterator, &name, &row))
    for (char *end = name; (end = strchr (end, '/')) && *++end;)
      g_hash_table_insert (ends, end, g_hash_table_contains (ends, end) ? NULL : row);
  g_hash_table_iter_init (&iterator, ends);
  while (g_hash_table_iter_next (&iterator, &name, &row))
    if (!g_hash_table_contains (rows, name))
      g_hash_table_insert (rows, g_strdup (name), row);
}

GHashTable *
mt_key_index (const MtSource *source, MtKey key)
{
  GHashTable *rows = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = source->labels->rows->len; i-- > 0;)
    g_hash_table_insert (rows, mt_cell_spelling (source->labels, i, key.column),
                         GUINT_TO_POINTER (i + 1));
  g_hash_table_remove (rows, "");
  if (!key.by_group && !source->table)
    add_path_ends (rows);
  return rows;
}

guint
mt_key_find (GHashTable *rows, const MtEntry *entry, gboolean by_group, gboolean *shortened)
{
  g_autofree char *name = spelling (by_group ? entry->group : entry->sample.name);
  guint row = GPOINTER_TO_UINT (g_hash_table_lookup (rows, name));

  *shortened = !row && !by_group && entry->sample.image;
  if (!*shortened)
    return row;

  g_autofree char *file = g_filename_display_basename (entry->sample.image);
  g_autofree char *base = spelling (file);

  row = GPOINTER_TO_UINT (g_hash_table_lookup (rows, base));
  if (row || !strrchr (base, '.'))
    return row;
  *strrchr (base, '.') = '\0';
  return GPOINTER_TO_UINT (g_hash_table_lookup (rows, base));
}

static gboolean
is_named (const MtSheet *sheet, int column, const char *name)
{
  return name && mt_sheet_find (sheet, name) == column;
}

/* A column of ages could match by chance, and so could patients' numbers match those of rows or
 * samples. So a key must be called like one, or else be the first column beside @label. */
static gboolean
may_be_key (const MtSource *source, MtKey key, int label, gboolean by_place)
{
  static const char *const names[] = { "id", "sample*", "image*", "file*", "name", "slide*" };
  const MtSheet *sheet = source->labels;
  const MtDataSpec *spec = source->spec;
  gboolean of_groups = is_named (sheet, key.column, spec->group) ||
                       mt_name_suggests_group (sheet->names[key.column]);
  gboolean named = of_groups;

  if (key.column == label || (!key.by_group && source->numbered))
    return FALSE;
  if (!key.by_group && is_named (sheet, key.column, spec->id))
    return TRUE;
  if (!key.by_group && of_groups && source->table)
    return FALSE;
  for (size_t i = 0; i < G_N_ELEMENTS (names); i++)
    named |= mt_column_matches (sheet, key.column, names[i]);
  return by_place ? key.column == (label == 0) : named;
}

static guint
count_matches (const MtSource *source, MtKey key)
{
  g_autoptr (GHashTable) rows = mt_key_index (source, key);
  guint matched = 0;
  gboolean shortened;

  for (guint i = 0; i < source->entries->len; i++)
    matched += mt_key_find (rows, mt_entry (source->entries, i), key.by_group, &shortened) != 0;
  return matched;
}

/* `id` may only count the sheet's rows, and then matches numbered files or patients by chance. */
static int
rank_of (const MtSource *source, MtKey key)
{
  const MtSheet *sheet = source->labels;
  static const char *const files[] = { "file*", "image*", "slide*" };
  gboolean plain = key.by_group && mt_name_suggests_group (sheet->names[key.column]);

  if (!key.matched)
    return 0;
  if (is_named (sheet, key.column, key.by_group ? source->spec->group : source->spec->id))
    return key.by_group ? PLAIN_RANK : PLAIN_RANK + 1;
  for (size_t i = 0; !key.by_group && i < G_N_ELEMENTS (files); i++)
    plain |= mt_column_matches (sheet, key.column, files[i]);
  return plain ? PLAIN_RANK : 1;
}

/* The plainest first, then those that match most samples; of equals, a name before a group. */
static int
likeliest_first (const void *a, const void *b)
{
  const MtKey *first = a, *second = b;

  return first->rank != second->rank         ? second->rank - first->rank
         : first->matched != second->matched ? (int) second->matched - (int) first->matched
         : first->matched                    ? first->by_group - second->by_group
                                             : second->by_group - first->by_group;
}

static GArray *
list_keys (const MtSource *source, int label)
{
  GArray *keys = g_array_new (FALSE, FALSE, sizeof (MtKey));

  for (int by_place = FALSE; by_place <= TRUE && !keys->len; by_place++)
    for (int by_group = TRUE; by_group >= FALSE; by_group--)
      for (MtKey key = { 0, by_group }; key.column < (int) source->labels->width; key.column++) {
        if (!may_be_key (source, key, label, by_place))
          continue;
        key.matched = count_matches (source, key);
        key.rank = rank_of (source, key);
        g_array_append_val (keys, key);
      }
  g_array_sort (keys, likeliest_first);
  return keys;
}

/* Two keys that are as likely as each other must give the same cells of @column. */
static gboolean
check_rival (const MtSource *source, MtKey key, MtKey rival, int column, GError **error)
{
  const MtSheet *sheet = source->labels;

  if (column < 0 || rival.rank != key.rank || rival.matched != key.matched ||
      (key.rank >= PLAIN_RANK && rival.by_group != key.by_group))
    return TRUE;

  g_autoptr (GHashTable) own_rows = mt_key_index (source, key),
                         other_rows = mt_key_index (source, rival);
  gboolean shortened;

  for (guint i = 0; i < source->entries->len; i++) {
    const MtEntry *entry = mt_entry (source->entries, i);
    guint own = mt_key_find (own_rows, entry, key.by_group, &shortened);
    guint other = mt_key_find (other_rows, entry, rival.by_group, &shortened);
    g_autofree char *first = own && other ? mt_cell_spelling (sheet, own - 1, column) : NULL;
    g_autofree char *second = own && other ? mt_cell_spelling (sheet, other - 1, column) : NULL;

    if (g_strcmp0 (first, second) != 0)
      return mt_refuse (error,
                        "%s gives %s '%s' by its column '%s', but '%s' by '%s'; set data.id to the "
                        "column that names the samples, or remove the other",
                        sheet->path, entry->sample.name, first, sheet->names[key.column], second,
                        sheet->names[rival.column]);
  }
  return TRUE;
}

gboolean
mt_key_choose (const MtSource *source, int label, int wanted, MtKey *key, GError **error)
{
  g_autoptr (GArray) keys = list_keys (source, label);

  if (!keys->len)
    return mt_refuse (error, "%s has only labels; add a column `group` or `id`",
                      source->labels->path);
  *key = g_array_index (keys, MtKey, 0);
  for (guint i = 1; i < keys->len; i++)
    if (!check_rival (source, *key, g_array_index (keys, MtKey, i), wanted, error))
      return FALSE;
  return TRUE;
}
