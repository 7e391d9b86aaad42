#include "data/scan.h"
#include "data/listing.h"
#include "data/store.h"

typedef struct {
  MtPictureFacts facts;
  GError *unreadable, *unusable;
} Outcome;

typedef struct {
  const MtDataRequest *request;
  MtDataset *dataset;
  GArray *entries;
  Outcome *outcomes;
} Scan;

static void
scan_one (size_t index, void *data)
{
  const Scan *scan = data;
  const MtDataRequest *request = scan->request;
  MtSample *sample = &mt_entry (scan->entries, index)->sample;
  Outcome *outcome = &scan->outcomes[index];
  g_autoptr (MtImage) image =
      mt_picture_read (sample, request->spec->page, &outcome->facts, &outcome->unreadable);

  if (image && outcome->facts.empty)
    mt_refuse (&outcome->unusable, "its mask %s is empty", sample->mask);
  else if (image &&
           (!request->usable || request->usable (image, request->data, &outcome->unusable))) {
    sample->pixels = image->width * image->height;
    sample->content = outcome->facts.content;
    sample->digest = outcome->facts.digest;
    mt_store_put (scan->dataset->store, index, image, sample->digest);
  }
  if (request->progress)
    request->progress (scan->entries->len, request->data);
}

static gboolean
report (const Scan *scan, GError **error)
{
  g_autoptr (GPtrArray) unreadable = mt_listing_new ();
  g_autoptr (GPtrArray) unusable = mt_listing_new ();
  g_autoptr (GPtrArray) transparent = mt_listing_new ();
  g_autoptr (GPtrArray) coarse = mt_listing_new ();
  GPtrArray *notes = scan->dataset->notes;
  guint count = scan->entries->len;

  for (guint i = 0; i < count; i++) {
    const Outcome *outcome = &scan->outcomes[i];
    const char *name = mt_entry (scan->entries, i)->sample.name;

    if (outcome->unreadable)
      mt_listing_add (unreadable, "%s", outcome->unreadable->message);
    if (outcome->unusable)
      mt_listing_add (unusable, "%s: %s", name, outcome->unusable->message);
    if (outcome->facts.transparent)
      mt_listing_add (transparent, "%s", name);
    if (outcome->facts.coarse)
      mt_listing_add (coarse, "%s", name);
  }
  mt_listing_note (transparent, notes, "images or masks whose transparency is ignored");
  mt_listing_note (coarse, notes,
                   "images of wide signed integers that lose their fine steps; "
                   "save them as 16-bit integers or floats");
  mt_listing_note (unusable, notes, "unusable images that were skipped");
  if (!mt_listing_check (unreadable, error, "%u of %u images cannot be read", unreadable->len,
                         count))
    return FALSE;
  if (unusable->len == count)
    return mt_listing_check (unusable, error, "no image can be used");
  return scan->request->spec->skip_unusable ||
         mt_listing_check (unusable, error,
                           "%u of %u images cannot be used; mend them, or go on "
                           "without them with data.skip_unusable: true",
                           unusable->len, count);
}

static void
drop_unusable (const Scan *scan)
{
  MtStored *items = scan->dataset->store->items;
  g_autofree gboolean *unusable = g_new (gboolean, scan->entries->len);

  for (guint i = 0, kept = 0; i < scan->entries->len; i++) {
    unusable[i] = scan->outcomes[i].unusable != NULL;
    if (!unusable[i])
      items[kept++] = items[i];
  }
  mt_entries_remove (scan->entries, unusable);
}

static char *
describe_channels (const MtImage *shape)
{
  return shape->channels == 1 ? g_strdup ("is grey")
         : shape->colour      ? g_strdup ("is in colour")
                              : g_strdup_printf ("has %zu channels", shape->channels);
}

static gboolean
settle_channels (MtDataset *dataset, const GArray *entries, GError **error)
{
  const MtStored *items = dataset->store->items;
  g_autoptr (GPtrArray) odd = mt_listing_new ();
  guint model = 0, grey = 0;

  for (guint i = 0; i < entries->len && items[model].shape.channels == 1; i++)
    if (items[i].shape.colour)
      model = i;
  dataset->channels = items[model].shape.channels;
  dataset->colour = items[model].shape.colour;
  for (guint i = 0; i < entries->len; i++) {
    const MtImage *shape = &items[i].shape;
    MtSample *sample = &mt_entry (entries, i)->sample;

    if (dataset->colour && shape->channels == 1) {
      /* Nodes see three channels here, and one in a set of grey images. */
      mt_digest_add_text (&sample->digest, "as colour");
      grey++;
    } else if (shape->channels != dataset->channels || shape->colour != dataset->colour) {
      g_autofree char *has = describe_channels (shape);

      mt_listing_add (odd, "%s %s", sample->name, has);
    }
  }
  if (grey)
    mt_listing_add (dataset->notes,
                    "%u of %u images are grey, and are read as colour like the others", grey,
                    entries->len);

  g_autofree char *has = describe_channels (&items[model].shape);

  return mt_listing_check (odd, error, "all images need the same channels; %s %s, but",
                           mt_entry (entries, model)->sample.name, has);
}

gboolean
mt_scan_images (MtDataset *dataset, GArray *entries, const MtDataRequest *request, GError **error)
{
  guint count = entries->len;
  g_autofree Outcome *outcomes = g_new0 (Outcome, count);
  Scan scan = { request, dataset, entries, outcomes };

  dataset->store = mt_store_new (count, request->spec->page);
  mt_parallel_for (count, scan_one, &scan);

  gboolean sound = report (&scan, error);

  drop_unusable (&scan);
  for (guint i = 0; i < count; i++) {
    g_clear_error (&outcomes[i].unreadable);
    g_clear_error (&outcomes[i].unusable);
  }
  return sound && settle_channels (dataset, entries, error);
}
