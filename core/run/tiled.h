/* A slide or large image through a tree: tile by tile on all threads, and summed in a fixed order.
 */
#pragma once

#include "run/visit.h"

/* Leaves @visits as mt_visit() would for the whole picture. Fails only where it cannot be read. */
gboolean mt_visit_tiles (MtOccasion *occasion, size_t sample, MtVisit *visits, GError **error);
