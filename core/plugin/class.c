#include "plugin/class.h"
#include "plugin/params.h"

const char *
mt_kind_name (MtKind kind)
{
  static const char *const names[] = {
    [MT_EXTRACTOR] = "extractor", [MT_ENCODER] = "encoder",       [MT_REDUCER] = "reducer",
    [MT_SELECTOR] = "selector",   [MT_CLASSIFIER] = "classifier", [MT_PREPROCESSOR] = "preprocessor"
  };

  return kind > 0 && kind < G_N_ELEMENTS (names) ? names[kind] : "unknown";
}

gboolean
mt_name_is_reserved (const char *name)
{
  return g_strv_contains (
      (const char *[]){ "none", "compare", "tune", "concat", "data", "evaluate", NULL }, name);
}

static const char *
callback_fault (const MtNodeClass *class)
{
  switch (class->kind) {
  case MT_EXTRACTOR:
    return !class->extract != !class->measure ? NULL
                                              : "an extractor needs one of extract() and measure()";
  case MT_ENCODER:
    return class->accumulate && class->finish ? NULL : "an encoder needs accumulate() and finish()";
  case MT_REDUCER:
    return class->apply ? NULL : "a reducer needs apply()";
  case MT_SELECTOR:
    return class->fit ? NULL : "a selector needs fit()";
  case MT_CLASSIFIER:
    return class->fit && class->apply ? NULL : "a classifier needs fit() and apply()";
  case MT_PREPROCESSOR:
    return (class->vary ? class->copies && !class->transform : class->transform != NULL)
               ? NULL
               : "a preprocessor needs either transform(), or vary() and copies()";
  default:
    return "its kind is not known to this version of microtome";
  }
}

static const char *
table_fault (const MtNodeClass *class)
{
  for (const MtParam *param = class->params; param && param->name; param++) {
    if (param->type > MT_PARAM_PATH)
      return "a parameter's type is not known to this version of microtome";
    if (param->offset + (param->list ? sizeof (MtList) : mt_param_size (param)) >
        class->params_size)
      return "its params_size is too small for its parameters";
  }
  return NULL;
}

static const char *
forms_fault (const MtNodeClass *class)
{
  if (!class->forms)
    return NULL;
  if (!class->params || class->params->type != MT_PARAM_CHOICE)
    return "a node with forms needs a choice as its first parameter";

  g_auto (GStrv) words = mt_param_words (class->params);

  return g_strv_length (words) == 1 + g_strv_length ((GStrv) class->forms)
             ? NULL
             : "its first parameter needs a word for each form";
}

const char *
mt_class_fault (const MtNodeClass *class)
{
  if (!class->name || !class->summary)
    return "it lacks a size, name or summary";
  if (mt_name_is_reserved (class->name))
    return "its name has another meaning in pipeline files";

  const char *fault = callback_fault (class);

  fault = fault ? fault : table_fault (class);
  return fault ? fault : forms_fault (class);
}
