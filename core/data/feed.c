#include "data/feed.h"
#include "base/team.h"
#include "data/decode.h"
#include "data/listing.h"
#include "data/source.h"
#include <sys/stat.h>

/* Of a table's text, and of the files in a batch, whose pixels wait in the store. */
enum { PIECE_BYTES = 8 << 20, BATCH_FILE_BYTES = 256 << 20 };

static MtSource
start_like (const MtSource *other, const char *path)
{
  MtSource source = *other;

  source.path = path;
  source.table = NULL;
  source.columns = NULL;
  mt_source_start (&source);
  return source;
}

/* Moves the next entries of @all to @batch, with their rows of any table. */
static void
take_batch (const MtFeed *feed, MtSource *all, guint *next, MtSource *batch)
{
  guint first = *next;

  for (size_t bytes = 0; *next < all->entries->len && *next - first < feed->batch_size &&
                         (bytes < BATCH_FILE_BYTES || mt_team_is_joined ());
       ++*next) {
    MtEntry *entry = mt_entry (all->entries, *next);
    struct stat status;

    if (entry->sample.image && stat (entry->sample.image, &status) == 0)
      bytes += status.st_size;
    g_array_append_vals (batch->entries, entry, 1);
    *entry = (MtEntry){ 0 };
  }
  if (!all->table)
    return;
  batch->columns = g_strdupv (all->columns);
  batch->table = mt_matrix_new (*next - first, 0);
  batch->table->cols = all->table->cols;
  memcpy ((void *) batch->table->row, (void *) (all->table->row + first),
          batch->table->rows * sizeof (float *));
}

static gboolean
check_groups (const MtSource *source, GError **error)
{
  g_autoptr (GPtrArray) lacking = mt_listing_new ();

  for (guint i = 0; !source->spec->objects && i < source->entries->len; i++)
    if (!mt_entry (source->entries, i)->group)
      mt_listing_add (lacking, "%s", mt_entry (source->entries, i)->sample.name);
  return mt_listing_check (lacking, error,
                           "--by group needs each sample's group; give a column `group`, or "
                           "--set data.group to a column or to a regular expression on the path. "
                           "These have none");
}

/* A manifest without a column of masks still has them beside its images. */
static void
guess_masks (const MtSource *source)
{
  if (source->table || !source->mask_guess || g_strcmp0 (source->spec->mask, MT_UNUSED) == 0)
    return;
  for (guint i = 0; i < source->entries->len; i++) {
    MtSample *sample = &mt_entry (source->entries, i)->sample;
    g_autofree char *mask = mt_mask_path (source->mask_guess, sample->image);

    if (!sample->mask && !g_str_equal (mask, sample->image) &&
        g_file_test (mask, G_FILE_TEST_EXISTS))
      sample->mask = g_steal_pointer (&mask);
  }
}

static void
note_new_masks (const MtSource *source)
{
  g_autoptr (GPtrArray) masked = mt_listing_new ();

  for (guint i = 0; i < source->entries->len; i++)
    if (mt_entry (source->entries, i)->sample.mask)
      mt_listing_add (masked, "%s", mt_entry (source->entries, i)->sample.name);
  mt_listing_note (masked, source->notes,
                   "images whose masks are used although the model was trained on images without; "
                   "--set data.mask=" MT_UNUSED " takes them whole");
}

