/* Selectors that rank by a score, against values from SciPy, scikit-learn and dense NumPy versions
 * of their formulas. */
#include "support/support.h"
#include <math.h>

enum { ROWS = 60, COLS = 7 };

static const struct {
  const char *step;
  size_t rows;
  double scores[COLS];
} cases[] = {
  { "chi2", 60, { 21.0467, 14.9, 24.29848, 14.29524, 14.49286, 16.83571, 28.49286 } },
  { "anova", 60, { 0.08564112, 0.7342629, 1.892377, 3.596318, 0.7338966, 2.247591, 0.2138418 } },
  { "info-gain",
    60,
    { 0.1924813, 0.1530643, 0.3356494, 0.2547369, 0.2006517, 0.133985, 0.4767226 } },
  { "dependency", 60, { 0.22, 0.2483333, 0.34, 0.44, 0.44, 0.28, 0.48 } },
  { "rms-hybrid",
    60,
    { 0.8418129, 0.6136401, 1.105884, 0.7329708, 0.6602112, 0.6543124, 1.414214 } },
  { "inffs", 60, { 11.65004, 9.260014, 7.837679, 8.469537, 8.978629, 7.898087, 7.609984 } },
  { "udfs: {clusters: 2}",
    60,
    { 0.05259433, 0.3777784, 0.7571862, 0.7398117, 0.06605093, 0.6294139, 0.5773565 } },
  { "udfs: {clusters: 2}",
    6,
    { 0.6319506, 0.3650554, 0.3411293, 0.5483603, 0.5828749, 0.6962967, 0.4751132 } },
  { "mcfs",
    60,
    { 0.02073127, 0.02784323, 0.02035388, 0.02272388, 0.01555327, 0.01316497, 0.009615743 } },
  { "mcfs: {clusters: 2, nonzero: 7}",
    60,
    { 0.02473502, 0.009456149, 0.02385365, 0.02593496, 0.02151962, 0.02089476, 0.0201451 } },
  { "mcfs: {clusters: 2, nonzero: 3}",
    6,
    { 0.07937614, 0.03025558, 0.06323382, 0.1187769, 0.01435704, 0.1009202, 0 } },
};

static guint32 labels[ROWS];

/* Column 1 has ties, and a last, further column is constant. */
static MtMatrix *
example (size_t rows)
{
  MtMatrix *x = mt_matrix_new (rows, COLS + 1);

  for (int i = 0; i < (int) rows; i++) {
    labels[i] = i % 3;
    for (int j = 0; j < COLS; j++)
      x->row[i][j] = (float) (sin (i * i * 0.37 + j * j * 1.3 + i * j * 0.71) * (1 + j) +
                              (i % 3 == j % 3) * j * 0.6 + 0.5 * sin (i * 0.9) * j);
    x->row[i][1] = roundf (x->row[i][1]);
    x->row[i][COLS] = -3;
  }
  return x;
}

START_TEST (scores_match_independent_ones)
{
  g_autoptr (MtMatrix) x = example (cases[_i].rows);
  g_autoptr (MtNode) node = fit_node (cases[_i].step, training_of (MT_VECTORS, x, labels));
  MtRanking ranking = mt_ranking_get (node->state);

  ck_assert_str_eq (node->names[COLS], "f8");
  ck_assert (ranking.count == COLS || ranking.scores[COLS] == 0);
  for (size_t r = 0; r < COLS; r++) {
    ck_assert_double_eq_tol (ranking.scores[r], cases[_i].scores[ranking.order[r]],
                             1e-4 * ranking.scores[0]);
    ck_assert (r == 0 || ranking.scores[r] <= ranking.scores[r - 1]);
  }
}
END_TEST

/* Few rows, repeated rows and columns, and columns that are all constant. */
START_TEST (degenerate_tables_are_ranked)
{
  g_autofree char *name = g_strndup (cases[_i].step, strcspn (cases[_i].step, ":"));

  for (guint64 seed = 0; seed < 12; seed++) {
    size_t rows = 3 + seed * seed / 4, cols = 1 + seed % 5 * 4;
    g_autoptr (MtMatrix) x = random_matrix (rows, cols, seed);

    for (size_t i = 0; i < rows * cols; i++) {
      labels[i / cols] = i / cols % 2;
      x->row[0][i] = seed % 4 ? roundf (x->row[i / cols / 2][i % cols / 2 * 2]) : 1;
    }
    g_autoptr (MtNode) node = fit_node (name, training_of (MT_VECTORS, x, labels));
    MtRanking ranking = mt_ranking_get (node->state);

    ck_assert_uint_eq (node->cols, cols);
    for (size_t r = 0; r < ranking.count; r++)
      ck_assert (isfinite (ranking.scores[r]));
  }
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("rankings");
  TCase *tcase = test_case (suite, "rankings");

  tcase_add_loop_test (tcase, scores_match_independent_ones, 0, G_N_ELEMENTS (cases));
  tcase_add_loop_test (tcase, degenerate_tables_are_ranked, 0, G_N_ELEMENTS (cases));
  return suite;
}
