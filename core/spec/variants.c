#include "spec/variants.h"
#include "spec/expand.h"

enum { MAX_STEPS = 200 };

typedef struct {
  GHashTable *known; /* from YAML to its MtStep, which variants then share */
  guint count;       /* steps of the present variant */
} Builder;

static void
free_option (void *data)
{
  MtOption *option = data;

  mt_config_free (option->config);
  g_strfreev (option->tuned_names);
  g_strfreev (option->tuned_values);
  g_free (option);
}

static void
clear_step (void *data)
{
  MtStep *step = data;

  g_clear_pointer (&step->branches, g_ptr_array_unref);
  g_clear_pointer (&step->options, g_ptr_array_unref);
  mt_yaml_unref (step->values);
  mt_yaml_unref (step->at);
}

static void
release_step (void *step)
{
  g_rc_box_release_full (step, clear_step);
}

static void
free_variant (void *data)
{
  MtVariant *variant = data;

  g_free (variant->name);
  g_ptr_array_unref (variant->steps);
  g_free (variant);
}

static gboolean
add_option (MtStep *step, const MtExpansion *expansion, GError **error)
{
  const MtYaml *settings = NULL;
  MtOption *option = g_new0 (MtOption, 1);

  g_ptr_array_add (step->options, option);
  option->tuned_names = g_new0 (char *, expansion->choices->len + 1);
  option->tuned_values = g_new0 (char *, expansion->choices->len + 1);
  for (guint i = 0; i < expansion->choices->len; i++) {
    const MtChoice *choice = g_ptr_array_index (expansion->choices, i);

    if (!choice->param)
      return mt_yaml_refuse (step->at, error,
                             "tune stands for a parameter's value, as in cost: {tune: [1, 10]}; "
                             "to try several steps, use compare");
    option->tuned_names[i] = g_strconcat (choice->node, ".", choice->param, NULL);
    option->tuned_values[i] = g_strdup (choice->text);
  }

  const MtNodeClass *class = mt_config_read_step (expansion->tree, &settings, error);

  option->config = class ? mt_config_new (class, settings, error) : NULL;
  if (!option->config)
    return FALSE;
  if (step->class && step->class != option->config->class)
    return mt_yaml_refuse (step->at, error, "%s.%s cannot be tuned; use compare", class->name,
                           class->params->name);
  step->class = option->config->class;
  return TRUE;
}

static MtStep *
read_node_step (const MtYaml *yaml, GError **error)
{
  g_autoptr (GPtrArray) expansions = mt_expand (yaml, "tune", error);
  MtStep *step = g_rc_box_new0 (MtStep);
  gboolean valid = expansions != NULL;

  step->at = mt_yaml_ref (yaml);
  step->options = g_ptr_array_new_with_free_func (free_option);
  for (guint i = 0; valid && i < expansions->len; i++)
    valid = add_option (step, g_ptr_array_index (expansions, i), error);
  if (!valid) {
    release_step (step);
    return NULL;
  }

  const MtYaml *settings = mt_yaml_get (yaml, step->class->name);
  step->values = mt_yaml_copy (mt_step_option (step, 0)->config->values);
  for (guint i = 0; i < mt_yaml_length (settings); i++)
    if (mt_mentions (mt_yaml_item (settings, i), "tune"))
      mt_yaml_set (step->values, mt_yaml_key (settings, i)->text,
                   mt_yaml_ref (mt_yaml_item (settings, i)));
  return step;
}

MtStep *
mt_step_new_implied (const MtNodeClass *class, const MtYaml *at, GError **error)
{
  g_autoptr (MtYaml) name = mt_yaml_new (MT_YAML_SCALAR, class->name, at);
  MtStep *step = read_node_step (name, error);

  if (step)
    step->implied = TRUE;
  return step;
}

gboolean
mt_class_can_be_implied (const MtNodeClass *class)
{
  return (class->traits & (MT_IMPUTES | MT_STANDARDIZES | MT_BALANCES | MT_READS_ROWS)) != 0;
}

static gboolean read_steps (Builder *builder, const MtYaml *yaml, GPtrArray *steps, GError **error);

