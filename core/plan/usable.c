#include "plan/usable.h"
#include "spec/variants.h"

static gboolean
same_config (const void *a, const void *b)
{
  return mt_digest_equal (&((const MtConfig *) a)->digest, &((const MtConfig *) b)->digest);
}

/* An extractor after a preprocessor that may change the size is left to judge when it runs. */
static void
add_judges (const MtVariant *variant, GPtrArray *configs)
{
  g_autoptr (GPtrArray) steps = mt_steps_flatten (variant->steps);

  for (guint i = 0; i < steps->len; i++) {
    const MtStep *step = steps->pdata[i];

    if (step->class->transform && step->class->margin)
      return;
    for (guint j = 0; step->class->count && j < step->options->len; j++) {
      MtConfig *config = mt_step_option (step, j)->config;

      if (!g_ptr_array_find_with_equal_func (configs, config, same_config, NULL))
        g_ptr_array_add (configs, config);
    }
  }
}

GPtrArray *
mt_usable_judges (const MtSpec *spec)
{
  GPtrArray *configs = g_ptr_array_new ();

  for (guint v = 0; v < spec->variants->len; v++)
    add_judges (spec->variants->pdata[v], configs);
  return configs;
}

gboolean
mt_usable_judge (const MtImage *image, void *judges, GError **error)
{
  const GPtrArray *configs = judges;
  MtImage seen = *image;
  size_t count;

  seen.channels = image->colour ? 3 : 1;
  for (guint i = 0; i < configs->len; i++) {
    const MtConfig *config = configs->pdata[i];

    if (!config->class->count (config->params, &seen, &count, error)) {
      g_prefix_error (error, "%s: ", config->class->name);
      return FALSE;
    }
  }
  return TRUE;
}
