/* The main job on real images, where MICROTOME_DATA has them. */
#include "support/command.h"

/* The NumPy peer gets about 75% on these tiles; the bound leaves room for other processors. */
START_TEST (fisher_vectors_classify_tissue_tiles)
{
  g_autofree char *tiles = real_data ("kather/tiles.csv");

  microtome (0,
             "run '%s/pipelines/fisher.yaml' '%s' --set dsift.step=4 --set evaluate.folds=4 "
             "--set fisher.sample=12000 --set evaluate.groups=ignore",
             SOURCE_DIR, tiles);
  ck_assert_double_gt (csv_number ("results/summary.csv", "accuracy", 0), 0.7);
  ck_assert_double_eq (csv_number ("results/summary.csv", "features", 0), 8192);
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("real");
  TCase *tcase = test_case (suite, "real");

  if (have_real_data ())
    tcase_add_test (tcase, fisher_vectors_classify_tissue_tiles);
  return suite;
}
