#include "common/neighbours-kernel.h"
#include "common/lanes.h"

size_t
MT_KERNEL (mt_list_unscreened) (const float *dots, const float *floors, float lift, size_t count,
                                guint32 *places)
{
  size_t found = 0;

  for (size_t first = 0; first < count; first += MT_LANES) {
    size_t left = count - first;
    guint below = mt_lanes_below (mt_load_first (dots + first, left),
                                  mt_load_first (floors + first, left) + lift);

    for (guint rest = ~below & ((1u << MIN (left, MT_LANES)) - 1); rest; rest &= rest - 1)
      places[found++] = first + __builtin_ctz (rest);
  }
  return found;
}
