#include "report/study.h"
#include "report/report.h"
#include <math.h>
#include <stdio.h>

static void
write_samples (const StudyPlan *plan)
{
  g_autoptr (GString) text = g_string_new (plan->group_size ? "group,x,label\n" : "x,label\n");

  for (size_t i = 0; i < plan->samples; i++) {
    size_t group = i / MAX (plan->group_size, 1);
    size_t class = group % (plan->classes + 1) % plan->classes; /* the first is twice as large */

    if (plan->group_size)
      g_string_append_printf (text, "patient %zu,", group);
    g_string_append_printf (text, "%zu.5,", i * 7919 % 100003);
    if (plan->class_names)
      g_string_append_printf (text, "%s\n", plan->class_names[class]);
    else
      g_string_append_printf (text, "class %zu\n", class + 1);
  }
  write_text ("table.csv", text->str);
}

static void
write_pipeline (const StudyPlan *plan)
{
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, "data: {path: table.csv}\nevaluate: {%s}\npipeline:\n  - compare:\n",
                   plan->evaluate ? plan->evaluate : "");
  for (size_t v = 1; v <= plan->variants; v++)
    g_string_append_printf (text, "      v%zu: [standardize, knn: {k: %zu}]\n", v, v);
  write_text ("study.yaml", plan->yaml ? plan->yaml : text->str);
}

static void
add_results (Study *study)
{
  size_t count = study->spec->variants->len;
  MtNodeTime time = { config_of ("knn")->class, 1.5, 0.25, 5, 1 };

  study->results = g_new (MtResults, 1);
  *study->results = (MtResults){ .spec = study->spec,
                                 .data = study->data,
                                 .splits = study->splits,
                                 .variants = g_new0 (MtVariantResult, count),
                                 .n_variants = count,
                                 .times = g_array_new (FALSE, FALSE, sizeof time),
                                 .wall_seconds = 2,
                                 .jobs = 1 };
  g_array_append_val (study->results->times, time);
  for (size_t v = 0; v < count; v++) {
    MtVariantResult *result = &study->results->variants[v];

    result->variant = study->spec->variants->pdata[v];
    result->exhibits = g_array_new (FALSE, FALSE, sizeof (MtExhibit));
    result->outcomes = g_new0 (MtOutcome, study->splits->count);
    for (size_t s = 0; s < study->splits->count; s++)
      result->outcomes[s] =
          (MtOutcome){ mt_matrix_new (study->splits->at[s].test.count, study->data->n_classes),
                       .features = 1 };
    study_predict (study, v, 2 - (double) v / (double) count, v);
  }
}

Study *
study_new (const StudyPlan *plan)
{
  g_autoptr (GError) error = NULL;
  Study *study = g_new0 (Study, 1);

  write_samples (plan);
  write_pipeline (plan);
  study->spec = mt_spec_load ("study.yaml", NULL, NULL, &error);
  assert_no_error (error);
  study->data = mt_dataset_open (&(MtDataRequest){ &study->spec->data, NULL, TRUE }, &error);
  assert_no_error (error);
  study->splits = mt_splits_new (study->data, &study->spec->evaluate, FALSE, &error);
  assert_no_error (error);
  add_results (study);
  return study;
}

void
study_free (Study *study)
{
  mt_results_free (study->results);
  mt_splits_free (study->splits);
  mt_dataset_free (study->data);
  mt_spec_free (study->spec);
  g_free (study);
}

void
study_predict (Study *study, size_t variant, double skill, guint64 seed)
{
  MtRandom fresh = mt_random_stream (3 * seed, 0);

  for (size_t s = 0; s < study->splits->count; s++) {
    MtMatrix *out = study->results->variants[variant].outcomes[s].probabilities;

    for (size_t i = 0; i < out->rows; i++) {
      guint32 sample = study->splits->at[s].test.samples[i];
      MtRandom own = mt_random_stream (3 * seed + 1, sample);
      MtRandom shared = mt_random_stream (3 * seed + 2, study->splits->clusters[sample]);
      float sum = 0;

      for (size_t c = 0; c < out->cols; c++) {
        double lead = c == study->data->samples[sample].label ? skill : 0;

        lead += 0.7 * mt_random_normal (&own);
        lead += 0.6 * mt_random_normal (&shared);
        lead += 0.4 * mt_random_normal (&fresh);
        sum += out->row[i][c] = (float) exp (2 * lead);
      }
      for (size_t c = 0; c < out->cols; c++)
        out->row[i][c] /= sum;
    }
  }
}

/* Each test has a process of its own, so standard output need not be put back. */
static void
capture_output (void)
{
  ck_assert (freopen ("printed.txt", "w", stdout));
}

char *
study_report (const Study *study, const char *folder)
{
  g_autoptr (GError) error = NULL;

  capture_output ();
  mt_report (study->results, folder, &error);
  assert_no_error (error);
  return read_text ("printed.txt");
}

char *
compare_folders (const char *const *folders, GError **error)
{
  capture_output ();
  return mt_report_across (folders, error) ? read_text ("printed.txt") : NULL;
}
