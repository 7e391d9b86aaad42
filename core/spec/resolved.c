/* Writes a checked pipeline back as YAML. */
#include "spec/expand.h"
#include "spec/spec.h"

static void
append_section (GString *out, const char *name, const MtYaml *values)
{
  g_string_append_printf (out, "%s:\n", name);
  for (guint i = 0; i < mt_yaml_length (values); i++) {
    g_autofree char *text = mt_yaml_text (mt_yaml_item (values, i));

    g_string_append_printf (out, "  %s: %s\n", mt_yaml_key (values, i)->text, text);
  }
}

static void
append_steps (GString *out, const GPtrArray *steps, int indent)
{
  for (guint i = 0; i < steps->len; i++) {
    const MtStep *step = g_ptr_array_index (steps, i);

    g_string_append_printf (out, "%*s- %s", indent, "",
                            step->class ? step->class->name : "concat:");
    if (mt_yaml_length (step->values)) {
      g_autofree char *text = mt_yaml_text (step->values);

      g_string_append_printf (out, ": %s", text);
    }
    g_string_append (out, step->implied ? "  # added by microtome\n" : "\n");
    for (guint j = 0; !step->class && j < step->branches->len; j++) {
      g_string_append_printf (out, "%*s-\n", indent + 4, "");
      append_steps (out, g_ptr_array_index (step->branches, j), indent + 6);
    }
  }
}

char *
mt_spec_resolved (const MtSpec *spec)
{
  gboolean compares = mt_mentions (mt_yaml_get (spec->root, "pipeline"), "compare");
  GString *out = g_string_new (NULL);

  append_section (out, "data", spec->data_values);
  g_string_append (out, compares ? "pipeline:\n  - compare:\n" : "pipeline:\n");
  for (guint i = 0; i < spec->variants->len; i++) {
    const MtVariant *variant = g_ptr_array_index (spec->variants, i);
    g_autofree char *label = mt_yaml_quote (variant->name);

    if (compares)
      g_string_append_printf (out, "      %s:\n", label);
    append_steps (out, variant->steps, compares ? 8 : 2);
  }
  append_section (out, "evaluate", spec->evaluate_values);
  return g_string_free (out, FALSE);
}

char *
mt_spec_for_model (const MtSpec *spec, const MtYaml *steps)
{
  static const char *const of_training[] = { "path",     "labels", "ignore",
                                             "features", "batch",  "skip_unusable" };
  g_autoptr (MtYaml) data = mt_yaml_copy (spec->data_values);
  GString *out = g_string_new (NULL);

  for (size_t i = 0; i < G_N_ELEMENTS (of_training); i++)
    mt_yaml_remove (data, of_training[i]);
  append_section (out, "data", data);
  g_string_append (out, "pipeline:\n");
  for (guint i = 0; i < mt_yaml_length (steps); i++) {
    g_autofree char *text = mt_yaml_text (mt_yaml_item (steps, i));

    g_string_append_printf (out, "  - %s\n", text);
  }
  return g_string_free (out, FALSE);
}
