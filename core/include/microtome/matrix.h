/* Rows of floats. A matrix reaches its rows through pointers, so a fold is a view, not a copy.
 * Assume neither that rows are adjacent nor that they are aligned. */
#pragma once

#include <microtome/base.h>

typedef struct {
  size_t rows, cols;
  float **row;
} MtMatrix;

/* Zeroed. Its rows are adjacent, so row[0] is the whole of it in row-major order. */
MT_API MtMatrix *mt_matrix_new (size_t rows, size_t cols);

/* Views, which must not outlive their values: of a row-major array, and of chosen rows. */
MT_API MtMatrix *mt_matrix_wrap (const float *values, size_t rows, size_t cols);
MT_API MtMatrix *mt_matrix_pick (const MtMatrix *from, const guint32 *index, size_t count);

MT_API void mt_matrix_free (MtMatrix *matrix);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtMatrix, mt_matrix_free)

/* Up to @count rows from @first on. Nothing to free. */
static inline MtMatrix
mt_matrix_slice (const MtMatrix *from, size_t first, size_t count)
{
  return (MtMatrix){ MIN (count, from->rows - first), from->cols, from->row + first };
}
