/* What can be told of a node class without calling it. */
#pragma once

#include <microtome/node.h>

const char *mt_kind_name (MtKind kind);

/* Why the host cannot use it, to follow "as"; or NULL. */
const char *mt_class_fault (const MtNodeClass *class);

/* Whether a pipeline file gives @name a meaning of its own. */
gboolean mt_name_is_reserved (const char *name);

/* The class itself for 0, then its further forms, then NULL. */
static inline const MtNodeClass *
mt_class_form (const MtNodeClass *class, size_t index)
{
  return !index ? class : class->forms ? class->forms[index - 1] : NULL;
}
