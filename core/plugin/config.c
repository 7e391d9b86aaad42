#include "plugin/config.h"
#include "plugin/module.h"
#include "plugin/params.h"
#include "plugin/registry.h"

enum { DEFAULT_SAMPLE = 64000 };

const MtNodeClass *
mt_config_read_step (const MtYaml *step, const MtYaml **settings, GError **error)
{
  gboolean is_map = step->type == MT_YAML_MAP && mt_yaml_length (step) > 0;
  const MtYaml *name = is_map ? mt_yaml_key (step, 0) : step;
  g_autoptr (GError) cause = NULL;

  if (name->type != MT_YAML_SCALAR || mt_yaml_is_empty (name)) {
    mt_yaml_refuse (step, error, "a step is a node's name, or `name: {parameter: value}`");
    return NULL;
  }
  const MtNodeClass *class = mt_registry_find (name->text, &cause);
  if (!class) {
    mt_yaml_refuse (name, error, "%s", cause->message);
    return NULL;
  }
  if (is_map && mt_yaml_length (step) > 1) {
    mt_yaml_refuse (mt_yaml_key (step, 1), error,
                    "'%s' stands beside %s; indent a parameter further than its node's name, "
                    "and start each step with `- `",
                    mt_yaml_key (step, 1)->text, class->name);
    return NULL;
  }
  *settings = is_map ? mt_yaml_item (step, 0) : NULL;
  return class;
}

static void
add_nested_builds (MtConfig *config)
{
  for (const MtParam *param = config->class->params; param && param->name; param++) {
    const void *field = (const char *) config->params + param->offset;
    if (param->type != MT_PARAM_NODE)
      continue;

    MtList nested = param->list ? *(const MtList *) field : (MtList){ 1, .nodes = field };
    for (size_t i = 0; i < nested.count; i++)
      if (nested.nodes[i])
        mt_digest_add_digest (&config->digest, nested.nodes[i]->digest);
  }
}

static void
add_files (MtConfig *config)
{
  g_auto (GStrv) files = config->class->files ? config->class->files (config->params) : NULL;

  for (size_t i = 0; files && files[i]; i++)
    mt_digest_add_file (&config->digest, files[i]);
}

/* A word that picks no form is refused with the other parameters. */
static const MtNodeClass *
pick_form (const MtNodeClass *class, const MtYaml *settings)
{
  const MtYaml *given = mt_yaml_get (settings, class->params->name);
  const char *word = mt_yaml_is_empty (given) ? class->params->fallback : given->text;
  g_auto (GStrv) words = mt_param_words (class->params);

  for (size_t i = 0; word && words[i]; i++)
    if (g_ascii_strcasecmp (word, words[i]) == 0)
      return mt_class_form (class, i);
  return class;
}

MtConfig *
mt_config_new (const MtNodeClass *class, const MtYaml *settings, GError **error)
{
  g_autoptr (MtConfig) config = g_new0 (MtConfig, 1);

  config->class = class = class->forms ? pick_form (class, settings) : class;
  config->params = g_malloc0 (class->params_size);
  config->memory = mt_params_memory ();
  config->values =
      mt_params_read (class->params, class->name, settings, config->params, config->memory, error);
  if (!config->values)
    return NULL;

  g_autoptr (MtYaml) fitted_by = mt_yaml_copy (config->values);
  if (class->kind == MT_SELECTOR) {
    mt_yaml_remove (fitted_by, "keep");
    mt_yaml_remove (fitted_by, "step");
  }

  g_autofree char *text = mt_yaml_text (fitted_by);
  config->digest = mt_registry_build (class);
  mt_digest_add_text (&config->digest, class->name);
  mt_digest_add_text (&config->digest, text);
  add_nested_builds (config);
  add_files (config);
  return g_steal_pointer (&config);
}

void
mt_config_free (MtConfig *config)
{
  if (!config)
    return;
  mt_yaml_unref (config->values);
  g_ptr_array_unref (config->memory);
  g_free (config->params);
  g_free (config);
}

size_t
mt_config_sample (const MtConfig *config)
{
  const MtParam *param = mt_params_find (config->class->params, "sample");
  int sample = 0;

  if (param && param->type == MT_PARAM_INT && !param->list)
    sample = *(const int *) ((const char *) config->params + param->offset);
  return sample > 0 ? sample : DEFAULT_SAMPLE;
}
