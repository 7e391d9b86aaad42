/* The dual problem of one machine. With c[i] = y[i] alpha[i], it maximises y.c - c'Kc / 2
 * subject to low <= c <= high and a fixed sum of c. */
#pragma once

#include <microtome.h>

/* Arrays are padded with zeros to a multiple of this, so that vector loops have no tail. */
#define MT_PAD 16

static inline size_t
mt_padded (size_t count)
{
  return (count + MT_PAD - 1) / MT_PAD * MT_PAD;
}

typedef struct {
  size_t count;
  double *coef, *low, *high;
  double *gradient; /* y - Kc */
} MtDual;

/* All zeros. */
MtDual *mt_dual_new (size_t count);
MtDual *mt_dual_pick (const MtDual *from, const guint32 *index, size_t count);
void mt_dual_free (MtDual *dual);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtDual, mt_dual_free)

/* How far it is from optimal: the largest gradient of a coefficient that can rise, less the least
 * of one that can fall. */
double mt_dual_gap (const MtDual *dual);

/* The constant term of the decision function. */
double mt_dual_bias (const MtDual *dual);

/* Improves @dual until its gap is below @tolerance or it has used up *@steps. @kernel has
 * fewer than 65,536 rows, each finite up to its padded length. */
void mt_smo (MtDual *dual, const MtMatrix *kernel, double tolerance, size_t *steps);
