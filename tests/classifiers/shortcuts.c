/* A shortcut in a subset search predicts what a fresh fit on those columns does. */
#include "classifiers/samples.h"

enum { COLS = 24, ROWS = 330, HELD_OUT = 150 };

static const struct {
  const char *step;
  size_t classes;
  double differing; /* the largest share; a machine in a search is solved more loosely */
} cases[] = {
  { "knn", 4, 0 },
  { "knn: {k: 2}", 3, 0 },
  { "knn: {k: 20}", 2, 0 },
  { "svm: {kernel: rbf}", 2, 0.01 },
  { "svm: {kernel: rbf, gamma: 0.1, cost: 1}", 4, 0.02 },
};

static MtMatrix *
some_columns (const MtMatrix *x, const guint32 *columns, size_t count)
{
  MtMatrix *picked = mt_matrix_new (x->rows, count);

  for (size_t i = 0; i < x->rows * count; i++)
    picked->row[0][i] = x->row[i / count][columns[i % count]];
  return picked;
}

static size_t
count_differing (const char *step, const Samples *known, const MtMatrix *x, const guint32 *columns,
                 size_t count, const guint32 *predicted)
{
  g_autoptr (MtMatrix) trained = some_columns (known->x, columns, count),
                       held = some_columns (x, columns, count);
  g_autoptr (MtMatrix) out = classify (step, &(Samples){ trained, known->labels }, held);
  size_t differing = 0;

  for (size_t i = 0; i < x->rows; i++)
    differing += predicted[i] != most_probable (out, i);
  return differing;
}

START_TEST (shortcuts_agree_with_refitting)
{
  static const struct {
    size_t base, count, size;
  } calls[] = { { 0, 18, 1 }, { 0, 2, 3 },  { 1, 1, 0 },   { 3, 17, 1 },
                { 3, 1, 1 },  { 12, 2, 2 }, { COLS, 1, 0 } };
  size_t which = _i % G_N_ELEMENTS (cases);
  g_autoptr (Samples) known = samples_new (ROWS, COLS, cases[which].classes, 2, 1);
  g_autoptr (Samples) held = samples_new (HELD_OUT, COLS, cases[which].classes, 2, 2);
  const MtConfig *config = config_of (cases[which].step);
  guint32 order[COLS], predicted[COLS * HELD_OUT];
  double differing = 0, trials = 0;

  if (!mt_cpu_limit (_i / G_N_ELEMENTS (cases)))
    return;
  const MtShortcut *shortcut = config->class->shortcut;
  void *search = shortcut->open (config->params, &(MtHoldout){ training_on (known), held->x });

  for (size_t j = 0; j < COLS; j++)
    order[j] = (5 * j + 1) % COLS;
  for (size_t c = 0; c < G_N_ELEMENTS (calls); c++) {
    size_t base = calls[c].base, size = calls[c].size;

    shortcut->predict (search, order, base, &(MtTrials){ calls[c].count, size, order + base },
                       predicted);
    for (size_t t = 0; t < calls[c].count; t++) {
      guint32 columns[COLS];

      memcpy (columns, order, base * sizeof *order);
      memcpy (columns + base, order + base + t * size, size * sizeof *order);
      differing += count_differing (cases[which].step, known, held->x, columns, base + size,
                                    predicted + t * HELD_OUT);
    }
    trials += calls[c].count;
  }
  ck_assert_double_le (differing, cases[which].differing * trials * HELD_OUT);
  shortcut->free (search);
}
END_TEST

START_TEST (scores_are_those_of_pooled_predictions)
{
  /* Column 0 tells the classes apart in the first holdout, and misleads in the second. */
  static const float values[] = { 0, 5, 1, 5, 0.1f, 5, 0.9f, 5, 0.2f, 5, 0.8f, 5 };
  static const guint32 labels[] = { 0, 1, 0, 1, 0, 0 }, columns[] = { 0, 1 };
  static const double expected[][2] = { [MT_MEAN_CLASS_ACCURACY] = { 5 / 6.0, 0.5 },
                                        [MT_ACCURACY] = { 0.75, 0.75 },
                                        [MT_AUC] = { 5 / 6.0, 0.5 } };
  g_autoptr (MtMatrix) x = mt_matrix_wrap (values, 6, 2);
  MtMatrix known = mt_matrix_slice (x, 0, 2), first = mt_matrix_slice (x, 2, 2),
           second = mt_matrix_slice (x, 4, 2);
  const MtTraining *training = training_of (MT_VECTORS, &known, labels);
  MtHoldout holdouts[] = { { training, &first, labels + 2 }, { training, &second, labels + 4 } };
  g_autoptr (MtSubset) subset = mt_subset_new (config_of ("knn: {k: 1}"), holdouts, 2, _i);
  double scores[2];

  ck_assert (mt_subset_try (subset, &(MtTrials){ 2, 1, columns }, scores, NULL));
  ck_assert_double_eq_tol (scores[0], expected[_i][0], 1e-12);
  ck_assert_double_eq_tol (scores[1], expected[_i][1], 1e-12);
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("shortcuts");
  TCase *tcase = test_case (suite, "shortcuts");

  tcase_add_loop_test (tcase, shortcuts_agree_with_refitting, 0,
                       G_N_ELEMENTS (cases) * (MT_CPU_AVX512 + 1));
  tcase_add_loop_test (tcase, scores_are_those_of_pooled_predictions, 0, 3);
  return suite;
}
