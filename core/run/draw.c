#include "run/draw.h"
#include "data/tiles.h"
#include "plugin/node.h"
#include <string.h>

/* A slide's descriptors come from this many of its tiles. */
enum { MOST_TILES = 32 };

typedef struct {
  size_t number, row;
} Pick;

typedef struct {
  MtSink sink;
  const Pick *picks; /* by ascending number */
  size_t n_picks, taken, seen;
  float *values;
} Collector;

static void
collect (MtSink *sink, const MtBlock *block)
{
  Collector *collector = (Collector *) sink;
  size_t cols = block->values.cols;

  for (size_t i = 0; i < block->values.rows; i++, collector->seen++)
    if (collector->taken < collector->n_picks &&
        (sink->picks || collector->picks[collector->taken].number == collector->seen))
      memcpy (collector->values + collector->picks[collector->taken++].row * cols,
              block->values.row[i], cols * sizeof (float));
}

static int
compare_picks (const void *a, const void *b)
{
  size_t first = ((const Pick *) a)->number, second = ((const Pick *) b)->number;

  return (first > second) - (first < second);
}

static size_t
number_at (GHashTable *moved, size_t place)
{
  size_t from_one = GPOINTER_TO_SIZE (g_hash_table_lookup (moved, GSIZE_TO_POINTER (place)));

  return from_one ? from_one - 1 : place;
}

/* The first @count of a random order of @total: a shuffle that stores only what it moved. */
static Pick *
draw_picks (MtRandom random, size_t total, size_t count)
{
  g_autoptr (GHashTable) moved = g_hash_table_new (NULL, NULL);
  Pick *picks = g_new (Pick, count + 1);

  for (size_t i = 0; i < count; i++) {
    size_t other = i + mt_random_below (&random, total - i);

    picks[i] = (Pick){ number_at (moved, other), i };
    g_hash_table_insert (moved, GSIZE_TO_POINTER (other),
                         GSIZE_TO_POINTER (number_at (moved, i) + 1));
  }
  qsort (picks, count, sizeof *picks, compare_picks);
  return picks;
}

static MtState *
draw_from_image (const MtNode *node, const MtImage *image, MtRandom random, size_t quota,
                 GError **error)
{
  const MtNodeClass *class = mt_node_class (node);
  Collector counter = { { .push = collect } };

  if (class->count ? !class->count (node->params, image, &counter.seen, error)
                   : !mt_node_extract (node, image, &counter.sink, error))
    return NULL;

  size_t count = MIN (quota, counter.seen);
  g_autoptr (MtState) state = mt_state_new ();
  g_autofree Pick *picks = draw_picks (random, counter.seen, count);
  g_autofree size_t *numbers = g_new (size_t, count + 1);
  Collector collector = { { class->count ? numbers : NULL, count, collect },
                          picks,
                          count,
                          .values = mt_state_add (state, "rows", MT_FLOAT, count, node->cols) };

  for (size_t i = 0; i < count; i++)
    numbers[i] = picks[i].number;
  if (!mt_node_extract (node, image, &collector.sink, error))
    return NULL;
  if (collector.taken < count) {
    mt_fail (error, "it gave fewer descriptors than it had counted");
    return NULL;
  }

  g_autoptr (MtMatrix) rows = mt_state_get_matrix (state, "rows");
  return mt_check_finite (rows, error) ? g_steal_pointer (&state) : NULL;
}

/* Each place in the order belongs to one of the chosen tiles, by a chance in proportion to area. */
typedef struct {
  const MtBranch *extractor;
  const MtCanvas *canvas;
  guint64 seed;
  size_t count;
  MtTile tiles[MOST_TILES];
  size_t quotas[MOST_TILES];
  MtState *drawn[MOST_TILES];
  GError *errors[MOST_TILES];
} Lottery;

