#include "data/scan.h"
#include "data/findings.h"
#include "data/form.h"
#include "data/listing.h"
#include "data/load.h"
#include "data/objects.h"
#include "data/store.h"
#include "data/tiles.h"
#include <errno.h>
#include <stdio.h>

enum { READ_BYTES = 1 << 20 };

typedef struct {
  const MtDataRequest *request;
  MtDataset *dataset;
  GArray *entries;
  MtFindings *outcomes;
} Scan;

static MtFound *
add_found (MtFindings *outcome, const MtSample *sample)
{
  g_array_append_vals (outcome->found, &(MtFound){ *sample }, 1);
  return &g_array_index (outcome->found, MtFound, outcome->found->len - 1);
}

static void
keep_if_usable (const Scan *scan, MtFound *found, const MtImage *image, MtDigest of_files)
{
  const MtDataRequest *request = scan->request;

  if (!request->usable || request->usable (image, request->data, &found->unusable))
    found->sample.stored = mt_store_put (scan->dataset->store, image, of_files);
}

static void
scan_objects (const Scan *scan, const MtPicture *picture, const MtSample *field,
              MtFindings *outcome)
{
  g_autoptr (GArray) objects =
      mt_objects_list (picture->image, picture->labels, scan->request->spec->margin);

  for (guint i = 0; i < objects->len; i++) {
    const MtObject *object = &g_array_index (objects, MtObject, i);
    MtFound *found = add_found (outcome, field);
    g_autoptr (MtImage) image = mt_object_cut (picture->image, picture->labels, object->label,
                                               object->box, &found->unusable);

    found->sample.object = object->label;
    found->sample.centroid = object->centroid;
    found->sample.box = object->box;
    if (!image)
      continue;
    mt_picture_digest (image, &found->sample.content, &found->sample.digest);
    keep_if_usable (scan, found, image, picture->digest);
  }
}

static gboolean
digest_file (MtDigest *digest, const char *path, GError **error)
{
  g_autofree char *bytes = g_malloc (READ_BYTES);
  FILE *file = fopen (path, "rbe");
  gboolean sound = file != NULL;

  while (sound && !feof (file)) {
    mt_digest_add (digest, bytes, fread (bytes, 1, READ_BYTES, file));
    sound = !ferror (file);
  }
  if (!sound)
    mt_refuse (error, "%s: %s", path, g_strerror (errno));
  if (file)
    (void) fclose (file);
  return sound;
}

/* Decoding all of a slide would take too long, so it is known by its file, and by how it is cut.
 * The swatch stands for any further files that the format has. */
static gboolean
digest_tiled (MtSample *sample, const MtCanvas *canvas, const GArray *tiles, GError **error)
{
  const MtDataSpec *spec = canvas->spec;
  const double settings[] = { canvas->scale, spec->page, spec->mask_label };
  MtDigest of_swatch, unused;

  if (!canvas->decoded && !digest_file (&sample->content, sample->image, error))
    return FALSE;
  sample->digest = sample->content;
  mt_picture_digest (canvas->swatch, &of_swatch, &unused);
  mt_digest_add_digest (&sample->digest, of_swatch);
  mt_digest_add (&sample->digest, settings, sizeof settings);
  mt_digest_add (&sample->digest, tiles->data, tiles->len * sizeof (MtTile));
  return !sample->mask || digest_file (&sample->digest, sample->mask, error);
}

