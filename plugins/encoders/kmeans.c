/* Lloyd's k-means from k-means++ seeds (Arthur and Vassilvitskii 2007).
 *
 * k-means++ draws each seed in proportion to its squared distance from the seeds so far, which
 * takes a pass over the data for every seed. Here a row is proposed by distances that may be out of
 * date, and so too large, and is accepted with probability true / stale distance. That is the same
 * distribution, and the distances need refreshing only a few times, for many seeds at once. */
#include "encoders/kmeans.h"
#include "encoders/nearest.h"
#include <math.h>
#include <string.h>

enum {
  ITERATIONS = 10,
  CHUNK_ROWS = 1024,
  PATIENCE = 1024, /* rejections before the distances are refreshed */
};

typedef struct {
  const MtMatrix *x;
  const MtCodebook *book;
  guint32 *nearest;
  float *distances;
} Search;

static void
search_chunk (size_t index, void *data)
{
  const Search *search = data;
  size_t first = index * CHUNK_ROWS, dims = search->x->cols;
  MtMatrix chunk = mt_matrix_slice (search->x, first, CHUNK_ROWS);
  float (*squared_distance) (const float *, const float *, size_t) = MT_CALL (mt_squared_distance);

  MT_CALL (mt_nearest) (search->book, &chunk, search->nearest + first);
  for (size_t i = first; search->distances && i < first + chunk.rows; i++) {
    const float *centre = search->book->centres + search->nearest[i] * dims;
    float distance = squared_distance (search->x->row[i], centre, dims);

    search->distances[i] = MIN (search->distances[i], distance);
  }
}

/* Lowers each of the squared @distances, unless they are NULL, to that from the nearest centre. */
static void
find_nearest (const MtMatrix *x, const float *centres, size_t count, guint32 *nearest,
              float *distances)
{
  g_autoptr (MtCodebook) book = mt_codebook_new (centres, count, x->cols);

  mt_parallel_for ((x->rows + CHUNK_ROWS - 1) / CHUNK_ROWS, search_chunk,
                   &(Search){ x, book, nearest, distances });
}

typedef struct {
  const MtMatrix *x;
  MtRandom random;
  float *centres;
  size_t chosen, counted; /* seeds so far, and those of them that the distances know */
  float *distances;
  double *running; /* sums of the distances */
} Seeding;

static void
add_seed (Seeding *seeding, size_t row)
{
  size_t dims = seeding->x->cols;

  memcpy (seeding->centres + seeding->chosen++ * dims, seeding->x->row[row], dims * sizeof (float));
}

/* Returns the sum of the distances. */
static double
refresh_distances (Seeding *seeding)
{
  const MtMatrix *x = seeding->x;
  g_autofree guint32 *nearest = mt_alloc (x->rows, sizeof (guint32));
  double total = 0;

  find_nearest (x, seeding->centres + seeding->counted * x->cols,
                seeding->chosen - seeding->counted, nearest, seeding->distances);
  seeding->counted = seeding->chosen;
  for (size_t i = 0; i < x->rows; i++)
    seeding->running[i] = total += seeding->distances[i];
  return total;
}

