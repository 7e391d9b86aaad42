#include "classifiers/distances.h"

float *
mt_by_column (float *const *rows, size_t n_rows, size_t cols)
{
  enum { BAND = 16 };
  float *values = mt_alloc (cols * n_rows, sizeof (float));

  for (size_t first = 0; first < n_rows; first += BAND)
    for (size_t j = 0; j < cols; j++)
      for (size_t i = first; i < MIN (first + BAND, n_rows); i++)
        values[j * n_rows + i] = rows[i] ? rows[i][j] : 0;
  return values;
}
