#include "extractors/plain-cell.h"
#include <math.h>

enum { W = PLAIN_WIDTH, H = PLAIN_HEIGHT, N = W * H };

/* An image, or a set as ones and zeros. */
typedef struct {
  double at[N];
} Grid;

#define EACH_PIXEL                                                                                 \
  for (int y = 0, i = 0; y < H; y++)                                                               \
    for (int x = 0; x < W; x++, i++)
#define AROUND(r)                                                                                  \
  for (int v = -(r); v <= (r); v++)                                                                \
    for (int u = -(r); u <= (r); u++)
#define MAP(grid, value)                                                                           \
  Grid grid;                                                                                       \
  EACH_PIXEL (grid).at[i] = (value)

static double
repeated (const Grid *g, int x, int y)
{
  return g->at[CLAMP (y, 0, H - 1) * W + CLAMP (x, 0, W - 1)];
}

static double
mirrored (const Grid *g, int x, int y)
{
  return repeated (g,
                   x < 0    ? -1 - x
                   : x >= W ? 2 * W - 1 - x
                            : x,
                   y < 0    ? -1 - y
                   : y >= H ? 2 * H - 1 - y
                            : y);
}

static gboolean
has (const Grid *set, int x, int y)
{
  return x >= 0 && y >= 0 && x < W && y < H && set->at[y * W + x];
}

static double
ratio (double part, double whole)
{
  return whole ? part / whole : 0;
}

static double
sum_over (const Grid *values, const Grid *set)
{
  double sum = 0;

  EACH_PIXEL sum += values->at[i] * set->at[i];
  return sum;
}

static double
area (const Grid *set)
{
  return sum_over (set, set);
}

static double
mean_over (const Grid *values, const Grid *set)
{
  return ratio (sum_over (values, set), area (set));
}

static Grid
blur (Grid g, double sigma)
{
  int radius = (int) ceil (3 * sigma - 1e-9);

  for (int down = 0; down < 2; down++) {
    Grid sums = { 0 };
    double total = 0;

    for (int u = -radius; u <= radius; u++) {
      double weight = exp (-u * u / (2 * sigma * sigma));

      total += weight;
      EACH_PIXEL sums.at[i] += weight * repeated (&g, x + u * !down, y + u * down);
    }
    EACH_PIXEL g.at[i] = sums.at[i] / total;
  }
  return g;
}

static Grid
extreme (Grid g, int radius, double (*pick) (double, double), gboolean is_set)
{
  Grid out = g;

  EACH_PIXEL AROUND (radius) out.at[i] =
      pick (out.at[i], is_set ? has (&g, x + u, y + v) : repeated (&g, x + u, y + v));
  return out;
}

static Grid
stretch (Grid g, const Grid *region, double *range)
{
  double low = INFINITY, high = -INFINITY;

  EACH_PIXEL if (region->at[i])
  {
    low = fmin (low, g.at[i]);
    high = fmax (high, g.at[i]);
  }
  *range = high - low;
  MAP (out, ratio (g.at[i] - low, *range));
  return out;
}

static Grid
above (Grid g, const Grid *region, int k, int steps)
{
  double range;
  Grid stretched = stretch (g, region, &range);

  MAP (set, region->at[i] && steps * stretched.at[i] > k + 2e-5);
  return set;
}

static gboolean
on_perimeter (const Grid *set, int x, int y)
{
  return has (set, x, y) && !(has (set, x - 1, y) && has (set, x + 1, y) && has (set, x, y - 1) &&
                              has (set, x, y + 1));
}

typedef struct {
  double count, area, largest, longest;
} Parts;

static void
flood (Grid *rest, Grid *part, int x, int y, gboolean diagonally)
{
  if (!has (rest, x, y))
    return;
  rest->at[y * W + x] = 0;
  part->at[y * W + x] = 1;
  AROUND (1) if (diagonally || !u || !v) flood (rest, part, x + u, y + v, diagonally);
}

static double
perimeter (const Grid *set)
{
  MAP (rim, on_perimeter (set, x, y));
  return area (&rim);
}

static gboolean
touches_edge (const Grid *set)
{
  MAP (edge, x == 0 || y == 0 || x == W - 1 || y == H - 1);
  return sum_over (&edge, set) > 0;
}

