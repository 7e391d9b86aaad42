/* Tells the masks in a folder from its images, and pairs them. */
#include "data/listing.h"
#include "data/source.h"

static const char *
base_name (const char *path)
{
  const char *slash = strrchr (path, '/');

  return slash ? slash + 1 : path;
}

static const char *
suffix_of (const char *path)
{
  const char *dot = strrchr (base_name (path), '.');

  return dot ? dot : path + strlen (path);
}

char *
mt_mask_path (const char *pattern, const char *image)
{
  const char *base = base_name (image);
  g_autofree char *stem = g_strndup (base, suffix_of (image) - base);
  GString *path = g_string_new (pattern);

  g_string_replace (path, MT_STEM, stem, 0);
  if (!g_path_is_absolute (pattern))
    g_string_prepend_len (path, image, base - image);
  return g_string_free (path, FALSE);
}

/* Equal for two spellings of a path, and whatever the case of its suffix. */
static char *
path_key (const char *path)
{
  char *key = g_canonicalize_filename (path, "/");

  for (char *c = (char *) suffix_of (key); *c; c++)
    *c = g_ascii_tolower (*c);
  return key;
}

static gboolean
pair_by_pattern (MtSource *source, const char *pattern, GError **error)
{
  GArray *entries = source->entries;
  g_autoptr (GHashTable) files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree gboolean *is_mask = g_new0 (gboolean, entries->len);
  g_autoptr (GPtrArray) lacking = mt_listing_new ();

  if (!strstr (pattern, MT_STEM))
    return mt_refuse (error,
                      "for a folder, data.mask is a file name with " MT_STEM " for the "
                      "image's, such as \"" MT_STEM "_mask.png\"; it is '%s'",
                      pattern);
  for (guint i = 0; i < entries->len; i++)
    g_hash_table_insert (files, path_key (mt_entry (entries, i)->sample.image),
                         mt_entry (entries, i));
  for (guint i = 0; i < entries->len; i++) {
    MtSample *sample = &mt_entry (entries, i)->sample;
    g_autofree char *path = mt_mask_path (pattern, sample->image);
    g_autofree char *key = path_key (path);
    const MtEntry *mask = g_hash_table_lookup (files, key);

    /* Trained on 1.tif with the mask 1.png, a model may be given images in PNG. */
    if (mask == mt_entry (entries, i) && source->for_model)
      continue;
    if (mask) {
      is_mask[mask - mt_entry (entries, 0)] = TRUE;
      sample->mask = g_strdup (mask->sample.image);
    } else if (!is_mask[i] && g_file_test (path, G_FILE_TEST_EXISTS))
      sample->mask = g_steal_pointer (&path);
  }
  mt_entries_remove (entries, is_mask);
  if (!entries->len)
    return mt_refuse (error,
                      "data.mask '%s' makes a mask of every image in %s; give what sets "
                      "the masks' names apart",
                      pattern, source->path);
  for (guint i = 0; i < entries->len; i++)
    if (!mt_entry (entries, i)->sample.mask)
      mt_listing_add (lacking, "%s", mt_entry (entries, i)->sample.name);
  return source->for_model ||
         mt_listing_check (lacking, error,
                           "%s has images without a mask '%s'; add the masks, or "
                           "correct data.mask",
                           source->path, pattern);
}

/* How files are named that are masks although no setting says so. */
typedef struct {
  GRegex *affix;     /* captures the part before the image's stem, the stem, and the part after */
  GRegex *folder;    /* a folder of masks */
  GHashTable *stems; /* a path without its suffix -> its entry, or NULL if several share it */
} Naming;

/* NULL unless @entry is a mask; else the data.mask that would say so. */
static char *
recognise (const Naming *naming, const MtEntry *entry, MtEntry **image)
{
  const char *name = entry->sample.name, *base = base_name (name), *suffix = suffix_of (name);
  g_autoptr (GMatchInfo) match = NULL;

  *image = NULL;
  if (g_regex_match (naming->folder, name, 0, &match)) {
    g_autofree char *folder = g_match_info_fetch (match, 1);

    return g_strconcat (folder, "/" MT_STEM, suffix, NULL);
  }
  g_clear_pointer (&match, g_match_info_unref);
  if (!g_regex_match_full (naming->affix, base, suffix - base, 0, 0, &match, NULL))
    return NULL;

  g_autofree char *before = g_match_info_fetch (match, 1);
  g_autofree char *stem = g_match_info_fetch (match, 2);
  g_autofree char *after = g_match_info_fetch (match, 3);
  g_autofree char *partner = g_strdup_printf ("%.*s%s", (int) (base - name), name, stem);
  gboolean beside = g_hash_table_lookup_extended (naming->stems, partner, NULL, (void **) image);

  /* Words such as `seg` mark a mask only beside an image of that stem. */
  if (!beside && !strcasestr (before, "mask") && !strcasestr (after, "mask"))
    return NULL;
  return g_strconcat (before, MT_STEM, after, suffix, NULL);
}

