#include "reducers/projection.h"
#include "common/product.h"
#include <string.h>

/* Rounding grows with the length of a row. Past this ratio of the mean's squared length to the
 * variance, rows are centred before the product and not by its bias. */
#define FAR_FROM_ZERO 16

typedef struct {
  MtPanel *axes;
  const float *origin; /* or NULL for 0 */
  const float *bias;
} Projection;

void
projection_store (MtState *state, const MtMatrix *axes, const double *mean, double variance)
{
  float *stored = mt_state_add (state, "axes", MT_FLOAT, axes->rows, axes->cols);
  float *bias = mt_state_add (state, "bias", MT_FLOAT, 1, axes->rows);
  g_autofree double *rest = g_memdup2 (mean, axes->cols * sizeof (double));
  double offset = 0;

  for (size_t j = 0; j < axes->cols; j++)
    offset += mean[j] * mean[j];
  if (offset > FAR_FROM_ZERO * variance) {
    float *origin = mt_state_add (state, "origin", MT_FLOAT, 1, axes->cols);

    for (size_t j = 0; j < axes->cols; j++) {
      origin[j] = mean[j];
      rest[j] -= origin[j];
    }
  }
  for (size_t k = 0; k < axes->rows; k++) {
    double sum = 0;

    memcpy (stored + k * axes->cols, axes->row[k], axes->cols * sizeof (float));
    for (size_t j = 0; j < axes->cols; j++)
      sum += axes->row[k][j] * rest[j];
    bias[k] = -sum;
  }
}

static void
projection_free (void *data)
{
  Projection *projection = data;

  mt_panel_free (projection->axes);
  g_free (projection);
}

gboolean
projection_open (MtNode *node, GError **error)
{
  const MtArray *stored = mt_state_get (node->state, "axes");
  const MtArray *origin = mt_state_get (node->state, "origin");
  g_autoptr (MtMatrix) axes = mt_matrix_wrap (stored->data, stored->rows, stored->cols);
  Projection *projection = g_new (Projection, 1);

  projection->axes = mt_panel_new (axes, node->in.flow == MT_DESCRIPTORS ? MT_NARROW : MT_FULL);
  projection->origin = origin ? origin->data : NULL;
  projection->bias = mt_state_get (node->state, "bias")->data;
  node->cols = axes->rows;
  node->prepared = projection;
  node->free_prepared = projection_free;
  return TRUE;
}

gboolean
projection_apply (const MtNode *node, const MtMatrix *in, MtMatrix *out, GError **error)
{
  const Projection *projection = node->prepared;
  g_autoptr (MtMatrix) centred = NULL;

  if (projection->origin) {
    centred = mt_matrix_new (in->rows, in->cols);
    for (size_t i = 0; i < in->rows; i++)
      for (size_t j = 0; j < in->cols; j++)
        centred->row[i][j] = in->row[i][j] - projection->origin[j];
  }
  mt_product (centred ? centred : in, projection->axes, projection->bias, out);
  return TRUE;
}
