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

/* As the memory() of a node that keeps its training rows, or a copy as large. */
static inline double
mt_memory_of_copy (const void *params, const MtShape *in, size_t rows)
{
  return (double) rows * (double) in->cols * sizeof (float);
}

/* As the check() of a node that takes anything, and gives as many columns or channels as it gets.
 */
static inline gboolean
mt_check_same_columns (const void *params, const MtShape *in, size_t rows, size_t *cols,
                       GError **error)
{
  *cols = in->cols;
  return TRUE;
}
