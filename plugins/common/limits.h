/* Checks of typed sizes against the data. */
#pragma once

#include <microtome.h>

/* For a parameter that counts columns, or is auto. */
static inline gboolean
mt_check_columns (const char *name, int value, const MtShape *in, GError **error)
{
  return !in->cols || value <= (gssize) in->cols ||
         mt_refuse (error, "%s is %d, but it gets only %zu columns; use at most that many, or auto",
                    name, value, in->cols);
}
