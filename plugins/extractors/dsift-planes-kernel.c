/* From pixels to filtered orientation planes. Each stage pulls rows from the one before it. Rows
 * are padded, so loops run over whole vectors and a value's bits do not depend on its place. */
#include "common/filter.h"
#include "common/lanes.h"
#include "extractors/dsift.h"

typedef float Cell __attribute__ ((vector_size (4 * DSIFT_ANGLES), aligned (4), may_alias));
typedef void (*MakeRow) (DsiftStrip *strip, ptrdiff_t row, float *out);

/* Makes those of @count rows from @first on that @ring lacks. */
MT_INLINE DsiftRows
pull (DsiftStrip *strip, DsiftRing *ring, MakeRow make, ptrdiff_t first, int count)
{
  for (ring->next = MAX (ring->next, first); ring->next < first + count; ring->next++) {
    make (strip, ring->next, ring->slot[ring->head]);
    ring->head = ring->head + 1 < ring->size ? ring->head + 1 : 0;
  }
  return ring->slot + ring->head + ring->size - (ring->next - first);
}

/* The strip's columns that lie in the image. Blurred rows have one more on each side. */
MT_INLINE ptrdiff_t
first_inside (const DsiftStrip *strip)
{
  return MAX (strip->left, 0);
}

MT_INLINE size_t
count_inside (const DsiftStrip *strip)
{
  return MIN (strip->left + (ptrdiff_t) strip->pixels, strip->width) - first_inside (strip);
}

static void
make_across (DsiftStrip *strip, ptrdiff_t y, float *out)
{
  int radius = strip->scale->radius;
  size_t count = count_inside (strip) + 2;

  mt_grey_read (strip->grey, first_inside (strip) - 1 - radius, y, count + 2 * radius,
                strip->spare[0]);
  mt_filter (strip->spare, 1, strip->scale->blur, 2 * radius + 1, count, out);
}

static void
make_smooth (DsiftStrip *strip, ptrdiff_t y, float *out)
{
  int radius = strip->scale->radius, taps = 2 * radius + 1;
  size_t count = count_inside (strip);

  mt_filter (pull (strip, &strip->across, make_across, y - radius, taps), 0, strip->scale->blur,
             taps, count + 2, out);
  /* Continued in a straight line, which turns the central difference into the one-sided. */
  if (first_inside (strip) == 0)
    out[0] = 2 * out[1] - out[2];
  if (first_inside (strip) + (ptrdiff_t) count == strip->width)
    out[count + 1] = 2 * out[count] - out[count - 1];
}

/* The angle of (x, |y|) in eighths of a turn, by VLFeat's cubic. */
MT_INLINE MtVec
half_turn_angle (MtVec x, MtVec y)
{
  const float eighths = (float) (4 / G_PI);
  MtVec up = mt_abs (y) + 0x1p-23f, along = mt_abs (x);
  MtVec r = (along - up) / (along + up);
  MtVec angle = 1 + (0.1821f * eighths * r * r - 0.9675f * eighths) * r;

  return mt_select (x >= 0, angle, 4 - angle);
}

/* A magnitude is negative where the gradient points up. */
static void
make_gradients (DsiftStrip *strip, ptrdiff_t row, float *out)
{
  ptrdiff_t y = CLAMP (row, 0, strip->height - 1);
  ptrdiff_t above = MAX (y - 1, 0), below = MIN (y + 1, strip->height - 1);
  DsiftRows rows = pull (strip, &strip->smooth, make_smooth, above, below - above + 1);
  const float *upper = rows[0] + 1, *middle = rows[y - above] + 1, *lower = rows[below - above] + 1;
  size_t before = first_inside (strip) - strip->left, count = count_inside (strip);
  float *angles = out, *magnitudes = out + strip->padded;
  float per_row = below - above == 2 ? 0.5f : 1;

  for (size_t x = 0; x < count; x += MT_LANES) {
    MtVec gx = (mt_load (middle + x + 1) - mt_load (middle + x - 1)) * 0.5f;
    MtVec gy = (mt_load (lower + x) - mt_load (upper + x)) * per_row;
    MtVec magnitude = mt_sqrt (gx * gx + gy * gy);

    mt_store (angles + before + x, half_turn_angle (gx, gy));
    mt_store (magnitudes + before + x, mt_select (gy < 0, -magnitude, magnitude));
  }
  mt_repeat_edges (angles, before, count, strip->pixels);
  mt_repeat_edges (magnitudes, before, count, strip->pixels);
}