static Parts
find_parts (const Grid *set, gboolean holes)
{
  Parts parts = { 0 };

  MAP (rest, holes != (set->at[i] > 0));
  EACH_PIXEL if (rest.at[i])
  {
    Grid part = { 0 };

    flood (&rest, &part, x, y, !holes);
    if (!holes || !touches_edge (&part))
      parts =
          (Parts){ parts.count + 1, parts.area + area (&part), fmax (parts.largest, area (&part)),
                   fmax (parts.longest, perimeter (&part)) };
  }
  return parts;
}

/* By wrapping a string around the pixels' corners. */
static double
convex_area (const Grid *set)
{
  int first = 0, twice = 0;

  while (first < N && !set->at[first])
    first++;
  for (int px = first % W, py = first / W; first < N;) {
    int qx = px, qy = py;

    EACH_PIXEL for (int corner = 0; set->at[i] && corner < 4; corner++)
    {
      int dx = x + corner % 2 - px, dy = y + corner / 2 - py,
          turn = (qx - px) * dy - (qy - py) * dx;

      if (turn < 0 || (turn == 0 && hypot (dx, dy) > hypot (qx - px, qy - py))) {
        qx = px + dx;
        qy = py + dy;
      }
    }
    twice += px * qy - qx * py;
    px = qx;
    py = qy;
    if (px == first % W && py == first / W)
      break;
  }
  return ABS (twice) / 2.0;
}

static double
covariance (const Grid *a, const Grid *b, const Grid *set)
{
  MAP (products, a->at[i] * b->at[i]);
  return mean_over (&products, set) - mean_over (a, set) * mean_over (b, set);
}

static double
eccentricity (const Grid *set)
{
  MAP (xs, x);
  MAP (ys, y);
  double a = covariance (&xs, &xs, set) + 1.0 / 12, c = covariance (&ys, &ys, set) + 1.0 / 12;
  double b = covariance (&xs, &ys, set), root = sqrt ((a - c) * (a - c) / 4 + b * b);

  return sqrt (1 - ((a + c) / 2 - root) / ((a + c) / 2 + root));
}

static double
local_deviation (const Grid *g, int x, int y)
{
  double mean = 0, squares = 0;

  AROUND (1) mean += mirrored (g, x + u, y + v) / 9;
  AROUND (1) squares += pow (mirrored (g, x + u, y + v) - mean, 2);
  return sqrt (squares / 8);
}

static double
local_entropy (const Grid *g, int x, int y)
{
  double shares[256] = { 0 }, entropy = 0;

  AROUND (4) shares[lround (255 * mirrored (g, x + u, y + v))] += 1.0 / 81;
  for (int level = 0; level < 256; level++)
    entropy -= shares[level] ? shares[level] * log2 (shares[level]) : 0;
  return entropy;
}

