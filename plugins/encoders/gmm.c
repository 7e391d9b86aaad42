/* A mixture of diagonal Gaussians by expectation-maximisation (Dempster, Laird and Rubin 1977),
 * started from k-means. */
#include "encoders/gmm.h"
#include "encoders/kmeans.h"
#include "encoders/scoring.h"
#include <math.h>
#include <string.h>

enum {
  MOST_ITERATIONS = 100,
  MOST_CHUNKS = 16, /* each has sums of its own */
};

/* The relative change in log-likelihood at which to stop. */
#define TOLERANCE 1e-5

/* As a share of the largest variance of a dimension. Blank regions give many equal descriptors, on
 * which a mode would otherwise collapse. */
#define VARIANCE_FLOOR 1e-4

/* Smaller posteriors are left out. */
#define CUTOFF 1e-4f

typedef struct {
  const MtMatrix *x;
  size_t modes, dims;
  float *weights, *means, *variances;
  double floor;
  MtRandom random;
} Fit;

static double
variance_floor (const MtGaussians *clusters)
{
  double largest = 0, mean;

  for (size_t d = 0; d < clusters->dims; d++)
    largest = fmax (largest, mt_gaussians_variance (clusters, d, &mean));
  return largest > 0 ? fmax (VARIANCE_FLOOR * largest, G_MINFLOAT) : 1;
}

static void
start_from_clusters (Fit *fit, const MtGaussians *gaussians, const guint32 *owner)
{
  size_t dims = fit->dims;
  g_autofree size_t *sizes = g_new0 (size_t, fit->modes);
  g_autofree double *within = g_new0 (double, fit->modes *dims);

  for (size_t i = 0; i < fit->x->rows; i++) {
    sizes[owner[i]]++;
    for (size_t d = 0; d < dims; d++) {
      double gap = fit->x->row[i][d] - fit->means[owner[i] * dims + d];

      within[owner[i] * dims + d] += gap * gap;
    }
  }
  for (size_t k = 0; k < fit->modes; k++) {
    fit->weights[k] = (float) sizes[k] / (float) fit->x->rows;
    for (size_t d = 0; d < dims; d++)
      fit->variances[k * dims + d] = (float) (within[k * dims + d] / (double) sizes[k]);
  }
  fit->floor = variance_floor (gaussians);
  for (size_t at = 0; at < fit->modes * dims; at++)
    fit->variances[at] = (float) MAX (fit->variances[at], fit->floor);
}

typedef struct {
  const MtMatrix *x;
  const MtMixture *mixture;
  size_t chunk_rows;
  size_t length; /* of a chunk's sums: its moments, then its log-likelihood */
  double *sums;
} Expectation;

static void
expect_chunk (size_t index, void *data)
{
  const Expectation *step = data;
  MtMatrix chunk = mt_matrix_slice (step->x, index * step->chunk_rows, step->chunk_rows);
  double *sums = memset (step->sums + index * step->length, 0, step->length * sizeof (double));

  MT_CALL (mt_mixture_add) (step->mixture, &chunk, CUTOFF, sums, sums + step->length - 1);
}

/* Returns the moments of all rows, to be freed. */
static double *
expect (const MtMatrix *x, const MtMixture *mixture, double *likelihood)
{
  size_t chunk_rows = (x->rows / MOST_CHUNKS / MT_BLOCK_ROWS + 1) * MT_BLOCK_ROWS;
  size_t chunks = (x->rows + chunk_rows - 1) / chunk_rows;
  size_t length = mt_round_up (mt_moments_length (mixture) + 1, MT_WIDEST_LANES);
  double *sums = mt_alloc (chunks * length, sizeof (double));

  mt_parallel_for (chunks, expect_chunk, &(Expectation){ x, mixture, chunk_rows, length, sums });
  for (size_t chunk = 1; chunk < chunks; chunk++)
    for (size_t at = 0; at < length; at++)
      sums[at] += sums[chunk * length + at];
  *likelihood = sums[length - 1];
  return sums;
}

