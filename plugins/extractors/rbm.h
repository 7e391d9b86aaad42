/* A restricted Boltzmann machine with binary hidden units, trained by one step of contrastive
 * divergence (Hinton 2002):
 *
 *   h0 = sigmoid (c + W' v0);  s = a Bernoulli sample of h0
 *   v1 = a + W s for Gaussian visible units, else sigmoid (a + W s)
 *   h1 = sigmoid (c + W' v1)
 *   gradients:  W: v0 h0' - v1 h1';  a: v0 - v1;  c: h0 - h1 */
#pragma once

#include "common/dispatch.h"

/* A side of the machine. Its rows are padded to whole vectors with units that stay zero. */
typedef struct {
  size_t units, padded;
  float *live;   /* 1 for a unit, 0 for padding */
  float *states; /* of a batch, then of its reconstruction */
} MtRbmSide;

/* Parameters, or anything of their shape. The three arrays are adjacent. */
typedef struct {
  float *weights; /* a row for each visible unit */
  float *visible_bias, *hidden_bias;
} MtRbmValues;

typedef struct {
  gboolean gaussian;
  MtRbmSide visible, hidden;
  MtRbmValues now, gradient, velocity;
  float *transposed; /* the weights, a row for each hidden unit */
} MtRbm;

/* All parameters zero, with room for batches of up to @batch rows. */
MtRbm *mt_rbm_new (size_t visible, size_t hidden, gboolean gaussian, size_t batch);
void mt_rbm_free (MtRbm *rbm);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtRbm, mt_rbm_free)

/* Trains from a random start. Returns the mean of (v0 - v1)^2 over the last epoch. Gaussian
 * inputs must be standardised. */
double mt_rbm_train (MtRbm *rbm, const MtMatrix *x, size_t epochs, size_t batch, MtRandom random);

/* Sets rbm->gradient to the sum over @batch, and returns the sum of (v0 - v1)^2. @key seeds the
 * samples. The rows of @next are fetched into the cache meanwhile. */
MT_KERNEL_DECLARE (float, mt_rbm_gradient,
                   (MtRbm * rbm, const MtMatrix *batch, const MtMatrix *next, guint32 key));

/* velocity = momentum velocity + rate (gradient / rows - decay W);  parameters += velocity */
MT_KERNEL_DECLARE (void, mt_rbm_step,
                   (MtRbm * rbm, size_t rows, float rate, float momentum, float decay));

/* In place. */
MT_KERNEL_DECLARE (void, mt_sigmoid_rows, (const MtMatrix *x));
