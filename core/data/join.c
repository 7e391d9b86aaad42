/* data.labels: a sheet of diagnoses, joined on the samples' groups or names. */
#include "base/text.h"
#include "data/columns.h"
#include "data/listing.h"
#include "data/source.h"

typedef struct {
  int column;
  gboolean by_group;
  guint matched; /* samples */
} Key;

/* One spelling of a name, whichever program saved it. */
static char *
spelling (const char *text)
{
  return g_strdelimit (g_utf8_normalize (text ? text : "", -1, G_NORMALIZE_NFC), "\\", '/');
}

static char *
cell_spelling (const MtSheet *sheet, guint row, int column)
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

/* From a column's cells to the first row that has each, counted from 1. */
static GHashTable *
index_column (const MtSource *source, Key key)
{
  GHashTable *rows = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = source->labels->rows->len; i-- > 0;)
    g_hash_table_insert (rows, cell_spelling (source->labels, i, key.column),
                         GUINT_TO_POINTER (i + 1));
  g_hash_table_remove (rows, "");
  if (!key.by_group && !source->table)
    add_path_ends (rows);
  return rows;
}

/* A file also goes by its name without folders, and by that without its suffix; *@shortened says
 * whether it did. */
static guint
find_row (GHashTable *rows, const MtEntry *entry, gboolean by_group, gboolean *shortened)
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
may_be_key (const MtSource *source, Key key, int label, gboolean by_place)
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
count_matches (const MtSource *source, Key key)
{
  g_autoptr (GHashTable) rows = index_column (source, key);
  guint matched = 0;
  gboolean shortened;

  for (guint i = 0; i < source->entries->len; i++)
    matched += find_row (rows, mt_entry (source->entries, i), key.by_group, &shortened) != 0;
  return matched;
}

/* The one that matches most samples; of equals, a group comes before a name. */
static Key
choose_key (const MtSource *source, int label)
{
  Key best = { -1 };

  for (int by_place = FALSE; by_place <= TRUE && best.column < 0; by_place++)
    for (int by_group = TRUE; by_group >= FALSE; by_group--)
      for (Key key = { 0, by_group }; key.column < (int) source->labels->width; key.column++) {
        if (!may_be_key (source, key, label, by_place))
          continue;
        key.matched = count_matches (source, key);
        if (best.column < 0 || key.matched > best.matched)
          best = key;
      }
  return best;
}

typedef struct {
  MtSource *source;
  const MtSheet *sheet;
  Key key;
  int label, group; /* columns; -1 where the groups are not the sheet's to give */
  GHashTable *index;
  guint *rows; /* of each entry, from 1; or 0 */
} Join;

static gboolean
check_repeats (const Join *join, int column, GError **error)
{
  const MtSheet *sheet = join->sheet;
  g_autoptr (GPtrArray) clashes = mt_listing_new ();

  for (guint i = 0; i < sheet->rows->len; i++) {
    g_autofree char *name = cell_spelling (sheet, i, join->key.column);
    guint first = GPOINTER_TO_UINT (g_hash_table_lookup (join->index, name));
    g_autofree char *own = cell_spelling (sheet, i, column);
    g_autofree char *earlier = cell_spelling (sheet, first ? first - 1 : i, column);

    if (!g_str_equal (earlier, own))
      mt_listing_add (clashes, "'%s' in lines %u and %u", name,
                      mt_sheet_row (sheet, first - 1)->line, mt_sheet_row (sheet, i)->line);
  }
  return mt_listing_check (clashes, error, "%s gives one %s two values of '%s'; keep one",
                           sheet->path, sheet->names[join->key.column], sheet->names[column]);
}

static gboolean
share_folder (const MtEntry *first, const MtEntry *second)
{
  g_autofree char *one = g_path_get_dirname (first->sample.image);
  g_autofree char *other = g_path_get_dirname (second->sample.image);

  return g_str_equal (one, other);
}

/* Folders often reuse names such as 1.png, and a row cannot be meant for both. */
static gboolean
match_rows (const Join *join, GError **error)
{
  const GArray *entries = join->source->entries;
  g_autofree const MtEntry **takers = g_new0 (const MtEntry *, join->sheet->rows->len + 1);
  g_autoptr (GPtrArray) clashes = mt_listing_new ();

  for (guint i = 0; i < entries->len; i++) {
    const MtEntry *entry = mt_entry (entries, i);
    gboolean shortened;
    guint row = join->rows[i] = find_row (join->index, entry, join->key.by_group, &shortened);

    if (!row || !shortened)
      continue;
    if (takers[row] && !share_folder (takers[row], entry))
      mt_listing_add (clashes, "line %u: %s and %s", mt_sheet_row (join->sheet, row - 1)->line,
                      takers[row]->sample.name, entry->sample.name);
    takers[row] = entry;
  }
  return mt_listing_check (clashes, error,
                           "%s has names that fit files in several folders; give their paths",
                           join->sheet->path);
}

static void
note_unused (const Join *join)
{
  const MtSheet *sheet = join->sheet;
  const MtSource *source = join->source;
  g_autoptr (GPtrArray) idle = mt_listing_new ();
  g_autofree gboolean *used = g_new0 (gboolean, sheet->rows->len + 1);

  for (guint i = 0; i < source->entries->len; i++)
    used[join->rows[i]] = TRUE;
  for (guint i = 0; i < sheet->rows->len; i++) {
    g_autofree char *name = cell_spelling (sheet, i, join->key.column);

    if (GPOINTER_TO_UINT (g_hash_table_lookup (join->index, name)) == i + 1 && !used[i + 1])
      mt_listing_add (idle, "%s", name);
  }
  mt_listing_note (idle, source->notes, "rows of %s that match no sample", sheet->path);
  for (int j = 0; j < (int) sheet->width; j++)
    if (j != join->key.column && join->group < 0 && !mt_entry (source->entries, 0)->group)
      mt_note_likely_group (source, sheet->names[j]);
}