static void
maximise_mode (Fit *fit, size_t k, MtMoments moments)
{
  fit->weights[k] = (float) *moments.mass;
  for (size_t d = 0; d < fit->dims; d++) {
    double shift = moments.first[d] / *moments.mass;
    double variance = moments.second[d] / *moments.mass - shift * shift;

    fit->means[k * fit->dims + d] += (float) shift;
    fit->variances[k * fit->dims + d] = (float) MAX (variance, fit->floor);
  }
}

/* Moves a mode to a random descriptor, with the variances that it had and an even share of the
 * weight, so that it can win some neighbours. */
static void
reseed_mode (Fit *fit, size_t k)
{
  const float *row = fit->x->row[mt_random_below (&fit->random, fit->x->rows)];

  fit->weights[k] = (float) fit->x->rows / (float) fit->modes;
  memcpy (fit->means + k * fit->dims, row, fit->dims * sizeof (float));
}

/* Returns whether every mode had a descriptor's worth of posteriors. */
static gboolean
maximise (Fit *fit, const MtMixture *mixture, double *sums)
{
  gboolean all_alive = TRUE;
  double total = 0;

  for (size_t k = 0; k < fit->modes; k++) {
    MtMoments moments = mt_moments_of (mixture, sums, k);

    if (*moments.mass >= 1) {
      maximise_mode (fit, k, moments);
    } else {
      reseed_mode (fit, k);
      all_alive = FALSE;
    }
    total += fit->weights[k];
  }
  for (size_t k = 0; k < fit->modes; k++)
    fit->weights[k] = (float) (fit->weights[k] / total);
  return all_alive;
}

gboolean
mt_gmm_fit (const MtMatrix *x, size_t modes, guint64 seed, MtState *state, GError **error)
{
  Fit fit = { x, modes, x->cols, .random = mt_random_stream (seed, 1) };
  double previous = -INFINITY;

  fit.weights = mt_state_add (state, "weights", MT_FLOAT, 1, modes);
  fit.means = mt_state_add (state, "means", MT_FLOAT, modes, x->cols);
  fit.variances = mt_state_add (state, "variances", MT_FLOAT, modes, x->cols);

  MtGaussians gaussians = mt_gmm_stored (state);
  g_autofree guint32 *owner = mt_kmeans (x, modes, "modes", seed, fit.means, error);

  if (!owner)
    return FALSE;
  start_from_clusters (&fit, &gaussians, owner);
  for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
    g_autoptr (MtMixture) mixture = mt_mixture_new (&gaussians);
    double likelihood;
    g_autofree double *sums = expect (x, mixture, &likelihood);
    gboolean all_alive = maximise (&fit, mixture, sums);

    if (all_alive && fabs (likelihood - previous) < TOLERANCE * fabs (likelihood))
      break;
    previous = likelihood;
  }
  return TRUE;
}

MtGaussians
mt_gmm_stored (const MtState *state)
{
  const MtArray *means = mt_state_get (state, "means");

  return (MtGaussians){ means->rows, means->cols, mt_state_get (state, "weights")->data,
                        means->data, mt_state_get (state, "variances")->data };
}

static gboolean
all_within (const MtArray *array, float low, float high)
{
  gboolean within = TRUE;

  for (size_t i = 0; i < array->rows * array->cols; i++)
    within &= ((const float *) array->data)[i] >= low && ((const float *) array->data)[i] <= high;
  return within;
}

gboolean
mt_gmm_check (const MtState *state, size_t modes, size_t dims, GError **error)
{
  const MtArray *weights = mt_state_expect (state, "weights", MT_FLOAT, 1, modes, error);
  const MtArray *means = mt_state_expect (state, "means", MT_FLOAT, modes, dims, error);
  const MtArray *variances = mt_state_expect (state, "variances", MT_FLOAT, modes, dims, error);

  return weights && means && variances &&
         ((all_within (weights, 0, 2) && all_within (means, -G_MAXFLOAT, G_MAXFLOAT) &&
           all_within (variances, FLT_TRUE_MIN, G_MAXFLOAT)) ||
          mt_refuse (error, "its stored mixture has impossible values; train the model again"));
}
