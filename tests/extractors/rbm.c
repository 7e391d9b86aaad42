#include "extractors/rbm.h"
#include "support/support.h"
#include <math.h>

enum { MOST = 96, TINY_VISIBLE = 4, TINY_HIDDEN = 3 };

/* A machine's parameters or gradients, in double precision. */
typedef struct {
  size_t visible, hidden;
  double w[MOST][MOST], a[MOST], c[MOST];
} Plain;

static Plain *
plain_of (const MtRbm *rbm, const MtRbmValues *values)
{
  Plain *plain = g_new0 (Plain, 1);

  plain->visible = rbm->visible.units;
  plain->hidden = rbm->hidden.units;
  for (size_t i = 0; i < plain->visible; i++)
    for (size_t j = 0; j < plain->hidden; j++) {
      plain->w[i][j] = values->weights[i * rbm->hidden.padded + j];
      plain->a[i] = values->visible_bias[i];
      plain->c[j] = values->hidden_bias[j];
    }
  return plain;
}

static MtRbm *
random_machine (size_t visible, size_t hidden, gboolean gaussian, size_t batch, double deviation)
{
  MtRbm *rbm = mt_rbm_new (visible, hidden, gaussian, batch);
  MtRandom random = mt_random_stream (7, 0);

  for (size_t i = 0; i < visible; i++)
    for (size_t j = 0; j < hidden; j++) {
      rbm->now.weights[i * rbm->hidden.padded + j] = deviation * mt_random_normal (&random);
      rbm->now.visible_bias[i] = deviation * mt_random_normal (&random);
      rbm->now.hidden_bias[j] = deviation * mt_random_normal (&random);
    }
  return rbm;
}

static void
infer (const Plain *m, const double *v, double *h)
{
  for (size_t j = 0; j < m->hidden; j++) {
    double sum = m->c[j];

    for (size_t i = 0; i < m->visible; i++)
      sum += m->w[i][j] * v[i];
    h[j] = 1 / (1 + exp (-sum));
  }
}

static void
reconstruct (const Plain *m, gboolean gaussian, const double *s, double *v)
{
  for (size_t i = 0; i < m->visible; i++) {
    double sum = m->a[i];

    for (size_t j = 0; j < m->hidden; j++)
      sum += m->w[i][j] * s[j];
    v[i] = gaussian ? sum : 1 / (1 + exp (-sum));
  }
}

/* Adds @weight times the statistics of @v and its hidden probabilities. */
static void
add_statistics (const Plain *m, const double *v, double weight, Plain *gradient)
{
  double h[MOST];

  infer (m, v, h);
  for (size_t i = 0; i < m->visible; i++) {
    gradient->a[i] += weight * v[i];
    for (size_t j = 0; j < m->hidden; j++)
      gradient->w[i][j] += weight * v[i] * h[j];
  }
  for (size_t j = 0; j < m->hidden; j++)
    gradient->c[j] += weight * h[j];
}

/* What one step of contrastive divergence gives on average: a sum over every sample of the first
 * @free hidden units. The others must be saturated. */
static Plain *
expected_gradient (const Plain *m, gboolean gaussian, const MtMatrix *x, size_t free)
{
  Plain *gradient = g_new0 (Plain, 1);

  for (size_t row = 0; row < x->rows; row++) {
    double v0[MOST], h0[MOST], s[MOST], v1[MOST];

    for (size_t i = 0; i < m->visible; i++)
      v0[i] = x->row[row][i];
    infer (m, v0, h0);
    add_statistics (m, v0, 1.0 / x->rows, gradient);
    for (unsigned bits = 0; bits < 1u << free; bits++) {
      double chance = 1;

      for (size_t j = 0; j < m->hidden; j++) {
        s[j] = j < free ? bits >> j & 1 : round (h0[j]);
        chance *= s[j] ? h0[j] : 1 - h0[j];
      }
      reconstruct (m, gaussian, s, v1);
      add_statistics (m, v1, -chance / x->rows, gradient);
    }
  }
  return gradient;
}

