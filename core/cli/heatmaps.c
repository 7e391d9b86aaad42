#include "cli/heatmaps.h"
#include "base/text.h"
#include "plan/usable.h"
#include "report/heatmap.h"
#include "run/predict.h"
#include "run/progress.h"
#include <errno.h>

enum { SLIDE_TILE = 512, TILES_AT_ONCE = 1024 };

struct MtHeatmaps {
  const MtModel *model;
  MtCache *cache;
  const char *folder;
  size_t side;
  GHashTable *names; /* that this run has written */
};

/* Tiles that are too small for descriptors would all get one class. */
static gboolean
check_tile (const MtModel *model, size_t side, GError **error)
{
  g_autoptr (GPtrArray) judges = mt_usable_judges (model->spec);
  g_autoptr (MtImage) tile = mt_image_new (side, side, 1, MT_PIXEL_U8, error);

  if (tile && mt_usable_judge (tile, judges, error))
    return TRUE;
  g_prefix_error (error, "--tile %zu does not suit this model: ", side);
  return FALSE;
}

MtHeatmaps *
mt_heatmaps_new (const MtModel *model, MtCache *cache, const char *folder, size_t side,
                 GError **error)
{
  if (model->form.flow != MT_IMAGES || model->spec->data.objects) {
    mt_refuse (error, "--heatmaps needs a model of whole images or slides; %s",
               model->form.flow == MT_IMAGES ? "the predictions for objects have their x and y"
                                             : "this one was trained on numbers");
    return NULL;
  }
  if (!mt_heatmap_can_draw (error))
    return NULL;
  side = side ? side : model->side ? CLAMP (model->side, MT_LEAST_TILE, MT_MOST_TILE) : SLIDE_TILE;
  if (!check_tile (model, side, error))
    return NULL;
  if (folder && g_mkdir_with_parents (folder, 0777) != 0) {
    mt_refuse (error, "--heatmaps %s cannot be made: %s", folder, g_strerror (errno));
    return NULL;
  }
  return g_memdup2 (&(MtHeatmaps){ model, cache, folder, side,
                                   g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) },
                    sizeof (MtHeatmaps));
}

void
mt_heatmaps_free (MtHeatmaps *heatmaps)
{
  g_hash_table_unref (heatmaps->names);
  g_free (heatmaps);
}

/* Those that are at least a quarter tissue. */
static GArray *
list_tiles (const MtCanvas *canvas, size_t side)
{
  g_autoptr (GArray) all = mt_tiles_list (canvas, side);
  GArray *tiles = g_array_new (FALSE, FALSE, sizeof (MtTile));

  for (guint i = 0; i < all->len; i++) {
    const MtTile *tile = mt_tile_at (all, i);

    if (4 * tile->area >= tile->box.width * tile->box.height)
      g_array_append_vals (tiles, tile, 1);
  }
  return tiles;
}

/* A tile at the edge reaches back, to be as large as the others. */
static MtBox
full_box (MtBox box, size_t side, const MtCanvas *canvas)
{
  size_t width = MIN (side, canvas->width), height = MIN (side, canvas->height);

  return (MtBox){ MIN (box.x, canvas->width - width), MIN (box.y, canvas->height - height), width,
                  height };
}

/* Fills the rows of @map from @first on, and sets those that a node refuses to NULL. */
static gboolean
classify_tiles (const MtHeatmaps *heatmaps, MtDataset data, const MtHeatmap *map, size_t first,
                GPtrArray *failures, GError **error)
{
  g_autofree MtSample *samples = g_new (MtSample, TILES_AT_ONCE);

  data.samples = samples;
  data.n_samples = MIN (TILES_AT_ONCE, map->tiles->len - first);
  data.canvas = map->canvas;
  for (size_t i = 0; i < data.n_samples; i++) {
    MtBox box = full_box (mt_tile_at (map->tiles, first + i)->box, heatmaps->side, map->canvas);

    samples[i] = (MtSample){ (char *) map->canvas->path, .box = box, .digest = data.digest };
    mt_digest_add (&samples[i].digest, &box, sizeof box);
  }
  mt_digest_add_number (&data.digest, first);

  g_autoptr (MtMatrix) found =
      mt_predict (heatmaps->model, &data, heatmaps->cache, failures, error);

  for (size_t i = 0; found && i < found->rows; i++)
    if (found->row[i])
      memcpy (map->probabilities->row[first + i], found->row[i], found->cols * sizeof (float));
    else
      map->probabilities->row[first + i] = NULL;
  return found != NULL;
}

static gboolean
save (const char *stem, const char *suffix, GBytes *bytes, GError **error)
{
  g_autofree char *path = g_strconcat (stem, suffix, NULL);
  g_autoptr (GBytes) owned = bytes;

  return bytes && g_file_set_contents (path, g_bytes_get_data (bytes, NULL),
                                       (gssize) g_bytes_get_size (bytes), error);
}

/* Files of one name from several folders are numbered. */
static char *
output_stem (MtHeatmaps *heatmaps, const char *path)
{
  g_autofree char *base = g_path_get_basename (path);
  char *name = g_strdup (base);

  for (guint number = 2; g_hash_table_contains (heatmaps->names, name); number++) {
    g_free (name);
    name = g_strdup_printf ("%s-%u", base, number);
  }
  g_hash_table_add (heatmaps->names, name);
  return g_build_filename (heatmaps->folder, name, NULL);
}

gboolean
mt_heatmaps_write (MtHeatmaps *heatmaps, const MtDataset *batch, size_t sample, GError **error)
{
  g_autoptr (MtCanvas) canvas = mt_dataset_open_canvas (batch, sample, error);

  if (!canvas)
    return FALSE;

  GStrv classes = heatmaps->model->classes;
  g_autoptr (GArray) tiles = list_tiles (canvas, heatmaps->side);
  g_autoptr (MtMatrix) probabilities = mt_matrix_new (tiles->len, g_strv_length (classes));
  g_autoptr (GPtrArray) failures = g_ptr_array_new_with_free_func (g_free);
  MtDataset whole = *batch;
  MtHeatmap map = { canvas,        tiles, probabilities, classes, batch->samples[sample].name,
                    heatmaps->side };

  whole.digest = batch->samples[sample].digest;
  for (size_t first = 0; first < tiles->len; first += TILES_AT_ONCE) {
    mt_progress ("classifying tiles", first, tiles->len);
    if (!classify_tiles (heatmaps, whole, &map, first, failures, error))
      return FALSE;
  }
  if (failures->len && failures->len == tiles->len)
    return mt_refuse (error, "no tile can be classified; try a larger --tile: %s",
                      (char *) failures->pdata[0]);
  if (failures->len)
    mt_warn ("%u tiles are left blank, the first being: %s", failures->len,
             (char *) failures->pdata[0]);
  if (!heatmaps->folder)
    return TRUE;

  g_autofree char *stem = output_stem (heatmaps, canvas->path);

  return save (stem, MT_HEATMAP_SUFFIX, mt_heatmap_png (&map, error), error) &&
         save (stem, ".geojson", mt_heatmap_geojson (&map), error);
}
