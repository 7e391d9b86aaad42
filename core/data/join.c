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
  return g_strdelimit (g_strstrip (g_utf8_normalize (text, -1, G_NORMALIZE_NFC)), "\\", '/');
}

/* From a column's cells to the first row that has each, counted from 1. */
static GHashTable *
index_column (const MtSheet *sheet, int column)
{
  GHashTable *rows = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = sheet->rows->len; i-- > 0;)
    g_hash_table_insert (rows, spelling (mt_sheet_cell (sheet, i, column)),
                         GUINT_TO_POINTER (i + 1));
  g_hash_table_remove (rows, "");
  return rows;
}

/* A file also goes by its name without folders, and by that without its suffix. */
static guint
find_row (GHashTable *rows, const MtEntry *entry, gboolean by_group)
{
  if (by_group && !entry->group)
    return 0;

  g_autofree char *name = spelling (by_group ? entry->group : entry->sample.name);
  guint row = GPOINTER_TO_UINT (g_hash_table_lookup (rows, name));

  if (row || by_group || !entry->sample.image)
    return row;

  g_autofree char *base = g_path_get_basename (name);

  row = GPOINTER_TO_UINT (g_hash_table_lookup (rows, base));
  if (row || !strrchr (base, '.'))
    return row;
  *strrchr (base, '.') = '\0';
  return GPOINTER_TO_UINT (g_hash_table_lookup (rows, base));
}

/* A column of ages or row numbers could match by chance, so only a key's names are tried. The
 * first column is the key of a sheet that has no such name. */
static gboolean
may_be_key (const MtSheet *sheet, int column, const MtDataSpec *spec, gboolean by_group)
{
  static const char *const names[] = { "id", "sample*", "image*", "file*", "name", "slide*" };
  const char *own = by_group ? spec->group : spec->id;
  gboolean named = (own && mt_sheet_find (sheet, own) == column) ||
                   mt_name_suggests_group (sheet->names[column]);

  for (size_t i = 0; i < G_N_ELEMENTS (names); i++)
    named |= mt_column_matches (sheet, column, names[i]);
  return named;
}

static Key
count_matches (const MtSource *source, const MtSheet *sheet, int column, gboolean by_group)
{
  g_autoptr (GHashTable) rows = index_column (sheet, column);
  Key key = { column, by_group };

  for (guint i = 0; i < source->entries->len; i++)
    key.matched += find_row (rows, mt_entry (source->entries, i), by_group) != 0;
  return key;
}

/* Of keys that match equally many, a group comes before a name. */
static Key
choose_key (const MtSource *source, const MtSheet *sheet, int label)
{
  Key best = { -1 };

  for (int any = FALSE; any <= TRUE && best.column < 0; any++)
    for (int by_group = TRUE; by_group >= FALSE; by_group--)
      for (int j = 0; j < (int) sheet->width; j++) {
        if (j == label ||
            !(any ? j == (label == 0) : may_be_key (sheet, j, source->spec, by_group)))
          continue;

        Key key = count_matches (source, sheet, j, by_group);

        if (best.column < 0 || key.matched > best.matched)
          best = key;
      }
  return best;
}

static gboolean
check_repeats (const MtSheet *sheet, GHashTable *rows, int key, int label, GError **error)
{
  g_autoptr (GPtrArray) clashes = mt_listing_new ();

  for (guint i = 0; i < sheet->rows->len; i++) {
    g_autofree char *name = spelling (mt_sheet_cell (sheet, i, key));
    guint first = GPOINTER_TO_UINT (g_hash_table_lookup (rows, name));

    if (first &&
        !g_str_equal (mt_sheet_cell (sheet, first - 1, label), mt_sheet_cell (sheet, i, label)))
      mt_listing_add (clashes, "'%s' in lines %u and %u", name,
                      mt_sheet_row (sheet, first - 1)->line, mt_sheet_row (sheet, i)->line);
  }
  return mt_listing_check (clashes, error, "%s gives one %s two labels; keep one", sheet->path,
                           sheet->names[key]);
}

static void
note_idle_rows (MtSource *source, const MtSheet *sheet, GHashTable *rows, int key,
                const gboolean *used)
{
  g_autoptr (GPtrArray) idle = mt_listing_new ();

  for (guint i = 0; i < sheet->rows->len; i++) {
    g_autofree char *name = spelling (mt_sheet_cell (sheet, i, key));

    if (GPOINTER_TO_UINT (g_hash_table_lookup (rows, name)) == i + 1 && !used[i + 1])
      mt_listing_add (idle, "%s", name);
  }
  mt_listing_note (idle, source->notes, "rows of %s that match no sample", sheet->path);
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
take_labels (MtSource *source, const MtSheet *sheet, Key key, int label, GError **error)
{
  g_autoptr (GHashTable) rows = index_column (sheet, key.column);
  g_autoptr (GPtrArray) lacking = mt_listing_new ();
  g_autoptr (GPtrArray) replaced = mt_listing_new ();
  g_autoptr (GHashTable) listed = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree gboolean *used = g_new0 (gboolean, sheet->rows->len + 1);
  g_autofree gboolean *unlabelled = g_new0 (gboolean, source->entries->len);
  guint labelled = 0;

  if (!check_repeats (sheet, rows, key.column, label, error))
    return FALSE;
  for (guint i = 0; i < source->entries->len; i++) {
    MtEntry *entry = mt_entry (source->entries, i);
    guint row = find_row (rows, entry, key.by_group);
    const char *text = row ? mt_sheet_cell (sheet, row - 1, label) : "";
    char *name = key.by_group && entry->group ? entry->group : entry->sample.name;
    g_autofree char *own = entry->label;

    used[row] = TRUE;
    unlabelled[i] = !text[strspn (text, " ")];
    labelled += !unlabelled[i];
    entry->label = unlabelled[i] ? NULL : g_strdup (text);
    if (unlabelled[i] && g_hash_table_add (listed, name))
      mt_listing_add (lacking, "%s", name);
    if (own && !unlabelled[i] && !g_str_equal (own, text))
      mt_listing_add (replaced, "%s", entry->sample.name);
  }
  note_idle_rows (source, sheet, rows, key.column, used);
  mt_listing_note (replaced, source->notes, "samples whose own label gives way to data.labels");
  if (!source->needs_labels)
    return TRUE;
  if (!source->spec->skip_unusable || !labelled)
    return mt_listing_check (lacking, error,
                             "%s has no label for these, by its column '%s'; add them%s",
                             sheet->path, sheet->names[key.column],
                             labelled ? ", or go on without them with data.skip_unusable: true"
                                      : ", or set data.group to what that column holds");
  mt_listing_note (lacking, source->notes, "skipped for want of a label in %s", sheet->path);
  drop_samples (source, unlabelled);
  return TRUE;
}

gboolean
mt_labels_join (MtSource *source, GError **error)
{
  const char *name = source->spec->label ? source->spec->label : "label";
  g_autoptr (MtSheet) sheet =
      mt_sheet_read (source->spec->labels, (const char *[]){ name, NULL }, 0, error);

  if (!sheet)
    return FALSE;

  int label = mt_sheet_find (sheet, name);

  if (label < 0) {
    g_autofree char *hint = mt_suggest (name, (const char *const *) sheet->names);

    return mt_refuse (error, "%s has no column '%s'; set data.label to the name of one: %s",
                      sheet->path, name, hint);
  }

  Key key = choose_key (source, sheet, label);

  if (key.column < 0)
    return mt_refuse (error, "%s has only labels; add a column `group` or `id`", sheet->path);
  return take_labels (source, sheet, key, label, error);
}
