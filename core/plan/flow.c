#include "plan/flow.h"
#include "base/memory.h"
#include "plugin/node.h"
#include "plugin/registry.h"
#include "plugin/selector.h"
#include "spec/variants.h"

static const char *const flow_names[] = { [MT_IMAGES] = "images",
                                          [MT_DESCRIPTORS] = "descriptors",
                                          [MT_VECTORS] = "vectors",
                                          [MT_PROBABILITIES] = "class probabilities" };

gboolean
mt_step_blame (const MtStep *step, GError **error)
{
  g_autofree char *place = mt_yaml_place (step->at);

  g_prefix_error (error, "%s: %s: ", place, step->class->name);
  return FALSE;
}

static MtFlow
input_of (const MtNodeClass *class, MtFlow offered)
{
  if (class->kind == MT_EXTRACTOR || class->kind == MT_PREPROCESSOR)
    return MT_IMAGES;
  if (class->kind == MT_ENCODER)
    return MT_DESCRIPTORS;
  return offered == MT_DESCRIPTORS && (class->traits & MT_TAKES_DESCRIPTORS) ? offered : MT_VECTORS;
}

static const MtStep *
find_taker (const MtVariant *variant, MtFlow flow)
{
  g_autoptr (GPtrArray) steps = mt_steps_flatten (variant->steps);

  for (guint i = 0; i < steps->len; i++)
    if (input_of (((const MtStep *) steps->pdata[i])->class, MT_VECTORS) == flow)
      return steps->pdata[i];
  return NULL;
}

/* A variant is for images if any step takes them, and else for descriptors if it has an encoder. */
static MtFlow
start_of (const MtVariant *variant)
{
  return find_taker (variant, MT_IMAGES)        ? MT_IMAGES
         : find_taker (variant, MT_DESCRIPTORS) ? MT_DESCRIPTORS
                                                : MT_VECTORS;
}

static const char *
remedy (MtFlow given, MtFlow needed)
{
  if (given == MT_PROBABILITIES)
    return "a classifier is the last step";
  if (given == MT_DESCRIPTORS && needed == MT_VECTORS)
    return "put an encoder before it (`microtome nodes` lists them)";
  if (needed == MT_IMAGES)
    return "preprocessors and then one extractor come first; join several with concat";
  if (needed == MT_DESCRIPTORS)
    return "put an extractor of descriptors before it (`microtome nodes` lists them)";
  return "put an extractor before it (`microtome nodes` lists them)";
}

static gboolean
searches_keep (const MtStep *step)
{
  for (guint i = 0; step->class && i < step->options->len; i++)
    if (mt_selector_searches (mt_step_option (step, i)->config))
      return TRUE;
  return FALSE;
}

/* The search refits what follows for every number of columns. */
static gboolean
check_followers (const GPtrArray *steps, guint selector, GError **error)
{
  for (guint i = selector + 1; i < steps->len; i++) {
    const MtNodeClass *class = ((const MtStep *) steps->pdata[i])->class;

    if (!class || class->kind == MT_SELECTOR || (class->traits & MT_VALIDATES))
      break;
    if (class->kind == MT_CLASSIFIER)
      return TRUE;
  }

  const MtStep *step = steps->pdata[selector];
  return mt_yaml_refuse (step->at, error,
                         "%s can search for the number of columns only with a classifier after it "
                         "and at most reducers between; give it a number, as in keep: 20",
                         step->class->name);
}

static gboolean check_steps (const GPtrArray *steps, MtFlow *flow, GError **error);

static gboolean
check_concat (const MtStep *step, MtFlow *flow, GError **error)
{
  for (guint i = 0; i < step->branches->len; i++) {
    MtFlow end = *flow;

    if (!check_steps (step->branches->pdata[i], &end, error))
      return FALSE;
    if (end != MT_VECTORS)
      return mt_yaml_refuse (step->at, error,
                             "concat joins vectors, but its branch %u gives %s; end each branch "
                             "with a step that gives vectors",
                             i + 1, flow_names[end]);
  }
  *flow = MT_VECTORS;
  return TRUE;
}

static gboolean
check_node (const MtStep *step, MtFlow *flow, GError **error)
{
  MtFlow needed = input_of (step->class, *flow);

  if (needed != *flow)
    return mt_yaml_refuse (step->at, error, "%s takes %s, but gets %s; %s", step->class->name,
                           flow_names[needed], flow_names[*flow], remedy (*flow, needed));
  *flow = mt_class_output (step->class, *flow);
  return TRUE;
}

static gboolean
check_steps (const GPtrArray *steps, MtFlow *flow, GError **error)
{
  for (guint i = 0; i < steps->len; i++) {
    const MtStep *step = steps->pdata[i];

    if (!(step->class ? check_node : check_concat) (step, flow, error) ||
        (searches_keep (step) && !check_followers (steps, i, error)))
      return FALSE;
  }
  return TRUE;
}

