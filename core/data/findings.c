#include "data/findings.h"
#include "base/team.h"
#include "data/load.h"
#include <sys/stat.h>

#define FILE_TYPE "(ayubbba(ayay))"

/* Files are shared out in blocks of about this size. */
enum { BLOCK_BYTES = 4 << 20, BLOCK_FILES = 512 };

typedef struct {
  const GArray *entries;
  MtFindings *findings;
  MtLoopBody read;
  void *data;
  GArray *starts, *keys, *widths; /* of the blocks; the last start is the end */
  guint32 *files;                 /* in hand */
} Gathering;

static size_t
start_of (const Gathering *job, size_t block)
{
  return g_array_index (job->starts, size_t, block);
}

static GVariant *
pack_error (const GError *error)
{
  return g_variant_new_bytestring (error ? error->message : "");
}

static GError *
unpack_error (const char *message, guint code)
{
  return *message ? g_error_new_literal (MT_ERROR, (int) code, message) : NULL;
}

static void
share_block (const Gathering *job, size_t block)
{
  GVariantBuilder files = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a" FILE_TYPE));

  for (size_t i = start_of (job, block); i < start_of (job, block + 1); i++) {
    const MtFindings *file = &job->findings[i];
    GVariantBuilder samples = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a(ayay)"));

    for (guint j = 0; j < file->found->len; j++) {
      const MtFound *found = &g_array_index (file->found, MtFound, j);

      g_variant_builder_add (
          &samples, "(@ay@ay)",
          g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, &found->sample, sizeof (MtSample), 1),
          pack_error (found->unusable));
    }
    g_variant_builder_add (&files, "(@ayubbba(ayay))", pack_error (file->unreadable),
                           file->unreadable ? file->unreadable->code : 0, file->transparent,
                           file->coarse, file->unscaled, &samples);
  }

  g_autoptr (GVariant) packed = g_variant_ref_sink (g_variant_builder_end (&files));
  g_autoptr (GBytes) bytes = g_variant_get_data_as_bytes (packed);

  mt_team_put (g_array_index (job->keys, MtDigest, block), bytes);
}

static void
unpack_file (GVariant *packed, const MtSample *own, MtFindings *file)
{
  g_autoptr (GVariantIter) samples = NULL;
  GVariant *sample;
  const char *message;
  guint code;

  g_variant_get (packed, "(^&ayubbba(ayay))", &message, &code, &file->transparent, &file->coarse,
                 &file->unscaled, &samples);
  file->unreadable = unpack_error (message, code);
  file->found = g_array_new (FALSE, FALSE, sizeof (MtFound));
  while (g_variant_iter_next (samples, "(@ay^&ay)", &sample, &message)) {
    MtFound found = { .unusable = unpack_error (message, MT_ERROR_INPUT) };

    memcpy (&found.sample, g_variant_get_data (sample),
            MIN (g_variant_get_size (sample), sizeof (MtSample)));
    found.sample.name = own->name;
    found.sample.image = own->image;
    found.sample.mask = own->mask;
    found.sample.stored.offset = -1;
    g_array_append_val (file->found, found);
    g_variant_unref (sample);
  }
}

static gboolean
fetch_block (size_t block, void *data)
{
  const Gathering *job = data;
  g_autoptr (GBytes) bytes = mt_team_get (g_array_index (job->keys, MtDigest, block));
  g_autoptr (GVariant) files = bytes ? g_variant_ref_sink (g_variant_new_from_bytes (
                                           G_VARIANT_TYPE ("a" FILE_TYPE), bytes, FALSE))
                                     : NULL;
  size_t first = start_of (job, block), count = start_of (job, block + 1) - first;

  if (!files || g_variant_n_children (files) != count)
    return FALSE;
  for (size_t i = 0; i < count; i++) {
    g_autoptr (GVariant) file = g_variant_get_child_value (files, i);

    unpack_file (file, &mt_entry (job->entries, first + i)->sample, &job->findings[first + i]);
  }
  return TRUE;
}

static void
read_in_hand (size_t index, void *data)
{
  const Gathering *job = data;

  job->read (job->files[index], job->data);
}

static void
read_blocks (const gboolean *chosen, void *data)
{
  const Gathering *job = data;
  size_t count = 0;

  for (guint block = 0; block < job->keys->len; block++)
    for (size_t i = start_of (job, block); chosen[block] && i < start_of (job, block + 1); i++)
      job->files[count++] = i;
  mt_parallel_for (count, read_in_hand, data);
  for (guint block = 0; block < job->keys->len; block++)
    if (chosen[block])
      share_block (job, block);
}

/* Within one job, a file is known by its name, size and date. */
static void
cut_blocks (const Gathering *job)
{
  MtDigest key = { 0 };
  size_t bytes = 0, files = 0;

  for (size_t end = 1; end <= job->entries->len; end++) {
    const MtSample *sample = &mt_entry (job->entries, end - 1)->sample;
    struct stat status;

    mt_digest_add_text (&key, sample->image);
    mt_digest_add_text (&key, sample->mask ? sample->mask : "");
    mt_digest_add_number (&key, sample->position);
    mt_digest_add_digest (&key, mt_sample_stamp (sample));
    bytes += stat (sample->image, &status) == 0 ? status.st_size : 0;
    if (++files < BLOCK_FILES && bytes < BLOCK_BYTES && end < job->entries->len)
      continue;
    g_array_append_val (job->starts, end);
    g_array_append_val (job->keys, key);
    g_array_append_val (job->widths, files);
    bytes = files = 0;
  }
}

void
mt_findings_gather (const GArray *entries, MtFindings *findings, MtLoopBody read, void *data)
{
  if (!mt_team_is_joined ()) {
    mt_parallel_for (entries->len, read, data);
    return;
  }

  g_autoptr (GArray) starts = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (size_t)), 1);
  g_autoptr (GArray) keys = g_array_new (FALSE, FALSE, sizeof (MtDigest));
  g_autoptr (GArray) widths = g_array_new (FALSE, FALSE, sizeof (size_t));
  g_autofree guint32 *files = g_new (guint32, entries->len);
  Gathering job = { entries, findings, read, data, starts, keys, widths, files };

  cut_blocks (&job);
  mt_team_divide (&(MtDivision){ keys->len, (MtDigest *) keys->data, (size_t *) widths->data,
                                 fetch_block, read_blocks, &job });
}