static int
ascending (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static void
put_gradient (const Grid *g, const Grid *mask, double *out)
{
  MAP (slope, hypot ((repeated (g, x + 1, y) - repeated (g, x - 1, y)) / (x % (W - 1) ? 2 : 1),
                     (repeated (g, x, y + 1) - repeated (g, x, y - 1)) / (y % (H - 1) ? 2 : 1)));
  MAP (sorted, mask->at[i] ? slope.at[i] : INFINITY);
  int count = (int) area (mask);

  qsort (sorted.at, N, sizeof (double), ascending);
  out[0] = mean_over (&slope, mask);
  out[10] = (sorted.at[count / 2] + sorted.at[(count - 1) / 2]) / 2;
  out[20] = sqrt (covariance (&slope, &slope, mask));
}

static void
put_co_occurrence (Grid g, const Grid *mask, int levels, double *out)
{
  double range, shares[14][14] = { 0 };
  Grid stretched = stretch (g, mask, &range);

  MAP (a, fmin (levels - 1, floor (levels * stretched.at[i] + 2e-5)));
  MAP (b, repeated (&a, x + 1, y - 1));
  MAP (pairs, mask->at[i] && has (mask, x + 1, y - 1));
  MAP (contrast, pow (a.at[i] - b.at[i], 2));
  MAP (closeness, 1 / (1 + fabs (a.at[i] - b.at[i])));
  EACH_PIXEL if (pairs.at[i]) shares[(int) a.at[i]][(int) b.at[i]] += 1 / area (&pairs);
  MAP (share, pairs.at[i] ? shares[(int) a.at[i]][(int) b.at[i]] : 0);
  out[0] = mean_over (&contrast, &pairs);
  out[5] = ratio (covariance (&a, &b, &pairs),
                  sqrt (covariance (&a, &a, &pairs) * covariance (&b, &b, &pairs)));
  out[10] = mean_over (&share, &pairs);
  out[15] = mean_over (&closeness, &pairs);
}

static void
put_layer (Grid g, const Grid *mask, double *out)
{
  Grid greatest = extreme (g, 1, fmax, FALSE), least = extreme (g, 1, fmin, FALSE);

  MAP (deviation, local_deviation (&g, x, y));
  MAP (entropy, local_entropy (&g, x, y));
  MAP (range, greatest.at[i] - least.at[i]);
  for (int k = 0; k < 20; k++) {
    Grid set = above (g, mask, k, 20), inner = extreme (set, 2, fmin, TRUE);
    double objects = find_parts (&set, FALSE).count;
    double values[] = { objects,
                        area (&set),
                        convex_area (&set),
                        eccentricity (&set),
                        objects - find_parts (&set, TRUE).count,
                        perimeter (&set),
                        mean_over (&g, &set),
                        mean_over (&deviation, &set),
                        mean_over (&entropy, &set),
                        mean_over (&range, &set),
                        mean_over (&deviation, &inner),
                        mean_over (&entropy, &inner),
                        mean_over (&range, &inner) };

    for (size_t m = 0; m < G_N_ELEMENTS (values); m++)
      out[20 * m + k] = values[m];
  }
  for (int k = 0; k < 10; k++) {
    Grid smooth = blur (g, 0.6 + 1.1 * k);

    put_gradient (&smooth, mask, out + 260 + k);
  }
  for (int k = 0; k < 5; k++)
    put_co_occurrence (g, mask, 2 + 3 * k, out + 290 + k);
}

#define READ_IMAGE                                                                                 \
  MAP (grey, ((const guint8 *) image->pixels)[i] / 255.0);                                         \
  MAP (mask, !image->mask || image->mask[i])

void
plain_texture (const MtImage *image, double *out)
{
  double layers[3][310];

  READ_IMAGE;
  put_layer (grey, &mask, layers[0]);
  put_layer (blur (grey, 1), &mask, layers[1]);
  put_layer (blur (grey, 2.5), &mask, layers[2]);
  for (int i = 0; i < 930; i++)
    out[i] = layers[i / 310][i % 310] - (i < 310 ? 0 : layers[i / 310 - 1][i % 310]);
  out[930] = (double) H / W;
  out[931] = area (&mask);
}

void
plain_class_specific (const MtImage *image, double *out)
{
  READ_IMAGE;
  double a = area (&mask), r = sqrt (a / G_PI);
  int w = MAX ((int) round (r / 5), 1);
  Grid inner = extreme (mask, w, fmin, TRUE), core = extreme (mask, 2 * w, fmin, TRUE);
  Grid wide = extreme (mask, w, fmax, TRUE), s = blur (grey, 1), soft = blur (grey, 2),
       softer = blur (grey, 3);
  Grid opened = extreme (extreme (s, 3, fmin, FALSE), 3, fmax, FALSE);

  MAP (detail, s.at[i] - softer.at[i]);
  MAP (peaks, s.at[i] - opened.at[i]);
  MAP (rim, mask.at[i] - inner.at[i]);
  MAP (halo, wide.at[i] - inner.at[i]);
  MAP (xs, x);
  MAP (ys, y);
  MAP (distances, hypot (x - mean_over (&xs, &mask), y - mean_over (&ys, &mask)));
  for (int k = 1; k <= 7; k++) {
    Grid bright = above (s, &mask, k, 8), speckles = above (detail, &mask, k, 8);
    Grid blobs = above (soft, &mask, k, 8), dots = above (peaks, &mask, k, 8),
         golgi = above (soft, &wide, k, 8);
    Parts h = find_parts (&bright, FALSE), holes = find_parts (&speckles, TRUE);
    Parts n = find_parts (&blobs, FALSE), c = find_parts (&dots, FALSE);
    double values[] = { h.largest / a,
                        h.area / a,
                        h.longest / r,
                        holes.area / a,
                        holes.count,
                        find_parts (&speckles, FALSE).count - holes.count,
                        n.largest / a,
                        ratio (n.area, n.count) / a,
                        n.count,
                        c.largest / a,
                        ratio (c.area, c.count) / a,
                        c.count,
                        mean_over (&bright, &rim),
                        mean_over (&bright, &inner),
                        sum_over (&bright, &core),
                        mean_over (&golgi, &halo),
                        mean_over (&distances, &golgi) / r,
                        sum_over (&golgi, &inner) };

    for (size_t m = 0; m < G_N_ELEMENTS (values); m++)
      out[7 * m + k - 1] = values[m];
  }
  out[126] = a;
  stretch (s, &mask, &out[127]);
}
