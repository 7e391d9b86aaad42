#include "data/source.h"
#include "data/columns.h"
#include "data/listing.h"

static void
clear_entry (void *data)
{
  MtEntry *entry = data;

  g_free (entry->sample.name);
  g_free (entry->sample.image);
  g_free (entry->sample.mask);
  g_free (entry->label);
  g_free (entry->group);
  g_free (entry->fold);
  g_free (entry->batch);
}

void
mt_entries_remove (GArray *entries, const gboolean *unwanted)
{
  guint kept = 0;

  for (guint i = 0; i < entries->len; i++)
    if (!unwanted[i]) {
      MtEntry entry = *mt_entry (entries, i);

      *mt_entry (entries, i) = *mt_entry (entries, kept);
      *mt_entry (entries, kept++) = entry;
    }
  g_array_set_size (entries, kept);
}

static int
compare_entries (gconstpointer a, gconstpointer b)
{
  const MtSample *first = &((const MtEntry *) a)->sample, *second = &((const MtEntry *) b)->sample;
  int order = strcmp (first->name, second->name);

  if (!order)
    order = strcmp (first->image, second->image);
  return order ? order : g_strcmp0 (first->mask, second->mask);
}

/* The second sample called x becomes x#2. */
static void
make_names_unique (MtSource *source)
{
  g_autoptr (GHashTable) uses = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) repeated = mt_listing_new ();

  for (guint i = 0; i < source->entries->len; i++)
    g_hash_table_insert (uses, g_strdup (mt_entry (source->entries, i)->sample.name), NULL);
  for (guint i = 0; i < source->entries->len; i++) {
    char **name = &mt_entry (source->entries, i)->sample.name, *first = *name;
    guint use = GPOINTER_TO_UINT (g_hash_table_lookup (uses, first)) + 1;

    if (use == 1) {
      g_hash_table_insert (uses, g_strdup (first), GUINT_TO_POINTER (use));
      continue;
    }
    if (use == 2)
      mt_listing_add (repeated, "%s", first);
    while (g_hash_table_contains (uses, *name = g_strdup_printf ("%s#%u", first, use))) {
      g_free (*name);
      use++;
    }
    g_hash_table_insert (uses, first, GUINT_TO_POINTER (use));
  }
  mt_listing_note (repeated, source->notes,
                   "names that several samples share, now numbered; if they are patients or "
                   "specimens, data.group must say so");
}

static void
note_idle_settings (const MtSource *source, gboolean folder)
{
  const MtDataSpec *spec = source->spec;
  gboolean table = source->table != NULL;
  const struct {
    const char *name;
    gboolean idle;
  } settings[] = {
    { "label", folder && spec->label && !spec->labels },
    { "image", folder && spec->image },
    { "id", folder && spec->id && !spec->labels },
    { "ignore", !table && spec->ignore.count },
    { "features", !table && spec->features.count },
    { "mask", table && spec->mask },
    { "page", table && spec->page },
    { "channels", table && spec->channels.count },
    { "objects", table && spec->objects },
    { "mask_label", table && spec->mask_label },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (settings); i++)
    if (settings[i].idle)
      mt_listing_add (source->notes, "data.%s has no effect on a %s", settings[i].name,
                      folder  ? "folder"
                      : table ? "feature table"
                              : "manifest");
}

gboolean
mt_note_likely_group (const MtSource *source, const char *column)
{
  if (!mt_name_suggests_group (column))
    return FALSE;
  mt_listing_add (source->notes,
                  "column '%s' looks like a group, but splits do not use it; to keep each "
                  "one's samples on one side, set data.group: %s",
                  column, column);
  return TRUE;
}

void
mt_source_start (MtSource *source)
{
  source->entries = g_array_new (FALSE, FALSE, sizeof (MtEntry));
  g_array_set_clear_func (source->entries, clear_entry);
}

static gboolean
list_sheet (MtSource *source, GError **error)
{
  g_autoptr (MtSheet) sheet = mt_rows_open (source, 0, error);

  return sheet && mt_rows_list (source, sheet, error);
}

static gboolean
list_with_labels (MtSource *source, gboolean folder, GError **error)
{
  g_autoptr (MtSheet) labels =
      source->spec->labels ? mt_labels_open (source->spec, FALSE, error) : NULL;

  source->labels = labels;

  gboolean listed = (labels || !source->spec->labels) &&
                    (folder ? mt_folder_list (source, error) : list_sheet (source, error)) &&
                    (!labels || mt_labels_join (source, error));

  source->labels = NULL;
  return listed;
}

gboolean
mt_source_read (MtSource *source, GError **error)
{
  gboolean folder = g_file_test (source->path, G_FILE_TEST_IS_DIR);

  mt_source_start (source);
  if (!g_file_test (source->path, G_FILE_TEST_EXISTS))
    return mt_refuse (error, "%s does not exist; give a folder of images, a manifest or a table",
                      source->path);
  if (!list_with_labels (source, folder, error))
    return FALSE;
  if (!source->table)
    g_array_sort (source->entries, compare_entries);
  make_names_unique (source);
  if (!source->outside)
    note_idle_settings (source, folder);
  return TRUE;
}

void
mt_source_clear (MtSource *source)
{
  g_clear_pointer (&source->entries, g_array_unref);
  g_clear_pointer (&source->table, mt_matrix_free);
  g_clear_pointer (&source->columns, g_strfreev);
}
