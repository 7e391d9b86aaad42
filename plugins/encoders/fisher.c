/* The improved Fisher vector (Perronnin, Sánchez and Mensink 2010), laid out as VLFeat's: every
 * mode's gradient for its mean, then every mode's for its variance. With z = (x - mean) / deviation
 * and q the posterior, they are
 *
 *   sum q z / sqrt (weight)      and      sum q (z^2 - 1) / sqrt (2 weight)
 *
 * Signed square roots and scaling to length 1 follow, which makes the usual 1 / N needless. */
#include "encoders/gmm.h"
#include "encoders/kmeans.h"
#include "encoders/normalise.h"
#include "encoders/pyramid.h"
#include "encoders/sums.h"
#include <math.h>

/* Smaller posteriors are left out. */
#define CUTOFF 1e-3f

/* A lighter mode gives zeros, since its weight would blow up noise. */
#define LEAST_WEIGHT 1e-6

typedef struct {
  int modes, sample;
  MtList regions, rings;
} Fisher;

static const MtParam fisher_params[] = {
  { MT_INT (Fisher, modes), "64", .min = 1, .max = 4096, .help = "Gaussians in the mixture" },
  { MT_INT (Fisher, sample), "64000", .min = 1, .max = 1e7,
    .help = "Descriptors to fit the mixture on" },
  { MT_INTS (Fisher, regions), "1", .min = 1, .max = 4, .words = "rings",
    .help =
        "Regions along a side of each grid, or rings; [1, 2] encodes the image and its quarters" },
  { MT_REALS (Fisher, rings), "0.35", .min = 0, .max = 1,
    .help = "Where rings meet, as shares of the depth from the mask's edge; the first ring has all "
            "outside it too" },
  { 0 },
};

typedef struct {
  MtMixture *mixture;
  double *inverse_deviations; /* modes x dims */
  double *gains;              /* 1 / sqrt (weight) */
  MtPyramid pyramid;
} Encoder;

static MtPyramid
pyramid_of (const Fisher *fisher)
{
  return mt_pyramid (&fisher->regions, &fisher->rings);
}

static gboolean
fisher_check (const void *params, const MtShape *in, size_t rows, size_t *cols, GError **error)
{
  const Fisher *fisher = params;

  MtPyramid pyramid = pyramid_of (fisher);

  *cols = 2 * in->cols * fisher->modes * pyramid.regions;
  return mt_pyramid_check (&pyramid, error) &&
         mt_kmeans_check (fisher->modes, "modes", fisher->sample, rows, error);
}

static unsigned
fisher_needs (const void *params)
{
  MtPyramid pyramid = pyramid_of (params);

  return mt_pyramid_needs (&pyramid);
}

static gboolean
fisher_fit (const void *params, const MtTraining *training, MtState *state, GError **error)
{
  const Fisher *fisher = params;

  return mt_gmm_fit (training->x, fisher->modes, training->seed, state, error);
}

static void
encoder_free (void *data)
{
  Encoder *encoder = data;

  mt_mixture_free (encoder->mixture);
  g_free (encoder->inverse_deviations);
  g_free (encoder->gains);
  g_free (encoder);
}

static gboolean
fisher_open (MtNode *node, GError **error)
{
  const Fisher *fisher = node->params;
  if (!mt_gmm_check (node->state, fisher->modes, node->in.cols, error))
    return FALSE;

  MtGaussians gaussians = mt_gmm_stored (node->state);
  size_t values = gaussians.modes * gaussians.dims;
  Encoder *encoder = g_new (Encoder, 1);

  *encoder = (Encoder){ mt_mixture_new (&gaussians), g_new (double, values),
                        g_new (double, gaussians.modes), pyramid_of (fisher) };
  for (size_t at = 0; at < values; at++)
    encoder->inverse_deviations[at] = 1 / sqrtf (gaussians.variances[at]);
  for (size_t k = 0; k < gaussians.modes; k++)
    encoder->gains[k] = gaussians.weights[k] < LEAST_WEIGHT ? 0 : 1 / sqrtf (gaussians.weights[k]);
  node->cols = 2 * values * encoder->pyramid.regions;
  node->sums_size = encoder->pyramid.cells * mt_moments_length (encoder->mixture) * sizeof (double);
  node->prepared = encoder;
  node->free_prepared = encoder_free;
  return TRUE;
}

typedef struct {
  const MtMixture *mixture;
  double *moments; /* of each cell */
} Cells;

static void
add_to_cell (size_t cell, const MtMatrix *rows, void *data)
{
  const Cells *cells = data;
  double *moments = cells->moments + cell * mt_moments_length (cells->mixture);

  MT_CALL (mt_mixture_add) (cells->mixture, rows, CUTOFF, moments, NULL);
}

static void
fisher_accumulate (const MtNode *node, void *sums, const MtBlock *block)
{
  const Encoder *encoder = node->prepared;

  mt_pyramid_deal (&encoder->pyramid, block, add_to_cell, &(Cells){ encoder->mixture, sums });
}

static void
encode_region (const Encoder *encoder, double *sums, float *out)
{
  size_t modes = encoder->mixture->modes, dims = encoder->mixture->dims;

  for (size_t k = 0; k < modes; k++) {
    MtMoments moments = mt_moments_of (encoder->mixture, sums, k);
    const double *inverse = encoder->inverse_deviations + k * dims;
    double gain = encoder->gains[k], mass = *moments.mass;
    float *for_mean = out + k * dims, *for_variance = out + (modes + k) * dims;

    for (size_t d = 0; d < dims; d++) {
      for_mean[d] = (float) (moments.first[d] * inverse[d] * gain);
      for_variance[d] =
          (float) ((moments.second[d] * inverse[d] * inverse[d] - mass) * (gain / G_SQRT2));
    }
  }
  MT_CALL (mt_root_normalise) (out, 2 * modes * dims);
}

static void
fisher_finish (const MtNode *node, void *sums, float *out)
{
  const Encoder *encoder = node->prepared;
  size_t regions = encoder->pyramid.regions, length = mt_moments_length (encoder->mixture);

  for (size_t region = 0; region < regions; region++) {
    g_autofree double *moments = mt_pyramid_gather (&encoder->pyramid, region, sums, length);

    encode_region (encoder, moments, out + region * (node->cols / regions));
  }
  if (regions > 1)
    MT_CALL (mt_normalise) (out, node->cols);
}

static const MtNodeClass fisher_class = {
  .size = sizeof (MtNodeClass),
  .name = "fisher",
  .kind = MT_ENCODER,
  .version = 1,
  .summary = "Improved Fisher vector of a Gaussian mixture",
  .method =
      "Descriptors were encoded as improved Fisher vectors, with a mixture of {modes} "
      "diagonal Gaussians fitted on up to {sample} training descriptors (regions: {regions}).",
  .citation = "Perronnin F, Sánchez J, Mensink T (2010). Improving the Fisher kernel for "
              "large-scale image classification. ECCV.",
  .params = fisher_params,
  .params_size = sizeof (Fisher),
  .check = fisher_check,
  .fit = fisher_fit,
  .open = fisher_open,
  .accumulate = fisher_accumulate,
  .finish = fisher_finish,
  .merge = mt_add_sums,
  .needs = fisher_needs,
};

MT_PLUGIN_NODES (&fisher_class);