static Plain *
mean_gradient (MtRbm *rbm, const MtMatrix *x, size_t repeats)
{
  size_t count = (rbm->visible.padded + 1) * rbm->hidden.padded + rbm->visible.padded;
  MtRandom random = mt_random_stream (3, 0);

  for (size_t k = 0; k < repeats; k++) {
    MT_CALL (mt_rbm_gradient) (rbm, x, x, (guint32) mt_random_next (&random));
    for (size_t i = 0; i < count; i++)
      rbm->velocity.weights[i] += rbm->gradient.weights[i] / (float) (repeats * x->rows);
  }
  return plain_of (rbm, &rbm->velocity);
}

static void
assert_close (const Plain *found, const Plain *expected, double tolerance)
{
  for (size_t i = 0; i < MOST; i++) {
    gboolean close = fabs (found->a[i] - expected->a[i]) < tolerance &&
                     fabs (found->c[i] - expected->c[i]) < tolerance;

    for (size_t j = 0; j < MOST; j++)
      close &= fabs (found->w[i][j] - expected->w[i][j]) < tolerance;
    ck_assert_msg (close, "unit %zu differs", i);
  }
}

START_TEST (gradient_is_the_exact_expectation)
{
  if (!mt_cpu_limit (_i / 2))
    return;

  g_autoptr (MtMatrix) x = random_matrix (53, TINY_VISIBLE, 1);
  g_autoptr (MtRbm) rbm = random_machine (TINY_VISIBLE, TINY_HIDDEN, _i % 2, x->rows, 0.7);
  g_autofree Plain *machine = plain_of (rbm, &rbm->now);
  g_autofree Plain *expected = expected_gradient (machine, _i % 2, x, TINY_HIDDEN);
  g_autofree Plain *found = mean_gradient (rbm, x, 2000);

  assert_close (found, expected, 0.01);
}

/* Saturated hidden units leave nothing to chance, so any shape can be checked closely. */
START_TEST (gradient_is_right_at_any_shape)
{
  const size_t shapes[][3] = { { 64, 64, 100 }, { 49, 81, 11 }, { 96, 33, 1 }, { 7, 1, 5 } };

  if (!mt_cpu_limit (_i / 2))
    return;
  for (size_t k = 0; k < G_N_ELEMENTS (shapes); k++) {
    g_autoptr (MtMatrix) x = random_matrix (shapes[k][2], shapes[k][0], k);
    g_autoptr (MtRbm) rbm = random_machine (x->cols, shapes[k][1], _i % 2, x->rows, 0.1);

    for (size_t j = 0; j < rbm->hidden.units; j++)
      rbm->now.hidden_bias[j] = j % 3 == 1 ? -40 : 40;

    g_autofree Plain *machine = plain_of (rbm, &rbm->now);
    g_autofree Plain *expected = expected_gradient (machine, _i % 2, x, 0);
    g_autofree Plain *found = mean_gradient (rbm, x, 1);

    assert_close (found, expected, 1e-4);
  }
}

static double
unnormalised_chance (const Plain *m, unsigned v)
{
  double chance = 0;

  for (unsigned h = 0; h < 1u << m->hidden; h++) {
    double harmony = 0;

    for (size_t j = 0; j < m->hidden; j++)
      harmony += m->c[j] * (h >> j & 1);
    for (size_t i = 0; i < m->visible; i++)
      for (size_t j = 0; j < m->hidden; j++)
        harmony += (v >> i & 1) * (m->w[i][j] * (h >> j & 1) + (j == 0 ? m->a[i] : 0));
    chance += exp (harmony);
  }
  return chance;
}

/* The data: 0011 twice as often as 1100. */
static const unsigned patterns[] = { 3, 3, 12 };

static MtMatrix *
pattern_rows (size_t rows)
{
  MtMatrix *x = mt_matrix_new (rows, TINY_VISIBLE);

  for (size_t row = 0; row < rows; row++)
    for (size_t i = 0; i < TINY_VISIBLE; i++)
      x->row[row][i] = (float) (patterns[row % 3] >> i & 1);
  return x;
}

static double
log_likelihood (const Plain *m)
{
  double partition = 0, sum = 0;

  for (unsigned v = 0; v < 1u << m->visible; v++)
    partition += unnormalised_chance (m, v);
  for (size_t k = 0; k < 3; k++)
    sum += log (unnormalised_chance (m, patterns[k]) / partition);
  return sum / 3;
}

