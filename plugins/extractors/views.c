#include "extractors/views.h"
#include "common/turns.h"
#include <math.h>

/* In the order in which they are added: the half turn, the quarter turns, the mirror images. */
static const int in_order[MT_MOST_VIEWS] = { 0,
                                             REVERSES_X | REVERSES_Y,
                                             SWAPS | REVERSES_X,
                                             SWAPS | REVERSES_Y,
                                             REVERSES_X,
                                             REVERSES_Y,
                                             SWAPS,
                                             SWAPS | REVERSES_X | REVERSES_Y };

gboolean
mt_views_check (const MtViewParams *params, GError **error)
{
  if (params->views & (params->views - 1))
    return mt_refuse (error, "views is %d; it takes 1, 2, 4 or 8", params->views);
  return params->views == 1 || !params->align ||
         mt_refuse (error, "aligned descriptors are the same in every view; give views or align");
}

static size_t
moved_place (MtLayout layout, int view, size_t place)
{
  size_t side = layout.side, angles = layout.angles, cell = place / angles;
  size_t angle = place % angles, x = cell % side, y = cell / side % side,
         plane = cell / side / side;
  size_t u = view & SWAPS ? y : x, v = view & SWAPS ? x : y;

  angle = view & SWAPS ? angles + angles / 4 - angle : angle;
  angle = view & REVERSES_X ? 2 * angles + angles / 2 - angle : angle;
  angle = view & REVERSES_Y ? 3 * angles - angle : angle;
  u = view & REVERSES_X ? side - 1 - u : u;
  v = view & REVERSES_Y ? side - 1 - v : v;
  return ((plane * side + v) * side + u) * angles + angle % angles;
}

/* Gradients point somewhere themselves. Plain values point to where they are larger. */
static void
weigh_direction (MtViews *views, MtLayout layout)
{
  float middle = (float) (layout.side - 1) / 2;

  for (size_t i = 0; i < views->cols; i++) {
    size_t cell = i / layout.angles, row = cell / layout.side % layout.side;
    double angle = 2 * G_PI * (double) (i % layout.angles) / (double) layout.angles;

    views->along[i] =
        layout.angles > 1 ? (float) cos (angle) : (float) (cell % layout.side) - middle;
    views->down[i] = layout.angles > 1 ? (float) sin (angle) : (float) row - middle;
  }
}

MtViews *
mt_views_new (MtLayout layout)
{
  size_t cols = layout.planes * layout.side * layout.side * layout.angles;
  MtViews *views = g_new (MtViews, 1);

  *views = (MtViews){ cols, g_new0 (guint32, MT_MOST_VIEWS * cols + MT_MOST_LANES),
                      g_new0 (float, cols + MT_MOST_LANES), g_new0 (float, cols + MT_MOST_LANES) };
  for (int view = 0; view < MT_MOST_VIEWS; view++)
    for (size_t i = 0; i < cols; i++)
      views->sources[view * cols + moved_place (layout, view, i)] = i;
  weigh_direction (views, layout);
  return views;
}

void
mt_views_free (MtViews *views)
{
  g_free (views->sources);
  g_free (views->along);
  g_free (views->down);
  g_free (views);
}

/* A tile's mask also keeps out its margin, which belongs to other tiles. */
MtImage
mt_views_extent (const MtViewParams *params, const MtImage *image)
{
  MtImage seen = *image;

  if (params->everywhere && !image->swatch)
    seen.mask = NULL;
  return seen;
}

typedef struct {
  MtSink sink;
  const MtViews *views;
  int view;
  MtMatrix *turned;
  MtSink *next;
} Turner;

static void
turn_block (MtSink *sink, const MtBlock *block)
{
  const Turner *turner = (const Turner *) sink;
  MtBlock turned = { mt_matrix_slice (turner->turned, 0, block->values.rows), block->centres };

  if (turner->view)
    MT_CALL (mt_views_turn) (turner->views, turner->view, &block->values, &turned.values);
  turner->next->push (turner->next, turner->view ? &turned : block);
}

void
mt_views_extract (const MtViews *views, const MtViewParams *params, MtPlainExtract extract,
                  const MtNode *node, const MtImage *image, size_t count, MtSink *sink)
{
  gboolean turns = params->align || params->views > 1;
  g_autoptr (MtMatrix) turned = mt_matrix_new (turns ? MT_BLOCK_ROWS : 0, views->cols);
  g_autofree size_t *picks = sink->picks ? g_new (size_t, sink->n_picks + 1) : NULL;
  size_t taken = 0;

  for (size_t v = 0; v < (size_t) params->views; v++) {
    Turner turner = {
      { picks, 0, turn_block }, views, params->align ? -1 : in_order[v], turned, sink
    };

    while (picks && taken < sink->n_picks && sink->picks[taken] < (v + 1) * count)
      picks[turner.sink.n_picks++] = sink->picks[taken++] - v * count;
    if (!picks || turner.sink.n_picks)
      extract (node, image, &turner.sink);
  }
}
