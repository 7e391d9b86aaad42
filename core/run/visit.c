#include "run/visit.h"
#include "base/depth.h"
#include "base/pool.h"
#include "plugin/node.h"

typedef struct {
  MtSink sink;
  const MtOccasion *occasion;
  MtVisit *visits;
  size_t given_pixels; /* before any preprocessor */
  GPtrArray *buffers;  /* a block for each depth, which the reducers there take turns with */

  /* Of the extractor at work. */
  const MtBranch *root;
  const MtImage *image;
  gboolean needs_depths;
  float *mask_depths;
  double downstream_seconds;
} Flow;

static MtMatrix
buffer_at (Flow *flow, guint depth, size_t rows, size_t cols)
{
  if (depth == flow->buffers->len)
    g_ptr_array_add (flow->buffers, NULL);

  MtMatrix **buffer = (MtMatrix **) &flow->buffers->pdata[depth];

  if (!*buffer || (*buffer)->cols < cols) {
    mt_matrix_free (*buffer);
    *buffer = mt_matrix_new (MT_BLOCK_ROWS, cols);
  }
  return (MtMatrix){ rows, cols, (*buffer)->row };
}

static void
pass_on (Flow *flow, const MtBranch *from, const MtBlock *block, guint depth)
{
  MtSink *sink = flow->visits[from->index].sink;

  if (sink)
    sink->push (sink, block);
  for (guint i = 0; i < from->children->len; i++) {
    const MtBranch *branch = from->children->pdata[i];
    const MtNode *node = branch->node;
    MtVisit *visit = &flow->visits[branch->index];

    if (!visit->active || visit->error)
      continue;

    double started = mt_pool_clock ();

    if (visit->sums) {
      mt_node_class (node)->accumulate (node, visit->sums, block);
      visit->seconds += mt_pool_clock () - started;
      continue;
    }

    MtBlock reduced = *block;

    reduced.values = buffer_at (flow, depth, block->values.rows, node->cols);

    gboolean applied = mt_node_apply_block (node, &block->values, &reduced.values, &visit->error);

    visit->seconds += mt_pool_clock () - started;
    if (applied)
      pass_on (flow, branch, &reduced, depth + 1);
  }
}

static float
depth_at (const Flow *flow, const MtBlock *block, MtPoint centre)
{
  if (!flow->mask_depths)
    return mt_box_depth (centre.x, centre.y, block->width, block->height);

  size_t x = (size_t) CLAMP (centre.x, 0, (float) block->width - 1);
  size_t y = (size_t) CLAMP (centre.y, 0, (float) block->height - 1);

  return flow->mask_depths[y * block->width + x];
}

static void
push (MtSink *sink, const MtBlock *given)
{
  Flow *flow = (Flow *) sink;
  const MtImage *image = flow->image;
  double started = mt_pool_clock (), growth = mt_image_growth (image, flow->given_pixels);
  MtPoint shifted[MT_BLOCK_ROWS];
  float depths[MT_BLOCK_ROWS];

  for (size_t first = 0; first < given->values.rows; first += MT_BLOCK_ROWS) {
    const MtPoint *centres = given->centres + first;
    MtBlock block = {
      mt_matrix_slice (&given->values, first, MT_BLOCK_ROWS), image->swatch ? shifted : centres,
      image->swatch ? (size_t) ((double) flow->occasion->width * growth) : image->width,
      image->swatch ? (size_t) ((double) flow->occasion->height * growth) : image->height,
      flow->needs_depths ? depths : NULL
    };

    for (size_t i = 0; image->swatch && i < block.values.rows; i++)
      shifted[i] =
          (MtPoint){ centres[i].x + (float) image->left, centres[i].y + (float) image->top };
    for (size_t i = 0; flow->needs_depths && i < block.values.rows; i++)
      depths[i] = depth_at (flow, &block, block.centres[i]);
    pass_on (flow, flow->root, &block, 0);
  }
  flow->downstream_seconds += mt_pool_clock () - started;
}

static gboolean
needs_depths (const Flow *flow, const MtBranch *branch)
{
  const MtNodeClass *class = mt_node_class (branch->node);
  gboolean needs = class->needs && (class->needs (branch->node->params) & MT_NEEDS_DEPTHS);

  for (guint i = 0; !needs && i < branch->children->len; i++)
    needs = needs_depths (flow, branch->children->pdata[i]);
  return needs && flow->visits[branch->index].active;
}

static void
extract (Flow *flow, const MtBranch *root, const MtImage *image, GError **error)
{
  const MtNodeClass *class = mt_node_class (root->node);
  size_t count;

  /* The first reading judged the image as it was before any preprocessor. */
  if (root->parent && class->count && !image->swatch &&
      !class->count (root->node->params, image, &count, error))
    return;
  flow->root = root;
  flow->image = image;
  flow->needs_depths = needs_depths (flow, root);
  if (flow->needs_depths && image->mask && !image->swatch)
    flow->mask_depths = mt_mask_depths (image);
  mt_node_extract (root->node, image, &flow->sink, error);
  g_clear_pointer (&flow->mask_depths, g_free);
}

static void
visit_branch (Flow *flow, const MtBranch *branch, const MtImage *image)
{
  const MtOccasion *occasion = flow->occasion;
  const MtNodeClass *class = mt_node_class (branch->node);
  MtVisit *visit = &flow->visits[branch->index];
  g_autoptr (MtImage) picked = NULL;
  g_autoptr (MtImage) made = NULL;
  double started = mt_pool_clock ();

  if (!visit->active || visit->error)
    return;
  if (!branch->parent && branch->stage->channel != MT_ALL_CHANNELS)
    image = picked = mt_image_pick_channel (image, branch->stage->channel, &visit->error);
  if (!image)
    return;

  flow->downstream_seconds = 0;
  if (class->measure)
    mt_node_measure (branch->node, image, visit->vector, &visit->error);
  else if (class->extract)
    extract (flow, branch, image, &visit->error);
  else if (!class->vary || occasion->copy)
    image = made =
        mt_node_transform (branch->node, image, occasion->copy, occasion->seed, &visit->error);
  visit->seconds += mt_pool_clock () - started - flow->downstream_seconds;

  for (guint i = 0; class->kind == MT_PREPROCESSOR && image && i < branch->children->len; i++)
    visit_branch (flow, branch->children->pdata[i], image);
}

void
mt_visit (const MtOccasion *occasion, const MtImage *image, MtVisit *visits)
{
  const GPtrArray *branches = occasion->tree->branches;
  g_autoptr (GPtrArray) buffers = g_ptr_array_new_with_free_func ((GDestroyNotify) mt_matrix_free);
  Flow flow = { { .push = push }, occasion, visits, image->width * image->height, buffers };

  for (guint i = 0; i < branches->len; i++)
    if (!((const MtBranch *) branches->pdata[i])->parent)
      visit_branch (&flow, branches->pdata[i], image);
}
