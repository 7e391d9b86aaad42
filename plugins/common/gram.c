#include "common/gram.h"
#include "common/gram-kernel.h"

/* Multiply-adds in a square product past which it is taken in 16 bits. */
#define NARROW_WORK 2e10

static GBytes *
make_spread (const MtMatrix *x, void *data)
{
  size_t size = sizeof (MtSpread) + (x->cols + x->rows) * sizeof (float);
  MtSpread *spread = mt_alloc0 (size, 1);
  float *mean = (float *) (spread + 1), *squares = mean + x->cols;
  g_autofree double *sums = mt_alloc0 (x->cols, sizeof (double));
  g_autofree float *centred = mt_alloc (x->cols, sizeof (float));

  for (size_t i = 0; i < x->rows; i++)
    MT_CALL (mt_add_row) (sums, x->row[i], x->cols);
  for (size_t k = 0; k < x->cols; k++)
    mean[k] = sums[k] / x->rows;
  for (size_t i = 0; i < x->rows; i++) {
    squares[i] = MT_CALL (mt_centre_row) (centred, x->row[i], mean, x->cols);
    spread->variance += (double) squares[i] / x->rows;
  }
  spread->mean = mean;
  spread->squares = squares;
  return g_bytes_new_take (spread, size);
}

GBytes *
mt_share_spread (const MtTraining *training)
{
  return mt_training_share (training, "spread", make_spread, NULL);
}

static GBytes *
make_gram (const MtMatrix *x, void *mean)
{
  float *dots = mt_alloc (x->rows * x->rows, sizeof (float));
  g_autoptr (MtMatrix) out = mt_matrix_wrap (dots, x->rows, x->rows);
  g_autoptr (MtMatrix) centred = mt_centred (x, mean, NULL);

  mt_gram (centred, mt_gram_precision (x), out);
  return g_bytes_new_take (dots, x->rows * x->rows * sizeof (float));
}

GBytes *
mt_share_gram (const MtTraining *training)
{
  g_autoptr (GBytes) bytes = mt_share_spread (training);
  const MtSpread *spread = g_bytes_get_data (bytes, NULL);

  return mt_training_share (training, "centred gram", make_gram, (void *) spread->mean);
}

MtPrecision
mt_gram_precision (const MtMatrix *x)
{
  return x->cols >= 1024 && (double) x->rows * x->rows * x->cols > NARROW_WORK ? MT_NARROW
                                                                               : MT_FULL;
}

MtMatrix *
mt_centred (const MtMatrix *x, const float *mean, float *squares)
{
  MtMatrix *centred = mt_matrix_new (x->rows, x->cols);

  for (size_t i = 0; i < x->rows; i++) {
    float square = MT_CALL (mt_centre_row) (centred->row[i], x->row[i], mean, x->cols);

    if (squares)
      squares[i] = square;
  }
  return centred;
}
