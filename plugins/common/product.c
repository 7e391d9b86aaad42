/* Cuts products into patches that suit the caches, and hands them to the workers. */
#include "common/product-kernel.h"

enum {
  PATCH_ROWS = 264, /* whole tiles, and enough for a block of descriptors */
  FEW_PATCH_ROWS = 132,
  PATCH_COLS = 512,
  PARALLEL_PACKING = 1 << 18, /* values; less is not worth waking a worker for */
  PARALLEL_PRODUCT = 1 << 26, /* multiplications, likewise */
  MIRROR_SIDE = 32,
};

static size_t
pieces (size_t count, size_t size)
{
  return (count + size - 1) / size;
}

static void
loop (gboolean parallel, size_t count, MtLoopBody body, void *data)
{
  if (parallel)
    mt_parallel_for (count, body, data);
  else
    for (size_t i = 0; i < count; i++)
      body (i, data);
}

typedef struct {
  MtPanel *panel;
  const MtMatrix *rows;
} Packing;

static void
pack_strip (size_t index, void *data)
{
  const Packing *job = data;

  job->panel->kernels.pack_strip (job->panel, job->rows, index * job->panel->kernels.strip);
}

MtPanel *
mt_panel_new (const MtMatrix *rows, MtPrecision precision)
{
  MtPanel *panel = g_new (MtPanel, 1);

  MT_CALL (mt_product_kernels) (&panel->kernels);

  size_t strips = pieces (rows->rows, panel->kernels.strip);

  panel->narrow = precision == MT_NARROW;
  panel->rows = rows->rows;
  panel->depth = rows->cols;
  panel->padded_rows = strips * panel->kernels.strip;
  panel->words = pieces (rows->cols, panel->narrow ? 2 : 1);
  panel->strips = mt_alloc (panel->padded_rows,
                            (panel->words + panel->words / MT_BLOCK_WORDS + 1) * sizeof (float));
  panel->units = panel->strips + panel->padded_rows * panel->words;
  loop (rows->rows * rows->cols >= PARALLEL_PACKING, strips, pack_strip, &(Packing){ panel, rows });
  return panel;
}

void
mt_panel_free (MtPanel *panel)
{
  if (panel)
    g_free (panel->strips);
  g_free (panel);
}

/* @data is the first patch. */
static void
multiply_patch (size_t index, void *data)
{
  MtPatch patch = *(const MtPatch *) data;
  size_t down = pieces (patch.a->rows, patch.rows);

  patch.first_row = index % down * patch.rows;
  patch.first_col = index / down * patch.cols;
  patch.rows = MIN (patch.rows, patch.a->rows - patch.first_row);
  patch.cols = MIN (patch.cols, patch.b->rows - patch.first_col);
  patch.b->kernels.multiply (&patch);
}

static void
multiply (const MtMatrix *a, const MtPanel *b, const float *bias, gboolean lower, MtMatrix *out)
{
  gboolean parallel = a->rows * b->rows * b->depth >= PARALLEL_PRODUCT;
  size_t across = pieces (b->rows, PATCH_COLS);
  gboolean few = parallel && across * pieces (a->rows, PATCH_ROWS) < 4;
  MtPatch first = { a, b, bias, out, 0, few ? FEW_PATCH_ROWS : PATCH_ROWS, 0, PATCH_COLS, lower };

  loop (parallel, across * pieces (a->rows, first.rows), multiply_patch, &first);
}

void
mt_product (const MtMatrix *a, const MtPanel *b, const float *bias, MtMatrix *out)
{
  g_assert (a->cols == b->depth);
  multiply (a, b, bias, FALSE, out);
}

/* Fills a band of rows above the diagonal from the columns below it. */
static void
mirror_band (size_t index, void *data)
{
  const MtMatrix *out = data;
  size_t top = index * MIRROR_SIDE, bottom = MIN (top + MIRROR_SIDE, out->rows);

  for (size_t left = top; left < out->rows; left += MIRROR_SIDE)
    for (size_t i = top; i < bottom; i++)
      for (size_t j = MAX (left, i + 1); j < MIN (left + MIRROR_SIDE, out->rows); j++)
        out->row[i][j] = out->row[j][i];
}

/* A band of columns at a time, so that only a small part of @x is ever held packed. */
void
mt_gram (const MtMatrix *x, MtPrecision precision, MtMatrix *out)
{
  g_autofree float **shifted = g_new (float *, x->rows);

  for (size_t first = 0; first < x->rows; first += PATCH_COLS) {
    MtMatrix band = mt_matrix_slice (x, first, PATCH_COLS);
    MtMatrix below = mt_matrix_slice (x, first, x->rows);
    g_autoptr (MtPanel) panel = mt_panel_new (&band, precision);

    for (size_t i = 0; i < below.rows; i++)
      shifted[i] = out->row[first + i] + first;
    multiply (&below, panel, NULL, TRUE, &(MtMatrix){ below.rows, band.rows, shifted });
  }
  loop (x->rows > PATCH_COLS, pieces (x->rows, MIRROR_SIDE), mirror_band,
        &(MtMatrix){ x->rows, x->rows, out->row });
}
