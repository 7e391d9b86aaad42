#include "base/memory.h"
#include <microtome/matrix.h>

/* One block holds the struct, the pointers and any values. */
static MtMatrix *
allocate (size_t rows, size_t cols, size_t value_bytes)
{
  size_t bytes = mt_bytes (rows + 1, sizeof (float *), sizeof (MtMatrix) + value_bytes);
  MtMatrix *matrix = mt_adopt (g_try_malloc0 (bytes), bytes);

  *matrix = (MtMatrix){ rows, cols, (float **) (matrix + 1) };
  return matrix;
}

static MtMatrix *
point_at (MtMatrix *matrix, float *values)
{
  matrix->row[0] = values;
  for (size_t i = 1; i < matrix->rows; i++)
    matrix->row[i] = values + i * matrix->cols;
  return matrix;
}

MtMatrix *
mt_matrix_new (size_t rows, size_t cols)
{
  size_t row_bytes = mt_bytes (cols, sizeof (float), 0);
  MtMatrix *matrix = allocate (rows, cols, mt_bytes (rows, row_bytes, MT_ALIGNMENT));
  char *end = (char *) (matrix->row + rows + 1);

  return point_at (matrix, (float *) (end + -(guintptr) end % MT_ALIGNMENT));
}

MtMatrix *
mt_matrix_wrap (const float *values, size_t rows, size_t cols)
{
  return point_at (allocate (rows, cols, 0), (float *) values);
}

MtMatrix *
mt_matrix_pick (const MtMatrix *from, const guint32 *index, size_t count)
{
  MtMatrix *matrix = allocate (count, from->cols, 0);

  for (size_t i = 0; i < count; i++)
    matrix->row[i] = from->row[index[i]];
  return matrix;
}

void
mt_matrix_free (MtMatrix *matrix)
{
  g_free (matrix);
}
