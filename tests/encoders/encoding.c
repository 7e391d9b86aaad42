#include "encoders/encoding.h"
#include "extractors/images.h"
#include <string.h>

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

void
scale_and_shift (MtMatrix *x, float scale, float shift)
{
  for (size_t at = 0; at < x->rows * x->cols; at++)
    x->row[0][at] = x->row[0][at] * scale + shift;
}

void
blank_rows (MtMatrix *x, size_t count)
{
  memset (x->row[0], 0, count * x->cols * sizeof (float));
}

void
real_descriptors (int set, MtMatrix **sample, MtMatrix **image)
{
  enum { IMAGES = 4, EACH = 2000, STRETCH = 5000 };
  const char *patterns[REAL_SETS] = { "ucsb/*/*.png", "kather/*/*.tif", "hep2/*/*[0-9].png" };
  g_autoptr (GPtrArray) images = read_images (patterns[set], IMAGES);
  MtTraining training = training_of_images ((MtImage **) images->pdata, IMAGES);
  g_autoptr (MtNode) dsift = fit_node ("dsift: {step: 3}", &training);
  g_autoptr (MtMatrix) drawn = mt_matrix_new ((size_t) IMAGES * EACH, dsift->cols);
  g_autoptr (Descriptors) all = NULL;

  for (size_t i = 0; i < IMAGES; i++) {
    g_clear_pointer (&all, descriptors_free);
    all = extract (dsift, images->pdata[i], NULL, 0);
    for (size_t j = 0; j < EACH; j++)
      memcpy (drawn->row[i * EACH + j], descriptor_at (all, j * all->rows / EACH),
              all->cols * sizeof (float));
  }

  g_autoptr (MtNode) pca = fit_encoder ("pca", "dims", 64, drawn);
  g_autoptr (MtMatrix) stretch =
      mt_matrix_wrap (descriptor_at (all, 0), MIN (all->rows, STRETCH), all->cols);

  *sample = apply_node (pca, drawn);
  *image = apply_node (pca, stretch);
}

MtNode *
fit_encoder (const char *name, const char *parameter, size_t count, const MtMatrix *x)
{
  g_autofree char *step = g_strdup_printf ("%s: {%s: %zu}", name, parameter, count);

  return fit_node (step, training_of (MT_DESCRIPTORS, x, NULL));
}

float *
encode (const MtNode *node, const MtMatrix *x)
{
  return encode_placed (node, &(MtBlock){ *x });
}

float *
encode_placed (const MtNode *node, const MtBlock *all)
{
  const MtNodeClass *class = mt_node_class (node);
  g_autofree void *sums = mt_alloc0 (node->sums_size, 1);
  float *out = g_new (float, node->cols);

  for (size_t first = 0; first < all->values.rows; first += MT_BLOCK_ROWS) {
    MtBlock block = *all;

    block.values = mt_matrix_slice (&all->values, first, MT_BLOCK_ROWS);
    block.centres = all->centres ? all->centres + first : NULL;
    class->accumulate (node, sums, &block);
  }
  class->finish (node, sums, out);
  return out;
}

const float *
learned (const MtNode *node, const char *name)
{
  return mt_state_get (node->state, name)->data;
}

void
add_test_at_each_level (TCase *tests, const TTest *test)
{
  tcase_add_loop_test (tests, test, 0, (int) mt_cpu_level () + 1);
}
