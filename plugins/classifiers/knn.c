/* k nearest neighbours by Euclidean distance (Cover and Hart 1967). Matrix products bound every
 * distance from both sides; the few rows that may then be among the nearest are measured directly
 * in double precision, so rounding never picks a wrong neighbour. Of equally distant rows, the
 * earlier is the nearer. */
#include "common/gram.h"
#include <float.h>
#include <math.h>

enum { AUTO_K = 5, STRIP_ROWS = 96, MOST_CANDIDATES = 1 << 16 };

/* What the nearest of the classes with equal votes gains over the others. */
#define TIE_FACTOR 1.001

typedef struct {
  int k;
} Knn;

static const MtParam params[] = {
  { MT_INT (Knn, k), "auto", .min = 1, .max = 10000, .words = "auto",
    .help = "Neighbours that vote; auto is 5, or all training samples if they are fewer" },
  { 0 }
};

static gboolean
knn_check (const void *parameters, const MtShape *in, size_t rows, size_t *cols, GError **error)
{
  const Knn *knn = parameters;

  if (rows && knn->k != MT_AUTO && (size_t) knn->k > rows)
    return mt_refuse (error,
                      "k is %d, but there are only %zu training samples; use at most %zu, or auto",
                      knn->k, rows, rows);
  return TRUE;
}

static gboolean
knn_fit (const void *parameters, const MtTraining *training, MtState *state, GError **error)
{
  const MtMatrix *x = training->x;
  g_autoptr (GBytes) bytes = mt_share_spread (training);
  const MtSpread *spread = g_bytes_get_data (bytes, NULL);
  float *vectors = mt_state_add (state, "vectors", MT_FLOAT, x->rows, x->cols);

  for (size_t i = 0; i < x->rows; i++)
    memcpy (vectors + i * x->cols, x->row[i], x->cols * sizeof (float));
  memcpy (mt_state_add (state, "mean", MT_FLOAT, 1, x->cols), spread->mean,
          x->cols * sizeof (float));
  memcpy (mt_state_add (state, "labels", MT_INT32, 1, x->rows), training->labels,
          x->rows * sizeof (guint32));
  return TRUE;
}

/* Distances are squared throughout. */
typedef struct {
  double distance;
  guint32 row, sample;
} Neighbour;

/* The search for a batch of samples. Its lists have k entries a sample, nearest first. */
typedef struct {
  size_t k;
  const MtMatrix *samples, *vectors;
  Neighbour *bounds;  /* by the most that a distance can be */
  Neighbour *nearest; /* by measured distance */
  double *limits;     /* each sample's last bound */
  GArray *candidates; /* not yet measured, with the least that their distance can be */
} Search;

static Neighbour *
new_lists (size_t count)
{
  Neighbour *lists = g_new (Neighbour, count);

  for (size_t i = 0; i < count; i++)
    lists[i] = (Neighbour){ .distance = INFINITY };
  return lists;
}

static void
insert (Neighbour *lists, size_t k, Neighbour neighbour)
{
  Neighbour *list = lists + neighbour.sample * k;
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
    Neighbour candidate = g_array_index (search->candidates, Neighbour, i);

    if (candidate.distance > search->limits[candidate.sample])
      continue;
    candidate.distance =
        squared_distance (search->samples->row[candidate.sample],
                          search->vectors->row[candidate.row], search->vectors->cols);
    insert (search->nearest, search->k, candidate);
  }
  g_array_set_size (search->candidates, 0);
}

/* @dots and @squares are the samples', and @square the row's, all about the mean. Overflow makes
 * a bound NaN or infinite in a way that keeps the row as a candidate. */
static void
bound_row (Search *search, guint32 row, float square, const float *dots, const float *squares)
{
  double slack = (search->vectors->cols + 8) * (double) FLT_EPSILON;
  const double *limits = search->limits;

  for (guint32 j = 0, count = search->samples->rows; j < count; j++) {
    double lengths = (double) square + squares[j];
    double estimate = lengths - 2.0 * dots[j], error = slack * lengths + FLT_MIN;
    Neighbour candidate = { estimate - error, row, j };

    if (candidate.distance > limits[j])
      continue;
    g_array_append_val (search->candidates, candidate);
    insert (search->bounds, search->k, (Neighbour){ estimate + error, row, j });
    search->limits[j] = search->bounds[(j + 1) * search->k - 1].distance;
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

static Neighbour *
find_nearest (const MtMatrix *samples, const MtMatrix *vectors, const float *mean, size_t k)
{
  g_autofree Neighbour *bounds = new_lists (samples->rows * k);
  g_autofree double *limits = g_new (double, samples->rows);
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (Neighbour));
  Search search = {
    k, samples, vectors, bounds, new_lists (samples->rows * k), limits, candidates
  };

  for (size_t j = 0; j < samples->rows; j++)
    limits[j] = INFINITY;
  scan (&search, mean);
  return search.nearest;
}

static void
share_votes (const Neighbour *nearest, size_t k, const gint32 *labels, float *out, size_t classes)
{
  size_t winner = labels[nearest[0].row], tied = 0;
  double total = k;

  memset (out, 0, classes * sizeof (float));
  for (size_t i = 0; i < k; i++)
    out[labels[nearest[i].row]]++;
  for (size_t i = 1; i < k; i++)
    if (out[labels[nearest[i].row]] > out[winner])
      winner = labels[nearest[i].row];
  for (size_t c = 0; c < classes; c++)
    tied += out[c] == out[winner];
  if (tied > 1) {
    total += out[winner] * (TIE_FACTOR - 1);
    out[winner] *= TIE_FACTOR;
  }
  for (size_t c = 0; c < classes; c++)
    out[c] /= total;
}

static gboolean
knn_apply (const MtNode *node, const MtMatrix *in, MtMatrix *out, GError **error)
{
  const Knn *knn = node->params;
  const MtArray *array = mt_state_get (node->state, "vectors");
  const gint32 *labels = mt_state_get (node->state, "labels")->data;
  const float *mean = mt_state_get (node->state, "mean")->data;
  size_t k = knn->k == MT_AUTO ? MIN (AUTO_K, array->rows) : (size_t) knn->k;
  g_autoptr (MtMatrix) vectors = mt_matrix_wrap (array->data, array->rows, array->cols);
  g_autofree Neighbour *nearest = find_nearest (in, vectors, mean, k);

  for (size_t i = 0; i < in->rows; i++)
    share_votes (nearest + i * k, k, labels, out->row[i], out->cols);
  return TRUE;
}

static const MtNodeClass knn_class = {
  .size = sizeof (MtNodeClass),
  .name = "knn",
  .kind = MT_CLASSIFIER,
  .version = 1,
  .traits = MT_USES_LABELS | MT_WANTS_STANDARD,
  .summary = "Vote of the nearest training samples",
  .method = "Samples were classified by the vote of their nearest training samples in Euclidean "
            "distance (k = {k}).",
  .citation = "Cover T, Hart P (1967). Nearest neighbor pattern classification. IEEE Transactions "
              "on Information Theory 13, 21-27.",
  .params = params,
  .params_size = sizeof (Knn),
  .check = knn_check,
  .fit = knn_fit,
  .apply = knn_apply,
};

MT_PLUGIN_NODES (&knn_class);
