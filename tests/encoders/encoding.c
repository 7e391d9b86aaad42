#include "encoders/encoding.h"
#include <math.h>

MtMatrix *
clumped_rows (size_t rows, size_t cols, size_t clumps, float apart, guint64 seed)
{
  g_autoptr (MtMatrix) centres = random_matrix (clumps, cols, seed);
  MtMatrix *x = random_matrix (rows, cols, seed + rows);

  for (size_t i = 0; i < rows; i++)
    for (size_t d = 0; d < cols; d++)
      x->row[i][d] += apart * centres->row[i % clumps][d];
  return x;
}

MtNode *
fit_encoder (const char *step, const MtMatrix *x)
{
  return fit_node (step, training_of (MT_DESCRIPTORS, x, NULL));
}

void
assert_fit_refused (const char *step, const MtMatrix *x, const char *part)
{
  g_autoptr (GError) error = NULL;

  ck_assert_ptr_null (
      mt_node_fit (config_of (step), training_of (MT_DESCRIPTORS, x, NULL), &error));
  assert_refused (error, part);
}

float *
encode (const MtNode *node, const MtMatrix *x)
{
  const MtNodeClass *class = mt_node_class (node);
  g_autofree void *sums = mt_alloc0 (node->sums_size, 1);
  float *out = g_new (float, node->cols);

  for (size_t first = 0; first < x->rows; first += MT_BLOCK_ROWS)
    class->accumulate (node, sums, &(MtBlock){ mt_matrix_slice (x, first, MT_BLOCK_ROWS) });
  class->finish (node, sums, out);
  return out;
}

const float *
learned (const MtNode *node, const char *name)
{
  return mt_state_get (node->state, name)->data;
}

double
squared_distance (const float *a, const float *b, size_t dims)
{
  double sum = 0;

  for (size_t d = 0; d < dims; d++)
    sum += ((double) a[d] - b[d]) * ((double) a[d] - b[d]);
  return sum;
}

size_t
nearest_centre (const float *x, const float *centres, size_t count, size_t dims)
{
  double least = INFINITY;
  size_t nearest = 0;

  for (size_t k = 0; k < count; k++) {
    double distance = squared_distance (x, centres + k * dims, dims);

    if (distance < least) {
      least = distance;
      nearest = k;
    }
  }
  return nearest;
}
