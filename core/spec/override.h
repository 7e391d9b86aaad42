#pragma once

#include "base/yaml.h"

/* Applies one --set, such as "evaluate.folds=10" or "svm.cost=1", to a file's top-level map. */
gboolean mt_override (MtYaml *root, const char *assignment, GError **error);
