/* Properties of splits, on random designs. */
#include "evaluate/splits.h"
#include "support/command.h"

static void
assert_apart (const MtDataset *data, const MtSet *one, const MtSet *other)
{
  g_autofree gboolean *taken = g_new0 (gboolean, data->n_groups);

  ck_assert (one->count && other->count);
  for (size_t i = 0; i < one->count; i++)
    taken[data->samples[one->samples[i]].group] = TRUE;
  for (size_t i = 0; i < other->count; i++)
    ck_assert (!taken[data->samples[other->samples[i]].group]);
}

static size_t
count_label (const MtDataset *data, const MtSet *set, guint32 label)
{
  size_t count = 0;

  for (size_t i = 0; i < set->count; i++)
    count += data->samples[set->samples[i]].label == label;
  return count;
}

/* Groups of 1 to @largest samples of one class, with at least three groups in each class. */
static MtDataset
random_design (MtRandom *random, size_t largest)
{
  MtDataset data = { .n_classes = 2 + mt_random_below (random, 4) };

  data.n_groups = 3 * data.n_classes + mt_random_below (random, 60);
  data.samples = g_new (MtSample, data.n_groups * largest);
  for (guint32 group = 0; group < data.n_groups; group++) {
    guint32 label =
        group < 3 * data.n_classes ? group / 3 : mt_random_below (random, data.n_classes);

    for (size_t left = 1 + mt_random_below (random, largest); left; left--, data.n_samples++)
      data.samples[data.n_samples] =
          (MtSample){ .label = label, .group = group, .content = { data.n_samples } };
  }
  return data;
}

START_TEST (folds_cover_every_sample_once_and_keep_groups_whole)
{
  MtRandom random = mt_random_stream (1, _i);
  MtDataset data = random_design (&random, 8);
  MtEvaluateSpec spec = {
    .folds = 2 + _i % 4, .validation = _i % 2 ? MT_AUTO : 0.3, .repeats = 2, .seed = _i
  };
  g_autoptr (MtSplits) splits = mt_splits_new (&data, &spec, TRUE, NULL);
  g_autofree int *tested = g_new0 (int, data.n_samples);

  ck_assert_uint_eq (splits->count, (size_t) 2 * spec.folds);
  for (const MtSplit *split = splits->at; split < splits->at + splits->count; split++) {
    assert_apart (&data, &split->train, &split->test);
    ck_assert_uint_eq (split->train.count + split->test.count, data.n_samples);
    for (size_t i = 0; i < split->test.count; i++)
      ck_assert_int_eq (++tested[split->test.samples[i]], split->repeat);
    for (const MtInnerSplit *inner = split->inner; inner < split->inner + split->n_inner; inner++) {
      assert_apart (&data, &inner->train, &inner->validation);
      assert_apart (&data, &inner->train, &split->test);
      assert_apart (&data, &inner->validation, &split->test);
      for (guint32 label = 0; label < data.n_classes; label++)
        ck_assert (count_label (&data, &inner->train, label));
    }
  }
  g_free (data.samples);
}
END_TEST

START_TEST (folds_are_stratified)
{
  MtRandom random = mt_random_stream (2, _i);
  MtDataset data = random_design (&random, 1);
  MtEvaluateSpec spec = { .folds = 3, .repeats = 1, .seed = _i };
  g_autoptr (MtSplits) splits = mt_splits_new (&data, &spec, FALSE, NULL);

  for (guint32 label = 0; label < data.n_classes; label++)
    for (int fold = 0; fold < 3; fold++)
      ck_assert_uint_le (count_label (&data, &splits->at[fold].test, label),
                         count_label (&data, &splits->at[(fold + 1) % 3].test, label) + 1);
  g_free (data.samples);
}
END_TEST

START_TEST (each_protocol_tests_what_it_should)
{
  static const struct {
    const char *setting;
    guint predictions, folds;
  } protocols[] = { { "repeats=2", 200, 5 },
                    { "folds=groups", 100, 20 },
                    { "split=[40,30,30]", 30, 1 },
                    { "test=outside.csv", 14, 1 },
                    { "unit=group", 100, 5 } };
  double folds = 0;

  write_table ("t.csv", (TableShape){ 100, 3, 20, 5 });
  write_table ("outside.csv", (TableShape){ 14, 3, 20, .seed = 1 });
  if (_i == 3)
    write_table ("t.csv", (TableShape){ 100, 3, 20 });
  write_text ("p.yaml", "pipeline: [svm: {cost: {tune: [1, 10]}}]");
  microtome (0, "run p.yaml t.csv --set evaluate.%s", protocols[_i].setting);

  g_auto (GStrv) column = csv_column ("results/predictions.csv", "fold");
  for (size_t i = 0; column[i]; i++)
    folds = MAX (folds, g_ascii_strtod (column[i], NULL));
  ck_assert_uint_eq (g_strv_length (column), protocols[_i].predictions);
  ck_assert_double_eq (folds, protocols[_i].folds);
  ck_assert_double_gt (csv_number ("results/summary.csv", "accuracy", 0), 0.85);
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("protocols");
  TCase *tcase = test_case (suite, "protocols");

  tcase_add_loop_test (tcase, folds_cover_every_sample_once_and_keep_groups_whole, 0, 24);
  tcase_add_loop_test (tcase, folds_are_stratified, 0, 8);
  tcase_add_loop_test (tcase, each_protocol_tests_what_it_should, 0, 5);
  return suite;
}
