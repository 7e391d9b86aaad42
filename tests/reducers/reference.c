#include "reducers/reference.h"

double
squared_distance (const float *a, const float *b, size_t count)
{
  double sum = 0;

  for (size_t j = 0; j < count; j++)
    sum += ((double) a[j] - b[j]) * ((double) a[j] - b[j]);
  return sum;
}

double
column_mean (const MtMatrix *x, size_t col)
{
  double sum = 0;

  for (size_t i = 0; i < x->rows; i++)
    sum += x->row[i][col];
  return sum / x->rows;
}

double
column_covariance (const MtMatrix *x, size_t a, size_t b)
{
  double mean_a = column_mean (x, a), mean_b = column_mean (x, b), sum = 0;

  for (size_t i = 0; i < x->rows; i++)
    sum += (x->row[i][a] - mean_a) * (x->row[i][b] - mean_b);
  return sum / x->rows;
}

void
solve (double *system, size_t count)
{
  size_t width = count + 1;

  for (size_t k = 0; k < count; k++) {
    double pivot = system[k * width + k];

    for (size_t j = 0; j < width; j++)
      system[k * width + j] /= pivot;
    for (size_t i = 0; i < count; i++) {
      double factor = i == k ? 0 : system[i * width + k];

      for (size_t j = 0; j < width; j++)
        system[i * width + j] -= factor * system[k * width + j];
    }
  }
}

guint32 *
cyclic_labels (size_t rows, size_t classes)
{
  guint32 *labels = g_new (guint32, rows);

  for (size_t i = 0; i < rows; i++)
    labels[i] = i % classes;
  return labels;
}

MtMatrix *
clusters (size_t rows, size_t cols, size_t classes, float gap, guint64 seed)
{
  MtMatrix *x = random_matrix (rows, cols, seed);

  for (size_t i = 0; i < rows; i++)
    if (i % classes < cols)
      x->row[i][i % classes] += gap;
  return x;
}

MtMatrix *
reduce (const char *step, const MtMatrix *x, size_t classes, const MtMatrix *probe)
{
  g_autofree guint32 *labels = cyclic_labels (x->rows, classes);
  g_autoptr (MtNode) node = fit_node (step, training_of (MT_VECTORS, x, labels));

  return apply_node (node, probe);
}

GError *
fit_error (const char *step, const MtMatrix *x, size_t classes)
{
  g_autofree guint32 *labels = cyclic_labels (x->rows, classes);
  GError *error = NULL;

  ck_assert_ptr_null (mt_node_fit (config_of (step), training_of (MT_VECTORS, x, labels), &error));
  return error;
}

double
centroid_accuracy (const MtMatrix *train, const MtMatrix *test, size_t classes)
{
  g_autoptr (MtMatrix) means = mt_matrix_new (classes, train->cols);
  size_t right = 0;

  ck_assert_uint_eq (train->rows % classes, 0);
  for (size_t i = 0; i < train->rows; i++)
    for (size_t j = 0; j < train->cols; j++)
      means->row[i % classes][j] += train->row[i][j] * classes / train->rows;
  for (size_t i = 0; i < test->rows; i++) {
    double own = squared_distance (test->row[i], means->row[i % classes], test->cols);
    size_t as_near = 0;

    for (size_t c = 0; c < classes; c++)
      as_near += squared_distance (test->row[i], means->row[c], test->cols) <= own;
    right += as_near == 1;
  }
  return (double) right / test->rows;
}