static GHashTable *
index_stems (const GArray *entries)
{
  GHashTable *stems = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < entries->len; i++) {
    const char *name = mt_entry (entries, i)->sample.name;
    char *stem = g_strndup (name, suffix_of (name) - name);

    g_hash_table_insert (stems, stem,
                         g_hash_table_contains (stems, stem) ? NULL : mt_entry (entries, i));
  }
  return stems;
}

static gboolean
pair_by_names (MtSource *source, GError **error)
{
  GArray *entries = source->entries;
  g_autoptr (GRegex) affix = g_regex_new ("^(?|(masks?[-_. ])(.+)()|()(.+?)((?:_cp)?[-_. "
                                          "]?masks?|[-_. ](?:seg|segmentation|labels?|gt|roi)))$",
                                          G_REGEX_CASELESS | G_REGEX_OPTIMIZE, 0, NULL);
  g_autoptr (GRegex) folder =
      g_regex_new ("(?:^|/)(masks?)/", G_REGEX_CASELESS | G_REGEX_OPTIMIZE, 0, NULL);
  g_autoptr (GHashTable) stems = index_stems (entries);
  g_autofree gboolean *is_mask = g_new0 (gboolean, entries->len);
  g_autoptr (GPtrArray) unpaired = mt_listing_new ();
  g_autofree char *setting = NULL;
  Naming naming = { affix, folder, stems };
  guint masks = 0;

  for (guint i = 0; i < entries->len; i++) {
    MtEntry *entry = mt_entry (entries, i), *image;
    g_autofree char *pattern = recognise (&naming, entry, &image);

    if (!pattern)
      continue;
    is_mask[i] = TRUE;
    masks++;
    if (!setting)
      setting = g_steal_pointer (&pattern);
    if (image && !image->sample.mask)
      image->sample.mask = g_strdup (entry->sample.image);
    else
      mt_listing_add (unpaired, "%s belongs to no one image", entry->sample.name);
  }
  /* With no other images, they are what is to be classified. */
  if (!masks || masks == entries->len)
    return TRUE;
  mt_entries_remove (entries, is_mask);
  for (guint i = 0; i < entries->len; i++)
    if (!mt_entry (entries, i)->sample.mask)
      mt_listing_add (unpaired, "%s has no mask", mt_entry (entries, i)->sample.name);
  if (!source->for_model)
    mt_listing_add (source->notes,
                    "%u files were paired with their images as masks, as by data.mask: \"%s\"",
                    masks, setting);
  return source->for_model ||
         mt_listing_check (
             unpaired, error,
             "%s holds masks that do not pair with its images; give their path from "
             "each image, such as data.mask: \"%s\", or list the images in a manifest",
             source->path, setting);
}

gboolean
mt_masks_pair (MtSource *source, GError **error)
{
  const char *pattern = source->spec->mask;

  if (source->descriptors)
    return TRUE;

  gboolean unused = g_strcmp0 (pattern, MT_UNUSED) == 0;

  /* A model's data.mask may be the column of the manifest that it was trained on. */
  if (pattern && !unused && (!source->for_model || strstr (pattern, MT_STEM)))
    return pair_by_pattern (source, pattern, error);

  gboolean paired = (!source->mask_guess || pair_by_pattern (source, source->mask_guess, error)) &&
                    pair_by_names (source, error);

  for (guint i = 0; unused && i < source->entries->len; i++)
    g_clear_pointer (&mt_entry (source->entries, i)->sample.mask, g_free);
  return paired;
}

char *
mt_mask_pattern (const MtDataset *data)
{
  const MtSample *first = data->samples;

  if (!data->form.masked)
    return NULL;

  const char *base = base_name (first->image);
  g_autofree char *stem = g_strndup (base, suffix_of (base) - base);
  g_autoptr (GString) pattern = g_string_new (base_name (first->mask));

  g_string_replace (pattern, stem, MT_STEM, 1);
  for (size_t i = 0; i < data->n_samples; i++) {
    g_autofree char *mask = mt_mask_path (pattern->str, data->samples[i].image);

    if (!g_str_equal (mask, data->samples[i].mask))
      return NULL;
  }
  return strstr (pattern->str, MT_STEM) ? g_strdup (pattern->str) : NULL;
}
