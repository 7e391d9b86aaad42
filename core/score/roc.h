/* How well one class's probability sets its rows (positives) above all others (negatives). */
#pragma once

#include <microtome/matrix.h>

typedef struct {
  size_t positives, negatives;
  /* The positives' distinct probabilities, ascending, cut the line into 2 * levels + 1 bands:
   * odd bands are those values, and even ones lie around them. Rows in one band count as tied. */
  size_t bands;
  guint32 *band;                /* of each row */
  guint32 *positive, *negative; /* how many in each band */
} MtRoc;

MtRoc *mt_roc_new (const guint32 *labels, const MtMatrix *probabilities, guint32 class);
void mt_roc_free (MtRoc *roc);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtRoc, mt_roc_free)

static inline gboolean
mt_roc_is_defined (const MtRoc *roc)
{
  return roc->positives && roc->negatives;
}

/* The share of positive-negative pairs that are in order, ties counting half. */
double mt_roc_area (const MtRoc *roc);
