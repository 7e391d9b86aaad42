/* A folder of images, with a subfolder for each class. */
#include "data/decode.h"
#include "data/listing.h"
#include "data/source.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

typedef struct {
  MtSource *source;
  GPtrArray *skipped; /* files that are not images */
  GPtrArray *empty;   /* class folders */
} Walk;

/* The folders that lead to this one, which a link may point back to. */
typedef struct Trail {
  struct stat status;
  const struct Trail *parent;
} Trail;

static gboolean
is_clutter (const char *name)
{
  static const char *const names[] = { "Thumbs.db", "desktop.ini", "__MACOSX", "@eaDir", NULL };

  return *name == '.' || g_strv_contains (names, name) ||
         g_str_has_suffix (name, MT_HEATMAP_SUFFIX);
}

static void
add_file (Walk *walk, const char *path, const char *name)
{
  if (mt_name_is_readable (name, walk->source->descriptors)) {
    MtEntry entry = { .sample = { .name = g_utf8_make_valid (name, -1),
                                  .image = g_strdup (path) } };

    g_array_append_val (walk->source->entries, entry);
  } else
    g_ptr_array_add (walk->skipped, g_utf8_make_valid (name, -1));
}

static gboolean
is_on_trail (const Trail *here)
{
  for (const Trail *above = here->parent; above; above = above->parent)
    if (above->status.st_dev == here->status.st_dev && above->status.st_ino == here->status.st_ino)
      return TRUE;
  return FALSE;
}

/* @prefix is the folder's path below the top, with its slash. */
static gboolean
walk_folder (Walk *walk, const char *folder, const char *prefix, const Trail *parent,
             GError **error)
{
  Trail here = { .parent = parent };
  DIR *stream = stat (folder, &here.status) == 0 ? opendir (folder) : NULL;
  gboolean sound = TRUE;

  if (!stream)
    return mt_refuse (error, "cannot list %s: %s", folder, g_strerror (errno));
  for (const struct dirent *item; sound && !is_on_trail (&here) && (item = readdir (stream));) {
    if (is_clutter (item->d_name))
      continue;

    g_autofree char *path = g_strconcat (folder, "/", item->d_name, NULL);
    gboolean is_folder = item->d_type != DT_REG && g_file_test (path, G_FILE_TEST_IS_DIR);
    g_autofree char *name = g_strconcat (prefix, item->d_name, is_folder ? "/" : "", NULL);
    guint before = walk->source->entries->len;

    if (is_folder)
      sound = walk_folder (walk, path, name, &here, error);
    else
      add_file (walk, path, name);
    if (is_folder && !parent && walk->source->entries->len == before)
      g_ptr_array_add (walk->empty, g_utf8_make_valid (name, -1));
  }
  closedir (stream);
  return sound;
}

static int
compare_texts (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (((const MtEntry *) a)->sample.image, ((const MtEntry *) b)->sample.image);
}

static gboolean
set_labels (MtSource *source, GError **error)
{
  g_autoptr (GPtrArray) loose = mt_listing_new ();

  for (guint i = 0; i < source->entries->len; i++) {
    MtEntry *entry = mt_entry (source->entries, i);
    const char *name = entry->sample.name, *slash = strchr (name, '/');

    entry->sample.position = i;
    if (slash && !source->spec->labels)
      entry->label = g_strndup (name, slash - name);
    else if (source->needs_labels && !source->spec->labels)
      mt_listing_add (loose, "%s", name);
  }
  return mt_listing_check (loose, error,
                           "%s has images outside any class folder; move each into a subfolder "
                           "named after its class, list them in a manifest, or set data.labels",
                           source->path);
}

static char *
first_capture (const GRegex *regex, const char *name)
{
  g_autoptr (GMatchInfo) match = NULL;

  return g_regex_match (regex, name, 0, &match)
             ? g_match_info_fetch (match, g_regex_get_capture_count (regex) > 0)
             : NULL;
}

/* A path as typed has no known top. So the expression is tried below each of its folders, and must
 * not find two texts. */
