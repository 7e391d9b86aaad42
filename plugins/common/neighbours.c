/* Matrix products bound every distance from both sides; the few rows that may then be among the
 * nearest are measured directly in double precision, so rounding never picks a wrong neighbour. */
#include "common/neighbours.h"
#include "common/gram.h"
#include "common/neighbours-kernel.h"
#include <float.h>
#include <math.h>

enum { STRIP_ROWS = 96, MOST_CANDIDATES = 1 << 16 };

/* The search for a batch of samples. Its lists have k entries a sample, nearest first. */
typedef struct {
  size_t k;
  const MtMatrix *samples, *vectors;
  MtNeighbour *bounds;  /* by the most that a distance can be */
  MtNeighbour *nearest; /* by measured distance */
  double *limits;       /* each sample's last bound */
  GArray *candidates;   /* not yet measured, with the least that their distance can be */
  float *floors;        /* each sample's part of the product below which a row is too far */
  guint32 *unscreened;
} Search;

static MtNeighbour *
new_lists (size_t count)
{
  MtNeighbour *lists = g_new (MtNeighbour, count);

  for (size_t i = 0; i < count; i++)
    lists[i] = (MtNeighbour){ .distance = INFINITY };
  return lists;
}

static void
insert (MtNeighbour *lists, size_t k, MtNeighbour neighbour)
{
  MtNeighbour *list = lists + neighbour.sample * k;
  size_t at = k - 1;

  if (!(neighbour.distance < list[at].distance))
    return;
  for (; at > 0 && neighbour.distance < list[at - 1].distance; at--)
    list[at] = list[at - 1];
  list[at] = neighbour;
}

static double
squared_distance (const float *a, const float *b, size_t count)
{
  enum { LANES = 8 };
  double lanes[LANES] = { 0 }, sum = 0;
  size_t k = 0;

  for (; k + LANES <= count; k += LANES)
    for (size_t i = 0; i < LANES; i++)
      lanes[i] += ((double) a[k + i] - b[k + i]) * ((double) a[k + i] - b[k + i]);
  for (; k < count; k++)
    sum += ((double) a[k] - b[k]) * ((double) a[k] - b[k]);
  for (size_t i = 0; i < LANES; i++)
    sum += lanes[i];
  return sum;
}

static void
measure_candidates (Search *search)
{
  for (guint i = 0; i < search->candidates->len; i++) {
    MtNeighbour candidate = g_array_index (search->candidates, MtNeighbour, i);

    if (candidate.distance > search->limits[candidate.sample])
      continue;
    candidate.distance =
        squared_distance (search->samples->row[candidate.sample],
                          search->vectors->row[candidate.row], search->vectors->cols);
    insert (search->nearest, search->k, candidate);
  }
  g_array_set_size (search->candidates, 0);
}

/* The share of two squared lengths by which their distance can err. */
static double
slack_of (const Search *search)
{
  return (search->vectors->cols + 8) * (double) FLT_EPSILON;
}

/* Twice the slack covers the screen's own rounding. An infinite @square gives NaN. */
static float
screen_part (const Search *search, float square, double limit)
{
  return (float) ((square - 2 * slack_of (search) * square - limit) / 2 - FLT_MIN);
}

/* @dots and @squares are the samples', and @square the row's, all about the mean. Overflow makes
 * a bound NaN or infinite in a way that keeps the row as a candidate. */
static void
bound_row (Search *search, guint32 row, float square, const float *dots, const float *squares)
{
  double slack = slack_of (search);
  const double *limits = search->limits;
  size_t count =
      MT_CALL (mt_list_unscreened) (dots, search->floors, screen_part (search, square, 0),
                                    search->samples->rows, search->unscreened);

  for (size_t i = 0; i < count; i++) {
    guint32 j = search->unscreened[i];
    double lengths = (double) square + squares[j];
    double estimate = lengths - 2.0 * dots[j], error = slack * lengths + FLT_MIN;
    MtNeighbour candidate = { estimate - error, row, j };

    if (candidate.distance > limits[j])
      continue;
    g_array_append_val (search->candidates, candidate);
    insert (search->bounds, search->k, (MtNeighbour){ estimate + error, row, j });
    search->limits[j] = search->bounds[(j + 1) * search->k - 1].distance;
    search->floors[j] = screen_part (search, squares[j], limits[j]);
  }
}

static void
scan (Search *search, const float *mean)
{
  g_autofree float *squares = g_new (float, search->samples->rows);
  g_autoptr (MtMatrix) samples = mt_centred (search->samples, mean, squares);
  g_autoptr (MtPanel) panel = mt_panel_new (samples, MT_FULL);
  g_autoptr (MtMatrix) space = mt_matrix_new (STRIP_ROWS, samples->rows);

  for (size_t first = 0; first < search->vectors->rows; first += STRIP_ROWS) {
    float strip_squares[STRIP_ROWS];
    MtMatrix strip = mt_matrix_slice (search->vectors, first, STRIP_ROWS);
    MtMatrix dots = mt_matrix_slice (space, 0, strip.rows);
    g_autoptr (MtMatrix) centred = mt_centred (&strip, mean, strip_squares);

    mt_product (centred, panel, NULL, &dots);
    for (size_t i = 0; i < strip.rows; i++)
      bound_row (search, first + i, strip_squares[i], dots.row[i], squares);
    if (search->candidates->len > MOST_CANDIDATES)
      measure_candidates (search);
  }
  measure_candidates (search);
}

MtNeighbour *
mt_find_nearest (const MtMatrix *samples, const MtMatrix *vectors, const float *mean, size_t k)
{
  g_autofree MtNeighbour *bounds = new_lists (samples->rows * k);
  g_autofree double *limits = g_new (double, samples->rows);
  g_autofree float *floors = g_new (float, samples->rows);
  g_autofree guint32 *unscreened = g_new (guint32, samples->rows);
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (MtNeighbour));
  Search search = { k,      samples,    vectors, bounds,    new_lists (samples->rows * k),
                    limits, candidates, floors,  unscreened };

  for (size_t j = 0; j < samples->rows; j++) {
    limits[j] = INFINITY;
    floors[j] = -INFINITY;
  }
  scan (&search, mean);
  return search.nearest;
}
