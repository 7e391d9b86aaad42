/* Principal component analysis: the centred rows' leading axes of variance, unwhitened. */
#include "common/moments.h"
#include "reducers/projection.h"
#include <cblas.h>
#include <lapacke.h>

enum { AUTO_DIMS = 64 };

typedef struct {
  int dims, sample;
} Pca;

static const MtParam pca_params[] = {
  { MT_INT (Pca, dims), "auto", .min = 1, .max = 65536, .words = "auto",
    .help = "Components to keep; auto is 64, or as many as the data has" },
  { MT_INT (Pca, sample), "64000", .min = 2, .max = 1e7,
    .help = "Descriptors to fit on; vectors are all used" },
  { 0 },
};

static gboolean
pca_check (const void *params, const MtShape *in, size_t rows, size_t *cols, GError **error)
{
  const Pca *pca = params;
  size_t most = MIN (in->cols, MAX (rows, 2) - 1);

  if (pca->dims == MT_AUTO) {
    *cols = rows ? MIN (AUTO_DIMS, most) : 0;
    return TRUE;
  }
  if (in->cols && (size_t) pca->dims > in->cols)
    return mt_refuse (error, "dims is %d, but the input has only %zu columns", pca->dims, in->cols);
  *cols = pca->dims;
  return TRUE;
}

static gboolean
pca_fit (const void *params, const MtTraining *training, MtState *state, GError **error)
{
  const MtMatrix *x = training->x;
  size_t dims = 0, p = x->cols;
  g_autofree double *mean = mt_column_means (x);
  g_autoptr (MtMatrix) centred = mt_matrix_new (x->rows, p);
  g_autoptr (MtMatrix) scatter = mt_matrix_new (p, p);
  g_autoptr (MtMatrix) axes = NULL;
  g_autofree float *values = g_new (float, p);
  double variance = 0;

  if (!pca_check (params, &training->shape, x->rows, &dims, error))
    return FALSE;
  for (size_t i = 0; i < x->rows; i++)
    for (size_t j = 0; j < p; j++)
      centred->row[i][j] = x->row[i][j] - mean[j];
  cblas_ssyrk (CblasColMajor, CblasLower, CblasNoTrans, p, x->rows, 1, centred->row[0], p, 0,
               scatter->row[0], p);
  if (LAPACKE_ssyevd (LAPACK_COL_MAJOR, 'V', 'L', p, scatter->row[0], p, values))
    return mt_fail (error, "the eigenvalues did not converge");
  axes = mt_matrix_new (dims, p);
  for (size_t j = 0; j < p; j++)
    variance += values[j] / x->rows;
  for (size_t k = 0; k < dims; k++)
    cblas_scopy (p, scatter->row[p - 1 - k], 1, axes->row[k], 1);
  projection_store (state, axes, mean, variance);
  return TRUE;
}

static const MtNodeClass pca_class = {
  .size = sizeof (MtNodeClass),
  .name = "pca",
  .kind = MT_REDUCER,
  .version = 1,
  .traits = MT_TAKES_DESCRIPTORS | MT_WANTS_STANDARD,
  .summary = "Principal component analysis of vectors or descriptors",
  .method = "The data were projected on their leading principal components (dimensions: {dims}).",
  .params = pca_params,
  .params_size = sizeof (Pca),
  .check = pca_check,
  .fit = pca_fit,
  .open = projection_open,
  .apply = projection_apply,
};

MT_PLUGIN_NODES (&pca_class);
