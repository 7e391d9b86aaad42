/* Joins the training data and any outside test set, and numbers their classes and groups. */
#include "data/listing.h"
#include "data/number.h"
#include "data/scan.h"
#include "data/store.h"
#include <math.h>

#define ENTRY_TEXT(entries, i, field) G_STRUCT_MEMBER (char *, mt_entry (entries, i), field)

/* The set of the texts, which it does not own, that entries have at the offset @field. */
static GHashTable *
texts_of (const GArray *entries, size_t field)
{
  GHashTable *texts = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < entries->len; i++)
    if (ENTRY_TEXT (entries, i, field))
      g_hash_table_add (texts, ENTRY_TEXT (entries, i, field));
  return texts;
}

/* The outside set's texts that the training data has, or lacks; each once. */
static GPtrArray *
compare_texts (const MtSource *training, const MtSource *outside, size_t field, gboolean shared)
{
  g_autoptr (GHashTable) known = texts_of (training->entries, field);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  GPtrArray *list = mt_listing_new ();

  for (guint i = 0; i < outside->entries->len; i++) {
    char *text = ENTRY_TEXT (outside->entries, i, field);

    if (text && g_hash_table_contains (known, text) == shared && g_hash_table_add (seen, text))
      mt_listing_add (list, "%s", text);
  }
  return list;
}

/* An accent can be one character or two, by the program that saved it. Two spellings of a patient
 * must not become two groups, so each label and group takes the first one. */
static void
unify_spellings (const GArray *entries, GHashTable *spellings)
{
  for (guint i = 0; i < 2 * entries->len; i++) {
    char **text = i % 2 ? &mt_entry (entries, i / 2)->group : &mt_entry (entries, i / 2)->label;

    if (!*text)
      continue;
    g_autofree char *key = g_utf8_normalize (*text, -1, G_NORMALIZE_NFC);
    const char *first = g_hash_table_lookup (spellings, key);

    if (!first) {
      g_hash_table_insert (spellings, g_steal_pointer (&key), g_strdup (*text));
    } else {
      g_free (*text);
      *text = g_strdup (first);
    }
  }
}

static void
set_names_apart (const MtSource *training, MtSource *outside)
{
  for (;;) {
    g_autoptr (GPtrArray) shared =
        compare_texts (training, outside, offsetof (MtEntry, sample.name), TRUE);

    if (!shared->len)
      return;
    for (guint i = 0; i < outside->entries->len; i++) {
      g_autofree char *name = mt_entry (outside->entries, i)->sample.name;

      mt_entry (outside->entries, i)->sample.name = g_strconcat ("test:", name, NULL);
    }
  }
}

static void
reconcile_groups (MtSource *training, MtSource *outside)
{
  g_autoptr (GPtrArray) shared = compare_texts (training, outside, offsetof (MtEntry, group), TRUE);
  gboolean grouped = mt_entry (training->entries, 0)->group != NULL;
  const MtSource *lacking = grouped ? outside : training;

  mt_listing_note (shared, training->notes,
                   "groups in both the training data and the test set, which flatters the score "
                   "if they are the same patients");
  if (grouped == (mt_entry (outside->entries, 0)->group != NULL))
    return;
  mt_listing_add (training->notes, "%s has no groups, so each of its samples is its own",
                  lacking->path);
  for (guint i = 0; i < lacking->entries->len; i++) {
    MtEntry *entry = mt_entry (lacking->entries, i);

    if (!entry->group)
      entry->group = g_strdup (entry->sample.name);
  }
}

static void
append_table (MtSource *training, const MtMatrix *more)
{
  g_autoptr (MtMatrix) first = training->table;

  training->table = mt_matrix_new (first->rows + more->rows, first->cols);
  for (size_t i = 0; i < training->table->rows; i++)
    memcpy (training->table->row[i], i < first->rows ? first->row[i] : more->row[i - first->rows],
            first->cols * sizeof (float));
}

