/* Distances over the base are kept. Where many trials each add one column, they go side by side
 * through the training rows from near to far, and stop when no later row can be a neighbour. */
#include "classifiers/knn-search.h"
#include "classifiers/smo.h"

enum { TILE_ROWS = 16, LEAST_SIDE_BY_SIDE = 4 };
/* Rows are ranked roughly, by the exponent and two more bits of their distance. */
enum { BUCKET_SHIFT = 21, BUCKETS = 1 << (31 - BUCKET_SHIFT) };

typedef struct {
  MtVoters voters;
  const MtMatrix *x, *validation;
  float *by_column;
  float *distances; /* from each validation row, over the first `summed` columns of the base */
  size_t summed;

  /* The call at hand. */
  MtColumns missing;
  const MtTrials *trials;
  float *packed; /* for trials side by side: their columns, MT_MOST_LANES at a time */
  guint32 *predicted;
} Search;

void *
mt_knn_search_new (const MtHoldout *holdout, size_t k)
{
  const MtMatrix *x = holdout->training->x;
  size_t stride = mt_padded (x->rows);

  if (k > MIN (MT_MOST_VOTERS, x->rows) ||
      stride * holdout->x->rows * sizeof (float) > MT_MOST_DISTANCE_BYTES)
    return NULL;
  g_autofree float **rows = g_new0 (float *, stride);
  Search search = { { k, x->rows, stride, holdout->training->labels }, x, holdout->x };

  memcpy (rows, x->row, x->rows * sizeof *rows);
  search.by_column = mt_by_column (rows, stride, x->cols);
  search.distances = mt_alloc (stride * holdout->x->rows, sizeof (float));
  return g_memdup2 (&search, sizeof search);
}

void
mt_knn_search_free (void *data)
{
  Search *search = data;

  g_free (search->by_column);
  g_free (search->distances);
  g_free (search);
}

/* NULL for an empty base. */
static const float *
base_distances (const Search *search, size_t row)
{
  float *kept = search->distances + row * search->voters.stride;

  if (search->missing.count)
    MT_CALL (mt_add_distances)
  (kept, search->summed ? kept : NULL, &search->missing, search->validation->row[row], 0,
   search->voters.stride);
  return search->summed + search->missing.count ? kept : NULL;
}

static void
try_one_by_one (size_t tile, void *data)
{
  const Search *search = data;
  const MtTrials *trials = search->trials;
  size_t rows = search->validation->rows, stride = search->voters.stride, first = tile * TILE_ROWS;
  size_t count = MIN (TILE_ROWS, rows - first);
  g_autofree float *distances = mt_alloc (stride, sizeof (float));
  const float *base[TILE_ROWS];

  for (size_t i = 0; i < count; i++)
    base[i] = base_distances (search, first + i);
  for (size_t t = 0; t < trials->count; t++) {
    MtColumns extra = { search->by_column, stride,
                        trials->size ? trials->columns + t * trials->size : NULL, trials->size };

    for (size_t i = 0; i < count; i++) {
      MT_CALL (mt_add_distances)
      (distances, base[i], &extra, search->validation->row[first + i], 0, stride);
      search->predicted[t * rows + first + i] =
          MT_CALL (mt_vote_by_distance) (&search->voters, distances);
    }
  }
}

typedef union {
  float value;
  guint32 bits;
} Bits;

static size_t
bucket_of (float distance)
{
  return ((Bits){ distance }.bits >> BUCKET_SHIFT) % BUCKETS;
}

static void
rank_rows (const float *distances, size_t rows, MtRanked *ranked)
{
  guint32 next[BUCKETS] = { 0 };

  for (guint32 r = 0; !distances && r < rows; r++)
    ranked[r] = (MtRanked){ r };
  if (!distances)
    return;
  for (size_t r = 0; r < rows; r++)
    next[bucket_of (distances[r])]++;
  for (guint32 b = 0, start = 0; b < BUCKETS; b++) {
    start += next[b];
    next[b] = start - next[b];
  }
  for (guint32 r = 0; r < rows; r++) {
    guint32 bucket = bucket_of (distances[r]);

    ranked[next[bucket]++] =
        (MtRanked){ r, distances[r], (Bits){ .bits = bucket << BUCKET_SHIFT }.value };
  }
}

/* Spare lanes repeat the last trial. */
static void
pack_row (const MtTrials *trials, size_t first_trial, const float *row, float *lanes)
{
  for (size_t lane = 0; lane < MT_MOST_LANES; lane++)
    lanes[lane] = row[trials->columns[MIN (first_trial + lane, trials->count - 1)]];
}

static void
try_side_by_side (size_t tile, void *data)
{
  const Search *search = data;
  size_t rows = search->validation->rows, trained = search->voters.rows, first = tile * TILE_ROWS;
  size_t count = MIN (TILE_ROWS, rows - first);
  g_autofree MtRanked *ranked = g_new (MtRanked, count * trained);

  for (size_t i = 0; i < count; i++)
    rank_rows (base_distances (search, first + i), trained, ranked + i * trained);
  for (size_t t = 0; t < search->trials->count; t += MT_MOST_LANES)
    for (size_t i = 0; i < count; i++) {
      float point[MT_MOST_LANES];
      guint32 classes[MT_MOST_LANES];

      pack_row (search->trials, t, search->validation->row[first + i], point);
      MT_CALL (mt_vote_by_column)
      (&search->voters, ranked + i * trained, search->packed + t * trained, point, classes);
      for (size_t lane = 0; lane < MIN (MT_MOST_LANES, search->trials->count - t); lane++)
        search->predicted[(t + lane) * rows + first + i] = classes[lane];
    }
}

static float *
pack_trials (const MtMatrix *x, const MtTrials *trials)
{
  float *packed = mt_alloc (mt_padded (trials->count) * x->rows, sizeof (float));

  for (size_t r = 0; r < x->rows; r++)
    for (size_t t = 0; t < trials->count; t += MT_MOST_LANES)
      pack_row (trials, t, x->row[r], packed + t * x->rows + r * MT_MOST_LANES);
  return packed;
}

void
mt_knn_search_predict (void *data, const guint32 *base, size_t n_base, const MtTrials *trials,
                       guint32 *predicted)
{
  Search *search = data;
  gboolean side_by_side = trials->size == 1 && trials->count >= LEAST_SIDE_BY_SIDE;
  g_autofree float *packed = side_by_side ? pack_trials (search->x, trials) : NULL;

  search->missing = (MtColumns){ search->by_column, search->voters.stride,
                                 n_base ? base + search->summed : NULL, n_base - search->summed };
  search->trials = trials;
  search->packed = packed;
  search->predicted = predicted;
  mt_parallel_for ((search->validation->rows + TILE_ROWS - 1) / TILE_ROWS,
                   side_by_side ? try_side_by_side : try_one_by_one, search);
  search->summed = n_base;
}
