/* Puts a plugin's nodes and readers through their trials, and prints a line for each trial. */
#pragma once

#include <microtome/base.h>

typedef struct {
  const char *path;
  const char *const *overrides; /* NULL-ended --set texts, or NULL */
  unsigned timeout;             /* seconds for each trial */
} MtExamination;

/* Refuses a plugin with any finding. No plugin may have been loaded, and no thread started. */
gboolean mt_examine (const MtExamination *examination, GError **error);