static gboolean
add_outside (MtSource *training, const char *path, GHashTable *spellings, GError **error)
{
  g_auto (MtSource) outside = { .spec = training->spec,
                                .path = path,
                                .needs_labels = training->needs_labels,
                                .outside = TRUE,
                                .training_columns = (const char *const *) training->columns,
                                .notes = training->notes };

  if (!mt_source_read (&outside, error))
    return FALSE;
  if (outside.descriptors != training->descriptors)
    return mt_refuse (error,
                      "only one of %s and the training data lists descriptors; "
                      "evaluate.test must be of the same kind",
                      path);
  unify_spellings (outside.entries, spellings);

  g_autoptr (GPtrArray) unknown =
      compare_texts (training, &outside, offsetof (MtEntry, label), FALSE);

  if (training->needs_labels &&
      !mt_listing_check (unknown, error,
                         "%s has classes that the training data lacks; rename or "
                         "remove them",
                         path))
    return FALSE;
  set_names_apart (training, &outside);
  reconcile_groups (training, &outside);
  if (!mt_entry (training->entries, 0)->sample.mask != !mt_entry (outside.entries, 0)->sample.mask)
    mt_listing_add (training->notes, "only one of the training data and the test set has masks");
  if (training->table)
    append_table (training, outside.table);
  for (guint i = 0; i < outside.entries->len; i++)
    mt_entry (outside.entries, i)->sample.outside = TRUE;
  g_array_append_vals (training->entries, outside.entries->data, outside.entries->len);
  g_array_set_clear_func (outside.entries, NULL);
  return TRUE;
}

static void
take_table (MtDataset *dataset, MtSource *source)
{
  MtMatrix *table = dataset->table = g_steal_pointer (&source->table);

  dataset->form = (MtForm){ MT_VECTORS, table->cols, .names = g_steal_pointer (&source->columns) };
  for (size_t i = 0; i < table->rows; i++) {
    MtSample *sample = &mt_entry (source->entries, i)->sample;

    mt_digest_add (&sample->content, table->row[i], table->cols * sizeof (float));
    sample->digest = sample->content;
    for (size_t j = 0; j < table->cols; j++)
      dataset->missing += isnan (table->row[i][j]) != 0;
  }
}

/* Numbers first, by value; then texts, in which runs of digits also go by value. */
static int
compare_names (const void *a, const void *b)
{
  const char *first = *(const char *const *) a, *second = *(const char *const *) b;
  float x, y;

  mt_cell_parse (first, &x);
  mt_cell_parse (second, &y);
  if (!isnan (x) != !isnan (y))
    return isnan (x) ? 1 : -1;
  return x < y ? -1 : x > y ? 1 : strverscmp (first, second);
}

/* Returns the sorted texts at the offset @field of an entry, and writes indices at @index. */
static GStrv
number_texts (const GArray *entries, size_t field, size_t index, size_t *count)
{
  g_autoptr (GHashTable) places = texts_of (entries, field);
  g_autofree char **texts = (char **) g_hash_table_get_keys_as_array (places, NULL);

  *count = g_hash_table_size (places);
  qsort ((void *) texts, *count, sizeof *texts, compare_names);
  for (size_t i = 0; i < *count; i++)
    g_hash_table_insert (places, texts[i], GSIZE_TO_POINTER (i));
  for (guint i = 0; i < entries->len; i++) {
    const char *text = ENTRY_TEXT (entries, i, field);

    G_STRUCT_MEMBER (guint32, mt_entry (entries, i), index) =
        text ? GPOINTER_TO_UINT (g_hash_table_lookup (places, text)) : MT_NONE;
  }
  return g_strdupv (texts);
}