/* Shares each magnitude between the two nearest of the eight orientations. */
MT_INLINE void
add_orientations (MtVec *planes, MtVec angle, MtVec magnitude)
{
  const MtVec zero = { 0 };
  MtVec down = mt_max (magnitude, zero), up = down - magnitude;

  planes[0] += mt_max (1 - angle, zero) * (down + up);
  planes[4] += mt_max (angle - 3, zero) * (down + up);
  MT_UNROLL
  for (int k = 1; k < 4; k++) {
    MtVec share = mt_max (1 - mt_abs (angle - (float) k), zero);

    planes[k] += share * down;
    planes[DSIFT_ANGLES - k] += share * up;
  }
}

/* Three perfect shuffles put each pixel's eight values side by side. */
MT_INLINE void
store_by_pixel (MtVec *planes, float *out)
{
  MT_UNROLL
  for (int round = 0; round < 3; round++) {
    MtVec mixed[DSIFT_ANGLES];

    MT_UNROLL
    for (int k = 0; k < 4; k++)
      mt_zip (planes[k], planes[k + 4], mixed + 2 * k);
    MT_UNROLL
    for (int k = 0; k < DSIFT_ANGLES; k++)
      planes[k] = mixed[k];
  }
  MT_UNROLL
  for (int k = 0; k < DSIFT_ANGLES; k++)
    mt_store (out + k * MT_LANES, planes[k]);
}

MT_INLINE void
bin_pixels (const DsiftStrip *strip, DsiftRows gradients, int pitch, float *by_pixel,
            float *by_cell)
{
  const float *weights = strip->scale->over_pixels;
  size_t pixels = strip->pixels, padded = strip->padded;
  size_t cells = strip->cells + 2 * (strip->scale->span - 1);

  for (size_t x = 0; x < pixels; x += MT_LANES) {
    MtVec planes[DSIFT_ANGLES] = { 0 };

    for (int t = 0; t < 2 * pitch - 1; t++)
      add_orientations (planes, mt_load (gradients[t] + x),
                        mt_load (gradients[t] + padded + x) * weights[t]);
    store_by_pixel (planes, (pitch == 1 ? by_cell : by_pixel) + x * DSIFT_ANGLES);
  }
  for (size_t c = 0; pitch > 1 && c < cells; c++) {
    const Cell *centre = (const Cell *) by_pixel + c * pitch + pitch - 1;
    Cell sum = *centre;

    for (int u = 1; u < pitch; u++)
      sum += (1 - (float) u / (float) pitch) * (centre[-u] + centre[u]);
    ((Cell *) by_cell)[c] = sum;
  }
}

static void
make_binned (DsiftStrip *strip, ptrdiff_t row, float *out)
{
  const DsiftScale *scale = strip->scale;
  int pitch = scale->pitch;
  DsiftRows gradients =
      pull (strip, &strip->gradients, make_gradients, strip->top + row * pitch, 2 * pitch - 1);

  /* With a constant, the loops unroll for the usual pitch. */
  if (pitch == 2)
    bin_pixels (strip, gradients, 2, strip->spare[0], strip->spare[1]);
  else
    bin_pixels (strip, gradients, pitch, strip->spare[0], strip->spare[1]);
  mt_filter (strip->spare + 1, DSIFT_ANGLES, scale->over_cells, 2 * scale->span - 1,
             strip->cells * DSIFT_ANGLES, out);
}

static void
make_planes (DsiftStrip *strip, ptrdiff_t row, float *out)
{
  int taps = 2 * strip->scale->span - 1;

  mt_filter (pull (strip, &strip->binned, make_binned, row, taps), 0, strip->scale->over_cells,
             taps, strip->cells * DSIFT_ANGLES, out);
}

DsiftRows
MT_KERNEL (mt_dsift_planes) (DsiftStrip *strip, size_t row)
{
  return pull (strip, &strip->planes, make_planes, (ptrdiff_t) row * strip->scale->stride,
               3 * strip->scale->span + 1);
}