static gboolean
deliver (const MtFeed *feed, MtSource *all, GError **error)
{
  if ((all->labels && !mt_labels_join (all, error)) ||
      (feed->needs_groups && !check_groups (all, error)))
    return FALSE;
  if (!feed->request->expected->masked)
    note_new_masks (all);
  for (guint next = 0; next < all->entries->len;) {
    g_auto (MtSource) source = start_like (all, all->path);

    take_batch (feed, all, &next, &source);

    g_autoptr (MtDataset) batch = mt_dataset_new (&source, feed->request, error);

    g_ptr_array_set_size (all->notes, 0);
    if (!batch || !feed->sink (batch, feed->data, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
feed_sheet (const MtFeed *feed, MtSource *about, GError **error)
{
  g_autoptr (MtSheet) sheet = mt_rows_open (about, PIECE_BYTES, error);

  while (sheet && sheet->rows->len) {
    g_auto (MtSource) piece = start_like (about, about->path);

    if (!mt_rows_list (&piece, sheet, error))
      return FALSE;
    about->cell_kinds = piece.cell_kinds;
    guess_masks (&piece);
    if (!deliver (feed, &piece, error) || !mt_sheet_advance (sheet, error))
      return FALSE;
  }
  return sheet != NULL;
}

/* Among several inputs, a folder's own name tells its files from the others'. */
static gboolean
feed_folder (const MtFeed *feed, MtSource *source, gboolean alone, GError **error)
{
  g_autofree char *top = g_utf8_make_valid (source->path, -1);

  if (!mt_folder_list (source, error))
    return FALSE;
  for (guint i = 0; !alone && i < source->entries->len; i++) {
    g_autofree char *name = mt_entry (source->entries, i)->sample.name;

    mt_entry (source->entries, i)->sample.name = g_build_filename (top, name, NULL);
  }
  return deliver (feed, source, error);
}

static gboolean
is_sample_file (const MtFeed *feed, const char *path)
{
  static GRegex *sheet;

  if (g_once_init_enter (&sheet))
    g_once_init_leave (&sheet, g_regex_new ("\\.(csv|tsv|tab|txt|xlsx?|ods)$",
                                            G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL));
  return feed->request->expected->flow != MT_VECTORS && !g_file_test (path, G_FILE_TEST_IS_DIR) &&
         !g_regex_match (sheet, path, 0, NULL);
}

/* Neighbouring files go together, so that masks among them pair with their images. */
static gboolean
feed_files (const MtFeed *feed, MtSource *source, const char *const **input, GError **error)
{
  source->path = "the command line";
  source->typed = TRUE;
  for (; **input && is_sample_file (feed, **input); ++*input) {
    MtEntry entry = { { g_utf8_make_valid (**input, -1), g_strdup (**input) } };

    g_array_append_val (source->entries, entry);
  }
  return mt_masks_pair (source, error) && mt_entries_match_names (source, error) &&
         deliver (feed, source, error);
}

gboolean
mt_feed (const MtFeed *feed, const char *const *inputs, GError **error)
{
  g_autoptr (GPtrArray) notes = mt_listing_new ();
  MtDataSpec spec = *feed->request->spec;
  const MtForm *form = feed->request->expected;
  g_autoptr (MtSheet) labels = spec.labels ? mt_labels_open (&spec, TRUE, error) : NULL;
  MtSource blank = { &spec,
                     .outside = TRUE,
                     .training_columns =
                         form->flow == MT_VECTORS ? (const char *const *) form->names : NULL,
                     .for_model = TRUE,
                     .descriptors = form->flow == MT_DESCRIPTORS,
                     .labels = labels,
                     .mask_guess = feed->request->mask_guess,
                     .notes = notes };

  if (spec.labels && !labels)
    return FALSE;
  if (!feed->needs_groups && !labels)
    spec.group = NULL;
  for (const char *const *input = inputs; *input;) {
    g_auto (MtSource) source = start_like (&blank, *input);
    gboolean fed;

    if (is_sample_file (feed, *input))
      fed = feed_files (feed, &source, &input, error);
    else if (g_file_test (*input++, G_FILE_TEST_IS_DIR))
      fed = feed_folder (feed, &source, !inputs[1], error);
    else if (source.training_columns && mt_name_is_readable (source.path, FALSE))
      fed = mt_refuse (error,
                       "%s is an image, but the model was trained on a feature table; "
                       "give a table with the same columns",
                       source.path);
    else
      fed = feed_sheet (feed, &source, error);
    if (!fed)
      return FALSE;
  }
  return TRUE;
}
