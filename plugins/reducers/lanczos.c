/* Block Lanczos with full reorthogonalisation (Golub and Underwood 1977). Its Krylov space grows
 * until every wanted Ritz pair has a small residual. The data is held twice in 16 bits, by rows
 * and by columns, so that both halves of a step are one narrow product. */
#include "reducers/lanczos.h"
#include "reducers/algebra.h"
#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

enum { BLOCK = 32, BAND = 256, TILE = 16 };

/* A residual's bound: a share of its own eigenvalue, and a share of the largest for rounding. */
#define TOLERANCE 0.02
#define ROUNDING 1e-4

/* Added to each new vector. It starts the space, and keeps it growing past the data's rank. */
#define NOISE 1e-4f

/* The centred matrix or its transpose, in bands of rows. */
typedef struct {
  const MtMatrix *x;
  const float *mean;
  gboolean transposed;
  size_t rows, n_bands;
  MtPanel **bands;
} Factor;

static MtMatrix *
centred_columns (const MtMatrix *x, const float *mean, size_t left)
{
  MtMatrix *columns = mt_matrix_new (MIN (BAND, x->cols - left), x->rows);

  for (size_t top = 0; top < x->rows; top += TILE) {
    MtMatrix part = mt_matrix_slice (x, top, TILE);
    float tile[TILE][BAND];

    for (size_t i = 0; i < part.rows; i++)
      for (size_t j = 0; j < columns->rows; j++)
        tile[i][j] = part.row[i][left + j] - mean[left + j];
    for (size_t j = 0; j < columns->rows; j++)
      for (size_t i = 0; i < part.rows; i++)
        columns->row[j][top + i] = tile[i][j];
  }
  return columns;
}

static MtMatrix *
centred_rows (const MtMatrix *x, const float *mean, size_t top)
{
  MtMatrix part = mt_matrix_slice (x, top, BAND);

  return mt_centred (&part, mean, NULL);
}

static void
pack_band (size_t index, void *data)
{
  Factor *factor = data;
  g_autoptr (MtMatrix) band =
      (factor->transposed ? centred_columns : centred_rows) (factor->x, factor->mean, index * BAND);

  factor->bands[index] = mt_panel_new (band, MT_NARROW);
}

static Factor
factor_new (const MtMatrix *x, const float *mean, gboolean transposed)
{
  Factor factor = { x, mean, transposed, .rows = transposed ? x->cols : x->rows };

  factor.n_bands = (factor.rows + BAND - 1) / BAND;
  factor.bands = g_new (MtPanel *, factor.n_bands);
  mt_parallel_for (factor.n_bands, pack_band, &factor);
  return factor;
}

static void
factor_clear (Factor *factor)
{
  for (size_t i = 0; i < factor->n_bands; i++)
    mt_panel_free (factor->bands[i]);
  g_free (factor->bands);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Factor, factor_clear)

typedef struct {
  const Factor *factor;
  const MtMatrix *in;
  MtMatrix *out;
} Mapping;

static void
map_band (size_t index, void *data)
{
  const Mapping *job = data;
  float *rows[BLOCK];

  for (size_t i = 0; i < BLOCK; i++)
    rows[i] = job->out->row[i] + index * BAND;
  mt_product (job->in, job->factor->bands[index], NULL,
              &(MtMatrix){ BLOCK, MIN (BAND, job->factor->rows - index * BAND), rows });
}

static void
factor_map (const Factor *factor, const MtMatrix *in, MtMatrix *out)
{
  mt_parallel_for (factor->n_bands, map_band, &(Mapping){ factor, in, out });
}

/* Orthonormal vectors and their images under the square, in matrices with room to grow. */
typedef struct {
  const Factor *first, *second;
  MtMatrix *basis, *images;
  size_t size;
} Krylov;

/* Makes @block orthonormal, and orthogonal to @basis. The second round mends the first's rounding.
 */
