/* Works on the smaller square of the centred rows X. With fewer rows than columns,
 * X X' = P diag(g) P' gives the coordinates P diag(g)^1/2 and the axes X' P diag(g)^-1/2. */
#include "reducers/components.h"
#include "reducers/algebra.h"
#include "reducers/lanczos.h"
#include <cblas.h>
#include <float.h>
#include <math.h>

/* A square up to this side, or up to four times the components wanted, is decomposed whole. */
enum { WHOLE_SIDE = 512 };

/* Below this share of the largest, an eigenvalue is single precision's rounding. */
#define NEGLIGIBLE 1e-6

typedef struct {
  MtMatrix *vectors;
  float *values;
  GError *error;
} Eigen;

typedef struct {
  const MtTraining *training;
  const float *mean;
  size_t leading; /* or 0 for all */
} Request;

static gboolean
is_wide (const MtMatrix *x)
{
  return x->rows < x->cols;
}

size_t
mt_components_limit (size_t rows, size_t cols)
{
  return MIN (cols, rows ? MAX (rows - 1, 1) : 0);
}

gboolean
mt_components_check (size_t dims, size_t rows, size_t cols, GError **error)
{
  if (cols && dims > cols && (!rows || rows > cols))
    return mt_refuse (error, "dims is %zu, but the input has %zu columns; use at most %zu, or auto",
                      dims, cols, cols);
  if (rows && dims > mt_components_limit (rows, dims))
    return mt_refuse (error,
                      "dims is %zu, but there are %zu training rows; use at most %zu, or auto",
                      dims, rows, mt_components_limit (rows, dims));
  return TRUE;
}

static void
eigen_free (void *data)
{
  Eigen *eigen = data;

  mt_matrix_free (eigen->vectors);
  g_free (eigen->values);
  g_clear_error (&eigen->error);
  g_free (eigen);
}

static GBytes *
make_eigen (const MtMatrix *x, void *data)
{
  const Request *request = data;
  Eigen *eigen = g_new0 (Eigen, 1);

  if (request->leading) {
    eigen->vectors =
        mt_lanczos (x, request->mean, is_wide (x), request->leading, &eigen->values, &eigen->error);
  } else {
    eigen->vectors = is_wide (x) ? mt_gram_copy (request->training) : mt_scatter (x, request->mean);
    eigen->values = mt_eigen (eigen->vectors, &eigen->error);
  }
  return g_bytes_new_with_free_func (eigen, sizeof *eigen, eigen_free, eigen);
}

MtComponents *
mt_components_new (const MtTraining *training, const MtSpread *spread, size_t count, GError **error)
{
  const MtMatrix *x = training->x;
  gboolean whole = MIN (x->rows, x->cols) <= MAX (WHOLE_SIDE, 4 * count);
  Request request = { training, spread->mean, whole ? 0 : count };
  g_autofree char *key = g_strdup_printf ("principal components %zu", request.leading);
  g_autoptr (GBytes) shared = mt_training_share (training, key, make_eigen, &request);
  const Eigen *eigen = g_bytes_get_data (shared, NULL);
  size_t found = 0;

  if (eigen->error) {
    g_propagate_error (error, g_error_copy (eigen->error));
    return NULL;
  }
  while (found < MIN (count, mt_components_limit (x->rows, x->cols)) &&
         eigen->values[found] > MAX (NEGLIGIBLE * eigen->values[0], FLT_MIN / NEGLIGIBLE))
    found++;

  MtComponents components = { found,
                              eigen->values,
                              x,
                              spread,
                              mt_matrix_slice (eigen->vectors, 0, found),
                              g_bytes_ref (shared) };

  return g_memdup2 (&components, sizeof components);
}

void
mt_components_free (MtComponents *components)
{
  g_bytes_unref (components->shared);
  g_free (components);
}

MtMatrix *
mt_components_scores (const MtComponents *components)
{
  const MtMatrix *x = components->x, *vectors = &components->vectors;
  MtMatrix *scores = mt_matrix_new (x->rows, components->count);

  if (is_wide (x)) {
    for (size_t k = 0; k < components->count; k++)
      cblas_saxpy (x->rows, sqrtf (components->sums[k]), vectors->row[k], 1, scores->row[0] + k,
                   components->count);
    return scores;
  }

  g_autoptr (MtPanel) axes = mt_panel_new (vectors, MT_FULL);

  for (size_t top = 0; top < x->rows; top += MT_BLOCK_ROWS) {
    MtMatrix in = mt_matrix_slice (x, top, MT_BLOCK_ROWS);
    MtMatrix out = mt_matrix_slice (scores, top, MT_BLOCK_ROWS);
    g_autoptr (MtMatrix) centred = mt_centred (&in, components->spread->mean, NULL);

    mt_product (centred, axes, NULL, &out);
  }
  return scores;
}

MtMatrix *
mt_components_axes (const MtComponents *components, const MtMatrix *mix, size_t dims)
{
  gboolean wide = is_wide (components->x);
  size_t side = components->vectors.cols;
  g_autoptr (MtMatrix) units = mt_matrix_new (mix ? components->count : dims, side);
  g_autoptr (MtMatrix) mixed = NULL;

  for (size_t k = 0; k < components->count; k++)
    cblas_saxpy (side, wide ? 1 / sqrtf (components->sums[k]) : 1, components->vectors.row[k], 1,
                 units->row[k], 1);
  if (mix) {
    mixed = mt_matrix_new (dims, side);
    cblas_sgemm (CblasRowMajor, CblasNoTrans, CblasNoTrans, mix->rows, side, mix->cols, 1,
                 mix->row[0], mix->cols, units->row[0], side, 0, mixed->row[0], side);
  } else {
    mixed = g_steal_pointer (&units);
  }

  MtMatrix *axes = wide ? mt_mix_centred (mixed, components->x, components->spread->mean)
                        : g_steal_pointer (&mixed);

  mt_orient_rows (axes);
  return axes;
}
