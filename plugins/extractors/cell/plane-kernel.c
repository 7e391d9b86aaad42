#include "common/filter.h"
#include "common/grey.h"
#include "extractors/cell/plane.h"
#include <string.h>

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
