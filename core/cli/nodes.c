#include "cli/cli.h"
#include "plugin/node.h"
#include "plugin/params.h"
#include "plugin/registry.h"
#include <stdio.h>

static void
list_nodes (void)
{
  MtKind kind = 0;

  for (const MtNodeClass *const *class = mt_registry_nodes (); *class; class ++) {
    if ((*class)->kind != kind)
      printf ("%s%ss\n", kind ? "\n" : "", mt_kind_name ((*class)->kind));
    kind = (*class)->kind;
    printf ("  %-26s %s\n", (*class)->name, (*class)->summary);
  }
  puts ("\n`microtome nodes NAME` lists a node's parameters.");
}

static const char *
flow_words (const MtNodeClass *class)
{
  switch (class->kind) {
  case MT_EXTRACTOR:
    return class->extract ? "image to descriptors" : "image to vector";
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

static void
describe_node (const MtNodeClass *class)
{
  printf ("%s: %s\n%s: %s%s\n", class->name, class->summary, mt_kind_name (class->kind),
          flow_words (class), mt_class_uses_labels (class) ? "; uses labels" : "");
  if (!class->params || !class->params->name)
    puts ("\nIt has no parameters.");
  for (const MtParam *param = class->params; param && param->name; param++) {
    g_autofree char *allowed = mt_param_allowed (param);

    printf ("\n  %s: %s\n", param->name, param->fallback ? param->fallback : "(not set)");
    if (param->help)
      printf ("      %s.\n", param->help);
    printf ("      Takes %s.\n", allowed);
  }
  if (class->citation)
    printf ("\n%s\n", class->citation);
}

gboolean
mt_command_nodes (const MtOptions *options, GError **error)
{
  if (!options->arguments[0]) {
    list_nodes ();
    return TRUE;
  }

  const MtNodeClass *class = mt_registry_find (options->arguments[0], error);
  if (class)
    describe_node (class);
  return class != NULL;
}
