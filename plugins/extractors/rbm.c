#include "extractors/rbm.h"
#include <string.h>

#define START_DEVIATION 0.01
#define GAUSSIAN_RATE 0.005f
#define BINARY_RATE 0.05f
#define DECAY 0.0002f
#define EARLY_EPOCHS 5
#define EARLY_MOMENTUM 0.5f
#define LATE_MOMENTUM 0.9f

/* Reconstructing every input as zero errs by at most 1. */
#define DIVERGED_ERROR 2

static MtRbmSide
side_new (size_t units, size_t batch)
{
  size_t padded = (units + MT_MOST_LANES - 1) / MT_MOST_LANES * MT_MOST_LANES;
  MtRbmSide side = { units, padded, mt_alloc0 ((1 + 2 * batch) * padded, sizeof (float)) };

  side.states = side.live + padded;
  for (size_t i = 0; i < units; i++)
    side.live[i] = 1;
  return side;
}

static size_t
count_values (const MtRbm *rbm)
{
  return (rbm->visible.padded + 1) * rbm->hidden.padded + rbm->visible.padded;
}

static MtRbmValues
values_new (const MtRbm *rbm)
{
  float *weights = mt_alloc0 (count_values (rbm), sizeof (float));
  float *visible_bias = weights + rbm->visible.padded * rbm->hidden.padded;

  return (MtRbmValues){ weights, visible_bias, visible_bias + rbm->visible.padded };
}

MtRbm *
mt_rbm_new (size_t visible, size_t hidden, gboolean gaussian, size_t batch)
{
  MtRbm *rbm = g_new (MtRbm, 1);

  rbm->gaussian = gaussian;
  rbm->visible = side_new (visible, batch);
  rbm->hidden = side_new (hidden, batch);
  rbm->now = values_new (rbm);
  rbm->gradient = values_new (rbm);
  rbm->velocity = values_new (rbm);
  rbm->transposed = mt_alloc (rbm->visible.padded * rbm->hidden.padded, sizeof (float));
  return rbm;
}

void
mt_rbm_free (MtRbm *rbm)
{
  g_free (rbm->visible.live);
  g_free (rbm->hidden.live);
  g_free (rbm->now.weights);
  g_free (rbm->gradient.weights);
  g_free (rbm->velocity.weights);
  g_free (rbm->transposed);
  g_free (rbm);
}

static void
start (MtRbm *rbm, MtRandom *random)
{
  memset (rbm->now.weights, 0, count_values (rbm) * sizeof (float));
  memset (rbm->velocity.weights, 0, count_values (rbm) * sizeof (float));
  for (size_t i = 0; i < rbm->visible.units; i++)
    for (size_t j = 0; j < rbm->hidden.units; j++)
      rbm->now.weights[i * rbm->hidden.padded + j] =
          (float) (START_DEVIATION * mt_random_normal (random));
}

/* Returns the mean squared error of the reconstructions. */
static double
run_epoch (MtRbm *rbm, const MtMatrix *x, size_t batch, float rate, float momentum,
           MtRandom *random)
{
  g_autofree guint32 *order = mt_random_permutation (random, x->rows);
  g_autoptr (MtMatrix) shuffled = mt_matrix_pick (x, order, x->rows);
  double squares = 0;

  for (size_t first = 0; first < x->rows; first += batch) {
    MtMatrix rows = mt_matrix_slice (shuffled, first, batch);
    MtMatrix next = mt_matrix_slice (shuffled, first + rows.rows, batch);

    squares += MT_CALL (mt_rbm_gradient) (rbm, &rows, &next, (guint32) mt_random_next (random));
    /* A short last batch takes a step as much shorter. */
    MT_CALL (mt_rbm_step) (rbm, MIN (batch, x->rows), rate, momentum, DECAY);
  }
  return squares / (double) (x->rows * x->cols);
}

/* Gaussian units are unbounded, so wide machines and small batches can diverge. Training then
 * starts again at half the rate. */
double
mt_rbm_train (MtRbm *rbm, const MtMatrix *x, size_t epochs, size_t batch, MtRandom random)
{
  float rate = rbm->gaussian ? GAUSSIAN_RATE : BINARY_RATE;

  for (;;) {
    double error = 0;

    start (rbm, &random);
    for (size_t epoch = 0; epoch < epochs && error < DIVERGED_ERROR; epoch++)
      error = run_epoch (rbm, x, batch, rate, epoch < EARLY_EPOCHS ? EARLY_MOMENTUM : LATE_MOMENTUM,
                         &random);
    if (error < DIVERGED_ERROR)
      return error;
    rate /= 2;
  }
}
