#include "common/filter.h"
#include "common/grey.h"
#include "common/lanes.h"
#include "extractors/cell/plane.h"
#include <math.h>

/* Row @y, or the nearest one in the image. */
static float *
row_near (const MtPlane *plane, ptrdiff_t y)
{
  return plane->at + CLAMP (y, 0, (ptrdiff_t) plane->height - 1) * plane->width;
}

static float *
new_line (const MtPlane *plane, size_t margin)
{
  return g_new0 (float, plane->width + 2 * margin + MT_MOST_LANES);
}

static void
copy_with_margin (const MtPlane *plane, ptrdiff_t y, size_t margin, float *line)
{
  memcpy (line + margin, row_near (plane, y), plane->width * sizeof *line);
  mt_repeat_edges (line, margin, plane->width, plane->width + 2 * margin);
}

/* A row's last vector runs into the next row, which is written after it. */
void
MT_KERNEL (mt_plane_convolve) (const MtPlane *in, const float *weights, int radius, MtPlane *out)
{
  ptrdiff_t height = in->height, taps = 2 * radius + 1;
  g_autoptr (MtPlane) across = mt_plane_like (in);
  g_autofree float *line = new_line (in, radius);
  g_autofree float **rows = g_new (float *, height + taps);

  for (ptrdiff_t y = 0; y < height; y++) {
    copy_with_margin (in, y, radius, line);
    mt_filter (&line, 1, weights, taps, in->width, row_near (across, y));
  }
  for (ptrdiff_t y = 0; y < height + taps; y++)
    rows[y] = row_near (across, y - radius);
  for (ptrdiff_t y = 0; y < height; y++)
    mt_filter (rows + y, 0, weights, taps, in->width, row_near (out, y));
}

void
MT_KERNEL (mt_plane_extremes) (const MtPlane *in, size_t shift, gboolean across, float sign,
                               MtPlane *out)
{
  g_autofree float *line = new_line (in, shift);

  for (ptrdiff_t y = 0; y < (ptrdiff_t) in->height; y++) {
    const float *before = across ? line : row_near (in, y - (ptrdiff_t) shift);
    const float *after = across ? line + 2 * shift : row_near (in, y + (ptrdiff_t) shift);
    const float *here = row_near (in, y);
    float *to = row_near (out, y);

    if (across)
      copy_with_margin (in, y, shift, line);
    for (size_t x = 0; x < in->width; x += MT_LANES)
      mt_store (to + x,
                sign * mt_max (mt_max (sign * mt_load (before + x), sign * mt_load (after + x)),
                               sign * mt_load (here + x)));
  }
}

void
MT_KERNEL (mt_plane_gradient) (const MtPlane *in, MtPlane *out)
{
  g_autofree float *line = new_line (in, 1), *halves = new_line (in, 0);

  for (size_t x = 0; x < in->width; x++)
    halves[x] = x == 0 || x + 1 == in->width ? 1 : 0.5f;
  for (ptrdiff_t y = 0; y < (ptrdiff_t) in->height; y++) {
    const float *above = row_near (in, y - 1), *below = row_near (in, y + 1);
    float half = y == 0 || y + 1 == (ptrdiff_t) in->height ? 1 : 0.5f, *to = row_near (out, y);

    copy_with_margin (in, y, 1, line);
    for (size_t x = 0; x < in->width; x += MT_LANES) {
      MtVec dx = (mt_load (line + x + 2) - mt_load (line + x)) * mt_load (halves + x);
      MtVec dy = (mt_load (below + x) - mt_load (above + x)) * half;

      mt_store (to + x, mt_sqrt (dx * dx + dy * dy));
    }
  }
}

