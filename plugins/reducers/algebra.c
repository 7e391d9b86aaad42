#include "reducers/algebra.h"
#include <cblas.h>
#include <float.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

/* Fixed cuts, so that BLAS gives the same bits on any number of threads. */
enum { BAND_COLS = 512, BAND_ROWS = 256, SCATTER_ROWS = 1024 };

MtMatrix *
mt_copy (const MtMatrix *from)
{
  MtMatrix *copy = mt_matrix_new (from->rows, from->cols);

  for (size_t i = 0; i < from->rows; i++)
    memcpy (copy->row[i], from->row[i], from->cols * sizeof (float));
  return copy;
}

static MtMatrix *
multiply (const MtMatrix *a, const MtMatrix *b, gboolean transposed)
{
  MtMatrix *out = mt_matrix_new (a->rows, transposed ? b->rows : b->cols);

  cblas_sgemm (CblasRowMajor, CblasNoTrans, transposed ? CblasTrans : CblasNoTrans, out->rows,
               out->cols, a->cols, 1, a->row[0], a->cols, b->row[0], b->cols, 0, out->row[0],
               out->cols);
  return out;
}

MtMatrix *
mt_multiply (const MtMatrix *a, const MtMatrix *b)
{
  return multiply (a, b, FALSE);
}

MtMatrix *
mt_multiply_transposed (const MtMatrix *a, const MtMatrix *b)
{
  return multiply (a, b, TRUE);
}

typedef struct {
  const MtMatrix *weights, *x;
  const float *mean;
  MtMatrix *out;
} Mixing;

static void
mix_band (size_t index, void *data)
{
  const Mixing *job = data;
  size_t left = index * BAND_COLS, cols = MIN (BAND_COLS, job->x->cols - left);
  g_autofree float *centred = mt_alloc (BAND_ROWS * cols, sizeof (float));

  for (size_t top = 0; top < job->x->rows; top += BAND_ROWS) {
    MtMatrix part = mt_matrix_slice (job->x, top, BAND_ROWS);

    for (size_t i = 0; i < part.rows; i++)
      for (size_t j = 0; j < cols; j++)
        centred[i * cols + j] = part.row[i][left + j] - job->mean[left + j];
    cblas_sgemm (CblasRowMajor, CblasNoTrans, CblasNoTrans, job->out->rows, cols, part.rows, 1,
                 job->weights->row[0] + top, job->weights->cols, centred, cols, 1,
                 job->out->row[0] + left, job->out->cols);
  }
}

MtMatrix *
mt_mix_centred (const MtMatrix *weights, const MtMatrix *x, const float *mean)
{
  Mixing job = { weights, x, mean, mt_matrix_new (weights->rows, x->cols) };

  mt_parallel_for ((x->cols + BAND_COLS - 1) / BAND_COLS, mix_band, &job);
  return job.out;
}

typedef struct {
  const MtMatrix *centred;
  MtMatrix *sum;
} Scattering;

static void
scatter_band (size_t index, void *data)
{
  const Scattering *job = data;
  const float *x = job->centred->row[0];
  size_t n = job->centred->rows, p = job->centred->cols;
  size_t left = index * BAND_COLS, cols = MIN (BAND_COLS, p - left), below = left + cols;

  cblas_ssyrk (CblasRowMajor, CblasLower, CblasTrans, cols, n, 1, x + left, p, 1,
               job->sum->row[left] + left, p);
  if (below < p)
    cblas_sgemm (CblasRowMajor, CblasTrans, CblasNoTrans, p - below, cols, n, 1, x + below, p,
                 x + left, p, 1, job->sum->row[below] + left, p);
}

MtMatrix *
mt_scatter (const MtMatrix *x, const float *mean)
{
  MtMatrix *sum = mt_matrix_new (x->cols, x->cols);

  for (size_t top = 0; top < x->rows; top += SCATTER_ROWS) {
    MtMatrix part = mt_matrix_slice (x, top, SCATTER_ROWS);
    g_autoptr (MtMatrix) centred = mt_centred (&part, mean, NULL);

    mt_parallel_for ((x->cols + BAND_COLS - 1) / BAND_COLS, scatter_band,
                     &(Scattering){ centred, sum });
  }
  return sum;
}

MtMatrix *
mt_gram_copy (const MtTraining *training)
{
  g_autoptr (GBytes) shared = mt_share_gram (training);
  g_autoptr (MtMatrix) gram =
      mt_matrix_wrap (g_bytes_get_data (shared, NULL), training->rows, training->rows);

  return mt_copy (gram);
}

float *
mt_eigen (MtMatrix *symmetric, GError **error)
{
  size_t n = symmetric->rows;
  g_autofree float *values = g_new (float, n);

  /* LAPACK's columns are our rows, and its eigenvalues ascend. */
  if (LAPACKE_ssyevd (LAPACK_COL_MAJOR, 'V', 'U', n, symmetric->row[0], n, values) != 0) {
    mt_fail (error, "LAPACK found no eigenvalues for a matrix of %zu rows", n);
    return NULL;
  }
  for (size_t i = 0, j = n - 1; i < j; i++, j--) {
    cblas_sswap (1, values + i, 1, values + j, 1);
    cblas_sswap (n, symmetric->row[i], 1, symmetric->row[j], 1);
  }
  return g_steal_pointer (&values);
}

void
mt_normalise_rows (MtMatrix *rows)
{
  for (size_t i = 0; i < rows->rows; i++) {
    double length = sqrt (cblas_dsdot (rows->cols, rows->row[i], 1, rows->row[i], 1));

    if (length > FLT_MIN)
      cblas_sscal (rows->cols, 1 / length, rows->row[i], 1);
  }
}

void
mt_orient_rows (MtMatrix *rows)
{
  for (size_t i = 0; i < rows->rows; i++)
    if (rows->row[i][cblas_isamax (rows->cols, rows->row[i], 1)] < 0)
      cblas_sscal (rows->cols, -1, rows->row[i], 1);
}

GBytes *
mt_finite_spread (const MtTraining *training, GError **error)
{
  g_autoptr (GBytes) bytes = mt_share_spread (training);
  const MtSpread *spread = g_bytes_get_data (bytes, NULL);

  if (spread->variance * (double) training->rows < 1e-3 * FLT_MAX)
    return g_steal_pointer (&bytes);
  mt_refuse (error, "the values are too large to square in single precision; scale them down, or "
                    "put standardize before this step");
  return NULL;
}
