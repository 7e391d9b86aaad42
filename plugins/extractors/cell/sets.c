#include "extractors/cell/sets.h"
#include <math.h>

/* From sums by level, @stride apart. */
static MtPerSet
accumulate (const double *by_level, size_t stride)
{
  MtPerSet sums;
  double total = 0;

  for (size_t k = MT_MOST_SETS; k-- > 0;)
    sums.of[k] = total += by_level[(k + 1) * stride];
  return sums;
}

MtPerSet
mt_set_sums (const MtPlane *levels, const MtPlane *values)
{
  MtPerSet sums = { 0 };

  MT_CALL (mt_plane_sum_above) (levels, values, sums.of);
  return sums;
}

MtPlane *
mt_interior_levels (const MtPlane *levels)
{
  MtPlane *interior = mt_plane_like (levels);
  ptrdiff_t width = levels->width;

  memset (interior->at, 0, interior->count * sizeof (float));
  for (size_t y = 1; y + 1 < levels->height; y++)
    for (ptrdiff_t x = 1; x + 1 < width; x++) {
      const float *at = levels->at + y * width + x;
      float across = MIN (at[-1], at[1]), down = MIN (at[-width], at[width]);
      float around = MIN (across, down);

      interior->at[y * width + x] = MIN (*at, around);
    }
  return interior;
}

MtPerSet
mt_set_perimeters (const MtPlane *levels)
{
  g_autoptr (MtPlane) interior = mt_interior_levels (levels);

  return mt_set_difference (mt_set_sums (levels, NULL), mt_set_sums (interior, NULL));
}

/* The upper side of a convex hull of points (y, reach), which come in order of y. */
typedef struct {
  gint64 y, reach;
} Corner;

typedef struct {
  Corner *corners;
  size_t count;
} Chain;

static void
extend (Chain *chain, Corner next)
{
  Corner *c = chain->corners;
  size_t n = chain->count;

  if (n && c[n - 1].y == next.y) {
    if (c[n - 1].reach >= next.reach)
      return;
    n--;
  }
  while (n > 1 && (c[n - 1].reach - c[n - 2].reach) * (next.y - c[n - 2].y) <=
                      (next.reach - c[n - 2].reach) * (c[n - 1].y - c[n - 2].y))
    n--;
  c[n] = next;
  chain->count = n + 1;
}

/* Adds the area between each hull's right side and x = 0; or, from the left, takes away that of its
 * left side. */
static void
add_hull_sides (const MtPlane *levels, gboolean from_left, MtPerSet *areas)
{
  g_autofree Corner *corners = g_new (Corner, MT_MOST_SETS * (levels->height + 1));
  Chain chains[MT_MOST_SETS];

  for (size_t k = 0; k < MT_MOST_SETS; k++)
    chains[k] = (Chain){ corners + k * (levels->height + 1) };
  for (gint64 y = 0; y < (gint64) levels->height; y++)
    for (gint64 i = 0, met = 0; i < (gint64) levels->width; i++) {
      gint64 x = from_left ? i : (gint64) levels->width - 1 - i, reach = from_left ? -x : x + 1;

      for (; met < (gint64) levels->at[y * levels->width + x]; met++) {
        extend (&chains[met], (Corner){ y, reach });
        extend (&chains[met], (Corner){ y + 1, reach });
      }
    }
  for (size_t k = 0; k < MT_MOST_SETS; k++)
    for (const Corner *c = chains[k].corners + 1; c < chains[k].corners + chains[k].count; c++)
      areas->of[k] += (double) ((c->y - c[-1].y) * (c->reach + c[-1].reach)) / 2;
}

MtPerSet
mt_set_convex_areas (const MtPlane *levels)
{
  MtPerSet areas = { 0 };

  add_hull_sides (levels, TRUE, &areas);
  add_hull_sides (levels, FALSE, &areas);
  return areas;
}

MtPerSet
mt_set_eccentricities (const MtPlane *levels)
{
  enum { N, X, Y, XX, XY, YY, MOMENTS };
  double sums[MT_MOST_SETS + 1][MOMENTS] = { 0 };
  const float *level = levels->at;
  MtPerSet m[MOMENTS], eccentricities = { 0 };

  for (size_t row = 0; row < levels->height; row++)
    for (size_t column = 0; column < levels->width; column++, level++) {
      double x = (double) column, y = (double) row, terms[] = { 1, x, y, x * x, x * y, y * y };

      for (size_t i = 0; *level && i < MOMENTS; i++)
        sums[(int) *level][i] += terms[i];
    }
  for (size_t i = 0; i < MOMENTS; i++)
    m[i] = accumulate ((const double *) sums + i, MOMENTS);
  for (size_t k = 0; k < MT_MOST_SETS && m[N].of[k] > 0; k++) {
    double n = m[N].of[k], x = m[X].of[k] / n, y = m[Y].of[k] / n;
    /* A pixel is a unit square, whose own variance is 1/12. */
    double xx = m[XX].of[k] / n - x * x + 1.0 / 12, yy = m[YY].of[k] / n - y * y + 1.0 / 12;
    double gap = hypot (xx - yy, 2 * (m[XY].of[k] / n - x * y));

    eccentricities.of[k] = sqrt (2 * gap / (xx + yy + gap));
  }
  return eccentricities;
}
