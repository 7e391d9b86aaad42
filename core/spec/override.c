/* Aliases share parts of the tree, so an override copies what it changes. */
#include "spec/override.h"
#include <string.h>

typedef struct {
  const char *node, *param;
  const MtYaml *value;
  guint hits;
} Override;

static MtYaml *
with_value (const MtYaml *settings, Override *override)
{
  gboolean absent = !settings || mt_yaml_is_empty (settings);

  override->hits++;
  if (!absent && settings->type != MT_YAML_MAP)
    return mt_yaml_ref (settings); /* to be refused when it is read */

  MtYaml *map = absent ? mt_yaml_new (MT_YAML_MAP, NULL, override->value) : mt_yaml_copy (settings);
  mt_yaml_set (map, override->param, mt_yaml_ref (override->value));
  return map;
}

/* A list or map, each of whose children @rewrite has seen. */
static MtYaml *
rewrite_children (const MtYaml *parent, Override *override,
                  MtYaml *(*rewrite) (const MtYaml *, Override *) )
{
  if (parent->type == MT_YAML_SCALAR)
    return mt_yaml_ref (parent);

  MtYaml *copy = mt_yaml_copy (parent);
  for (guint i = 0; i < mt_yaml_length (copy); i++) {
    g_autoptr (MtYaml) child = mt_yaml_item (copy, i);

    copy->items->pdata[i] = rewrite (child, override);
  }
  return copy;
}

/* A step, a list of steps, or a value that may be a node. */
static MtYaml *
rewrite_steps (const MtYaml *step, Override *override)
{
  if (step->type == MT_YAML_LIST)
    return rewrite_children (step, override, rewrite_steps);
  if (step->type == MT_YAML_SCALAR) {
    if (!g_str_equal (step->text, override->node))
      return mt_yaml_ref (step);

    MtYaml *map = mt_yaml_new (MT_YAML_MAP, NULL, step);
    mt_yaml_set (map, step->text, with_value (NULL, override));
    return map;
  }

  /* Below a key lie settings, branches or alternatives, whose own keys name no node. */
  MtYaml *copy = mt_yaml_copy (step);
  for (guint i = 0; i < mt_yaml_length (step); i++) {
    const char *name = mt_yaml_key (step, i)->text;
    g_autoptr (MtYaml) below = rewrite_children (mt_yaml_item (step, i), override, rewrite_steps);

    mt_yaml_set (copy, name,
                 g_str_equal (name, override->node) ? with_value (below, override)
                                                    : mt_yaml_ref (below));
  }
  return copy;
}

static void
set_in_section (MtYaml *root, Override *override)
{
  static const char *const protocols[] = { "folds", "split", "test", NULL };
  MtYaml *section = with_value (mt_yaml_get (root, override->node), override);

  /* These exclude one another, and the command line wins. */
  if (g_str_equal (override->node, "evaluate") && g_strv_contains (protocols, override->param) &&
      !mt_yaml_is_empty (override->value))
    for (size_t i = 0; protocols[i]; i++)
      if (!g_str_equal (protocols[i], override->param))
        mt_yaml_remove (section, protocols[i]);
  mt_yaml_set (root, override->node, section);
}

/* The shell has taken the quotes off, so patterns such as {stem}_Mask.png or [ab]\d arrive bare.
 * What is no well-formed list or map is therefore text. */
static MtYaml *
read_value (const char *text, const char *source, gboolean may_be_list)
{
  MtYaml *value = mt_yaml_parse (text, source, NULL);

  if (value && (value->items ? may_be_list && strchr ("[{", *text) : value->quoted))
    return value;
  mt_yaml_unref (value);
  return mt_yaml_new (MT_YAML_SCALAR, text, &(MtYaml){ .source = g_intern_string (source) });
}

gboolean
mt_override (MtYaml *root, const char *assignment, GError **error)
{
  g_autofree char *source = g_strconcat ("--set ", assignment, NULL);
  g_auto (GStrv) sides = g_strsplit (assignment, "=", 2);
  g_auto (GStrv) path = g_strsplit (sides[0] ? g_strstrip (sides[0]) : "", ".", -1);

  if (g_strv_length (sides) != 2 || g_strv_length (path) != 2 ||
      !g_utf8_validate (assignment, -1, NULL))
    return mt_refuse (error, "%s: write it as in --set evaluate.folds=10 or --set svm.cost=1",
                      source);

  gboolean is_pattern = g_str_equal (sides[0], "data.group");
  g_autoptr (MtYaml) value = read_value (g_strstrip (sides[1]), source, !is_pattern);
  Override override = { path[0], path[1], value };
  if (g_str_equal (path[0], "data") || g_str_equal (path[0], "evaluate"))
    set_in_section (root, &override);
  else
    mt_yaml_set (root, "pipeline", rewrite_steps (mt_yaml_get (root, "pipeline"), &override));
  return override.hits ||
         mt_refuse (error,
                    "%s: the pipeline has no step '%s'; name one of its nodes, data or "
                    "evaluate",
                    source, path[0]);
}
