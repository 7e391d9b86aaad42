#include "run/train.h"
#include "data/form.h"
#include "plan/route.h"
#include "plugin/selector.h"
#include "run/executor.h"
#include "run/search.h"
#include "spec/variants.h"

typedef struct {
  MtGraph *graph;
  MtExecutor *executor;
  const MtVariant *variant;
  GPtrArray *steps; /* flattened */
  size_t candidate, keep;
  GPtrArray *works; /* the fits, in the planner's order */
  GError *error;
} Training;

static void
ask_for_fits (Training *training)
{
  g_autoptr (GPtrArray) fits =
      mt_plan_training (training->graph, training->variant, training->graph->splits->at,
                        training->candidate, (int) training->keep, &training->error);

  for (guint i = 0; fits && i < fits->len; i++)
    g_ptr_array_add (training->works, mt_executor_hold (training->executor, fits->pdata[i]));
}

static void
follow_decision (const MtWork *work, void *data)
{
  Training *training = data;
  MtCurve curve;

  if (!mt_work_check (work, &training->error))
    return;
  training->candidate = mt_decision_read (work->state, &curve);
  training->keep = mt_decision_keep (training->variant, training->candidate, &curve);
  g_free (curve.counts);
  g_free (curve.scores);
  ask_for_fits (training);
}

static MtYaml *spell_steps (const Training *training, const GPtrArray *steps, GPtrArray *choices);

static MtYaml *
spell_settings (const Training *training, const MtStep *step, GPtrArray *choices)
{
  const MtOption *option = mt_candidate_option (training->steps, training->candidate, step);
  MtYaml *settings = mt_yaml_copy (option->config->values);

  for (size_t i = 0; option->tuned_names[i]; i++)
    g_ptr_array_add (choices,
                     g_strconcat (option->tuned_names[i], "=", option->tuned_values[i], NULL));
  if (mt_selector_searches (option->config)) {
    g_autofree char *keep = g_strdup_printf ("%zu", training->keep);

    mt_yaml_set (settings, "keep", mt_yaml_new (MT_YAML_SCALAR, keep, step->at));
    g_ptr_array_add (choices, g_strconcat (step->class->name, ".keep=", keep, NULL));
  }
  return settings;
}

/* With the chosen value in the place of every choice. */
static MtYaml *
spell_steps (const Training *training, const GPtrArray *steps, GPtrArray *choices)
{
  MtYaml *list = mt_yaml_new (MT_YAML_LIST, NULL, &(MtYaml){ .source = "" });

  for (guint i = 0; i < steps->len; i++) {
    const MtStep *step = steps->pdata[i];
    MtYaml *map = mt_yaml_new (MT_YAML_MAP, NULL, step->at);
    MtYaml *value = step->class ? spell_settings (training, step, choices)
                                : mt_yaml_new (MT_YAML_LIST, NULL, step->at);

    for (guint j = 0; !step->class && j < step->branches->len; j++)
      g_ptr_array_add (value->items, spell_steps (training, step->branches->pdata[j], choices));
    mt_yaml_set (map, step->class ? step->class->name : "concat", value);
    g_ptr_array_add (list->items, map);
  }
  return list;
}

static int
compare_sizes (const void *a, const void *b)
{
  return (*(const size_t *) a > *(const size_t *) b) - (*(const size_t *) a < *(const size_t *) b);
}

static size_t
median_side (const MtDataset *data, size_t count)
{
  g_autofree size_t *sides = g_new (size_t, count);

  for (size_t i = 0; i < count; i++) {
    const MtSample *sample = &data->samples[i];

    sides[i] = sample->tiled || data->form.flow != MT_IMAGES
                   ? 0
                   : (sample->box.width + sample->box.height) / 2;
  }
  qsort (sides, count, sizeof *sides, compare_sizes);
  return sides[count / 2];
}

static MtModel *
assemble (const Training *training, const MtSpec *spec, GPtrArray *choices, GError **error)
{
  const MtDataset *data = training->graph->data;
  g_autoptr (MtModel) model = mt_model_new ();
  g_autoptr (MtYaml) steps = spell_steps (training, training->variant->steps, choices);

  for (guint i = 0; i < training->works->len; i++) {
    const MtWork *work = training->works->pdata[i];

    if (!mt_work_check (work, error))
      return NULL;
    g_array_append_vals (model->fits,
                         &(MtFitted){ work->task->config->class, mt_state_ref (work->state) }, 1);
  }
  model->variant = g_strdup (training->variant->name);
  model->pipeline = mt_spec_for_model (spec, steps);
  model->classes = g_strdupv (data->classes);
  model->mask_guess = mt_mask_pattern (data);
  model->samples = training->graph->splits->at->train.count;
  model->side = median_side (data, model->samples);
  mt_form_copy (&model->form, &data->form);
  return g_steal_pointer (&model);
}

MtModel *
mt_train (MtRun *run, const MtSpec *spec, const MtVariant *variant, const MtSplits *splits,
          GPtrArray *choices, GError **error)
{
  g_autoptr (MtGraph) graph = mt_graph_new (run->data, run->evaluate, splits);
  g_autoptr (MtExecutor) executor = mt_executor_new (run);
  g_autoptr (GPtrArray) steps = mt_steps_flatten (variant->steps), works = g_ptr_array_new ();
  Training training = { graph, executor, variant, steps, .works = works };

  if (mt_variant_decides (variant)) {
    const MtTask *decision = mt_plan_decision (graph, variant, splits->at, &training.error);

    if (decision)
      mt_executor_ask (executor, decision, follow_decision, &training);
  } else {
    ask_for_fits (&training);
  }
  mt_executor_run (executor);
  return mt_first_error (&training.error, 1, error) ? assemble (&training, spec, choices, error)
                                                    : NULL;
}
