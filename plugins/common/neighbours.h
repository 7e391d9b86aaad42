/* Exact nearest neighbours by Euclidean distance. */
#pragma once

#include <microtome.h>

typedef struct {
  double distance; /* squared */
  guint32 row, sample;
} MtNeighbour;

/* For each of a block of @samples, its @k nearest @vectors, nearest first and of equals the
 * earlier. @mean is near the vectors' own. Free with g_free(). */
MtNeighbour *mt_find_nearest (const MtMatrix *samples, const MtMatrix *vectors, const float *mean,
                              size_t k);
