/* Measures of nested sets of pixels. Set k is the pixels whose level is above k, so one plane of
 * levels holds all of them. */
#pragma once

#include "extractors/cell/plane.h"

typedef struct {
  double of[MT_MOST_SETS];
} MtPerSet;

/* 0 where there is nothing to divide by. */
static inline double
mt_ratio (double part, double whole)
{
  return whole > 0 ? part / whole : 0;
}

static inline MtPerSet
mt_set_difference (MtPerSet from, MtPerSet amounts)
{
  for (size_t k = 0; k < MT_MOST_SETS; k++)
    from.of[k] -= amounts.of[k];
  return from;
}

/* Of @values, or without them, the sets' areas. */
MtPerSet mt_set_sums (const MtPlane *levels, const MtPlane *values);

/* Objects are 8-connected, and holes 4-connected. A perimeter counts the pixels that have one of
 * their four neighbours outside the set. */
typedef enum { MT_OBJECTS, MT_OBJECTS_WITH_PERIMETERS, MT_HOLES } MtComponentKind;

typedef struct {
  MtPerSet count, area, largest_area, longest_perimeter;
} MtComponents;

/* Of so many @sets from @first_set on. */
MtComponents mt_set_components (const MtPlane *levels, size_t first_set, size_t sets,
                                MtComponentKind kind);

/* These take a whole set as one region. */
MtPerSet mt_set_perimeters (const MtPlane *levels);
MtPerSet mt_set_convex_areas (const MtPlane *levels);
MtPerSet mt_set_eccentricities (const MtPlane *levels);

/* Each pixel's lowest level among itself and its four neighbours; 0 at the image's edge. */
MtPlane *mt_interior_levels (const MtPlane *levels);