static gboolean
take_groups (const Join *join, GError **error)
{
  g_autoptr (GPtrArray) lacking = mt_listing_new ();

  for (guint i = 0; i < join->source->entries->len; i++) {
    MtEntry *entry = mt_entry (join->source->entries, i);

    if (join->rows[i] && !entry->group)
      entry->group = mt_sheet_trimmed (join->sheet, join->rows[i] - 1, join->group);
    if (entry->label && !entry->group && join->source->needs_labels)
      mt_listing_add (lacking, "%s", entry->sample.name);
  }
  return check_repeats (join, join->group, error) &&
         mt_listing_check (lacking, error, "%s has no '%s' for these; fill it in",
                           join->sheet->path, join->sheet->names[join->group]);
}

/* An outside test set may bring its own. */
static void
take_labels (const Join *join)
{
  MtSource *source = join->source;
  g_autoptr (GPtrArray) replaced = mt_listing_new ();

  for (guint i = 0; i < source->entries->len; i++) {
    MtEntry *entry = mt_entry (source->entries, i);

    if (!join->rows[i] && source->outside)
      continue;

    g_autofree char *own = entry->label;

    entry->label =
        join->rows[i] ? mt_sheet_trimmed (join->sheet, join->rows[i] - 1, join->label) : NULL;
    if (own && entry->label && !g_str_equal (own, entry->label))
      mt_listing_add (replaced, "%s", entry->sample.name);
  }
  mt_listing_note (replaced, source->notes, "samples whose own label gives way to data.labels");
}

static void
drop_samples (MtSource *source, const gboolean *unwanted)
{
  for (guint i = 0, kept = 0; source->table && i < source->entries->len; i++)
    if (!unwanted[i])
      source->table->row[kept++] = source->table->row[i];
  mt_entries_remove (source->entries, unwanted);
  if (source->table)
    source->table->rows = source->entries->len;
}

static gboolean
settle_unlabelled (const Join *join, GError **error)
{
  MtSource *source = join->source;
  const MtSheet *sheet = join->sheet;
  g_autoptr (GPtrArray) lacking = mt_listing_new ();
  g_autoptr (GHashTable) listed = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree gboolean *unlabelled = g_new0 (gboolean, source->entries->len);
  gboolean any = FALSE;

  for (guint i = 0; i < source->entries->len; i++) {
    const MtEntry *entry = mt_entry (source->entries, i);
    char *name = join->key.by_group && entry->group ? entry->group : entry->sample.name;

    unlabelled[i] = !entry->label;
    any |= !unlabelled[i];
    if (unlabelled[i] && g_hash_table_add (listed, name))
      mt_listing_add (lacking, "%s", name);
  }
  if (!source->spec->skip_unusable || !any)
    return mt_listing_check (lacking, error,
                             "%s has no label for these, by its column '%s'; add them, or %s",
                             sheet->path, sheet->names[join->key.column],
                             any ? "go on without them with data.skip_unusable: true"
                                 : "set data.group or data.id to what that column holds");
  mt_listing_note (lacking, source->notes, "skipped for want of a label in %s", sheet->path);
  drop_samples (source, unlabelled);
  return TRUE;
}

static const char *
label_name (const MtDataSpec *spec)
{
  return spec->label ? spec->label : "label";
}

MtSheet *
mt_labels_open (const MtDataSpec *spec, GError **error)
{
  const char *names[] = { label_name (spec), NULL };
  g_autoptr (MtSheet) sheet = mt_sheet_read (spec->labels, (MtSheetKeys){ names, TRUE }, 0, error);

  if (!sheet || mt_sheet_find (sheet, *names) >= 0)
    return g_steal_pointer (&sheet);

  g_autofree char *hint = mt_suggest (*names, (const char *const *) sheet->names);

  mt_refuse (error, "%s has no column '%s'; set data.label to the name of one: %s", sheet->path,
             *names, hint);
  return NULL;
}

gboolean
mt_labels_have_groups (const MtSource *source)
{
  const char *name = source->spec->group;

  return source->labels && name && mt_sheet_find (source->labels, name) >= 0;
}

gboolean
mt_labels_join (MtSource *source, GError **error)
{
  const MtSheet *sheet = source->labels;
  const MtDataSpec *spec = source->spec;
  int label = mt_sheet_find (sheet, label_name (spec));
  Key key = choose_key (source, label);

  if (key.column < 0)
    return mt_refuse (error, "%s has only labels; add a column `group` or `id`", sheet->path);

  g_autoptr (GHashTable) index = index_column (source, key);
  g_autofree guint *rows = g_new0 (guint, source->entries->len);
  int group = mt_entry (source->entries, 0)->group
                  ? -1
                  : mt_sheet_find (sheet, spec->group ? spec->group : "group");
  Join join = { source, sheet, key, label, group, index, rows };

  if (!check_repeats (&join, label, error) || !match_rows (&join, error))
    return FALSE;
  take_labels (&join);
  if (group >= 0 && !take_groups (&join, error))
    return FALSE;
  if (!source->outside)
    note_unused (&join);
  return !source->needs_labels || settle_unlabelled (&join, error);
}
