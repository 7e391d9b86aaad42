#include "spec/expand.h"

enum { MAX_EXPANDED_VALUES = 20000000 };

typedef struct {
  const char *keyword;
  enum { AT_STEP, AT_SETTINGS, AT_VALUE } level;
  const char *node, *param;
} Place;

static void
clear_choice (void *choice)
{
  g_free (((MtChoice *) choice)->text);
}

static void
release_choice (void *choice)
{
  g_rc_box_release_full (choice, clear_choice);
}

static void
free_expansion (void *data)
{
  MtExpansion *expansion = data;

  mt_yaml_unref (expansion->tree);
  g_ptr_array_unref (expansion->choices);
  g_free (expansion);
}

static MtExpansion *
add_expansion (GPtrArray *expansions, MtYaml *tree)
{
  MtExpansion *expansion = g_new (MtExpansion, 1);

  *expansion = (MtExpansion){ tree, g_ptr_array_new_with_free_func (release_choice) };
  g_ptr_array_add (expansions, expansion);
  return expansion;
}

static void
add_choices (MtExpansion *to, const MtExpansion *from)
{
  for (guint i = 0; i < from->choices->len; i++)
    g_ptr_array_add (to->choices, g_rc_box_acquire (g_ptr_array_index (from->choices, i)));
}

gboolean
mt_mentions (const MtYaml *node, const char *keyword)
{
  gboolean found = mt_yaml_get (node, keyword) != NULL;

  for (guint i = 0; !found && i < mt_yaml_length (node); i++)
    found = mt_mentions (mt_yaml_item (node, i), keyword);
  return found;
}

/* Checks the form of every choice, and counts combinations and values without making them. */
static gboolean
measure (const MtYaml *node, const char *keyword, double *combinations, double *values,
         GError **error)
{
  const MtYaml *alternatives = mt_yaml_get (node, keyword);
  const MtYaml *parent = alternatives ? alternatives : node;

  if (alternatives && mt_yaml_length (node) > 1)
    return mt_yaml_refuse (node, error, "%s must stand alone here; check the indentation", keyword);
  if (alternatives && !mt_yaml_length (alternatives))
    return mt_yaml_refuse (node, error, "%s takes a list, as in %s: [a, b]", keyword, keyword);

  *combinations = alternatives ? 0 : 1;
  for (guint i = 0; i < mt_yaml_length (parent); i++) {
    double count = 0;

    if (!measure (mt_yaml_item (parent, i), keyword, &count, values, error))
      return FALSE;
    *combinations = alternatives ? *combinations + count : *combinations * count;
    *values += !alternatives;
  }
  return TRUE;
}

static Place
inside (Place place, const MtYaml *parent, guint i)
{
  const char *key = parent->keys ? mt_yaml_key (parent, i)->text : NULL;

  if (key && place.level == AT_SETTINGS)
    return (Place){ place.keyword, AT_VALUE, place.node, key };
  if (key && !g_str_equal (key, "concat"))
    return (Place){ place.keyword, AT_SETTINGS, key, NULL };
  return place;
}

/* A short name for an alternative. Choices inside it are left out: they name themselves. */
static char *
describe (const MtYaml *node, Place place, gboolean with_settings)
{
  if (node->type == MT_YAML_SCALAR)
    return g_strdup (node->text);
  if (mt_yaml_get (node, place.keyword))
    return g_strdup ("");
  if (place.level == AT_VALUE && mt_yaml_get (node, "tune"))
    return g_strdup ("tuned");

  g_autoptr (GPtrArray) parts = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  for (guint i = 0; i < mt_yaml_length (node); i++) {
    Place within = inside (place, node, i);
    const char *key = node->keys ? mt_yaml_key (node, i)->text : NULL;
    gboolean hidden = key && within.level == AT_SETTINGS && !with_settings;
    g_autofree char *text =
        hidden ? g_strdup ("") : describe (mt_yaml_item (node, i), within, with_settings);

    if (key && place.level != AT_SETTINGS)
      g_ptr_array_add (parts, *text ? g_strdup_printf ("%s(%s)", key, text) : g_strdup (key));
    else if (*text)
      g_ptr_array_add (parts, key ? g_strconcat (key, "=", text, NULL) : g_strdup (text));
  }
  if (place.level == AT_STEP && !mt_yaml_length (node))
    return g_strdup ("none");
  return g_strjoinv (place.level == AT_STEP ? " + "
                     : node->keys           ? " "
                                            : "+",
                     (char **) parts->pdata);
}

