/* Linear discriminant analysis (Fisher 1936; Rao 1948), with a ridge that keeps it stable when
 * columns outnumber rows. Its axes have unit length, the most discriminating first. */
#include "reducers/algebra.h"
#include "reducers/components.h"
#include "reducers/discriminant.h"
#include "reducers/projection.h"

static gboolean
lda_check (const void *params, const MtShape *in, size_t rows, size_t *cols, GError **error)
{
  *cols = mt_components_limit (in->classes, in->cols);
  return TRUE;
}

static MtMatrix *
axes_of_wide_rows (const MtTraining *training, const MtSpread *spread, size_t dims, GError **error)
{
  size_t rows = training->rows;
  g_autoptr (GBytes) shared = mt_share_gram (training);
  g_autoptr (MtMatrix) gram = mt_matrix_wrap (g_bytes_get_data (shared, NULL), rows, rows);
  g_autoptr (MtMatrix) weights =
      mt_discriminants_of_gram (gram, mt_components_limit (rows, training->x->cols),
                                training->labels, training->shape.classes, dims, error);

  return weights ? mt_mix_centred (weights, training->x, spread->mean) : NULL;
}

static gboolean
lda_fit (const void *params, const MtTraining *training, MtState *state, GError **error)
{
  size_t dims = mt_components_limit (training->shape.classes, training->x->cols);
  g_autoptr (GBytes) shared = mt_finite_spread (training, error);

  if (!shared)
    return FALSE;

  const MtSpread *spread = g_bytes_get_data (shared, NULL);
  g_autoptr (MtMatrix) axes = training->rows <= training->x->cols
                                  ? axes_of_wide_rows (training, spread, dims, error)
                                  : mt_discriminants_of_columns (training, spread, dims, error);

  if (!axes)
    return FALSE;
  mt_projection_store (state, axes, spread);
  return TRUE;
}

static const MtNodeClass lda_class = {
  .size = sizeof (MtNodeClass),
  .name = "lda",
  .kind = MT_REDUCER,
  .version = 1,
  .traits = MT_USES_LABELS | MT_WANTS_STANDARD | MT_SHOWS_SPACE,
  .summary = "Linear discriminant analysis: one column fewer than there are classes",
  .method = "Vectors were reduced by linear discriminant analysis, with a ridge of 1% of the mean "
            "eigenvalue of the total scatter.",
  .citation = "Fisher RA (1936). The use of multiple measurements in taxonomic problems. Annals "
              "of Eugenics 7(2), 179-188.",
  .check = lda_check,
  .fit = lda_fit,
  .open = mt_projection_open,
  .apply = mt_projection_apply,
};

MT_PLUGIN_NODES (&lda_class);
