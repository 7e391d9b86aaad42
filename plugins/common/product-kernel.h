/* What product.c shares with its kernels. */
#pragma once

#include "common/dispatch.h"
#include "common/product.h"

/* Rows are cut into blocks of this many words, so that a strip's block stays in cache. Each block
 * of a narrow row has a scale of its own. */
#define MT_BLOCK_WORDS 256

/* A part of a product. Its first column is a multiple of the strip's width. */
typedef struct {
  const MtMatrix *a;
  const MtPanel *b;
  const float *bias;
  MtMatrix *out;
  size_t first_row, rows, first_col, cols;
  gboolean lower; /* entries above the diagonal may be left out */
} MtPatch;

typedef struct {
  size_t strip; /* its width */
  void (*pack_strip) (MtPanel *panel, const MtMatrix *rows, size_t first);
  void (*multiply) (const MtPatch *patch);
} MtProductKernels;

struct MtPanel {
  MtProductKernels kernels; /* those that packed it */
  gboolean narrow;
  size_t rows, depth;
  size_t padded_rows; /* whole strips */
  size_t words;       /* in a row */
  float *strips;      /* one after another, each of words x strip */
  float *units;       /* blocks x padded_rows: what 1 stands for in a narrow row */
};

MT_KERNEL_DECLARE (void, mt_product_kernels, (MtProductKernels * kernels));
