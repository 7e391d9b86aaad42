/* The machine's weights change with every batch, and its gradient reads the states transposed, so
 * its products work on plain rows in place rather than on packed panels. */
#include "common/product-tile.h"
#include "extractors/rbm.h"

/* out[i][j] = bias[j] + the sum over k of a[i * a_row + k * a_depth] b[k][j] */
typedef struct {
  const float *a;
  size_t a_row, a_depth;
  const float *b, *bias; /* @bias may be NULL */
  float *out;
  size_t rows, depth, cols;
  const MtMatrix *fetch; /* rows to bring into the cache, one for each of out's; or NULL */
} Product;

MT_INLINE void
multiply_tile (const Product *p, size_t i, int rows, size_t j, int vecs)
{
  MtVec sums[MT_TILE_MAX_ROWS][MT_TILE_VECS];
  const float *a = p->a + i * p->a_row, *b = p->b + j;

  MT_EACH_CELL (r, rows, v, vecs)
  sums[r][v] = p->bias ? mt_load (p->bias + j + v * MT_LANES) : (MtVec){ 0 };
  for (size_t k = 0; k < p->depth; k++, a += p->a_depth, b += p->cols)
    MT_EACH_CELL (r, rows, v, vecs)
  sums[r][v] += a[r * p->a_row] * mt_load (b + v * MT_LANES);
  MT_EACH_CELL (r, rows, v, vecs)
  mt_store (p->out + (i + r) * p->cols + j + v * MT_LANES, sums[r][v]);
}

MT_INLINE void
fetch_rows (const MtMatrix *rows, size_t first, size_t count)
{
  for (size_t i = first; i < MIN (first + count, rows->rows); i++)
    for (size_t k = 0; k < rows->cols; k += 64 / sizeof (float))
      __builtin_prefetch (rows->row[i] + k, 0, 2);
}

MT_INLINE void
multiply_strip (const Product *p, size_t j, int vecs)
{
  size_t i = 0;

  for (; i + MT_TILE_MAX_ROWS <= p->rows; i += MT_TILE_MAX_ROWS) {
    if (p->fetch && j == 0)
      fetch_rows (p->fetch, i, MT_TILE_MAX_ROWS);
    multiply_tile (p, i, MT_TILE_MAX_ROWS, j, vecs);
  }
  for (; i + 4 <= p->rows; i += 4)
    multiply_tile (p, i, 4, j, vecs);
  for (; i < p->rows; i++)
    multiply_tile (p, i, 1, j, vecs);
}

static void
multiply (Product p)
{
  size_t j = 0;

  for (; j + MT_STRIP <= p.cols; j += MT_STRIP)
    multiply_strip (&p, j, MT_TILE_VECS);
  for (; MT_TILE_VECS > 2 && j + 2 * MT_LANES <= p.cols; j += 2 * MT_LANES)
    multiply_strip (&p, j, 2);
  if (j < p.cols)
    multiply_strip (&p, j, 1);
}

/* @height / (1 + e^-x), kept clear of denormal numbers. */
MT_INLINE MtVec
sigmoid (MtVec x, MtVec height)
{
  return height / (1 + mt_exp (mt_min (-x, mt_splat (30))));
}

void
MT_KERNEL (mt_sigmoid_rows) (const MtMatrix *x)
{
  size_t cols = x->cols;

  for (size_t i = 0; i < x->rows; i++) {
    float *row = x->row[i];

    for (size_t j = 0; j < cols; j += MT_LANES)
      mt_store_first (row + j, sigmoid (mt_load_first (row + j, cols - j), mt_splat (1)), cols - j);
  }
}

static void
activate (const MtRbmSide *side, float *states, size_t rows, float sign)
{
  size_t padded = side->padded;

  for (size_t j = 0; j < padded; j += MT_LANES) {
    MtVec height = mt_load (side->live + j) * sign;

    for (float *at = states + j; at < states + rows * padded; at += padded)
      mt_store (at, sigmoid (mt_load (at), height));
  }
}

/* Each draw is a hash (MurmurHash3's finaliser) of its number, the same at any vector width. */
static void
draw (const float *probabilities, size_t count, guint32 key, float *samples)
{
  for (size_t i = 0; i < count; i += MT_LANES) {
    MtWordVec bits = (MtWordVec) MT_LANE_NUMBERS + (guint32) (key + i);

    bits = (bits ^ bits >> 16) * 0x85ebca6bu;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35u;

    MtVec uniform = __builtin_convertvector((MtIntVec) (bits >> 8), MtVec) * 0x1p-24f;

    mt_store (samples + i,
              mt_select (uniform < mt_load (probabilities + i), mt_splat (1), (MtVec){ 0 }));
  }
}

