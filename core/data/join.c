/* data.labels: a sheet of diagnoses, joined on the samples' groups or names. */
#include "base/text.h"
#include "data/key.h"
#include "data/listing.h"

typedef struct {
  MtSource *source;
  const MtSheet *sheet;
  MtKey key;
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
    g_autofree char *name = mt_cell_spelling (sheet, i, join->key.column);
    guint first = GPOINTER_TO_UINT (g_hash_table_lookup (join->index, name));
    g_autofree char *own = mt_cell_spelling (sheet, i, column);
    g_autofree char *earlier = mt_cell_spelling (sheet, first ? first - 1 : i, column);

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
    guint row = join->rows[i] = mt_key_find (join->index, entry, join->key.by_group, &shortened);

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
    g_autofree char *name = mt_cell_spelling (sheet, i, join->key.column);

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

static const char *
group_name (const MtDataSpec *spec)
{
  return spec->group ? spec->group : "group";
}

MtSheet *
mt_labels_open (const MtDataSpec *spec, gboolean for_model, GError **error)
{
  const char *names[] = { label_name (spec), for_model ? group_name (spec) : NULL, NULL };
  g_autoptr (MtSheet) sheet = mt_sheet_read (spec->labels, (MtSheetKeys){ names, TRUE }, 0, error);

  if (!sheet || mt_sheet_find (sheet, *names) >= 0 ||
      (for_model && mt_sheet_find (sheet, names[1]) >= 0))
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
  int group = mt_entry (source->entries, 0)->group ? -1 : mt_sheet_find (sheet, group_name (spec));
  MtKey key;

  if (!mt_key_choose (source, label, label >= 0 ? label : group, &key, error))
    return FALSE;

  g_autoptr (GHashTable) index = mt_key_index (source, key);
  g_autofree guint *rows = g_new0 (guint, source->entries->len);
  Join join = { source, sheet, key, label, group, index, rows };

  if ((label >= 0 && !check_repeats (&join, label, error)) || !match_rows (&join, error))
    return FALSE;
  if (label >= 0)
    take_labels (&join);
  if (group >= 0 && !take_groups (&join, error))
    return FALSE;
  if (!source->outside)
    note_unused (&join);
  return !source->needs_labels || settle_unlabelled (&join, error);
}