void
MT_KERNEL (mt_plane_deviation) (const MtPlane *in, MtPlane *out)
{
  g_autofree float *above = new_line (in, 1), *here = new_line (in, 1), *below = new_line (in, 1);
  float *lines[] = { above, here, below };

  for (ptrdiff_t y = 0; y < (ptrdiff_t) in->height; y++) {
    for (int i = 0; i < 3; i++)
      copy_with_margin (in, y + i - 1, 1, lines[i]);
    for (size_t x = 0; x < in->width; x += MT_LANES) {
      MtVec sum = { 0 }, squares = { 0 };

      /* About the middle pixel, so that bright, smooth squares keep their digits. */
      for (int i = 0; i < 9; i++) {
        MtVec difference = mt_load (lines[i / 3] + x + i % 3) - mt_load (here + x + 1);

        sum += difference;
        squares += difference * difference;
      }
      mt_store (row_near (out, y) + x,
                mt_sqrt (mt_max (squares - sum * sum / 9, mt_splat (0)) / 8));
    }
  }
}

MtRange
MT_KERNEL (mt_plane_range) (const MtPlane *in, const MtPlane *region)
{
  MtVec low = mt_splat (INFINITY), high = -low;
  MtRange range = { INFINITY, -INFINITY };

  for (size_t i = 0; i < in->count; i += MT_LANES) {
    MtIntVec inside = mt_load_first (region->at + i, in->count - i) > 0;

    low = mt_min (low, mt_select (inside, mt_load (in->at + i), low));
    high = mt_max (high, mt_select (inside, mt_load (in->at + i), high));
  }
  for (int lane = 0; lane < MT_LANES; lane++)
    range = (MtRange){ MIN (range.low, low[lane]), MAX (range.high, high[lane]) };
  return range;
}

void
MT_KERNEL (mt_plane_level) (const MtPlane *in, const MtPlane *region, double low, double scale,
                            double offset, int most, MtPlane *out)
{
  for (size_t i = 0, count = in->count; i < count; i++) {
    int level = (int) (region->at[i] * ((in->at[i] - low) * scale + offset));

    out->at[i] = (float) MIN (level, most);
  }
}

void
MT_KERNEL (mt_plane_mark) (const MtPlane *levels, float level, gboolean inverted, size_t words,
                           guint64 *bits)
{
  for (size_t y = 0; y < levels->height; y++)
    for (size_t w = 0; w < words; w++) {
      const float *from = levels->at + y * levels->width + 64 * w;
      size_t count = MIN (levels->width - 64 * w, 64);
      guint64 word = 0;

      for (size_t x = 0; x < count; x += MT_LANES)
        word |= (guint64) mt_lanes_below (mt_splat (level), mt_load (from + x)) << x;
      *bits++ = (inverted ? ~word : word) & (count < 64 ? ((guint64) 1 << count) - 1 : G_MAXUINT64);
    }
}

/* In blocks, so that single precision never adds many terms. It stops at a block's highest level.
 */
void
MT_KERNEL (mt_plane_sum_above) (const MtPlane *levels, const MtPlane *values, double *sums)
{
  enum { BLOCK = 32 * MT_LANES, AT_ONCE = 4 };

  for (size_t first = 0; first < levels->count; first += BLOCK)
    for (int k = 0; k < MT_MOST_SETS; k += AT_ONCE) {
      MtVec parts[AT_ONCE] = { 0 }, highest = { 0 };

      for (size_t i = first; i < MIN (first + BLOCK, levels->count); i += MT_LANES) {
        MtVec level = mt_load_first (levels->at + i, levels->count - i);
        MtVec value = values ? mt_load (values->at + i) : mt_splat (1);

        highest = mt_max (highest, level);
        MT_UNROLL
        for (int j = 0; j < AT_ONCE; j++)
          parts[j] += mt_select (level > (float) (k + j), value, mt_splat (0));
      }
      for (int j = 0; j < AT_ONCE; j++)
        sums[k + j] += mt_lane_sum (parts[j]);
      if (!mt_lanes_below (mt_splat ((float) (k + AT_ONCE)), highest))
        break;
    }
}