static void
transpose_weights (MtRbm *rbm)
{
  size_t rows = rbm->visible.padded, cols = rbm->hidden.padded;
  const float *from = rbm->now.weights;
  float *to = rbm->transposed;

  for (size_t i = 0; i < rows; i += MT_LANES)
    for (size_t j = 0; j < cols; j += MT_LANES) {
      MtVec square[MT_LANES];

      MT_UNROLL
      for (size_t k = 0; k < MT_LANES; k++)
        square[k] = mt_load (from + (i + k) * cols + j);
      mt_transpose_square (square);
      MT_UNROLL
      for (size_t k = 0; k < MT_LANES; k++)
        mt_store (to + (j + k) * rows + i, square[k]);
    }
}

/* Sums the columns of the batch's states plus @sign times the reconstruction's, and returns the
 * sum of their squares. */
static float
sum_changes (const MtRbmSide *side, size_t rows, float sign, float *sums)
{
  size_t padded = side->padded;
  const float *before = side->states, *after = before + rows * padded;
  MtVec squares = { 0 };

  for (size_t j = 0; j < padded; j += MT_LANES) {
    MtVec sum = { 0 }, square = { 0 };

    for (size_t at = j; at < rows * padded; at += padded) {
      MtVec change = mt_load (before + at) + sign * mt_load (after + at);

      sum += change;
      square += change * change;
    }
    mt_store (sums + j, sum);
    squares += square;
  }
  return mt_lane_sum (squares);
}

/* h1 is stored negated, so that the weights' gradient is one product of the stacked states. */
float
MT_KERNEL (mt_rbm_gradient) (MtRbm *rbm, const MtMatrix *batch, const MtMatrix *next, guint32 key)
{
  const MtRbmSide *visible = &rbm->visible, *hidden = &rbm->hidden;
  const MtRbmValues *now = &rbm->now;
  size_t rows = batch->rows, inputs = visible->padded, outputs = hidden->padded;
  float *v0 = visible->states, *v1 = v0 + rows * inputs;
  float *h0 = hidden->states, *h1 = h0 + rows * outputs, *samples = h1;

  for (size_t i = 0; i < rows; i++)
    for (size_t j = 0; j < inputs; j += MT_LANES)
      mt_store (v0 + i * inputs + j, j < batch->cols
                                         ? mt_load_first (batch->row[i] + j, batch->cols - j)
                                         : mt_splat (0));
  multiply ((Product){ v0, inputs, 1, now->weights, now->hidden_bias, h0, rows, visible->units,
                       outputs, next });
  activate (hidden, h0, rows, 1);
  draw (h0, rows * outputs, key, samples);

  transpose_weights (rbm);
  multiply ((Product){ samples, outputs, 1, rbm->transposed, now->visible_bias, v1, rows,
                       hidden->units, inputs });
  if (!rbm->gaussian)
    activate (visible, v1, rows, 1);
  multiply ((Product){ v1, inputs, 1, now->weights, now->hidden_bias, h1, rows, visible->units,
                       outputs });
  activate (hidden, h1, rows, -1);

  multiply ((Product){ v0, 1, inputs, h0, NULL, rbm->gradient.weights, visible->units, 2 * rows,
                       outputs });
  sum_changes (hidden, rows, 1, rbm->gradient.hidden_bias);
  return sum_changes (visible, rows, -1, rbm->gradient.visible_bias);
}

void
MT_KERNEL (mt_rbm_step) (MtRbm *rbm, size_t rows, float rate, float momentum, float decay)
{
  size_t weights = rbm->visible.padded * rbm->hidden.padded;
  size_t count = weights + rbm->visible.padded + rbm->hidden.padded;
  float *values = rbm->now.weights, *velocities = rbm->velocity.weights;
  const float *gradient = rbm->gradient.weights;
  float per_row = rate / (float) rows;

  for (size_t i = 0; i < count; i += MT_LANES) {
    MtVec value = mt_load (values + i);
    MtVec velocity = momentum * mt_load (velocities + i) + per_row * mt_load (gradient + i) -
                     (i < weights ? rate * decay : 0) * value;

    mt_store (velocities + i, velocity);
    mt_store (values + i, value + velocity);
  }
}
