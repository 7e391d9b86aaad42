/* k nearest neighbours by Euclidean distance (Cover and Hart 1967). */
#include "classifiers/knn-search.h"
#include "common/gram.h"
#include "common/limits.h"
#include "common/neighbours.h"
#include <string.h>

enum { AUTO_K = 5 };

/* What the nearest of the classes with equal votes gains over the others. */
#define TIE_FACTOR 1.001

typedef struct {
  int k;
} Knn;

static const MtParam params[] = {
  { MT_INT (Knn, k), "auto", .min = 1, .max = 10000, .words = "auto",
    .help = "Neighbours that vote; auto is 5, or all training samples if they are fewer" },
  { 0 }
};

static size_t
voters (const Knn *knn, size_t rows)
{
  return knn->k == MT_AUTO ? MIN (AUTO_K, rows) : (size_t) knn->k;
}

static gboolean
knn_check (const void *parameters, const MtShape *in, size_t rows, size_t *cols, GError **error)
{
  const Knn *knn = parameters;

  if (rows && knn->k != MT_AUTO && (size_t) knn->k > rows)
    return mt_refuse (error,
                      "k is %d, but there are only %zu training samples; use at most %zu, or auto",
                      knn->k, rows, rows);
  return TRUE;
}

static gboolean
knn_fit (const void *parameters, const MtTraining *training, MtState *state, GError **error)
{
  const MtMatrix *x = training->x;
  g_autoptr (GBytes) bytes = mt_share_spread (training);
  const MtSpread *spread = g_bytes_get_data (bytes, NULL);
  float *vectors = mt_state_add (state, "vectors", MT_FLOAT, x->rows, x->cols);

  for (size_t i = 0; i < x->rows; i++)
    memcpy (vectors + i * x->cols, x->row[i], x->cols * sizeof (float));
  memcpy (mt_state_add (state, "mean", MT_FLOAT, 1, x->cols), spread->mean,
          x->cols * sizeof (float));
  memcpy (mt_state_add (state, "labels", MT_INT32, 1, x->rows), training->labels,
          x->rows * sizeof (guint32));
  return TRUE;
}

static void
share_votes (const MtNeighbour *nearest, size_t k, const gint32 *labels, float *out, size_t classes)
{
  size_t winner = labels[nearest[0].row], tied = 0;
  double total = k;

  memset (out, 0, classes * sizeof (float));
  for (size_t i = 0; i < k; i++)
    out[labels[nearest[i].row]]++;
  for (size_t i = 1; i < k; i++)
    if (out[labels[nearest[i].row]] > out[winner])
      winner = labels[nearest[i].row];
  for (size_t c = 0; c < classes; c++)
    tied += out[c] == out[winner];
  if (tied > 1) {
    total += out[winner] * (TIE_FACTOR - 1);
    out[winner] *= TIE_FACTOR;
  }
  for (size_t c = 0; c < classes; c++)
    out[c] /= total;
}

static gboolean
knn_open (MtNode *node, GError **error)
{
  const MtArray *vectors =
      mt_state_expect (node->state, "vectors", MT_FLOAT, 0, node->in.cols, error);

  return vectors && mt_state_expect (node->state, "mean", MT_FLOAT, 1, node->in.cols, error) &&
         mt_state_expect_indices (node->state, "labels", 1, vectors->rows, node->cols, error) &&
         knn_check (node->params, &node->in, vectors->rows, NULL, error);
}

static gboolean
knn_apply (const MtNode *node, const MtMatrix *in, MtMatrix *out, GError **error)
{
  const Knn *knn = node->params;
  const MtArray *array = mt_state_get (node->state, "vectors");
  const gint32 *labels = mt_state_get (node->state, "labels")->data;
  const float *mean = mt_state_get (node->state, "mean")->data;
  size_t k = voters (knn, array->rows);
  g_autoptr (MtMatrix) vectors = mt_matrix_wrap (array->data, array->rows, array->cols);
  g_autofree MtNeighbour *nearest = mt_find_nearest (in, vectors, mean, k);

  for (size_t i = 0; i < in->rows; i++)
    share_votes (nearest + i * k, k, labels, out->row[i], out->cols);
  return TRUE;
}

static void *
open_search (const void *parameters, const MtHoldout *holdout)
{
  return mt_knn_search_new (holdout, voters (parameters, holdout->training->rows));
}

static const MtShortcut shortcut = { open_search, mt_knn_search_predict, mt_knn_search_free };

static const MtNodeClass knn_class = {
  .size = sizeof (MtNodeClass),
  .name = "knn",
  .kind = MT_CLASSIFIER,
  .version = 1,
  .traits = MT_USES_LABELS | MT_WANTS_STANDARD,
  .summary = "Vote of the nearest training samples",
  .method = "Samples were classified by the vote of their nearest training samples in Euclidean "
            "distance (k = {k}).",
  .citation = "Cover T, Hart P (1967). Nearest neighbor pattern classification. IEEE Transactions "
              "on Information Theory 13, 21-27.",
  .params = params,
  .params_size = sizeof (Knn),
  .check = knn_check,
  .fit = knn_fit,
  .open = knn_open,
  .memory = mt_memory_of_copy,
  .apply = knn_apply,
  .shortcut = &shortcut,
};

MT_PLUGIN_NODES (&knn_class);