static void
note_doubtful_names (GStrv names, const char *what, GPtrArray *notes)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) missing = mt_listing_new ();
  g_autoptr (GPtrArray) alike = mt_listing_new ();

  for (; *names; names++) {
    char *folded = g_strstrip (g_utf8_casefold (*names, -1));
    const char *other = g_hash_table_lookup (seen, folded);
    float value;

    if (mt_cell_parse (*names, &value) == MT_CELL_MISSING || g_str_equal (*names, "?") ||
        g_str_equal (*names, "-"))
      mt_listing_add (missing, "'%s'", *names);
    if (other)
      mt_listing_add (alike, "'%s' and '%s'", other, *names);
    g_hash_table_insert (seen, folded, *names);
  }
  mt_listing_note (missing, notes, "%s that look like missing values, but are taken as names",
                   what);
  mt_listing_note (alike, notes, "%s that differ only in case or spaces, and are kept apart", what);
}

static void
take_samples (MtDataset *dataset, GArray *entries)
{
  dataset->classes = number_texts (entries, offsetof (MtEntry, label),
                                   offsetof (MtEntry, sample.label), &dataset->n_classes);
  dataset->groups = number_texts (entries, offsetof (MtEntry, group),
                                  offsetof (MtEntry, sample.group), &dataset->n_groups);
  dataset->folds = number_texts (entries, offsetof (MtEntry, fold), offsetof (MtEntry, sample.fold),
                                 &dataset->n_folds);
  dataset->batches = number_texts (entries, offsetof (MtEntry, batch),
                                   offsetof (MtEntry, sample.batch), &dataset->n_batches);
  dataset->n_samples = entries->len;
  dataset->samples = g_new (MtSample, entries->len);
  for (guint i = 0; i < entries->len; i++) {
    MtEntry *entry = mt_entry (entries, i);

    mt_digest_add_digest (&dataset->digest, entry->sample.digest);
    mt_digest_add_text (&dataset->digest, entry->label ? entry->label : "");
    mt_digest_add_text (&dataset->digest, entry->group ? entry->group : "");
    dataset->samples[i] = entry->sample;
    entry->sample = (MtSample){ 0 };
  }
}

MtDataset *
mt_dataset_new (MtSource *source, const MtDataRequest *request, GError **error)
{
  g_autoptr (MtDataset) dataset = g_new0 (MtDataset, 1);

  dataset->spec = request->spec;
  dataset->notes = mt_listing_new ();
  for (guint i = 0; i < source->notes->len; i++)
    mt_listing_add (dataset->notes, "%s", (char *) source->notes->pdata[i]);
  if (source->table)
    take_table (dataset, source);
  else if (!mt_scan_images (dataset, source, request, error))
    return NULL;
  take_samples (dataset, source->entries);
  if (!source->for_model) {
    note_doubtful_names (dataset->classes, "labels", dataset->notes);
    note_doubtful_names (dataset->groups, "groups", dataset->notes);
  }
  return g_steal_pointer (&dataset);
}

MtDataset *
mt_dataset_open (const MtDataRequest *request, GError **error)
{
  g_autoptr (GPtrArray) notes = mt_listing_new ();
  g_auto (MtSource) source = { .spec = request->spec,
                               .path = request->spec->path,
                               .needs_labels = request->needs_labels,
                               .notes = notes };
  g_autoptr (GHashTable) spellings =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);

  if (!mt_source_read (&source, error))
    return NULL;
  unify_spellings (source.entries, spellings);
  if (request->test && !add_outside (&source, request->test, spellings, error))
    return NULL;
  return mt_dataset_new (&source, request, error);
}

void
mt_dataset_free (MtDataset *dataset)
{
  if (!dataset)
    return;
  for (size_t i = 0; i < dataset->n_samples; i++) {
    g_free (dataset->samples[i].name);
    g_free (dataset->samples[i].image);
    g_free (dataset->samples[i].mask);
  }
  g_free (dataset->samples);
  g_strfreev (dataset->classes);
  g_strfreev (dataset->groups);
  g_strfreev (dataset->folds);
  g_strfreev (dataset->batches);
  g_strfreev (dataset->form.names);
  g_clear_pointer (&dataset->table, mt_matrix_free);
  g_clear_pointer (&dataset->store, mt_store_free);
  g_ptr_array_unref (dataset->notes);
  g_free (dataset);
}
