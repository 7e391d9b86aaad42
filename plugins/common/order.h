/* A column's values in ascending order. */
#pragma once

#include <microtome.h>

typedef struct {
  float value;
  guint32 row;
} MtOrdered;

/* One entry for each row; equal values keep the rows' order. Free with g_free(). */
MtOrdered *mt_order_column (const MtMatrix *x, size_t column);