static gboolean
read_concat (Builder *builder, const MtYaml *yaml, GPtrArray *steps, GError **error)
{
  const MtYaml *branches = mt_yaml_get (yaml, "concat");

  if (mt_yaml_length (yaml) > 1 || branches->type != MT_YAML_LIST || !mt_yaml_length (branches))
    return mt_yaml_refuse (yaml, error, "concat takes a list of branches: concat: [[a, b], [c]]");

  MtStep *step = g_rc_box_new0 (MtStep);
  g_ptr_array_add (steps, step);
  step->at = mt_yaml_ref (yaml);
  step->branches = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  for (guint i = 0; i < mt_yaml_length (branches); i++) {
    GPtrArray *branch = g_ptr_array_new_with_free_func (release_step);

    g_ptr_array_add (step->branches, branch);
    if (!read_steps (builder, mt_yaml_item (branches, i), branch, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
read_steps (Builder *builder, const MtYaml *yaml, GPtrArray *steps, GError **error)
{
  if (yaml->type == MT_YAML_LIST) {
    for (guint i = 0; i < mt_yaml_length (yaml); i++)
      if (!read_steps (builder, mt_yaml_item (yaml, i), steps, error))
        return FALSE;
    return TRUE;
  }
  if (++builder->count > MAX_STEPS)
    return mt_yaml_refuse (yaml, error, "a variant is past the limit of %d steps", MAX_STEPS);
  if (yaml->text && g_ascii_strcasecmp (yaml->text, "none") == 0)
    return TRUE;
  if (mt_yaml_get (yaml, "concat"))
    return read_concat (builder, yaml, steps, error);

  MtStep *step = g_hash_table_lookup (builder->known, yaml);
  if (!step) {
    step = read_node_step (yaml, error);
    if (!step)
      return FALSE;
    g_hash_table_insert (builder->known, (void *) yaml, step);
  }
  g_ptr_array_add (steps, g_rc_box_acquire (step));
  return TRUE;
}

static void
flatten (const GPtrArray *steps, gboolean repeats, GPtrArray *into)
{
  for (guint i = 0; i < steps->len; i++) {
    MtStep *step = g_ptr_array_index (steps, i);

    if (step->class && (repeats || !g_ptr_array_find (into, step, NULL)))
      g_ptr_array_add (into, step);
    for (guint j = 0; !step->class && j < step->branches->len; j++)
      flatten (g_ptr_array_index (step->branches, j), repeats, into);
  }
}

GPtrArray *
mt_steps_flatten (const GPtrArray *steps)
{
  GPtrArray *flat = g_ptr_array_new ();

  flatten (steps, FALSE, flat);
  return flat;
}

double
mt_variant_candidates (const MtVariant *variant)
{
  g_autoptr (GPtrArray) steps = mt_steps_flatten (variant->steps);
  double count = 1;

  for (guint i = 0; i < steps->len; i++)
    count *= ((const MtStep *) steps->pdata[i])->options->len;
  return count;
}

static gboolean
param_is_ambiguous (const MtChoice *choice, const GPtrArray *choices)
{
  for (guint i = 0; i < choices->len; i++) {
    const MtChoice *other = g_ptr_array_index (choices, i);

    if (g_strcmp0 (other->param, choice->param) == 0 && g_strcmp0 (other->node, choice->node) != 0)
      return TRUE;
  }
  return FALSE;
}

/* Less the nodes that the planner might add, so that the resolved pipeline has the same name. A
 * long pipeline names each node once. */
static char *
name_by_nodes (const GPtrArray *steps)
{
  enum { MOST_NODES = 8 };
  g_autoptr (GPtrArray) nodes = g_ptr_array_new (), all = g_ptr_array_new (),
                        distinct = g_ptr_array_new ();

  flatten (steps, TRUE, nodes);
  for (guint i = 0; i < nodes->len; i++) {
    const MtNodeClass *class = ((const MtStep *) nodes->pdata[i])->class;

    if (mt_class_can_be_implied (class))
      continue;
    g_ptr_array_add (all, (char *) class->name);
    if (!g_ptr_array_find (distinct, class->name, NULL))
      g_ptr_array_add (distinct, (char *) class->name);
  }

  GPtrArray *names = all->len > MOST_NODES ? distinct : all;

  g_ptr_array_add (names, NULL);
  return g_strjoinv (" / ", (char **) names->pdata);
}

static char *
name_by_choices (const GPtrArray *choices)
{
  GString *name = g_string_new (NULL);

  for (guint i = 0; i < choices->len; i++) {
    const MtChoice *choice = g_ptr_array_index (choices, i);

    g_string_append (name, name->len ? " / " : "");
    if (choice->param && param_is_ambiguous (choice, choices))
      g_string_append_printf (name, "%s.", choice->node);
    if (choice->param)
      g_string_append_printf (name, "%s=", choice->param);
    g_string_append (name, choice->text);
  }
  return g_string_free (name, FALSE);
}

static void
number_namesakes (GPtrArray *variants)
{
  g_autoptr (GHashTable) taken = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < variants->len; i++) {
    MtVariant *variant = g_ptr_array_index (variants, i);

    while (g_hash_table_contains (taken, variant->name)) {
      g_autofree char *name = variant->name;

      variant->name = g_strdup_printf ("%s #%u", name, i + 1);
    }
    g_hash_table_add (taken, variant->name);
  }
}

GPtrArray *
mt_variants_read (const MtYaml *pipeline, GError **error)
{
  g_autoptr (GPtrArray) expansions = mt_expand (pipeline, "compare", error);
  g_autoptr (GPtrArray) variants = g_ptr_array_new_with_free_func (free_variant);
  g_autoptr (GHashTable) known = g_hash_table_new_full (NULL, NULL, NULL, release_step);

  if (!expansions)
    return NULL;
  for (guint i = 0; i < expansions->len; i++) {
    const MtExpansion *expansion = g_ptr_array_index (expansions, i);
    MtVariant *variant = g_new0 (MtVariant, 1);

    g_ptr_array_add (variants, variant);
    variant->steps = g_ptr_array_new_with_free_func (release_step);
    if (!read_steps (&(Builder){ known }, expansion->tree, variant->steps, error))
      return NULL;
    variant->name = expansion->choices->len ? name_by_choices (expansion->choices)
                                            : name_by_nodes (variant->steps);
    if (mt_variant_candidates (variant) > MT_MAX_COMBINATIONS) {
      mt_yaml_refuse (pipeline, error, "tune gives %.9g combinations; the limit is %d: list fewer",
                      mt_variant_candidates (variant), MT_MAX_COMBINATIONS);
      return NULL;
    }
  }
  number_namesakes (variants);
  return g_steal_pointer (&variants);
}