static void
draw_from_tile (size_t index, void *data)
{
  Lottery *lottery = data;
  const MtBranch *extractor = lottery->extractor;
  const MtNode *node = extractor->node;
  GError **error = &lottery->errors[index];
  size_t count;

  if (!lottery->quotas[index])
    return;

  MtImage *given = mt_tile_read (lottery->canvas, lottery->tiles[index].box,
                                 mt_branch_margin (extractor), error);
  g_autoptr (MtImage) tile =
      mt_branch_prepare (extractor->parent, extractor->stage->channel, given, error);

  /* A sliver at the edge may have no descriptor. */
  if (tile && (!mt_node_class (node)->count ||
               mt_node_class (node)->count (node->params, tile, &count, NULL)))
    lottery->drawn[index] = draw_from_image (node, tile, mt_random_stream (lottery->seed, index),
                                             lottery->quotas[index], error);
}

/* The fullest tile comes first, and takes the first place. */
static guint8 *
deal_places (Lottery *lottery, MtRandom *random, size_t quota)
{
  g_autoptr (GArray) tiles = mt_tiles_list (lottery->canvas, 0);
  g_autofree guint32 *order = mt_random_permutation (random, tiles->len);
  size_t fullest = mt_tiles_fullest (tiles), total = mt_tile_at (tiles, fullest)->area;
  guint8 *owners = g_malloc (quota);

  lottery->tiles[lottery->count++] = *mt_tile_at (tiles, fullest);
  for (size_t i = 0; i < tiles->len && lottery->count < MOST_TILES; i++)
    if (order[i] != fullest) {
      lottery->tiles[lottery->count++] = *mt_tile_at (tiles, order[i]);
      total += mt_tile_at (tiles, order[i])->area;
    }
  for (size_t place = 0; place < quota; place++) {
    size_t ticket = place ? mt_random_below (random, total) : 0, owner = 0;

    while (ticket >= lottery->tiles[owner].area)
      ticket -= lottery->tiles[owner++].area;
    owners[place] = owner;
    lottery->quotas[owner]++;
  }
  return owners;
}

/* A tile with too few descriptors repeats them, and one with none repeats the place before. */
static MtState *
fill_places (const Lottery *lottery, const guint8 *owners, size_t quota)
{
  size_t cols = lottery->extractor->node->cols, taken[MOST_TILES] = { 0 };
  gboolean any = lottery->drawn[0] && mt_state_at (lottery->drawn[0], 0)->rows;
  MtState *state = mt_state_new ();
  float *row = mt_state_add (state, "rows", MT_FLOAT, any ? quota : 0, cols);

  for (size_t place = 0; any && place < quota; place++, row += cols) {
    const MtState *drawn = lottery->drawn[owners[place]];
    const MtArray *from = drawn ? mt_state_at (drawn, 0) : NULL;

    memcpy (row,
            from && from->rows
                ? (const float *) from->data + taken[owners[place]]++ % from->rows * cols
                : row - cols,
            cols * sizeof *row);
  }
  return state;
}

static MtState *
draw_from_tiles (const MtCanvas *canvas, const MtBranch *extractor, MtRandom random, size_t quota,
                 GError **error)
{
  Lottery lottery = { extractor, canvas, mt_random_next (&random) };
  g_autofree guint8 *owners = deal_places (&lottery, &random, quota);

  mt_parallel_for (lottery.count, draw_from_tile, &lottery);

  MtState *state = mt_first_error (lottery.errors, lottery.count, error)
                       ? fill_places (&lottery, owners, quota)
                       : NULL;

  for (size_t i = 0; i < lottery.count; i++)
    mt_state_unref (lottery.drawn[i]);
  return state;
}

MtState *
mt_draw (const MtDataset *data, size_t sample, const MtBranch *extractor, MtRandom random,
         size_t quota, GError **error)
{
  if (data->samples[sample].tiled) {
    g_autoptr (MtCanvas) canvas = mt_dataset_open_canvas (data, sample, error);

    return canvas ? draw_from_tiles (canvas, extractor, random, quota, error) : NULL;
  }

  g_autoptr (MtImage) image = mt_branch_prepare (extractor->parent, extractor->stage->channel,
                                                 mt_dataset_load (data, sample, error), error);

  return image ? draw_from_image (extractor->node, image, random, quota, error) : NULL;
}
