/* Spells out the `compare`s or the `tune`s in a part of a pipeline. */
#pragma once

#include "base/yaml.h"

/* An alternative that was taken. */
typedef struct {
  const char *node, *param; /* NULL for a step, or where the user labelled it */
  char *text;
} MtChoice;

typedef struct {
  MtYaml *tree;       /* with one alternative in the place of each choice */
  GPtrArray *choices; /* MtChoice, in the order of the file */
} MtExpansion;

/* Every combination of alternatives, the last choice varying fastest. @steps is a step or a
 * list of them; @keyword is "compare" or "tune". */
GPtrArray *mt_expand (const MtYaml *steps, const char *keyword, GError **error);

gboolean mt_mentions (const MtYaml *node, const char *keyword);

/* The most variants in a pipeline, and the most combinations that one may tune. */
enum { MT_MAX_COMBINATIONS = 10000 };
