/* A sample's pixels: from the store, or from its files, which must not have changed. */
#include "data/load.h"
#include "data/objects.h"
#include "data/store.h"
#include "data/tiles.h"
#include <sys/stat.h>

MtDigest
mt_sample_stamp (const MtSample *sample)
{
  const char *paths[] = { sample->image, sample->mask, NULL };
  MtDigest stamp = { 0 };
  struct stat status;

  for (const char **path = paths; *path && stat (*path, &status) == 0; path++) {
    mt_digest_add_number (&stamp, status.st_size);
    mt_digest_add (&stamp, &status.st_mtim, sizeof status.st_mtim);
  }
  return stamp;
}

static gboolean
read_again (MtPicture *picture, const MtDataset *dataset, const MtSample *sample, GError **error)
{
  if (!mt_picture_read (picture, sample, dataset->spec, dataset->form.flow == MT_DESCRIPTORS,
                        error))
    return FALSE;

  MtDigest digest = picture->slide ? mt_sample_stamp (sample) : picture->digest;

  return mt_digest_equal (&digest, &sample->stored.digest) ||
         mt_refuse (error, "%s%s has changed since the run began; run again", sample->image,
                    sample->mask ? " or its mask" : "");
}

MtCanvas *
mt_dataset_open_canvas (const MtDataset *dataset, size_t index, GError **error)
{
  const MtSample *sample = &dataset->samples[index];
  g_auto (MtPicture) picture = { 0 };
  g_autoptr (MtCanvas) canvas = read_again (&picture, dataset, sample, error)
                                    ? mt_canvas_new (&picture, sample->image, dataset->spec, error)
                                    : NULL;

  if (canvas)
    canvas->as_colour = dataset->form.colour;
  if (!canvas || !sample->tiled)
    return g_steal_pointer (&canvas);

  canvas->swatch = mt_store_get (dataset->store, &sample->stored);
  if (!canvas->swatch) {
    g_autoptr (GArray) tiles = mt_tiles_list (canvas, 0);

    canvas->swatch = mt_tiles_swatch (canvas, tiles, error);
  }
  if (canvas->swatch && canvas->as_colour)
    mt_picture_as_colour (canvas->swatch);
  return canvas->swatch ? g_steal_pointer (&canvas) : NULL;
}

static MtImage *
load_fullest_tile (const MtDataset *dataset, size_t index, GError **error)
{
  g_autoptr (MtCanvas) canvas = mt_dataset_open_canvas (dataset, index, error);

  if (!canvas)
    return NULL;

  g_autoptr (GArray) tiles = mt_tiles_list (canvas, 0);

  return mt_tile_read (canvas, mt_tile_at (tiles, mt_tiles_fullest (tiles))->box, 0, error);
}

static MtImage *
load_whole (const MtDataset *dataset, const MtSample *sample, GError **error)
{
  MtImage *image = mt_store_get (dataset->store, &sample->stored);
  g_auto (MtPicture) picture = { 0 };

  if (image || !read_again (&picture, dataset, sample, error))
    return image;
  if (sample->object)
    return mt_object_cut (picture.image, picture.labels, sample->object, sample->box, error);
  return g_steal_pointer (&picture.image);
}

MtImage *
mt_dataset_load (const MtDataset *dataset, size_t index, GError **error)
{
  const MtSample *sample = &dataset->samples[index];
  const MtDataSpec *spec = dataset->spec;

  if (dataset->canvas)
    return mt_canvas_read (dataset->canvas, 1, sample->box, error);
  if (sample->tiled)
    return load_fullest_tile (dataset, index, error);

  MtImage *image = load_whole (dataset, sample, error);

  if (image && dataset->alter) {
    g_autoptr (MtImage) own = image;

    image = dataset->alter (own, dataset->alter_about, error);
  }
  if (image && dataset->form.colour)
    mt_picture_as_colour (image);
  if (image && !dataset->alter && !sample->object && !spec->page && !spec->channels.count)
    image->path = sample->image;
  return image;
}

typedef struct {
  const MtDataset *dataset;
  const MtSet *chosen;
  MtLoopBody body;
  void *data;
} Loop;

static void
call_unless_tiled (size_t index, void *data)
{
  const Loop *loop = data;
  size_t sample = loop->chosen ? loop->chosen->samples[index] : index;

  if (!loop->dataset->samples[sample].tiled)
    loop->body (sample, loop->data);
}

void
mt_dataset_for_each (const MtDataset *dataset, const MtSet *chosen, MtLoopBody body, void *data)
{
  size_t count = chosen ? chosen->count : dataset->n_samples;

  mt_parallel_for (count, call_unless_tiled, &(Loop){ dataset, chosen, body, data });
  for (size_t i = 0; i < count; i++) {
    size_t sample = chosen ? chosen->samples[i] : i;

    if (dataset->samples[sample].tiled)
      body (sample, data);
  }
}
