#include "encoders/encoding.h"
#include <vl/fisher.h>

static void
assert_matches_vlfeat (const MtNode *node, const MtMatrix *x)
{
  g_autofree float *expected = g_new (float, node->cols);

  vl_fisher_encode (expected, VL_TYPE_FLOAT, learned (node, "means"), x->cols,
                    node->cols / 2 / x->cols, learned (node, "variances"),
                    learned (node, "weights"), x->row[0], x->rows, VL_FISHER_FLAG_IMPROVED);
  {
    g_autofree float *vector = encode (node, x);

    ck_assert_double_ge (cosine (vector, expected, node->cols), 0.999);
  }
}

START_TEST (matches_vlfeat)
{
  g_autoptr (MtMatrix) x = clumped_rows (5000, 64, 20, 0.4f, 1);
  g_autoptr (MtMatrix) y = clumped_rows (700, 64, 20, 0.4f, 1);
  g_autoptr (MtNode) node = fit_encoder ("fisher: {modes: 16}", x);

  assert_matches_vlfeat (node, y);
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("fisher");

  tcase_add_test (test_case (suite, "fisher"), matches_vlfeat);
  return suite;
}
