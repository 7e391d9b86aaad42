#pragma once

#include <microtome.h>

/* The merge() of an encoder whose sums are all doubles that add up. */
static inline void
mt_add_sums (const MtNode *node, void *sums, const void *more)
{
  for (size_t i = 0; i < node->sums_size / sizeof (double); i++)
    ((double *) sums)[i] += ((const double *) more)[i];
}