/* The user's labels; else bare names, with settings where two would be the same. */
static GPtrArray *
label_alternatives (const MtYaml *alternatives, Place place)
{
  GPtrArray *labels = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) clashes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < mt_yaml_length (alternatives); i++) {
    char *label = alternatives->keys ? g_strdup (mt_yaml_key (alternatives, i)->text)
                                     : describe (mt_yaml_item (alternatives, i), place, FALSE);

    g_ptr_array_add (labels, label);
    if (!g_hash_table_add (seen, g_strdup (label)))
      g_hash_table_add (clashes, g_strdup (label));
  }
  for (guint i = 0; i < labels->len; i++)
    if (g_hash_table_contains (clashes, labels->pdata[i])) {
      g_free (labels->pdata[i]);
      labels->pdata[i] = describe (mt_yaml_item (alternatives, i), place, TRUE);
    }
  return labels;
}

static GPtrArray *expand (const MtYaml *node, Place place);

static GPtrArray *
expand_choice (const MtYaml *alternatives, Place place)
{
  GPtrArray *all = g_ptr_array_new_with_free_func (free_expansion);
  g_autoptr (GPtrArray) labels = label_alternatives (alternatives, place);
  gboolean names_param = !alternatives->keys || g_str_equal (place.keyword, "tune");

  for (guint i = 0; i < labels->len; i++) {
    g_autoptr (GPtrArray) inner = expand (mt_yaml_item (alternatives, i), place);
    MtChoice *choice = g_rc_box_new (MtChoice);

    *choice = (MtChoice){ names_param ? place.node : NULL, names_param ? place.param : NULL,
                          g_strdup (labels->pdata[i]) };
    for (guint j = 0; j < inner->len; j++) {
      const MtExpansion *from = g_ptr_array_index (inner, j);
      MtExpansion *to = add_expansion (all, mt_yaml_ref (from->tree));

      if (*choice->text)
        g_ptr_array_add (to->choices, g_rc_box_acquire (choice));
      add_choices (to, from);
    }
    release_choice (choice);
  }
  return all;
}

/* Each of @before, with child @i replaced by each of @children. */
static GPtrArray *
multiply (const GPtrArray *before, guint i, const GPtrArray *children)
{
  GPtrArray *all = g_ptr_array_new_with_free_func (free_expansion);

  for (guint a = 0; a < before->len; a++)
    for (guint b = 0; b < children->len; b++) {
      const MtExpansion *parent = before->pdata[a], *child = children->pdata[b];
      MtExpansion *to = add_expansion (all, mt_yaml_copy (parent->tree));

      mt_yaml_unref (to->tree->items->pdata[i]);
      to->tree->items->pdata[i] = mt_yaml_ref (child->tree);
      add_choices (to, parent);
      add_choices (to, child);
    }
  return all;
}

static GPtrArray *
expand (const MtYaml *node, Place place)
{
  const MtYaml *alternatives = mt_yaml_get (node, place.keyword);

  if (alternatives)
    return expand_choice (alternatives, place);

  GPtrArray *all = g_ptr_array_new_with_free_func (free_expansion);
  add_expansion (all, mt_yaml_ref (node));
  for (guint i = 0; i < mt_yaml_length (node); i++)
    if (mt_mentions (mt_yaml_item (node, i), place.keyword)) {
      g_autoptr (GPtrArray) before = all;
      g_autoptr (GPtrArray) children = expand (mt_yaml_item (node, i), inside (place, node, i));

      all = multiply (before, i, children);
    }
  return all;
}

GPtrArray *
mt_expand (const MtYaml *steps, const char *keyword, GError **error)
{
  double combinations = 0, values = 0;

  if (!measure (steps, keyword, &combinations, &values, error))
    return NULL;
  if (combinations > MT_MAX_COMBINATIONS)
    mt_yaml_refuse (steps, error, "%s gives %.9g combinations; the limit is %d: list fewer",
                    keyword, combinations, MT_MAX_COMBINATIONS);
  else if (combinations * values > MAX_EXPANDED_VALUES)
    mt_yaml_refuse (steps, error, "%s gives more than the limit of %d values in all: list fewer",
                    keyword, MAX_EXPANDED_VALUES);
  else
    return expand (steps, (Place){ keyword, AT_STEP });
  return NULL;
}