static void
scan_tiled (const Scan *scan, MtPicture *picture, const MtSample *given, MtFindings *outcome)
{
  const MtDataSpec *spec = scan->request->spec;
  g_autoptr (MtCanvas) canvas = mt_canvas_new (picture, given->image, spec, &outcome->unreadable);

  if (!canvas)
    return;

  g_autoptr (GArray) tiles = mt_tiles_list (canvas, 0);
  MtSample sample = *given;

  if (picture->decoded)
    sample.content = picture->content;

  outcome->unscaled = canvas->slide->on_glass && !(canvas->slide->microns > 0) &&
                      spec->resolution != MT_FULL_RESOLUTION;
  if (!tiles->len) {
    mt_refuse (&add_found (outcome, given)->unusable, "%s",
               given->mask ? "its mask is empty"
                           : "no tissue was found in it; data.tissue: all takes the whole");
    return;
  }
  canvas->swatch = mt_tiles_swatch (canvas, tiles, &outcome->unreadable);
  if (!canvas->swatch || !digest_tiled (&sample, canvas, tiles, &outcome->unreadable))
    return;
  sample.tiled = TRUE;
  sample.box = (MtBox){ 0, 0, canvas->width, canvas->height };
  sample.stored = mt_store_put (scan->dataset->store, canvas->swatch, mt_sample_stamp (given));
  add_found (outcome, &sample);
}

static void
scan_picture (const Scan *scan, MtPicture *picture, const MtSample *sample, MtFindings *outcome)
{
  outcome->transparent = picture->transparent;
  outcome->coarse = picture->coarse;
  if (picture->slide) {
    scan_tiled (scan, picture, sample, outcome);
  } else if (picture->other_labels) {
    mt_refuse (&add_found (outcome, sample)->unusable,
               "its mask %s has no label %d, which data.mask_label names; its labels are: %s",
               sample->mask, scan->request->spec->mask_label, picture->other_labels);
  } else if (picture->empty) {
    mt_refuse (&add_found (outcome, sample)->unusable, "its mask %s is empty", sample->mask);
  } else if (picture->labels) {
    scan_objects (scan, picture, sample, outcome);
  } else {
    MtFound *found = add_found (outcome, sample);

    found->sample.box = mt_picture_box (picture->image);
    found->sample.content = picture->content;
    found->sample.digest = picture->digest;
    keep_if_usable (scan, found, picture->image, picture->digest);
  }
}

static void
scan_one (size_t index, void *data)
{
  const Scan *scan = data;
  const MtDataRequest *request = scan->request;
  const MtSample *sample = &mt_entry (scan->entries, index)->sample;
  MtFindings *outcome = &scan->outcomes[index];
  g_auto (MtPicture) picture = { 0 };

  outcome->found = g_array_sized_new (FALSE, FALSE, sizeof (MtFound), 1);
  if (mt_picture_read (&picture, sample, request->spec, scan->dataset->form.flow == MT_DESCRIPTORS,
                       &outcome->unreadable))
    scan_picture (scan, &picture, sample, outcome);
  for (guint i = 0; request->expected && i < outcome->found->len; i++) {
    MtFound *found = &g_array_index (outcome->found, MtFound, i);

    if (!found->unusable)
      mt_form_check (request, &found->sample, &found->unusable);
  }
  if (request->progress)
    request->progress (scan->entries->len, request->data);
}

/* The field is its objects' group, unless it has one. */
static MtEntry
entry_of (const MtEntry *file, const MtSample *sample)
{
  MtEntry entry = { *sample, g_strdup (file->label),
                    g_strdup (file->group || !sample->object ? file->group : sample->name),
                    g_strdup (file->fold), g_strdup (file->batch) };

  entry.sample.name = sample->object ? g_strdup_printf ("%s#%u", sample->name, sample->object)
                                     : g_strdup (sample->name);
  entry.sample.image = g_strdup (sample->image);
  entry.sample.mask = g_strdup (sample->mask);
  return entry;
}

/* Replaces the entries with their usable samples, and lists the others. */
static void
take_found (const Scan *scan, GPtrArray *unusable)
{
  guint files = scan->entries->len;

  for (guint i = 0; i < files; i++) {
    g_autoptr (GArray) all = scan->outcomes[i].found;

    for (guint j = 0; j < all->len; j++) {
      MtFound *found = &g_array_index (all, MtFound, j);
      g_autoptr (GError) cause = found->unusable;
      MtEntry entry = entry_of (mt_entry (scan->entries, i), &found->sample);

      g_array_append_val (scan->entries, entry);
      if (!cause)
        continue;
      mt_listing_add (unusable, "%s: %s", entry.sample.name, cause->message);
      g_array_set_size (scan->entries, scan->entries->len - 1);
    }
  }
  g_array_remove_range (scan->entries, 0, files);
}

