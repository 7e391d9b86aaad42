/* Packing and multiplying, after Goto and van de Geijn (2008). Lanes run across output columns, so
 * every entry is summed in the order of its depth, wherever its tile lies. */
#include "common/product-kernel.h"
#include "common/product-tile.h"
#include <math.h>

enum {
  TILE_ROWS = MT_TILE_MAX_ROWS,
  STRIDE = MT_BLOCK_WORDS + 16, /* of packed rows; not a power of two, to spread over the cache */
  NEAR_ROWS = 4 * TILE_ROWS,    /* as many as stay in the first-level cache beside a strip */
  NEAR_PANEL_WORDS = 16384,     /* a panel that is cheap to read again for each of those */
};

/* One block of depth. */
typedef struct {
  size_t first, count; /* values */
  size_t first_word, words;
  size_t number;
} Block;

static gboolean
find_block (const MtPanel *panel, size_t number, Block *block)
{
  size_t per_word = panel->narrow ? 2 : 1;

  block->number = number;
  block->first_word = number * MT_BLOCK_WORDS;
  block->words = MIN (MT_BLOCK_WORDS, panel->words - block->first_word);
  block->first = block->first_word * per_word;
  block->count = MIN (block->words * per_word, panel->depth - block->first);
  return number == 0 || block->first_word < panel->words;
}

/* For values whose squares leave the range of floats. */
static float
extreme_unit (const float *x, size_t count)
{
  double squares = 0;

  for (size_t k = 0; k < count; k++)
    squares += (double) x[k] * x[k];
  return (float) MAX (sqrt (squares) / MT_NARROW_LENGTH, 1e-37);
}

MT_INLINE float
narrow_unit (const float *x, size_t count)
{
  MtVec even = { 0 }, odd = { 0 };
  size_t k = 0;

  for (; k + 2 * MT_LANES <= count; k += 2 * MT_LANES) {
    even += mt_load (x + k) * mt_load (x + k);
    odd += mt_load (x + k + MT_LANES) * mt_load (x + k + MT_LANES);
  }
  for (; k < count; k += MT_LANES)
    even += mt_load_first (x + k, count - k) * mt_load_first (x + k, count - k);

  float squares = mt_lane_sum (even + odd);

  if (G_LIKELY (squares > 1e-30f && squares < 1e30f))
    return sqrtf (squares) * (1 / MT_NARROW_LENGTH);

  /* Rows of zeros are common, and must not take the slow way. */
  MtVec largest = { 0 };

  for (k = 0; k < count; k += MT_LANES)
    largest += (MtVec) ((MtIntVec) mt_load_first (x + k, count - k) & G_MAXINT32);
  return mt_lane_sum (largest) == 0 ? 1 : extreme_unit (x, count);
}

/* A word pairs a value of the first half with one of the second. */
MT_INLINE void
narrow_row (const float *x, size_t count, float unit, float *words)
{
  size_t half = (count + 1) / 2, rest = count - half, k = 0;
  MtVec scale = mt_splat (1 / unit);

  for (; k + MT_LANES <= rest; k += MT_LANES)
    mt_store (words + k, mt_narrow_pair (mt_load (x + k), mt_load (x + half + k), scale));
  if (k < half)
    mt_store (words + k, mt_narrow_pair (mt_load_first (x + k, half - k),
                                         mt_load_first (x + half + k, rest - k), scale));
}

