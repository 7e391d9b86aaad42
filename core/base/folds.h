/* Deals groups of rows into parts, so that each part gets its share of every class. */
#pragma once

#include <microtome/random.h>

typedef struct {
  size_t rows;
  const guint32 *labels; /* NULL for one class */
  size_t classes;
  const guint32 *groups; /* each below n_groups */
  size_t n_groups;
} MtGroupedRows;

/* Each row's part. @shares are positive and in any unit; NULL makes them equal. */
guint32 *mt_deal (const MtGroupedRows *rows, guint parts, const double *shares, MtRandom *random);
