#include "cli/job.h"
#include "plan/route.h"
#include "plugin/registry.h"
#include "run/study.h"
#include "spec/variants.h"
#include <stdio.h>

static void
print_class (const MtDataset *data, guint32 label)
{
  g_autofree gboolean *seen = g_new0 (gboolean, data->n_groups + 1);
  size_t samples = 0, groups = 0;

  for (size_t i = 0; i < data->n_samples; i++)
    if (data->samples[i].label == label) {
      samples++;
      groups += data->n_groups && !seen[data->samples[i].group]++;
    }
  printf ("  %7zu", samples);
  if (data->n_groups)
    printf (" in %4zu groups", groups);
  printf ("  %s\n", data->classes[label]);
}

static void
print_data (const MtJob *job)
{
  static const char *const protocols[] = {
    [MT_BY_FOLDS] = "stratified folds",       [MT_BY_GROUPS] = "one group left out at a time",
    [MT_BY_FOLD_COLUMN] = "the data's folds", [MT_BY_SHARES] = "shares",
    [MT_BY_TEST_SET] = "an outside test set",
  };
  const MtDataset *data = job->data;
  const MtSplits *splits = job->splits;
  size_t masks = 0, tiled = 0;

  for (size_t i = 0; i < data->n_samples; i++) {
    masks += data->samples[i].mask != NULL;
    tiled += data->samples[i].tiled;
  }
  if (data->table)
    printf ("Data: %zu rows of %zu features", data->n_samples, data->table->cols);
  else if (data->form.flow == MT_DESCRIPTORS)
    printf ("Data: %zu files of descriptors with %zu values", data->n_samples, data->form.cols);
  else if (data->spec->objects)
    printf ("Data: %zu objects", data->n_samples);
  else
    printf ("Data: %zu images, %zu with masks", data->n_samples, masks);
  if (tiled)
    printf (", %zu read in tiles", tiled);
  printf (", %zu classes, %zu groups\n", data->n_classes, data->n_groups);
  for (guint32 label = 0; label < data->n_classes; label++)
    print_class (data, label);
  printf ("\nSplits: %u x %u, by %s%s\n", splits->repeats, splits->folds,
          protocols[splits->protocol],
          !data->n_groups                                  ? ""
          : job->spec->evaluate.groups == MT_GROUPS_IGNORE ? "; groups are ignored"
                                                           : "; groups stay whole");
}

static void
print_steps (const GPtrArray *steps)
{
  for (guint i = 0; i < steps->len; i++) {
    const MtStep *step = steps->pdata[i];

    printf ("%s%s", i ? " > " : "", step->class ? step->class->name : "concat (");
    for (guint j = 0; !step->class && j < step->branches->len; j++) {
      print_steps (step->branches->pdata[j]);
      (void) fputs (j + 1 < step->branches->len ? " | " : ")", stdout);
    }
  }
}

/* Adds the tasks that @task needs, and itself. */
static void
collect (const MtTask *task, GHashTable *tasks)
{
  if (!g_hash_table_add (tasks, (void *) task))
    return;
  for (size_t i = 0; i < task->n_inputs; i++)
    collect (task->inputs[i], tasks);
}

/* The final fits of a tuned variant are counted as those of its first candidate. */
static gboolean
plan_variant (MtGraph *graph, const MtVariant *variant, GHashTable *tasks, GError **error)
{
  for (size_t i = 0; i < graph->splits->count; i++) {
    const MtSplit *split = &graph->splits->at[i];
    MtFinal final;
    gboolean planned = mt_plan_final (graph, variant, split, 0, 1, &final, error);

    g_ptr_array_unref (final.shown);
    if (!planned)
      return FALSE;
    collect (final.classify, tasks);
    if (mt_variant_decides (variant)) {
      const MtTask *decision = mt_plan_decision (graph, variant, split, error);

      if (!decision)
        return FALSE;
      collect (decision, tasks);
    }
  }
  return TRUE;
}

/* Adds to a count for each node class: of its fits, or where it has none, of its settings. */
static void
count_work (GHashTable *tasks, size_t *counts)
{
  const MtNodeClass *const *classes = mt_registry_nodes ();
  GHashTableIter iterator;
  void *key;

  g_hash_table_iter_init (&iterator, tasks);
  while (g_hash_table_iter_next (&iterator, NULL, &key)) {
    const MtTask *task = key;

    for (size_t i = 0; task->step && task->kind != MT_TASK_PREVIEW && classes[i]; i++)
      counts[i] += g_str_equal (classes[i]->name, task->step->class->name);
  }
}

static gboolean
print_variants (const MtJob *job, GError **error)
{
  const GPtrArray *variants = job->spec->variants;
  const MtNodeClass *const *classes = mt_registry_nodes ();
  size_t n_classes = g_strv_length ((GStrv) classes);
  g_autofree size_t *alone = g_new0 (size_t, n_classes), *together = g_new0 (size_t, n_classes);
  g_autoptr (MtGraph) graph = mt_graph_new (job->data, &job->spec->evaluate, job->splits);
  g_autofree GError **errors = g_new0 (GError *, variants->len);

  printf ("\nVariants: %u\n", variants->len);
  for (guint v = 0; v < variants->len; v++) {
    const MtVariant *variant = variants->pdata[v];
    g_autoptr (GHashTable) tasks = g_hash_table_new (NULL, NULL);

    printf ("  %s\n      ", variant->name);
    print_steps (variant->steps);
    if (mt_variant_candidates (variant) > 1)
      printf ("; tuned among %.0f settings", mt_variant_candidates (variant));
    if (!mt_study_feasible (variant, job->data, job->splits, &errors[v]) ||
        !plan_variant (graph, variant, tasks, &errors[v]))
      printf ("\n      cannot run: %s", errors[v]->message);
    putchar ('\n');
    count_work (tasks, alone);
  }

  count_work (graph->tasks, together);
  printf ("\nShared work (fits, or passes for a node that learns nothing)\n  %-26s %10s %10s\n",
          "node", "unshared", "shared");
  for (size_t i = 0; i < n_classes; i++)
    if (alone[i])
      printf ("  %-26s %10zu %10zu\n", classes[i]->name, alone[i], together[i]);
  return mt_first_error (errors, variants->len, error);
}

gboolean
mt_command_check (const MtOptions *options, GError **error)
{
  g_auto (MtJob) job = { 0 };

  if (!mt_job_read_pipeline (&job, options, TRUE, error) ||
      !mt_job_read_data (&job, options, MT_JOB_EVALUATES, error))
    return FALSE;
  print_data (&job);
  return print_variants (&job, error);
}