static char *
capture_below_any_folder (const GRegex *regex, const char *name, GPtrArray *doubtful)
{
  char *found = first_capture (regex, name);

  for (const char *end = name; (end = strchr (end, '/')) && *++end;) {
    g_autofree char *other = first_capture (regex, end);

    if (!found) {
      found = g_steal_pointer (&other);
    } else if (other && !g_str_equal (found, other)) {
      mt_listing_add (doubtful, "%s: '%s' or '%s'", name, found, other);
      break;
    }
  }
  return found;
}

/* Sets the text at the offset @field of each entry. */
static gboolean
match_names (MtSource *source, const char *key, const char *pattern, size_t field, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (GRegex) regex = pattern ? g_regex_new (pattern, 0, 0, &cause) : NULL;
  g_autoptr (GPtrArray) unmatched = mt_listing_new ();
  g_autoptr (GPtrArray) doubtful = mt_listing_new ();

  if (!regex)
    return !pattern ||
           mt_refuse (error, "for a folder, data.%s is a regular expression on the path: %s", key,
                      cause->message);
  for (guint i = 0; i < source->entries->len; i++) {
    const char *name = mt_entry (source->entries, i)->sample.name;
    char **text = G_STRUCT_MEMBER_P (mt_entry (source->entries, i), field);
    *text = source->typed ? capture_below_any_folder (regex, name, doubtful)
                          : first_capture (regex, name);
    /* A model's setting may be the name of a manifest's column, and would make one group of all. */
    if (!*text || !**text || (source->for_model && g_str_equal (*text, pattern)))
      mt_listing_add (unmatched, "%s", name);
  }
  return mt_listing_check (unmatched, error,
                           "data.%s, the regular expression '%s', finds no %s in these paths "
                           "below %s",
                           key, pattern, key, source->path) &&
         mt_listing_check (doubtful, error,
                           "what data.%s, '%s', finds depends on where a path begins; give the "
                           "folder in place of its files",
                           key, pattern);
}

gboolean
mt_entries_match_names (MtSource *source, GError **error)
{
  return (mt_labels_have_groups (source) ||
          match_names (source, "group", source->spec->group, offsetof (MtEntry, group), error)) &&
         match_names (source, "batch", source->spec->batch, offsetof (MtEntry, batch), error);
}

/* A folder without images may hold files of descriptors. */
static gboolean
walk_top (Walk *walk, const char *top, GError **error)
{
  MtSource *source = walk->source;

  if (!walk_folder (walk, top, "", NULL, error))
    return FALSE;
  if (source->entries->len || source->for_model)
    return TRUE;
  source->descriptors = TRUE;
  g_ptr_array_set_size (walk->skipped, 0);
  g_ptr_array_set_size (walk->empty, 0);
  return walk_folder (walk, top, "", NULL, error);
}

gboolean
mt_folder_list (MtSource *source, GError **error)
{
  g_autoptr (GPtrArray) skipped = mt_listing_new ();
  g_autoptr (GPtrArray) empty = mt_listing_new ();
  g_autofree char *top = g_canonicalize_filename (source->path, NULL);
  Walk walk = { source, skipped, empty };

  if (source->training_columns)
    return mt_refuse (error,
                      "%s is a folder, but the training data is a feature table; "
                      "give a table",
                      source->path);
  if (!walk_top (&walk, top, error))
    return FALSE;
  g_array_sort (source->entries, compare_paths);
  g_ptr_array_sort (skipped, compare_texts);
  g_ptr_array_sort (empty, compare_texts);
  if (!source->entries->len) {
    g_autofree char *others = mt_listing_text (skipped);

    return mt_refuse (error,
                      "%s holds no %s of a format that can be read; for a manifest or "
                      "table, give the file itself%s%s",
                      source->path,
                      source->for_model && source->descriptors ? "descriptors" : "image",
                      *others ? ". It holds " : "", others);
  }
  mt_listing_note (skipped, source->notes,
                   "files skipped because they are not %s of a known format",
                   source->descriptors ? "descriptors" : "images");
  if (source->needs_labels && !source->spec->labels &&
      !mt_listing_check (empty, error, "%s has class folders without images; fill or remove them",
                         source->path))
    return FALSE;
  return mt_masks_pair (source, error) && set_labels (source, error) &&
         mt_entries_match_names (source, error);
}