gboolean
mt_flow_check (const MtVariant *variant, gboolean classifies, GError **error)
{
  MtFlow flow = start_of (variant);

  if (!variant->steps->len)
    return mt_refuse (error, "the variant '%s' has no steps; give it some", variant->name);
  if (!check_steps (variant->steps, &flow, error))
    return FALSE;

  const MtStep *last = variant->steps->pdata[variant->steps->len - 1];
  if (flow == MT_IMAGES)
    return mt_yaml_refuse (last->at, error,
                           "the pipeline ends in images; add an extractor "
                           "(`microtome nodes` lists them)");
  return !classifies || flow == MT_PROBABILITIES ||
         mt_yaml_refuse (last->at, error,
                         "the pipeline ends in %s; end it with %sa classifier (`microtome nodes` "
                         "lists them), or export them with `microtome features`",
                         flow_names[flow], flow == MT_DESCRIPTORS ? "an encoder and " : "");
}

MtFlow
mt_flow_output (const MtVariant *variant)
{
  MtFlow flow = start_of (variant);

  check_steps (variant->steps, &flow, NULL);
  return flow;
}

static gboolean
has_trait (const GPtrArray *steps, guint i, MtTraits trait)
{
  const MtNodeClass *class = i < steps->len ? ((const MtStep *) steps->pdata[i])->class : NULL;

  return class && (class->traits & trait);
}

static gboolean
imply (GPtrArray *steps, guint i, MtTraits trait, const MtYaml *at, GError **error)
{
  const MtNodeClass *class = mt_registry_find_trait (trait);
  if (!class)
    return mt_fail (error, "a built-in plugin is missing; install microtome again");

  MtStep *step = mt_step_new_implied (class, at, error);
  if (step)
    g_ptr_array_insert (steps, (int) i, step);
  return step != NULL;
}

static gboolean complete_steps (GPtrArray *steps, gboolean *mixed, GError **error);

/* Exported measurements keep their units, which a table's reader standardises anyway. */
static gboolean
complete_concat (const MtStep *step, gboolean exported, gboolean *mixed, GError **error)
{
  gboolean any_mixed = FALSE;

  for (guint i = 0; i < step->branches->len; i++) {
    GPtrArray *branch = step->branches->pdata[i];
    gboolean unlike = *mixed;

    if (!complete_steps (branch, &unlike, error))
      return FALSE;
    if (unlike && exported) {
      any_mixed = TRUE;
      continue;
    }
    if (unlike && !imply (branch, branch->len, MT_STANDARDIZES, step->at, error))
      return FALSE;
    if (!has_trait (branch, branch->len - 1, MT_BALANCES) &&
        !imply (branch, branch->len, MT_BALANCES, step->at, error))
      return FALSE;
  }
  *mixed = any_mixed;
  return TRUE;
}

static gboolean
complete_step (GPtrArray *steps, guint i, gboolean exported, gboolean *mixed, GError **error)
{
  const MtStep *step = steps->pdata[i];

  if (!step->class)
    return complete_concat (step, exported, mixed, error);
  if (*mixed && has_trait (steps, i, MT_WANTS_STANDARD) &&
      !imply (steps, i, MT_STANDARDIZES, step->at, error))
    return FALSE;
  *mixed = (*mixed && !has_trait (steps, i, MT_STANDARDIZES) && step->class->kind != MT_ENCODER) ||
           has_trait (steps, i, MT_GIVES_MIXED_UNITS);
  return TRUE;
}

static gboolean
complete_steps (GPtrArray *steps, gboolean *mixed, GError **error)
{
  for (guint i = 0; i < steps->len; i++)
    if (!complete_step (steps, i, FALSE, mixed, error))
      return FALSE;
  return TRUE;
}

static gboolean
check_start (const MtVariant *variant, MtFlow given, GError **error)
{
  MtFlow start = start_of (variant);
  const MtStep *step = start == MT_VECTORS ? variant->steps->pdata[0] : find_taker (variant, start);
  const char *name = step->class ? step->class->name : "concat";

  if (given == MT_VECTORS && start != given)
    return mt_yaml_refuse (step->at, error,
                           "%s takes %s, but the data is a feature table; start the pipeline "
                           "with a reducer, selector or classifier, or name the column of %s",
                           name, flow_names[start],
                           start == MT_IMAGES ? "image paths in data.image"
                                              : "their files in data.descriptors");
  if (given == MT_IMAGES && start != given)
    return mt_yaml_refuse (step->at, error, "%s takes %s, but the data is images; %s", name,
                           flow_names[start], remedy (MT_IMAGES, start));
  return TRUE;
}

/* Files of descriptors pass for images, which only one extractor can read. */
static gboolean
check_descriptor_steps (const MtVariant *variant, gboolean descriptors, GError **error)
{
  g_autoptr (GPtrArray) steps = mt_steps_flatten (variant->steps);

  for (guint i = 0; i < steps->len; i++) {
    const MtStep *step = steps->pdata[i];
    const MtNodeClass *class = step->class;

    if (input_of (class, MT_VECTORS) == MT_IMAGES &&
        (class->traits & MT_READS_ROWS ? !descriptors : descriptors))
      return mt_yaml_refuse (step->at, error, "%s takes %s; remove that step", class->name,
                             descriptors ? "images, but the data lists descriptors"
                                         : "a manifest with a column `descriptors`");
    for (guint j = 0; descriptors && class->needs && j < step->options->len; j++)
      if (class->needs (mt_step_option (step, j)->config->params))
        return mt_yaml_refuse (step->at, error,
                               "with these parameters %s needs each descriptor's place in an "
                               "image, which files of descriptors lack; encode them as a whole",
                               class->name);
  }
  return TRUE;
}

