#include "reducers/projection.h"
#include <cblas.h>
#include <string.h>

/* Rounding grows with the length of a row. Past this ratio of the mean's squared length to the
 * variance, rows are centred before the product and not by its bias. */
#define FAR_FROM_ZERO 16

struct MtProjection {
  MtPanel *axes;
  const float *origin, *bias; /* one of them is NULL */
};

void
mt_projection_store (MtState *state, const MtMatrix *axes, const MtSpread *spread)
{
  size_t cols = axes->cols;
  float *stored = mt_state_add (state, "axes", MT_FLOAT, axes->rows, cols);

  for (size_t k = 0; k < axes->rows; k++)
    memcpy (stored + k * cols, axes->row[k], cols * sizeof (float));
  if (cblas_dsdot (cols, spread->mean, 1, spread->mean, 1) > FAR_FROM_ZERO * spread->variance)
    memcpy (mt_state_add (state, "origin", MT_FLOAT, 1, cols), spread->mean, cols * sizeof (float));
  else
    cblas_sgemv (CblasRowMajor, CblasNoTrans, axes->rows, cols, -1, stored, cols, spread->mean, 1,
                 0, mt_state_add (state, "bias", MT_FLOAT, 1, axes->rows), 1);
}

MtProjection *
mt_projection_new (const MtState *state, MtPrecision precision)
{
  const MtArray *stored = mt_state_get (state, "axes");
  const MtArray *origin = mt_state_get (state, "origin");
  g_autoptr (MtMatrix) axes = mt_matrix_wrap (stored->data, stored->rows, stored->cols);
  MtProjection *projection = g_new0 (MtProjection, 1);

  projection->axes = mt_panel_new (axes, precision);
  if (origin)
    projection->origin = origin->data;
  else
    projection->bias = mt_state_get (state, "bias")->data;
  return projection;
}

void
mt_projection_map (const MtProjection *projection, const MtMatrix *in, MtMatrix *out)
{
  g_autoptr (MtMatrix) centred =
      projection->origin ? mt_centred (in, projection->origin, NULL) : NULL;

  mt_product (centred ? centred : in, projection->axes, projection->bias, out);
}

void
mt_projection_free (MtProjection *projection)
{
  mt_panel_free (projection->axes);
  g_free (projection);
}

gboolean
mt_projection_check (const MtState *state, size_t cols, GError **error)
{
  const MtArray *axes = mt_state_expect (state, "axes", MT_FLOAT, 0, cols, error);

  return axes && (mt_state_get (state, "origin")
                      ? mt_state_expect (state, "origin", MT_FLOAT, 1, cols, error)
                      : mt_state_expect (state, "bias", MT_FLOAT, 1, axes->rows, error));
}

gboolean
mt_projection_open (MtNode *node, GError **error)
{
  if (!mt_projection_check (node->state, node->in.cols, error))
    return FALSE;
  node->cols = mt_state_get (node->state, "axes")->rows;
  node->prepared =
      mt_projection_new (node->state, node->in.flow == MT_DESCRIPTORS ? MT_NARROW : MT_FULL);
  node->free_prepared = (GDestroyNotify) mt_projection_free;
  return TRUE;
}

gboolean
mt_projection_apply (const MtNode *node, const MtMatrix *in, MtMatrix *out, GError **error)
{
  mt_projection_map (node->prepared, in, out);
  return TRUE;
}
