/* Encoders that assign each descriptor to the nearest of some k-means centres.
 *
 * bow (Csurka et al. 2004) counts each centre's descriptors. vlad (Jégou et al. 2010) sums their
 * differences from it, and scales each centre's block to the same length (Arandjelović and
 * Zisserman 2013). Both take signed square roots, and give a vector of length 1. */
#include "encoders/kmeans.h"
#include "encoders/nearest.h"
#include "encoders/normalise.h"
#include "encoders/sums.h"
#include <math.h>

typedef struct {
  int words, sample;
} Codebook;

#define CODEBOOK_PARAMS(default_words)                                                             \
  (const MtParam[])                                                                                \
  {                                                                                                \
    { MT_INT (Codebook, words), default_words, .min = 1, .max = 65536,                             \
      .help = "k-means centres" },                                                                 \
        { MT_INT (Codebook, sample), "64000", .min = 1, .max = 1e7,                                \
          .help = "Descriptors to fit the centres on" },                                           \
        { 0 },                                                                                     \
  }

static gboolean
codebook_fit (const void *params, const MtTraining *training, MtState *state, GError **error)
{
  const Codebook *codebook = params;
  float *centres = mt_state_add (state, "centres", MT_FLOAT, codebook->words, training->x->cols);
  g_autofree guint32 *owner =
      mt_kmeans (training->x, codebook->words, "words", training->seed, centres, error);

  return owner != NULL;
}

/* The sums are a double for each column. */
static gboolean
open_codebook (MtNode *node, size_t cols_per_word, GError **error)
{
  const Codebook *codebook = node->params;
  const MtArray *centres =
      mt_state_expect (node->state, "centres", MT_FLOAT, codebook->words, node->in.cols, error);

  if (!centres)
    return FALSE;

  node->prepared = mt_codebook_new (centres->data, centres->rows, centres->cols);
  node->free_prepared = (GDestroyNotify) mt_codebook_free;
  node->cols = centres->rows * cols_per_word;
  node->sums_size = node->cols * sizeof (double);
  return TRUE;
}

static void
root_normalise (const double *sums, size_t count, float *out)
{
  for (size_t i = 0; i < count; i++)
    out[i] = (float) sums[i];
  MT_CALL (mt_root_normalise) (out, count);
}

static gboolean
bow_check (const void *params, const MtShape *in, size_t rows, size_t *cols, GError **error)
{
  const Codebook *codebook = params;

  *cols = codebook->words;
  return mt_kmeans_check (codebook->words, "words", codebook->sample, rows, error);
}

static gboolean
bow_open (MtNode *node, GError **error)
{
  return open_codebook (node, 1, error);
}

static void
bow_accumulate (const MtNode *node, void *sums, const MtBlock *block)
{
  double *counts = sums;
  guint32 nearest[MT_BLOCK_ROWS];

  MT_CALL (mt_nearest) (node->prepared, &block->values, nearest);
  for (size_t i = 0; i < block->values.rows; i++)
    counts[nearest[i]]++;
}

static void
bow_finish (const MtNode *node, void *sums, float *out)
{
  root_normalise (sums, node->cols, out);
}

static gboolean
vlad_check (const void *params, const MtShape *in, size_t rows, size_t *cols, GError **error)
{
  if (!bow_check (params, in, rows, cols, error))
    return FALSE;
  *cols *= in->cols;
  return TRUE;
}

static gboolean
vlad_open (MtNode *node, GError **error)
{
  return open_codebook (node, node->in.cols, error);
}

static void
vlad_accumulate (const MtNode *node, void *sums, const MtBlock *block)
{
  MT_CALL (mt_add_residuals) (node->prepared, &block->values, sums);
}

static void
vlad_finish (const MtNode *node, void *sums, float *out)
{
  size_t dims = node->in.cols;

  for (size_t at = 0; at < node->cols; at += dims)
    root_normalise ((const double *) sums + at, dims, out + at);
  MT_CALL (mt_normalise) (out, node->cols);
}

static const MtNodeClass bow_class = {
  .size = sizeof (MtNodeClass),
  .name = "bow",
  .kind = MT_ENCODER,
  .version = 1,
  .summary = "Bag of visual words",
  .method = "Descriptors were encoded as square-rooted histograms of {words} visual words, found "
            "by k-means on up to {sample} training descriptors.",
  .citation = "Csurka G, Dance CR, Fan L, Willamowski J, Bray C (2004). Visual categorization with "
              "bags of keypoints. ECCV Workshop on Statistical Learning in Computer Vision.",
  .params = CODEBOOK_PARAMS ("1024"),
  .params_size = sizeof (Codebook),
  .check = bow_check,
  .fit = codebook_fit,
  .open = bow_open,
  .accumulate = bow_accumulate,
  .finish = bow_finish,
  .merge = mt_add_sums,
};

static const MtNodeClass vlad_class = {
  .size = sizeof (MtNodeClass),
  .name = "vlad",
  .kind = MT_ENCODER,
  .version = 1,
  .summary = "Vector of locally aggregated descriptors",
  .method =
      "Descriptors were encoded as square-rooted, intra-normalised VLAD vectors, with {words} "
      "centres found by k-means on up to {sample} training descriptors.",
  .citation = "Jégou H, Douze M, Schmid C, Pérez P (2010). Aggregating local descriptors into a "
              "compact image representation. CVPR.",
  .params = CODEBOOK_PARAMS ("64"),
  .params_size = sizeof (Codebook),
  .check = vlad_check,
  .fit = codebook_fit,
  .open = vlad_open,
  .accumulate = vlad_accumulate,
  .finish = vlad_finish,
  .merge = mt_add_sums,
};

MT_PLUGIN_NODES (&bow_class, &vlad_class);