/* Writes a block of @rows as words, with zeros up to a whole vector and to @padded rows. */
static void
pack_rows (const MtMatrix *rows, size_t padded, gboolean narrow, Block block, float *packed,
           float *units)
{
  if (narrow) {
    for (size_t i = 0; i < rows->rows; i++)
      units[i] = narrow_unit (rows->row[i] + block.first, block.count);
    for (size_t i = 0; i < rows->rows; i++)
      narrow_row (rows->row[i] + block.first, block.count, units[i], packed + i * STRIDE);
  } else {
    for (size_t i = 0; i < rows->rows; i++) {
      const float *x = rows->row[i] + block.first;

      for (size_t k = 0; k < block.count; k += MT_LANES)
        mt_store (packed + i * STRIDE + k, mt_load_first (x + k, block.count - k));
    }
  }
  for (size_t i = rows->rows; i < padded; i++) {
    memset (packed + i * STRIDE, 0, (block.words + MT_LANES) * sizeof (float));
    units[i] = 0;
  }
}

/* Turns MT_LANES packed rows into one vector's width of a strip. */
static void
transpose_rows (const float *packed, size_t words, float *strip)
{
  for (size_t k = 0; k < words; k += MT_LANES) {
    MtVec square[MT_LANES];

    MT_UNROLL
    for (size_t i = 0; i < MT_LANES; i++)
      square[i] = mt_load (packed + i * STRIDE + k);
    mt_transpose_square (square);
    MT_UNROLL
    for (size_t i = 0; i < MT_LANES; i++)
      if (k + i < words)
        mt_store (strip + (k + i) * MT_STRIP, square[i]);
  }
}

static void
pack_strip (MtPanel *panel, const MtMatrix *rows, size_t first)
{
  _Alignas(64) float packed[MT_LANES * STRIDE];
  float *strip = panel->strips + first * panel->words;
  Block block;

  for (size_t lane = 0; lane < MT_STRIP && first + lane < rows->rows; lane += MT_LANES) {
    MtMatrix some = mt_matrix_slice (rows, first + lane, MT_LANES);

    for (size_t number = 0; find_block (panel, number, &block); number++) {
      pack_rows (&some, MT_LANES, panel->narrow, block, packed,
                 panel->units + number * panel->padded_rows + first + lane);
      transpose_rows (packed, block.words, strip + block.first_word * MT_STRIP + lane);
    }
  }
}

/* Packed rows against one block of one strip. */
typedef struct {
  const float *packed, *row_units;
  float *const *out;
  size_t rows;
  const float *strip, *col_units;
  size_t words, col, cols;
  gboolean adds; /* to what earlier blocks gave, else to the bias */
  const float *bias;
  const char *ahead; /* the next block of a strip, to fetch meanwhile; or NULL */
} Pass;

/* Fetches a tile's outputs, and its share of the next strip, while its sums are formed. */
MT_INLINE void
prefetch (const Pass *pass, size_t row, int vecs)
{
  enum { LINE = 64, SHARE = MT_STRIP * MT_BLOCK_WORDS * sizeof (float) / 32 };

  if (!pass->ahead)
    return;
  for (size_t i = row; i < MIN (row + TILE_ROWS, pass->rows); i++)
    for (size_t j = 0; j < MIN (pass->cols, (size_t) vecs * MT_LANES); j += LINE / sizeof (float))
      __builtin_prefetch (pass->out[i] + pass->col + j, 1, 2);
  if (row / TILE_ROWS < 32)
    for (size_t at = 0; at < SHARE; at += LINE)
      __builtin_prefetch (pass->ahead + row / TILE_ROWS * SHARE + at, 0, 2);
}

MT_INLINE void
run_tiles (const Pass *shared, size_t from, gboolean narrow, int vecs)
{
  const Pass pass = *shared;
  size_t last_count = pass.cols - (size_t) (vecs - 1) * MT_LANES;

  for (size_t i = from; i < pass.rows; i += TILE_ROWS) {
    MtVec dots[TILE_ROWS][MT_TILE_VECS];

    prefetch (&pass, i, vecs);
    mt_tile (narrow, TILE_ROWS, vecs, pass.packed + i * STRIDE, STRIDE, pass.strip, pass.words,
             dots);
    MT_UNROLL
    for (int r = 0; r < TILE_ROWS; r++) {
      if (i + r >= pass.rows)
        break;

      float *out = pass.out[i + r] + pass.col;
      const float *base = pass.adds ? out : pass.bias;
      float unit = narrow ? pass.row_units[i + r] : 1;

      MT_UNROLL
      for (int v = 0; v < vecs; v++) {
        size_t at = (size_t) v * MT_LANES, count = v < vecs - 1 ? MT_LANES : last_count;
        MtVec sum = mt_load_first (base + at, count);

        if (narrow)
          dots[r][v] *= mt_load (pass.col_units + at);
        mt_store_first (out + at, sum + dots[r][v] * unit, count);
      }
    }
  }
}