gboolean
mt_flow_takes (const MtVariant *variant, const MtForm *form, GError **error)
{
  gboolean descriptors = form->flow == MT_DESCRIPTORS;
  MtFlow flow = descriptors ? MT_IMAGES : form->flow;

  return check_start (variant, flow, error) &&
         check_descriptor_steps (variant, descriptors, error) &&
         check_steps (variant->steps, &flow, error);
}

gboolean
mt_flow_expect_gaps (MtVariant *variant, GError **error)
{
  const MtStep *first = variant->steps->pdata[0];

  return has_trait (variant->steps, 0, MT_IMPUTES) ||
         imply (variant->steps, 0, MT_IMPUTES, first->at, error);
}

gboolean
mt_flow_complete (MtVariant *variant, const MtDataset *data, GError **error)
{
  GPtrArray *steps = variant->steps;
  const MtStep *first = steps->pdata[0];
  gboolean mixed = data->table != NULL;

  if (data->form.flow == MT_DESCRIPTORS && start_of (variant) != MT_IMAGES &&
      !imply (steps, 0, MT_READS_ROWS, first->at, error))
    return FALSE;
  if (!mt_flow_takes (variant, &data->form, error) ||
      (data->missing && !mt_flow_expect_gaps (variant, error)))
    return FALSE;
  for (guint i = 0; i < steps->len; i++)
    if (!complete_step (steps, i, i + 1 == steps->len, &mixed, error))
      return FALSE;
  return TRUE;
}

typedef struct {
  const MtDataset *data;
  size_t rows;
} Feasibility;

/* A sample of descriptors is held beside the fit's own needs; vectors can wait on disk. */
static gboolean
fits_in_memory (const MtConfig *config, const MtShape *in, size_t rows, size_t cols, GError **error)
{
  const MtNodeClass *class = config->class;
  gboolean sampled = in->flow == MT_DESCRIPTORS && class->fit;
  size_t given = sampled ? mt_config_sample (config) : rows;
  double bytes =
      (class->memory ? class->memory (config->params, in, given) : 0) +
      sizeof (float) * ((double) cols + (sampled ? (double) given * (double) in->cols : 0));

  return mt_memory_check (bytes,
                          sampled ? "lower its sample"
                                  : "give it fewer columns or samples, or choose another node",
                          error);
}

static gboolean
node_is_feasible (const Feasibility *given, const MtStep *step, MtShape *shape, GError **error)
{
  MtShape in = *shape;
  /* Channels that go one by one are joined later, at a length that shows only then. */
  gboolean by_channel = mt_form_is_separate (&given->data->form);

  if (by_channel && in.names && !(step->class->traits & MT_PICKS_CHANNELS))
    in = mt_form_shape (&given->data->form, 0);

  in.classes = mt_class_uses_labels (step->class) ? given->data->n_classes : 0;
  for (guint i = 0; i < step->options->len; i++) {
    size_t cols;

    if (!mt_node_check (mt_step_option (step, i)->config, &in,
                        in.flow == MT_DESCRIPTORS ? 0 : given->rows, &cols, error) ||
        !fits_in_memory (mt_step_option (step, i)->config, &in, given->rows, cols, error))
      return mt_step_blame (step, error);
    shape->cols = i == 0 || cols == shape->cols ? cols : 0;
  }
  shape->flow = mt_class_output (step->class, in.flow);
  shape->names = NULL;
  if (by_channel && shape->flow == MT_VECTORS && in.flow != MT_VECTORS)
    shape->cols = 0;
  return TRUE;
}

static gboolean
steps_are_feasible (const Feasibility *given, const GPtrArray *steps, MtShape *shape,
                    GError **error)
{
  for (guint i = 0; i < steps->len; i++) {
    const MtStep *step = steps->pdata[i];

    if (step->class && !node_is_feasible (given, step, shape, error))
      return FALSE;
    for (guint j = 0; !step->class && j < step->branches->len; j++) {
      MtShape copy = *shape;

      if (!steps_are_feasible (given, step->branches->pdata[j], &copy, error))
        return FALSE;
    }
    if (!step->class)
      *shape = (MtShape){ MT_VECTORS };
  }
  return TRUE;
}

gboolean
mt_flow_feasible (const MtVariant *variant, const MtDataset *data, size_t rows, GError **error)
{
  MtShape shape = mt_form_shape (&data->form, MT_ALL_CHANNELS);

  return steps_are_feasible (&(Feasibility){ data, rows }, variant->steps, &shape, error);
}