static size_t
propose_row (Seeding *seeding)
{
  size_t low = 0, high = seeding->x->rows - 1;
  double target = mt_random_uniform (&seeding->random) * seeding->running[high];

  while (low < high) {
    size_t middle = (low + high) / 2;

    if (seeding->running[middle] > target)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

static gboolean
try_seed (Seeding *seeding)
{
  size_t row = propose_row (seeding), dims = seeding->x->cols;
  double bar = mt_random_uniform (&seeding->random) * seeding->distances[row];
  float (*squared_distance) (const float *, const float *, size_t) = MT_CALL (mt_squared_distance);

  for (size_t k = seeding->counted; k < seeding->chosen; k++)
    if (squared_distance (seeding->x->row[row], seeding->centres + k * dims, dims) <= bar)
      return FALSE;
  add_seed (seeding, row);
  return TRUE;
}

static gboolean
choose_seeds (const MtMatrix *x, size_t count, const char *parameter, guint64 seed, float *centres,
              GError **error)
{
  g_autofree float *distances = mt_alloc (x->rows, sizeof (float));
  g_autofree double *running = mt_alloc (x->rows, sizeof (double));
  Seeding seeding = { x, mt_random_stream (seed, 0), centres, 0, 0, distances, running };

  for (size_t i = 0; i < x->rows; i++)
    distances[i] = INFINITY;
  add_seed (&seeding, mt_random_below (&seeding.random, x->rows));
  do {
    double total = refresh_distances (&seeding);

    if (!isfinite (total))
      return mt_refuse (error, "the descriptors' values are too large to square; scale them down");
    if (total == 0 && seeding.chosen < count)
      return mt_refuse (error,
                        "%s is %zu, but the training descriptors have only %zu distinct value%s; "
                        "lower %s, or check that the images and masks are not blank",
                        parameter, count, seeding.chosen, seeding.chosen == 1 ? "" : "s",
                        parameter);
    for (size_t rejected = 0; seeding.chosen < count && rejected < PATIENCE;)
      rejected += !try_seed (&seeding);
  } while (seeding.chosen < count);
  return TRUE;
}

/* Running totals, so that an iteration costs only as much as the rows that move. */
typedef struct {
  const MtMatrix *x;
  size_t count;
  guint32 *owner; /* of each row; count before it has one */
  size_t *sizes;
  double *sums;
} Clusters;

static void
move_row (Clusters *clusters, size_t row, guint32 to)
{
  size_t dims = clusters->x->cols, from = clusters->owner[row];
  const float *values = clusters->x->row[row];

  for (size_t d = 0; d < dims; d++)
    clusters->sums[to * dims + d] += values[d];
  clusters->sizes[to]++;
  clusters->owner[row] = to;
  if (from == clusters->count)
    return;
  for (size_t d = 0; d < dims; d++)
    clusters->sums[from * dims + d] -= values[d];
  clusters->sizes[from]--;
}

/* Of the rows that their clusters can spare, the one that lies farthest from its centre. */
static size_t
worst_served_row (const Clusters *clusters, const float *centres)
{
  const MtMatrix *x = clusters->x;
  float farthest = -1;
  size_t worst = 0;

  for (size_t i = 0; i < x->rows; i++) {
    size_t k = clusters->owner[i];
    float distance = MT_CALL (mt_squared_distance) (x->row[i], centres + k * x->cols, x->cols);

    if (clusters->sizes[k] > 1 && distance > farthest) {
      farthest = distance;
      worst = i;
    }
  }
  return worst;
}

/* Returns whether any row moved. */
static gboolean
improve_centres (Clusters *clusters, float *centres)
{
  const MtMatrix *x = clusters->x;
  g_autofree guint32 *nearest = mt_alloc (x->rows, sizeof (guint32));
  gboolean moved = FALSE;

  find_nearest (x, centres, clusters->count, nearest, NULL);
  for (size_t i = 0; i < x->rows; i++)
    if (nearest[i] != clusters->owner[i]) {
      move_row (clusters, i, nearest[i]);
      moved = TRUE;
    }
  for (size_t k = 0; k < clusters->count; k++)
    if (clusters->sizes[k] == 0)
      move_row (clusters, worst_served_row (clusters, centres), k);
  for (size_t k = 0; k < clusters->count; k++)
    for (size_t at = k * x->cols; at < (k + 1) * x->cols; at++)
      centres[at] = (float) (clusters->sums[at] / (double) clusters->sizes[k]);
  return moved;
}

gboolean
mt_kmeans_check (size_t count, const char *parameter, size_t sample, size_t rows, GError **error)
{
  if (count > sample)
    return mt_refuse (error, "%s is %zu, but sample is only %zu; lower %s or raise sample",
                      parameter, count, sample, parameter);
  if (rows && count > rows)
    return mt_refuse (error,
                      "%s is %zu, but the training images give only %zu descriptors; lower %s, or "
                      "extract more densely",
                      parameter, count, rows, parameter);
  return TRUE;
}

guint32 *
mt_kmeans (const MtMatrix *x, size_t count, const char *parameter, guint64 seed, float *centres,
           GError **error)
{
  if (x->rows == 0) {
    mt_refuse (error, "the training images give no descriptors; check their sizes and masks");
    return NULL;
  }
  if (!choose_seeds (x, count, parameter, seed, centres, error))
    return NULL;

  g_autofree size_t *sizes = g_new0 (size_t, count);
  g_autofree double *sums = g_new0 (double, count * x->cols);
  Clusters clusters = { x, count, mt_alloc (x->rows, sizeof (guint32)), sizes, sums };

  for (size_t i = 0; i < x->rows; i++)
    clusters.owner[i] = count;
  for (int iteration = 0; iteration < ITERATIONS; iteration++)
    if (!improve_centres (&clusters, centres))
      break;
  return clusters.owner;
}