MT_INLINE void
run_pass (const Pass *pass, size_t from, gboolean narrow)
{
  if (pass->cols <= MT_LANES)
    run_tiles (pass, from, narrow, 1);
#if MT_TILE_VECS == 4
  else if (pass->cols <= 2 * MT_LANES)
    run_tiles (pass, from, narrow, 2);
  else if (pass->cols <= 3 * MT_LANES)
    run_tiles (pass, from, narrow, 3);
#endif
  else
    run_tiles (pass, from, narrow, MT_TILE_VECS);
}

/* Takes @pass, which holds the packed rows from @row on, across the patch's strips. */
static void
sweep_strips (const MtPatch *patch, size_t row, Block block, Pass *pass)
{
  static const float no_bias[MT_STRIP];
  const MtPanel *b = patch->b;
  size_t end = patch->first_col + patch->cols;
  gboolean far = b->padded_rows * b->words > 8 * NEAR_PANEL_WORDS;

  pass->words = block.words;
  pass->adds = block.number > 0;
  for (size_t col = patch->first_col; col < end; col += MT_STRIP) {
    size_t from = patch->lower && col > row ? (col - row) / TILE_ROWS * TILE_ROWS : 0;
    size_t next = col + MT_STRIP < end ? col + MT_STRIP : col;

    pass->col = col;
    pass->cols = MIN (MT_STRIP, end - col);
    pass->strip = b->strips + col * b->words + block.first_word * MT_STRIP;
    pass->ahead = far ? (const char *) (pass->strip + (next - col) * b->words) : NULL;
    pass->col_units = b->units + block.number * b->padded_rows + col;
    pass->bias = patch->bias ? patch->bias + col : no_bias;
    if (b->narrow)
      run_pass (pass, from, TRUE);
    else
      run_pass (pass, from, FALSE);
  }
}

static size_t
whole_tiles (size_t rows)
{
  return (rows + TILE_ROWS - 1) / TILE_ROWS * TILE_ROWS;
}

static void
multiply (const MtPatch *patch)
{
  const MtPanel *b = patch->b;
  gboolean near = b->padded_rows * b->words <= NEAR_PANEL_WORDS || patch->rows <= NEAR_ROWS;
  size_t step = near ? NEAR_ROWS : whole_tiles (patch->rows);
  size_t end = patch->first_row + patch->rows;
  _Alignas(64) float near_space[NEAR_ROWS * (STRIDE + 1)];
  g_autofree float *far_space = near ? NULL : mt_alloc (step * (STRIDE + 1), sizeof (float));
  float *packed = near ? near_space : far_space, *units = packed + step * STRIDE;
  Block block;

  for (size_t row = patch->first_row; row < end; row += step) {
    MtMatrix some = mt_matrix_slice (patch->a, row, MIN (step, end - row));
    Pass pass = { packed, units, patch->out->row + row, some.rows };

    for (size_t number = 0; find_block (b, number, &block); number++) {
      pack_rows (&some, whole_tiles (some.rows), b->narrow, block, packed, units);
      sweep_strips (patch, row, block, &pass);
    }
  }
}

void
MT_KERNEL (mt_product_kernels) (MtProductKernels *kernels)
{
  *kernels = (MtProductKernels){ MT_STRIP, pack_strip, multiply };
}