static void
orthonormalise (const MtMatrix *basis, MtMatrix *block)
{
  size_t n = block->cols;
  float reflectors[BLOCK];

  for (int round = 0; round < 2; round++) {
    if (basis->rows) {
      g_autoptr (MtMatrix) overlap = mt_multiply_transposed (block, basis);

      cblas_sgemm (CblasRowMajor, CblasNoTrans, CblasNoTrans, BLOCK, n, basis->rows, -1,
                   overlap->row[0], basis->rows, basis->row[0], n, 1, block->row[0], n);
    }
    LAPACKE_sgeqrf (LAPACK_COL_MAJOR, n, BLOCK, block->row[0], n, reflectors);
    LAPACKE_sorgqr (LAPACK_COL_MAJOR, n, BLOCK, BLOCK, block->row[0], n, reflectors);
  }
}

static void
add_block (Krylov *space)
{
  MtMatrix basis = mt_matrix_slice (space->basis, 0, space->size);
  MtMatrix block = mt_matrix_slice (space->basis, space->size, BLOCK);
  MtMatrix image = mt_matrix_slice (space->images, space->size, BLOCK);
  g_autoptr (MtMatrix) halfway = mt_matrix_new (BLOCK, space->first->rows);
  MtRandom random = mt_random_stream (0, space->size);
  float noise = NOISE / sqrtf (block.cols);

  if (space->size)
    memcpy (block.row[0], space->images->row[space->size - BLOCK],
            BLOCK * block.cols * sizeof (float));
  mt_normalise_rows (&block);
  for (size_t i = 0; i < BLOCK * block.cols; i++)
    block.row[0][i] += noise * (mt_random_uniform (&random) - 0.5);
  orthonormalise (&basis, &block);
  factor_map (space->first, &block, halfway);
  factor_map (space->second, halfway, &image);
  space->size += BLOCK;
}

static gboolean
converged (const MtMatrix *vectors, MtMatrix *images, const float *values)
{
  for (size_t k = 0; k < vectors->rows; k++) {
    cblas_saxpy (images->cols, -values[k], vectors->row[k], 1, images->row[k], 1);
    if (cblas_snrm2 (images->cols, images->row[k], 1) >
        TOLERANCE * values[k] + ROUNDING * values[0])
      return FALSE;
  }
  return TRUE;
}

/* The best @count eigenvectors that the space holds. */
static MtMatrix *
ritz_vectors (const Krylov *space, size_t count, float **values, gboolean *good, GError **error)
{
  MtMatrix basis = mt_matrix_slice (space->basis, 0, space->size);
  MtMatrix images = mt_matrix_slice (space->images, 0, space->size);
  g_autoptr (MtMatrix) small = mt_multiply_transposed (&basis, &images);

  /* Averaging, unlike reading one triangle, keeps rounding out of the small eigenvalues. */
  for (size_t i = 0; i < space->size; i++)
    for (size_t j = 0; j < i; j++)
      small->row[i][j] = (small->row[i][j] + small->row[j][i]) / 2;
  g_free (*values);
  *values = mt_eigen (small, error);
  if (!*values)
    return NULL;

  MtMatrix leading = mt_matrix_slice (small, 0, count);
  MtMatrix *vectors = mt_multiply (&leading, &basis);
  g_autoptr (MtMatrix) mapped = mt_multiply (&leading, &images);

  *good = converged (vectors, mapped, *values);
  return vectors;
}

MtMatrix *
mt_lanczos (const MtMatrix *x, const float *mean, gboolean of_rows, size_t count, float **values,
            GError **error)
{
  g_auto (Factor) first = factor_new (x, mean, of_rows);
  g_auto (Factor) second = factor_new (x, mean, !of_rows);
  /* Only a flat spectrum fills all the room, and then its axes are as good as each other. */
  size_t room = MIN (second.rows, 4 * count + 16 * BLOCK) / BLOCK * BLOCK;
  g_autoptr (MtMatrix) basis = mt_matrix_new (room, second.rows);
  g_autoptr (MtMatrix) images = mt_matrix_new (room, second.rows);
  Krylov space = { &first, &second, basis, images, 0 };

  *values = NULL;
  for (size_t goal = 2 * count + 3 * BLOCK;; goal = space.size + space.size / 4) {
    gboolean good = FALSE;

    while (space.size < MIN (goal, room))
      add_block (&space);

    MtMatrix *vectors = ritz_vectors (&space, count, values, &good, error);

    if (!vectors || good || space.size == room)
      return vectors;
    mt_matrix_free (vectors);
  }
}
