/* Unsupervised discriminative feature selection (Yang et al. 2011). It seeks the few directions W
 * that best keep each row's neighbourhood apart, trace (W' M W) with M = X' L X, while a penalty
 * on the lengths of W's rows leaves few columns in use. */
#include "selectors/unlabelled.h"
#include <cblas.h>
#include <lapacke.h>
#include <math.h>

enum { MOST_ROUNDS = 50, DEPTH = 6 };

#define SETTLED 1e-5
#define SHORTEST_ROW 1e-8

typedef struct {
  int neighbours, clusters;
  double lambda, gamma;
} Udfs;

static const MtParam params[] = {
  { MT_INT (Udfs, neighbours), "5", .min = 1, .max = 100,
    .help = "Nearest rows in a neighbourhood, or all if they are fewer" },
  { MT_INT (Udfs, clusters), "5", .min = 1, .max = 1000,
    .help = "Directions to seek, or all if the columns are fewer" },
  { MT_REAL (Udfs, lambda), "0.1", .min = 1e-6, .max = 1e9,
    .help = "Ridge within a neighbourhood" },
  { MT_REAL (Udfs, gamma), "0.1", .min = 1e-6, .max = 1e9,
    .help = "Penalty on the columns in use" },
  { 0 },
};

/* Adds (Z Z' + lambda I)^-1 Z to the @members' rows of @out, where Z is those rows of @x, centred.
 */
static void
add_neighbourhood (const double *x, size_t cols, const guint32 *members, size_t count,
                   double lambda, double *out)
{
  g_autofree double *z = g_new (double, count *cols), *mean = g_new0 (double, cols);
  g_autofree double *gram = g_new0 (double, count *count);

  for (size_t m = 0; m < count; m++)
    cblas_daxpy (cols, 1 / (double) count, x + members[m] * cols, 1, mean, 1);
  for (size_t m = 0; m < count; m++) {
    gram[m * count + m] = lambda;
    for (size_t j = 0; j < cols; j++)
      z[m * cols + j] = x[members[m] * cols + j] - mean[j];
  }
  cblas_dgemm (CblasRowMajor, CblasNoTrans, CblasTrans, count, count, cols, 1, z, cols, z, cols, 1,
               gram, count);
  LAPACKE_dpotrf_work (LAPACK_COL_MAJOR, 'U', count, gram, count);
  LAPACKE_dpotri_work (LAPACK_COL_MAJOR, 'U', count, gram, count);
  for (size_t m = 0; m < count; m++)
    for (size_t other = 0; other < count; other++)
      cblas_daxpy (cols, gram[MAX (m, other) * count + MIN (m, other)], z + other * cols, 1,
                   out + members[m] * cols, 1);
}

/* L X */
static double *
local_terms (const Udfs *udfs, const MtVarying *varying, const double *x)
{
  size_t k = MIN ((size_t) udfs->neighbours, varying->rows - 1);
  g_autofree MtNeighbour *neighbours = mt_varying_neighbours (varying, k);
  g_autofree guint32 *members = g_new (guint32, k + 1);
  double *terms = mt_alloc0 (varying->rows * varying->cols, sizeof (double));

  for (size_t i = 0; i < varying->rows; i++) {
    members[k] = i;
    for (size_t m = 0; m < k; m++)
      members[m] = neighbours[i * k + m].row;
    add_neighbourhood (x, varying->cols, members, k + 1, udfs->lambda, terms);
  }
  return terms;
}

/* (M + diag (penalties))^-1, whose leading eigenvectors are the wanted ones. With more columns than
 * rows M is never formed: by Woodbury's identity, with E the inverse penalties and Y = L X, it is
 * E - E X' (I + Y E X')^-1 Y E. */
typedef struct {
  size_t rows, cols, side;
  const double *x, *y;
  double *m; /* NULL for the latter */
  double *penalties, *factor;
  lapack_int *pivots;
} Inverse;

static void
factorise (const Inverse *inverse)
{
  size_t side = inverse->side, cols = inverse->cols;

  if (inverse->m) {
    memcpy (inverse->factor, inverse->m, side * side * sizeof (double));
  } else {
    g_autofree double *scaled = g_new (double, side *cols);

    for (size_t i = 0; i < side; i++)
      for (size_t j = 0; j < cols; j++)
        scaled[i * cols + j] = inverse->x[i * cols + j] / inverse->penalties[j];
    cblas_dgemm (CblasRowMajor, CblasNoTrans, CblasTrans, side, side, cols, 1, scaled, cols,
                 inverse->y, cols, 0, inverse->factor, side);
  }
  for (size_t i = 0; i < side; i++)
    inverse->factor[i * side + i] += inverse->m ? inverse->penalties[i] : 1;
  LAPACKE_dgetrf_work (LAPACK_COL_MAJOR, side, side, inverse->factor, side, inverse->pivots);
}

static void
solve (const Inverse *inverse, double *vectors, size_t count)
{
  LAPACKE_dgetrs_work (LAPACK_COL_MAJOR, 'N', inverse->side, count, inverse->factor, inverse->side,
                       inverse->pivots, vectors, inverse->side);
}

