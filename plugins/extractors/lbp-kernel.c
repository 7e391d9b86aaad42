#include "common/simd.h"
#include "extractors/lbp.h"

/* Below one step of 16 bits, and above the rounding of an interpolation, so that ties stay ties. */
#define TIE 1e-6f

MT_INLINE MtIntVec
is_bright (const LbpPoint *point, const float *centres, ptrdiff_t stride)
{
  const float *top = centres + point->y * stride + point->x, *bottom = top + stride;
  MtVec upper = mt_load (top) + (mt_load (top + 1) - mt_load (top)) * point->right;
  MtVec lower = mt_load (bottom) + (mt_load (bottom + 1) - mt_load (bottom)) * point->right;

  return upper + (lower - upper) * point->down >= mt_load (centres) - TIE;
}

void
MT_KERNEL (mt_lbp_patterns) (const LbpCircle *circle, const float *centres, ptrdiff_t stride,
                             size_t count, gint32 *patterns)
{
  for (size_t x = 0; x < count; x += MT_LANES) {
    MtIntVec last = is_bright (circle->at, centres + x, stride), bright = -last, changes = { 0 };

    for (int p = 1; p < circle->points; p++) {
      MtIntVec next = is_bright (circle->at + p, centres + x, stride);

      bright -= next;
      changes -= next ^ last;
      last = next;
    }

    /* Changes around a circle are even, so the one from the last point to the first can be spared.
     */
    MtIntVec uniform = changes <= 2;

    *(MtIntVec *) (patterns + x) = (bright & uniform) | ((circle->points + 1) & ~uniform);
  }
}
