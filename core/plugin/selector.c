#include "plugin/selector.h"
#include "plugin/node.h"
#include <math.h>
#include <string.h>

void
mt_ranking_set (MtState *state, const MtRanking *ranking)
{
  guint32 *order = mt_state_add (state, "order", MT_INT32, 1, ranking->count);
  double *scores = mt_state_add (state, "scores", MT_DOUBLE, 1, ranking->count);

  for (size_t i = 0; i < ranking->count; i++) {
    order[i] = ranking->order[i];
    scores[i] = ranking->scores[i];
  }
  *(guint32 *) mt_state_add (state, "chosen", MT_INT32, 1, 1) = ranking->chosen;
}

static int
compare_scores (const void *a, const void *b, void *data)
{
  const double *scores = data;
  double first = scores[*(const guint32 *) a], second = scores[*(const guint32 *) b];

  if (isnan (first) || isnan (second))
    return !isnan (second) - !isnan (first);
  return (first < second) - (first > second);
}

void
mt_ranking_set_scores (MtState *state, const double *scores, size_t cols)
{
  mt_ranking_set_top (state, scores, cols, cols);
}

void
mt_ranking_set_top (MtState *state, const double *scores, size_t cols, size_t chosen)
{
  g_autofree guint32 *order = g_new (guint32, cols);
  g_autofree double *ranked = g_new (double, cols);

  for (size_t i = 0; i < cols; i++)
    order[i] = i;
  g_qsort_with_data (order, (int) cols, sizeof *order, compare_scores,
                     (void *) scores); /* stable */
  for (size_t i = 0; i < cols; i++)
    ranked[i] = scores[order[i]];
  mt_ranking_set (state, &(MtRanking){ cols, order, ranked, chosen });
}

MtRanking
mt_ranking_get (const MtState *state)
{
  const MtArray *order = mt_state_get (state, "order"), *scores = mt_state_get (state, "scores");
  const MtArray *chosen = mt_state_expect (state, "chosen", MT_INT32, 1, 1, NULL);

  if (!order || !scores || !chosen || order->type != MT_INT32 || order->rows != 1 ||
      scores->type != MT_DOUBLE || scores->rows != 1 || scores->cols != order->cols)
    return (MtRanking){ 0 };
  return (MtRanking){ order->cols, order->data, scores->data, *(const guint32 *) chosen->data };
}

const guint32 *
mt_selector_order (const MtNode *node)
{
  return node->prepared;
}

static gboolean
pick_columns (const MtNode *node, const MtMatrix *in, MtMatrix *out, GError **error)
{
  const guint32 *order = mt_selector_order (node);

  for (size_t i = 0; i < in->rows; i++)
    for (size_t j = 0; j < node->cols; j++)
      out->row[i][j] = in->row[i][order[j]];
  return TRUE;
}

void
mt_selector_complete (MtNodeClass *class)
{
  gboolean own = (class->traits & MT_FINDS_SET) != 0;
  size_t offset = (class->params_size + sizeof (MtKeep) - 1) / sizeof (MtKeep) * sizeof (MtKeep);
  GArray *params = g_array_new (TRUE, TRUE, sizeof (MtParam));
  MtParam added[] = {
    { MT_INT (MtKeep, keep), own ? "own" : "best", .min = 1, .max = 1e8,
      .words = own ? "best match own" : "best match",
      .help = "Columns to keep; best scores highest on validation samples, and match is the "
              "fewest that score as well as all" },
    { MT_INT (MtKeep, step), "1", .min = 1, .max = 1e8,
      .help = "Stride of the search for best or match" },
  };

  for (const MtParam *param = class->params; param && param->name; param++)
    g_array_append_vals (params, param, 1);
  for (size_t i = 0; i < G_N_ELEMENTS (added); i++)
    added[i].offset += offset;
  g_array_append_vals (params, added, G_N_ELEMENTS (added));
  class->params = (const MtParam *) g_array_free (params, FALSE);
  class->params_size = offset + sizeof (MtKeep);
  class->open = NULL;
  class->apply = pick_columns;
}

gboolean
mt_selector_adds (const MtNodeClass *class, const MtParam *param)
{
  return class->kind == MT_SELECTOR && param->offset >= class->params_size - sizeof (MtKeep);
}

const MtKeep *
mt_selector_keep (const MtConfig *config)
{
  return (const MtKeep *) ((const char *) config->params + config->class->params_size) - 1;
}

gboolean
mt_selector_searches (const MtConfig *config)
{
  int keep = config->class->kind == MT_SELECTOR ? mt_selector_keep (config)->keep : 0;

  return keep == MT_KEEP_BEST || keep == MT_KEEP_MATCH;
}

gboolean
mt_selector_check (const MtConfig *config, const MtShape *in, size_t *cols, GError **error)
{
  *cols = MAX (mt_selector_keep (config)->keep, 0);
  return !in->cols || *cols <= in->cols ||
         mt_refuse (error, "keep is %zu, but it gets only %zu columns; keep at most that many",
                    *cols, in->cols);
}

static guint32 *
complete_order (const MtRanking *ranking, size_t cols, GError **error)
{
  g_autofree guint32 *order = g_new0 (guint32, cols);
  g_autofree gboolean *ranked = g_new0 (gboolean, cols);
  size_t count = 0;

  for (; count < ranking->count; count++) {
    if (ranking->order[count] >= cols || ranked[ranking->order[count]]++) {
      mt_fail (error, "it ranked a column twice, or one that is not there");
      return NULL;
    }
    order[count] = ranking->order[count];
  }
  for (size_t column = 0; column < cols; column++)
    if (!ranked[column])
      order[count++] = column;
  return g_steal_pointer (&order);
}

gboolean
mt_selector_open (MtNode *node, int keep, GError **error)
{
  MtRanking ranking = mt_ranking_get (node->state);
  size_t wanted = keep == MT_KEEP_OWN ? MAX (ranking.chosen, 1)
                  : keep > 0          ? (size_t) keep
                                      : G_MAXSIZE;

  if (!ranking.order)
    return mt_fail (error, "its fit set no ranking");
  g_free (node->prepared);
  node->prepared = complete_order (&ranking, node->in.cols, error);
  node->free_prepared = g_free;
  if (!node->prepared)
    return FALSE;

  node->cols = MIN (wanted, node->in.cols);
  g_strfreev (node->names);
  node->names = g_new0 (char *, node->cols + 1);
  for (size_t j = 0; j < node->cols; j++)
    node->names[j] = mt_column_name (node->in.names, mt_selector_order (node)[j]);
  return TRUE;
}