static void
apply_inverse (const double *in, double *out, size_t count, const void *data)
{
  const Inverse *inverse = data;
  size_t rows = inverse->rows, cols = inverse->cols;

  if (inverse->m) {
    solve (inverse, memcpy (out, in, count * cols * sizeof *out), count);
    return;
  }
  g_autofree double *mix = g_new (double, count *rows);

  for (size_t i = 0; i < count * cols; i++)
    out[i] = in[i] / inverse->penalties[i % cols];
  cblas_dgemm (CblasRowMajor, CblasNoTrans, CblasTrans, count, rows, cols, 1, out, cols, inverse->y,
               cols, 0, mix, rows);
  solve (inverse, mix, count);
  cblas_dgemm (CblasRowMajor, CblasNoTrans, CblasNoTrans, count, cols, rows, 1, mix, rows,
               inverse->x, cols, 0, out, cols);
  for (size_t i = 0; i < count * cols; i++)
    out[i] = (in[i] - out[i]) / inverse->penalties[i % cols];
}

/* trace (W' M W) */
static double
local_scatter (const Inverse *inverse, const double *w, size_t count)
{
  size_t side = inverse->side, cols = inverse->cols;
  g_autofree double *first = g_new (double, 2 * count * side);
  double *second = first + count * side;

  cblas_dgemm (CblasRowMajor, CblasNoTrans, CblasTrans, count, side, cols, 1, w, cols,
               inverse->m ? inverse->m : inverse->y, cols, 0, first, side);
  if (!inverse->m)
    cblas_dgemm (CblasRowMajor, CblasNoTrans, CblasTrans, count, side, cols, 1, w, cols, inverse->x,
                 cols, 0, second, side);
  return cblas_ddot (count * side, first, 1, inverse->m ? w : second, 1);
}

/* Returns the lengths of W's rows. */
static double *
reweigh (const Udfs *udfs, const Inverse *inverse)
{
  size_t cols = inverse->cols, count = MIN ((size_t) udfs->clusters, cols);
  g_autofree double *w = mt_random_vectors (count, cols);
  double *lengths = g_new (double, cols), before = INFINITY;

  for (size_t j = 0; j < cols; j++)
    inverse->penalties[j] = udfs->gamma;
  for (int round = 0; round < MOST_ROUNDS; round++) {
    factorise (inverse);
    mt_leading_eigenvectors (&(MtOperator){ cols, apply_inverse, inverse }, w, count, DEPTH);
    double objective = local_scatter (inverse, w, count);

    for (size_t j = 0; j < cols; j++) {
      lengths[j] = cblas_dnrm2 (count, w + j, cols);
      objective += udfs->gamma * lengths[j];
      inverse->penalties[j] = udfs->gamma / (2 * MAX (lengths[j], SHORTEST_ROW));
    }
    if (fabs (objective - before) < SETTLED * objective)
      break;
    before = objective;
  }
  return lengths;
}

static double *
score (const Udfs *udfs, const MtVarying *varying)
{
  size_t rows = varying->rows, cols = varying->cols, side = MIN (rows, cols);
  g_autofree double *x = mt_varying_doubles (varying), *y = local_terms (udfs, varying, x);
  g_autofree double *m = cols <= rows ? mt_alloc (cols * cols, sizeof (double)) : NULL;
  g_autofree double *penalties = g_new (double, cols),
                    *factor = mt_alloc (side * side, sizeof (double));
  g_autofree lapack_int *pivots = g_new (lapack_int, side);

  if (m)
    cblas_dgemm (CblasRowMajor, CblasTrans, CblasNoTrans, cols, cols, rows, 1, x, cols, y, cols, 0,
                 m, cols);
  return reweigh (udfs, &(Inverse){ rows, cols, side, x, y, m, penalties, factor, pivots });
}

static gboolean
udfs_fit (const void *parameters, const MtTraining *training, MtState *state, GError **error)
{
  g_autoptr (MtVarying) varying = mt_varying_new (training->x);
  g_autofree double *scores = varying->cols ? score (parameters, varying) : NULL;

  mt_varying_rank (varying, scores, NULL, state);
  return TRUE;
}

static const MtNodeClass udfs_class = {
  .size = sizeof (MtNodeClass),
  .name = "udfs",
  .kind = MT_SELECTOR,
  .version = 1,
  .summary = "Unsupervised discriminative feature selection",
  .method = "Features were ranked without labels by unsupervised discriminative feature selection "
            "({neighbours} neighbours, {clusters} clusters; kept: {keep}).",
  .citation = "Yang Y, Shen HT, Ma Z, Huang Z, Zhou X (2011). l2,1-norm regularized discriminative "
              "feature selection for unsupervised learning. IJCAI, 1589-1594.",
  .params = params,
  .params_size = sizeof (Udfs),
  .check = mt_check_square,
  .fit = udfs_fit,
};

MT_PLUGIN_NODES (&udfs_class);
