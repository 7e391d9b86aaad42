#include "encoders/mixture.h"
#include "encoders/scoring.h"
#include <math.h>

/* A 16-bit dot product errs by about this share of the product of its rows' lengths. */
#define NARROW_ERROR 1.25e-5

/* A mode is sharp if its own descriptors' scores would err by more than this. */
#define SCORE_TOLERANCE 0.05

double
mt_gaussians_variance (const MtGaussians *gaussians, size_t d, double *mean)
{
  const float *means = gaussians->means + d, *variances = gaussians->variances + d;
  size_t dims = gaussians->dims;
  double total = 0, sum = 0, variance = 0;

  for (size_t k = 0; k < gaussians->modes; k++) {
    total += gaussians->weights[k];
    sum += (double) gaussians->weights[k] * means[k * dims];
  }
  *mean = sum / total;
  for (size_t k = 0; k < gaussians->modes; k++) {
    double gap = means[k * dims] - *mean;

    variance += gaussians->weights[k] * (variances[k * dims] + gap * gap);
  }
  return variance;
}

static void
find_whitening (MtMixture *mixture, const MtGaussians *gaussians)
{
  for (size_t d = 0; d < gaussians->dims; d++) {
    double mean, variance = mt_gaussians_variance (gaussians, d, &mean);

    mixture->origin[d] = (float) mean;
    mixture->scale[d] = (float) (1 / sqrt (variance));
  }
}

/* A mode in whitened coordinates. Both arrays have a pair for each dimension: for x and x^2. */
typedef struct {
  double *weights;  /* of the score */
  double *expected; /* values among the mode's descriptors */
  double peak;      /* the score at the mean */
} Mode;

static void
whiten_mode (const MtMixture *mixture, const MtGaussians *gaussians, size_t k, Mode *mode)
{
  size_t dims = gaussians->dims;

  mode->peak = log2f (gaussians->weights[k]) - (double) dims * log2 (2 * G_PI) / 2;
  for (size_t d = 0; d < dims; d++) {
    double scale = mixture->scale[d];
    double mean = ((double) gaussians->means[k * dims + d] - mixture->origin[d]) * scale;
    double variance = gaussians->variances[k * dims + d] * scale * scale;
    double precision = M_LOG2E / variance;

    mode->weights[2 * d] = mean * precision;
    mode->weights[2 * d + 1] = -precision / 2;
    mode->expected[2 * d] = mean;
    mode->expected[2 * d + 1] = mean * mean + variance;
    mode->peak -= log2f (gaussians->variances[k * dims + d]) / 2;
  }
}

static gboolean
is_sharp (const Mode *mode, size_t dims)
{
  return NARROW_ERROR * mt_length (mode->weights, 2 * dims) * mt_length (mode->expected, 2 * dims) >
         SCORE_TOLERANCE;
}

/* The bias makes the mean score of the mode's own descriptors come out right with the rounded
 * weights. Otherwise their rounding would shift the likelihood enough to upset a fit's stop rule.
 */
static void
add_broad (MtMixture *mixture, size_t k, Mode *mode)
{
  size_t dims = mixture->dims, slot = mixture->broad++;
  double bias = mode->peak - (double) dims * M_LOG2E / 2;

  mixture->units[slot] =
      (float) mt_narrow_weights (mode->weights, dims, mixture->words + slot * dims);
  for (size_t i = 0; i < 2 * dims; i++)
    bias -= mode->weights[i] * mode->expected[i];
  mixture->biases[slot] = (float) bias;
  mixture->mode_in_slot[slot] = k;
}

static void
add_sharp (MtMixture *mixture, size_t k, const Mode *mode)
{
  size_t at = mixture->sharp * mixture->stride, slot = mixture->broad_slots + mixture->sharp++;

  for (size_t d = 0; d < mixture->dims; d++) {
    double slope = sqrt (-mode->weights[2 * d + 1]);

    mixture->slopes[at + d] = (float) slope;
    mixture->offsets[at + d] = (float) (slope * mode->expected[2 * d]);
  }
  mixture->biases[slot] = (float) mode->peak;
  mixture->mode_in_slot[slot] = k;
}

static void
fill_slots (MtMixture *mixture, const MtGaussians *gaussians)
{
  size_t dims = mixture->dims, sharp = 0;
  g_autofree double *space = g_new (double, 4 * dims);
  g_autofree guint32 *sharp_modes = g_new (guint32, mixture->modes);
  Mode mode = { space, space + 2 * dims };

  for (size_t k = 0; k < mixture->modes; k++) {
    whiten_mode (mixture, gaussians, k, &mode);
    if (is_sharp (&mode, dims))
      sharp_modes[sharp++] = k;
    else
      add_broad (mixture, k, &mode);
  }
  mixture->broad_slots = mt_round_up (mixture->broad, MT_SCORE_ROWS);
  for (size_t slot = mixture->broad; slot < mixture->broad_slots; slot++)
    mixture->biases[slot] = -INFINITY;
  mixture->slopes = mt_alloc0 (sharp * mixture->stride, sizeof (float));
  mixture->offsets = mt_alloc0 (sharp * mixture->stride, sizeof (float));
  for (size_t i = 0; i < sharp; i++) {
    whiten_mode (mixture, gaussians, sharp_modes[i], &mode);
    add_sharp (mixture, sharp_modes[i], &mode);
  }
}

MtMixture *
mt_mixture_new (const MtGaussians *gaussians)
{
  MtMixture *mixture = g_new (MtMixture, 1);
  size_t modes = gaussians->modes, dims = gaussians->dims;
  size_t stride = mt_round_up (dims, MT_WIDEST_LANES), slots = modes + MT_SCORE_ROWS;

  *mixture = (MtMixture){
    .modes = modes,
    .dims = dims,
    .stride = stride,
    .origin = mt_alloc0 (stride, sizeof (float)),
    .scale = mt_alloc0 (stride, sizeof (float)),
    .means = mt_alloc0 (modes * stride, sizeof (float)),
    .mode_in_slot = g_new0 (guint32, slots),
    .biases = g_new0 (float, slots),
    .words = mt_alloc0 (slots * dims, sizeof (float)),
    .units = g_new0 (float, slots),
  };
  for (size_t k = 0; k < modes; k++)
    for (size_t d = 0; d < dims; d++)
      mixture->means[k * stride + d] = gaussians->means[k * dims + d];
  find_whitening (mixture, gaussians);
  fill_slots (mixture, gaussians);
  return mixture;
}

void
mt_mixture_free (MtMixture *mixture)
{
  g_free (mixture->origin);
  g_free (mixture->scale);
  g_free (mixture->means);
  g_free (mixture->mode_in_slot);
  g_free (mixture->biases);
  g_free (mixture->words);
  g_free (mixture->units);
  g_free (mixture->slopes);
  g_free (mixture->offsets);
  g_free (mixture);
}
