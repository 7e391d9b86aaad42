/* Solves a machine's dual problem while holding the kernel for a bounded set of its rows. */
#pragma once

#include "classifiers/row-cache.h"

#define MT_WORKING_ROWS 4096

typedef struct {
  const MtProblem *problem;
  MtRows rows;      /* the machine's */
  MtDual *dual;     /* one entry for each of them */
  gboolean optimal; /* FALSE if it ran out of steps */

  size_t count;
  guint32 *members; /* places in rows */
  MtMatrix *kernel; /* among the members; it may have room for more */
  gboolean *inside; /* for each of rows */
  size_t oldest;    /* the member that leaves next if none is idle */
  MtRowCache *cache;
} MtWorkingSet;

/* Solves for @rows, where those of the class @first are positive, in at most @steps steps of SMO.
 * @rows must outlive the set. */
MtWorkingSet *mt_working_set_solve (const MtProblem *problem, MtRows rows, guint32 first,
                                    double cost, size_t steps);
void mt_working_set_free (MtWorkingSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtWorkingSet, mt_working_set_free)

/* How far the gradient falls at @count places in rows, if the members take the coefficients of
 * @part. Free with g_free(). */
double *mt_working_set_effect (const MtWorkingSet *set, const MtDual *part, const guint32 *places,
                               size_t count);
