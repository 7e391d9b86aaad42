/* Principal component analysis (Hotelling 1933): the centred rows' leading axes of variance,
 * unwhitened. Columns past the rank of the training rows are 0. */
#include "reducers/algebra.h"
#include "reducers/components.h"
#include "reducers/projection.h"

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

  if (pca->dims == MT_AUTO) {
    *cols = MIN (AUTO_DIMS, mt_components_limit (rows, in->cols));
    return TRUE;
  }
  *cols = pca->dims;
  return mt_components_check (pca->dims, rows, in->cols, error);
}

static gboolean
pca_fit (const void *params, const MtTraining *training, MtState *state, GError **error)
{
  size_t dims = 0;

  if (!pca_check (params, &training->shape, training->rows, &dims, error))
    return FALSE;

  g_autoptr (GBytes) shared = mt_finite_spread (training, error);

  if (!shared)
    return FALSE;

  const MtSpread *spread = g_bytes_get_data (shared, NULL);
  g_autoptr (MtComponents) components = mt_components_new (training, spread, dims, error);

  if (!components)
    return FALSE;

  g_autoptr (MtMatrix) axes = mt_components_axes (components, NULL, dims);

  mt_normalise_rows (axes);
  mt_projection_store (state, axes, spread);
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
  .open = mt_projection_open,
  .apply = mt_projection_apply,
};

MT_PLUGIN_NODES (&pca_class);
