/* DDR's constraints. Each asks that a difference u, between a row and a mix of others, be short
 * or long once it is projected. */
#pragma once

#include <microtome.h>

enum { MT_MOST_NEIGHBOURS = 32 };

typedef struct {
  guint32 row;
  float weight;
} MtTerm;

typedef struct {
  guint32 row;
  gint16 sign; /* +1 for short: the terms are of the row's own class; else -1 */
  guint16 n_terms;
  const MtTerm *terms;
} MtConstraint;

typedef struct {
  size_t count;
  MtConstraint *items;
  MtTerm *terms;
} MtConstraints;

/* Pairs each hard row with the good rows of its class and the hard rows of the others. If @hard
 * is NULL, takes each pair of rows once. */
MtConstraints mt_similarity_constraints (const guint32 *labels, const gboolean *hard, size_t rows);

/* For each row, class and number of @neighbours: the row against its locality-constrained linear
 * code (Wang et al. 2010) over that class's nearest other rows. */
MtConstraints mt_representation_constraints (const MtMatrix *gram, const guint32 *labels,
                                             size_t classes, const MtList *neighbours);

void mt_constraints_clear (MtConstraints *constraints);