static void
take_notes (const Scan *scan, GPtrArray *unreadable)
{
  g_autoptr (GPtrArray) transparent = mt_listing_new ();
  g_autoptr (GPtrArray) coarse = mt_listing_new ();
  g_autoptr (GPtrArray) unscaled = mt_listing_new ();
  g_autoptr (GPtrArray) plain = mt_listing_new ();
  GPtrArray *notes = scan->dataset->notes;
  const MtDataSpec *spec = scan->request->spec;
  gboolean expects_slides =
      spec->tissue == MT_TISSUE_FIND ||
      (spec->resolution != MT_USUAL_RESOLUTION && spec->resolution != MT_FULL_RESOLUTION);

  for (guint i = 0; i < scan->entries->len; i++) {
    const MtFindings *outcome = &scan->outcomes[i];
    const char *name = mt_entry (scan->entries, i)->sample.name;
    g_autoptr (GError) cause = outcome->unreadable;

    if (cause)
      mt_listing_add (unreadable, "%s", cause->message);
    if (outcome->transparent)
      mt_listing_add (transparent, "%s", name);
    if (outcome->coarse)
      mt_listing_add (coarse, "%s", name);
    if (outcome->unscaled)
      mt_listing_add (unscaled, "%s", name);
    if (expects_slides && outcome->found->len &&
        !g_array_index (outcome->found, MtFound, 0).sample.tiled &&
        !g_array_index (outcome->found, MtFound, 0).unusable)
      mt_listing_add (plain, "%s", name);
  }
  mt_listing_note (transparent, notes, "images or masks whose transparency is ignored");
  mt_listing_note (coarse, notes,
                   "images of wide signed integers that lose their fine steps; "
                   "save them as 16-bit integers or floats");
  mt_listing_note (plain, notes,
                   "images that are no slides, and so ignore data.resolution and data.tissue");
  mt_listing_note (unscaled, notes,
                   "slides that state no pixel size, and are read at their full resolution");
}

gboolean
mt_scan_images (MtDataset *dataset, MtSource *source, const MtDataRequest *request, GError **error)
{
  GArray *entries = source->entries;
  guint files = entries->len;
  g_autofree MtFindings *outcomes = g_new0 (MtFindings, files);
  g_autoptr (GPtrArray) unreadable = mt_listing_new ();
  g_autoptr (GPtrArray) unusable = mt_listing_new ();
  Scan scan = { request, dataset, entries, outcomes };
  const char *noun = source->descriptors ? "files of descriptors" : "images";

  dataset->form.flow = source->descriptors ? MT_DESCRIPTORS : MT_IMAGES;
  dataset->store = mt_store_new ();
  mt_findings_gather (entries, outcomes, scan_one, &scan);
  take_notes (&scan, unreadable);
  take_found (&scan, unusable);

  if (request->expected) {
    g_ptr_array_extend_and_steal (request->failures, g_steal_pointer (&unreadable));
    g_ptr_array_extend_and_steal (request->failures, g_steal_pointer (&unusable));
    mt_form_copy (&dataset->form, request->expected);
    return TRUE;
  }
  mt_listing_note (unusable, dataset->notes, "unusable images that were skipped");
  if (!mt_listing_check (unreadable, error, "%u of %u %s cannot be read", unreadable->len, files,
                         noun))
    return FALSE;
  if (!entries->len)
    return mt_listing_check (unusable, error, "no image can be used");
  return (request->spec->skip_unusable ||
          mt_listing_check (unusable, error,
                            "%u of %u images cannot be used; mend them, or go on "
                            "without them with data.skip_unusable: true",
                            unusable->len, unusable->len + entries->len)) &&
         mt_form_settle (dataset, entries, error);
}
