#include "classifiers/samples.h"

Samples *
samples_new (size_t rows, size_t cols, size_t classes, double apart, guint64 seed)
{
  Samples samples = { random_matrix (rows, cols, seed), g_new (guint32, rows) };

  for (size_t i = 0; i < rows; i++) {
    samples.labels[i] = i % classes;
    samples.x->row[i][samples.labels[i] % cols] += apart;
  }
  return g_memdup2 (&samples, sizeof samples);
}

void
samples_free (Samples *samples)
{
  mt_matrix_free (samples->x);
  g_free (samples->labels);
  g_free (samples);
}

void
shift_values (MtMatrix *x, float scale, float offset)
{
  for (size_t i = 0; i < x->rows; i++)
    for (size_t k = 0; k < x->cols; k++)
      x->row[i][k] = x->row[i][k] * scale + offset;
}

MtTraining *
training_on (const Samples *samples)
{
  return training_of (MT_VECTORS, samples->x, samples->labels);
}

MtMatrix *
classify (const char *step, const Samples *known, const MtMatrix *x)
{
  g_autoptr (MtNode) node = fit_node (step, training_on (known));
  MtMatrix *probabilities = apply_node (node, x);

  assert_probabilities (probabilities);
  return probabilities;
}

size_t
most_probable (const MtMatrix *probabilities, size_t row)
{
  size_t best = 0;

  for (size_t c = 1; c < probabilities->cols; c++)
    if (probabilities->row[row][c] > probabilities->row[row][best])
      best = c;
  return best;
}

void
assert_probabilities (const MtMatrix *probabilities)
{
  for (size_t i = 0; i < probabilities->rows; i++) {
    double sum = 0, least = 0;

    for (size_t c = 0; c < probabilities->cols; c++) {
      sum += probabilities->row[i][c];
      least = MIN (least, probabilities->row[i][c]);
    }
    ck_assert_double_eq (least, 0);
    ck_assert_double_eq_tol (sum, 1, 1e-5);
  }
}

void
assert_repeatable (const char *step, const Samples *known, const MtMatrix *x)
{
  g_autoptr (MtMatrix) serial = NULL, parallel = NULL;
  g_autoptr (MtNode) node = NULL;

  serial = classify (step, known, x);
  mt_pool_set_jobs (3);
  node = fit_node (step, training_on (known));
  parallel = apply_node (node, x);
  mt_pool_set_jobs (1);
  ck_assert (same_bits (serial, parallel));
  for (size_t i = 0; i < x->rows; i += 37) {
    MtMatrix row = mt_matrix_slice (x, i, 1), expected = mt_matrix_slice (serial, i, 1);
    g_autoptr (MtMatrix) alone = apply_node (node, &row);

    ck_assert (same_bits (alone, &expected));
  }
}
