#include "run/tiled.h"
#include "base/pool.h"
#include "data/tiles.h"
#include "plugin/node.h"
#include "run/progress.h"

/* Tiles in hand for each thread. Their sums wait until all are done. */
enum { TILES_PER_JOB = 16 };

/* The extractors that want one margin, and all that goes with them. */
typedef struct {
  const MtOccasion *occasion;
  const MtCanvas *canvas;
  const GArray *tiles;
  size_t margin, branches;
  gboolean *active;
  gboolean serial; /* a branch cannot merge, so all tiles add to the one sample's sums */
  MtVisit *whole;
  MtMatrix **measured; /* for each branch that measures, a row a tile */
  double *areas;       /* of each tile */

  size_t first;    /* of the tiles in hand */
  MtVisit *visits; /* of each */
  GError **errors;
} Sweep;

static const MtBranch *
branch_at (const Sweep *sweep, size_t i)
{
  return sweep->occasion->tree->branches->pdata[i];
}

static const MtNodeClass *
class_at (const Sweep *sweep, size_t i)
{
  return mt_node_class (branch_at (sweep, i)->node);
}

static void
visit_tile (size_t index, void *data)
{
  const Sweep *sweep = data;
  size_t number = sweep->first + index, area = 0;
  MtVisit *visits = sweep->visits + index * sweep->branches;
  g_autoptr (MtImage) tile = mt_tile_read (sweep->canvas, mt_tile_at (sweep->tiles, number)->box,
                                           sweep->margin, &sweep->errors[index]);

  for (size_t i = 0; tile && i < tile->width * tile->height; i++)
    area += tile->mask[i];
  sweep->areas[number] = (double) area;
  for (size_t i = 0; i < sweep->branches; i++) {
    const MtVisit *whole = &sweep->whole[i];

    visits[i] = (MtVisit){ area && sweep->active[i] && !whole->error, whole->sink };
    if (visits[i].active && whole->sums)
      visits[i].sums =
          sweep->serial ? whole->sums : mt_alloc0 (branch_at (sweep, i)->node->sums_size, 1);
    if (sweep->measured[i])
      visits[i].vector = sweep->measured[i]->row[number];
  }
  if (area)
    mt_visit (sweep->occasion, tile, visits);
}

static void
merge_tile (const Sweep *sweep, MtVisit *visits)
{
  for (size_t i = 0; i < sweep->branches; i++) {
    MtVisit *whole = &sweep->whole[i];

    whole->seconds += visits[i].seconds;
    mt_first_error (&visits[i].error, 1, whole->error ? NULL : &whole->error);
    if (visits[i].sums && !sweep->serial) {
      class_at (sweep, i)->merge (branch_at (sweep, i)->node, whole->sums, visits[i].sums);
      g_free (visits[i].sums);
    }
  }
}

/* Leaves out the tiles that had nothing inside. */
static void
join_measures (const Sweep *sweep, size_t branch)
{
  MtMatrix *tiles = sweep->measured[branch];
  g_autofree double *shares = g_new0 (double, tiles->rows), *sums = g_new0 (double, tiles->cols);
  float *out = sweep->whole[branch].vector;
  double total = 0;

  for (size_t t = 0; t < sweep->tiles->len; t++)
    total += sweep->areas[t];
  tiles->rows = 0;
  for (size_t t = 0; t < sweep->tiles->len; t++) {
    if (!sweep->areas[t])
      continue;
    shares[tiles->rows] = sweep->areas[t] / total;
    for (size_t j = 0; j < tiles->cols; j++)
      sums[j] += shares[tiles->rows] * tiles->row[t][j];
    tiles->row[tiles->rows++] = tiles->row[t];
  }
  for (size_t j = 0; j < tiles->cols; j++)
    out[j] = (float) sums[j];
  if (class_at (sweep, branch)->join && tiles->rows)
    class_at (sweep, branch)->join (branch_at (sweep, branch)->node, tiles, shares, out);
}

static gboolean
run_sweep (Sweep *sweep, GError **error)
{
  size_t count = sweep->tiles->len, at_once = sweep->serial ? 1 : TILES_PER_JOB * mt_pool_jobs ();
  g_autofree MtVisit *visits = g_new (MtVisit, at_once * sweep->branches);
  g_autofree GError **errors = g_new0 (GError *, at_once);
  g_autofree double *areas = g_new0 (double, count);

  sweep->visits = visits;
  sweep->errors = errors;
  sweep->areas = areas;
  for (sweep->first = 0; sweep->first < count; sweep->first += at_once) {
    size_t in_hand = MIN (at_once, count - sweep->first);

    mt_progress ("describing a slide's tiles", sweep->first, count);
    mt_parallel_for (in_hand, visit_tile, sweep);
    for (size_t i = 0; i < in_hand; i++)
      merge_tile (sweep, visits + i * sweep->branches);
    if (!mt_first_error (errors, in_hand, error))
      return FALSE;
  }
  for (size_t i = 0; i < sweep->branches; i++)
    if (sweep->measured[i])
      join_measures (sweep, i);
  return TRUE;
}

/* Marks the active extractors with the sweep's margin as @swept, and all before and after them as
 * active. */
static void
choose_branches (Sweep *sweep, gboolean *swept)
{
  for (size_t i = 0; i < sweep->branches; i++) {
    const MtBranch *branch = branch_at (sweep, i);
    const MtNodeClass *class = class_at (sweep, i);

    if (!sweep->whole[i].active || class->kind == MT_PREPROCESSOR ||
        !(class->kind == MT_EXTRACTOR ? mt_branch_margin (branch) == sweep->margin
                                      : sweep->active[branch->parent->index]))
      continue;
    swept[i] = TRUE;
    sweep->serial |= sweep->whole[i].sink || (sweep->whole[i].sums && !class->merge);
    if (class->measure)
      sweep->measured[i] = mt_matrix_new (sweep->tiles->len, branch->node->cols);
    for (; branch; branch = branch->parent)
      sweep->active[branch->index] = TRUE;
  }
}

/* Each extractor gets its own margin, so that no variant's result depends on its company. */
gboolean
mt_visit_tiles (MtOccasion *occasion, size_t sample, MtVisit *visits, GError **error)
{
  const GPtrArray *branches = occasion->tree->branches;
  g_autoptr (MtCanvas) canvas = mt_dataset_open_canvas (occasion->tree->run->data, sample, error);

  if (!canvas)
    return FALSE;

  g_autoptr (GArray) tiles = mt_tiles_list (canvas, 0);
  g_autofree gboolean *swept = g_new0 (gboolean, branches->len);
  gboolean readable = TRUE;

  occasion->width = canvas->width;
  occasion->height = canvas->height;
  for (guint i = 0; readable && i < branches->len; i++) {
    const MtBranch *branch = branches->pdata[i];

    if (!visits[i].active || swept[i] || mt_node_class (branch->node)->kind != MT_EXTRACTOR)
      continue;

    g_autofree gboolean *active = g_new0 (gboolean, branches->len);
    g_autofree MtMatrix **measured = g_new0 (MtMatrix *, branches->len);
    Sweep sweep = { occasion,      canvas, tiles,           mt_branch_margin (branch),
                    branches->len, active, .whole = visits, measured };

    choose_branches (&sweep, swept);
    readable = run_sweep (&sweep, error);
    for (guint j = 0; j < branches->len; j++)
      mt_matrix_free (measured[j]);
  }
  return readable;
}
