/* Posteriors under a mixture of diagonal Gaussians, and the moments that they weigh: the step that
 * expectation-maximisation and the Fisher vector have in common.
 *
 * A mode's log density is linear in (x, x^2), so all of them are one 16-bit product, on x whitened
 * by the whole mixture's spread. A mode too sharp for 16 bits, such as one that has collapsed on
 * blank descriptors, is scored in floats instead. */
#pragma once

#include "common/dispatch.h"

typedef struct {
  size_t modes, dims;
  const float *weights;           /* modes */
  const float *means, *variances; /* modes x dims */
} MtGaussians;

/* The whole mixture's variance and mean in dimension @d. */
double mt_gaussians_variance (const MtGaussians *gaussians, size_t d, double *mean);

/* Gaussians prepared for scoring. Scores are logarithms to base 2. They are kept in slots: first
 * the broad modes, in whole tiles, then the sharp ones. */
typedef struct {
  size_t modes, dims;
  size_t stride; /* dims, padded */
  float *origin, *scale;
  float *means; /* modes x stride */

  size_t broad, broad_slots, sharp;
  guint32 *mode_in_slot;
  float *biases; /* of each slot */

  float *words, *units; /* broad: the weights of x and x^2 in each dimension */
  float *slopes;        /* sharp: the score falls by (slope x - offset)^2 in each dimension */
  float *offsets;
} MtMixture;

MtMixture *mt_mixture_new (const MtGaussians *gaussians);
void mt_mixture_free (MtMixture *mixture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtMixture, mt_mixture_free)

/* A mode's sums of q, q (x - mean) and q (x - mean)^2, where q is its posterior. Taken about the
 * mean, they lose nothing to cancellation. */
typedef struct {
  double *mass, *first, *second;
} MtMoments;

/* The doubles that hold all modes' moments. */
static inline size_t
mt_moments_length (const MtMixture *mixture)
{
  return mixture->modes * (2 * mixture->stride + 1);
}

static inline MtMoments
mt_moments_of (const MtMixture *mixture, double *sums, size_t mode)
{
  double *first = sums + 2 * mode * mixture->stride;

  return (MtMoments){ sums + 2 * mixture->modes * mixture->stride + mode, first,
                      first + mixture->stride };
}

/* Adds the rows of @x to the moments in @sums, leaving out posteriors of @cutoff or less. Adds
 * their natural log-likelihood to *@likelihood, unless that is NULL. */
MT_KERNEL_DECLARE (void, mt_mixture_add,
                   (const MtMixture *mixture, const MtMatrix *x, float cutoff, double *sums,
                    double *likelihood));