static double
slope (Plain *m, double *parameter)
{
  double before = log_likelihood (m);

  *parameter += 1e-6;
  return (log_likelihood (m) - before) / 1e-6;
}

/* Contrastive divergence is biased, but little while the weights are small. */
START_TEST (gradient_follows_the_exact_likelihood)
{
  g_autoptr (MtMatrix) x = pattern_rows (60);
  g_autoptr (MtRbm) rbm = random_machine (TINY_VISIBLE, TINY_HIDDEN, FALSE, x->rows, 0.1);
  g_autofree Plain *machine = plain_of (rbm, &rbm->now);
  g_autofree Plain *found = mean_gradient (rbm, x, 500), *exact = g_new0 (Plain, 1);

  for (size_t i = 0; i < TINY_VISIBLE; i++)
    for (size_t j = 0; j < TINY_HIDDEN; j++) {
      exact->w[i][j] = slope (machine, &machine->w[i][j]);
      exact->a[i] = slope (machine, &machine->a[i]);
      exact->c[j] = slope (machine, &machine->c[j]);
    }
  assert_close (found, exact, 0.015);
}

/* Independent units reach -2.55 at best, and the true distribution -0.64. */
START_TEST (training_raises_the_exact_likelihood)
{
  g_autoptr (MtMatrix) x = pattern_rows (300);
  g_autoptr (MtRbm) rbm = mt_rbm_new (TINY_VISIBLE, TINY_HIDDEN, FALSE, 10);

  ck_assert_double_lt (mt_rbm_train (rbm, x, 30, 10, mt_random_stream (1, 0)), 0.02);

  g_autofree Plain *machine = plain_of (rbm, &rbm->now);

  ck_assert_double_gt (log_likelihood (machine), -1.5);
}

START_TEST (a_step_has_momentum_and_decays_only_weights)
{
  g_autoptr (MtRbm) rbm = mt_rbm_new (1, 1, TRUE, 1);

  if (!mt_cpu_limit (_i))
    return;
  *rbm->now.weights = *rbm->now.visible_bias = *rbm->now.hidden_bias = 2;
  *rbm->velocity.weights = *rbm->velocity.visible_bias = 4;
  *rbm->gradient.weights = *rbm->gradient.hidden_bias = 24;
  MT_CALL (mt_rbm_step) (rbm, 4, 0.5f, 0.25f, 0.125f);
  ck_assert (*rbm->velocity.weights == 1 + 3 - 0.125f && *rbm->now.weights == 2 + 3.875f);
  ck_assert (*rbm->now.visible_bias == 2 + 1 && *rbm->now.hidden_bias == 2 + 3);
}

/* At the usual rate, this many units on such correlated inputs diverge. */
START_TEST (training_recovers_from_divergence)
{
  g_autoptr (MtMatrix) x = random_matrix (200, 64, 1);
  g_autoptr (MtRbm) rbm = mt_rbm_new (x->cols, 4096, TRUE, 50);

  for (size_t row = 0; row < x->rows; row++)
    for (size_t i = 1; i < x->cols; i++)
      x->row[row][i] = x->row[row][0];
  ck_assert_double_lt (mt_rbm_train (rbm, x, 3, 50, mt_random_stream (1, 0)), 2);
}

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("rbm");
  TCase *tcase = test_case (suite, "rbm");

  tcase_add_loop_test (tcase, gradient_is_the_exact_expectation, 0, 2 * (MT_CPU_VNNI + 1));
  tcase_add_loop_test (tcase, gradient_is_right_at_any_shape, 0, 2 * (MT_CPU_VNNI + 1));
  tcase_add_loop_test (tcase, a_step_has_momentum_and_decays_only_weights, 0, MT_CPU_VNNI + 1);
  tcase_add_test (tcase, gradient_follows_the_exact_likelihood);
  tcase_add_test (tcase, training_raises_the_exact_likelihood);
  tcase_add_test (tcase, training_recovers_from_divergence);
  return suite;
}
