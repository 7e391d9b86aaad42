#include "cli/cli.h"
#include "cli/schema.h"
#include "plugin/node.h"
#include "plugin/params.h"
#include "plugin/registry.h"
#include <stdio.h>

static const MtKind pipeline_order[] = { MT_PREPROCESSOR, MT_EXTRACTOR, MT_ENCODER,
                                         MT_REDUCER,      MT_SELECTOR,  MT_CLASSIFIER };

/* Each node that has a form of @kind, in the first such form. */
static GPtrArray *
nodes_of_kind (MtKind kind)
{
  GPtrArray *nodes = g_ptr_array_new ();

  for (const MtNodeClass *const *class = mt_registry_nodes (); *class; class ++) {
    size_t i = 0;

    while (mt_class_form (*class, i) && mt_class_form (*class, i)->kind != kind)
      i++;
    if (mt_class_form (*class, i))
      g_ptr_array_add (nodes, (void *) mt_class_form (*class, i));
  }
  return nodes;
}

static void
list_nodes (void)
{
  for (size_t k = 0; k < G_N_ELEMENTS (pipeline_order); k++) {
    g_autoptr (GPtrArray) nodes = nodes_of_kind (pipeline_order[k]);

    printf ("%ss\n", mt_kind_name (pipeline_order[k]));
    for (guint i = 0; i < nodes->len; i++) {
      const MtNodeClass *class = nodes->pdata[i];

      printf ("  %-26s %s\n", class->name, class->summary);
    }
    putchar ('\n');
  }
  puts ("`microtome nodes NAME` lists a node's parameters.");
}

static const char *
flow_words (const MtNodeClass *class)
{
  switch (class->kind) {
  case MT_EXTRACTOR:
    return class->extract ? "image to descriptors" : "image to vector";
  case MT_PREPROCESSOR:
    return class->vary ? "training image to more training images" : "image to image";
  case MT_ENCODER:
    return "descriptors to vector";
  case MT_SELECTOR:
    return "vectors to some of their columns";
  case MT_CLASSIFIER:
    return "vectors to class probabilities";
  default:
    return class->traits & MT_TAKES_DESCRIPTORS
               ? "vectors to vectors, or descriptors to descriptors"
               : "vectors to vectors";
  }
}

/* What each form takes and gives, on a line that starts with @bullet. */
static void
print_forms (const MtNodeClass *class, const char *bullet)
{
  g_auto (GStrv) words = class->forms ? mt_param_words (class->params) : NULL;

  for (size_t i = 0; mt_class_form (class, i); i++) {
    const MtNodeClass *form = mt_class_form (class, i);

    printf ("%s%s: %s%s", bullet, mt_kind_name (form->kind), flow_words (form),
            mt_class_uses_labels (form) ? "; uses labels" : "");
    if (words)
      printf (" (%s: %s)", class->params->name, words[i]);
    putchar ('\n');
  }
}

/* Those of all its forms, once each. */
static GPtrArray *
params_of (const MtNodeClass *class)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  GPtrArray *params = g_ptr_array_new ();

  for (size_t i = 0; mt_class_form (class, i); i++)
    for (const MtParam *param = mt_class_form (class, i)->params; param && param->name; param++)
      if (g_hash_table_add (seen, (char *) param->name))
        g_ptr_array_add (params, (void *) param);
  return params;
}

static void
describe_node (const MtNodeClass *class)
{
  g_autoptr (GPtrArray) params = params_of (class);

  printf ("%s: %s\n", class->name, class->summary);
  print_forms (class, "");
  if (!params->len)
    puts ("\nIt has no parameters.");
  for (guint i = 0; i < params->len; i++) {
    const MtParam *param = params->pdata[i];
    g_autofree char *allowed = mt_param_allowed (param);

    printf ("\n  %s: %s\n", param->name, param->fallback ? param->fallback : "(not set)");
    if (param->help)
      printf ("      %s.\n", param->help);
    printf ("      Takes %s.\n", allowed);
  }
  if (class->citation)
    printf ("\n%s\n", class->citation);
}

static void
describe_in_markdown (const MtNodeClass *class)
{
  g_autoptr (GPtrArray) params = params_of (class);

  printf ("\n## %s\n\n%s.\n\n", class->name, class->summary);
  print_forms (class, "- ");
  if (class->citation)
    printf ("- %s\n", class->citation);
  if (params->len)
    puts ("\n| Parameter | Default | Takes | Meaning |\n|---|---|---|---|");
  for (guint i = 0; i < params->len; i++) {
    const MtParam *param = params->pdata[i];
    g_autofree char *allowed = mt_param_allowed (param);
    g_autofree char *fallback =
        param->fallback ? g_strconcat ("`", param->fallback, "`", NULL) : NULL;
    g_autoptr (GString) help = g_string_new (param->help);

    g_string_replace (help, "|", "\\|", 0);
    printf ("| `%s` | %s | %s | %s |\n", param->name, fallback ? fallback : "", allowed, help->str);
  }
}

static void
print_reference (void)
{
  puts ("# Nodes\n\n`microtome nodes --markdown` writes this page from the parameter tables.\n\n"
        "| Kind | Nodes |\n|---|---|");
  for (size_t k = 0; k < G_N_ELEMENTS (pipeline_order); k++) {
    g_autoptr (GPtrArray) nodes = nodes_of_kind (pipeline_order[k]);

    printf ("| %s | ", mt_kind_name (pipeline_order[k]));
    for (guint i = 0; i < nodes->len; i++) {
      const char *name = ((const MtNodeClass *) nodes->pdata[i])->name;

      printf ("%s[%s](#%s)", i ? ", " : "", name, name);
    }
    puts (" |");
  }
  for (const MtNodeClass *const *class = mt_registry_nodes (); *class; class ++)
    describe_in_markdown (*class);
}

gboolean
mt_command_nodes (const MtOptions *options, GError **error)
{
  const char *name = options->arguments[0];

  if (options->schema + options->markdown + (name != NULL) > 1)
    return mt_refuse (error, "nodes takes one of NAME, --schema and --markdown");
  if (options->schema) {
    g_autofree char *schema = mt_schema_text ();

    puts (schema);
  } else if (options->markdown) {
    print_reference ();
  } else if (!name) {
    list_nodes ();
  } else {
    const MtNodeClass *class = mt_registry_find (name, error);

    if (!class)
      return FALSE;
    describe_node (class);
  }
  return TRUE;
}
