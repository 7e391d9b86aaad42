/* Cells of one kind look alike, and are no copies. So a pair must pass two tests. Their thumbnails
 * must be much nearer to each other than to the rest. And they must agree at most
 * frequencies, of which two photographs share only the few that make up the object. */
#include "audit/likeness.h"
#include "run/progress.h"
#include <math.h>

enum {
  THUMB = 16,
  WAVES = 12,  /* along a side of a thumbnail's cosine transform */
  LENGTH = 80, /* of a signature: the pairs of those, padded */
  NEIGHBOURS = 8,
  DETAIL = 256, /* the most pixels along a side at which two images are compared */
  WINDOW = 48,  /* in their middle */
  SHIFT = 2,
  VIEWS = 8,
};

#define NEARER 0.5f /* than the farthest of the neighbours */
#define LEAST_THUMB_LIKENESS 0.7
#define LEAST_DETAIL_LIKENESS 0.45

typedef struct {
  const MtDataset *data;
  const guint32 *samples;
  size_t count;
  MtMatrix *thumbs, *signatures;
  MtTwins *found; /* NEIGHBOURS for each; with a likeness of 0 for none */
  GError **errors;
  gint done;
} Search;

static MtImage *
load_grey (const Search *search, size_t i, size_t width, size_t height, GError **error)
{
  g_autoptr (MtImage) image = mt_dataset_load (search->data, search->samples[i], error);
  g_autoptr (MtImage) grey =
      image ? mt_image_new (image->width, image->height, 1, MT_PIXEL_FLOAT, error) : NULL;

  if (!grey)
    return NULL;
  for (size_t y = 0; y < image->height; y++)
    mt_image_read (image, MT_GREY, 0, y, image->width, (float *) grey->pixels + y * image->width);
  return mt_image_resample (grey,
                            (MtSampling){ 0, 0, (double) grey->width / (double) width,
                                          (double) grey->height / (double) height },
                            width, height, error);
}

/* To a mean of 0 and a length of 1; a flat one to zeros. */
static void
normalise (float *values, size_t count)
{
  double mean = 0, squares = 0;

  for (size_t i = 0; i < count; i++)
    mean += values[i] / (double) count;
  for (size_t i = 0; i < count; i++)
    squares += pow (values[i] - mean, 2);
  for (size_t i = 0; i < count; i++)
    values[i] = squares > 1e-10 * mean * mean && squares > 0
                    ? (float) ((values[i] - mean) / sqrt (squares))
                    : 0;
}

/* The first @waves x @waves terms of a square's cosine transform. */
static void
transform (const float *square, size_t side, size_t waves, float *out)
{
  float wave[WINDOW][WINDOW], along[WINDOW][WINDOW] = { 0 };

  for (size_t u = 0; u < waves; u++)
    for (size_t x = 0; x < side; x++)
      wave[x][u] = cosf ((float) G_PI * (float) u * ((float) x + 0.5f) / (float) side);
  memset (out, 0, waves * waves * sizeof *out);
  for (size_t y = 0; y < side; y++)
    for (size_t x = 0; x < side; x++)
      for (size_t u = 0; u < waves; u++)
        along[y][u] += square[y * side + x] * wave[x][u];
  for (size_t y = 0; y < side; y++)
    for (size_t v = 0; v < waves; v++)
      for (size_t u = 0; u < waves; u++)
        out[v * waves + u] += along[y][u] * wave[y][v];
}

/* Mirroring only changes the signs of a cosine transform, and a turn also transposes it. */
static void
sign (const float *thumb, float *signature)
{
  float terms[WAVES * WAVES];

  transform (thumb, THUMB, WAVES, terms);
  for (int u = 0; u < WAVES; u++)
    for (int v = 0; v <= u; v++)
      *signature++ = fabsf (terms[u * WAVES + v]) + fabsf (terms[v * WAVES + u]);
}

static void
describe (size_t i, void *data)
{
  Search *search = data;
  g_autoptr (MtImage) thumb = load_grey (search, i, THUMB, THUMB, &search->errors[i]);

  if (!thumb)
    return;
  normalise (memcpy (search->thumbs->row[i], thumb->pixels, thumb->plane_size),
             (size_t) THUMB * THUMB);
  sign (search->thumbs->row[i], search->signatures->row[i]);
  mt_progress ("making thumbnails", g_atomic_int_add (&search->done, 1) + 1, search->count);
}

/* The place in a picture of @width x @height of that pixel of a view: 4 swaps the axes, and 1 and
 * 2 reverse them. */
static size_t
seen_in (int view, size_t x, size_t y, size_t width, size_t height)
{
  size_t u = view & 4 ? y : x, v = view & 4 ? x : y;

  return (view & 2 ? height - 1 - v : v) * width + (view & 1 ? width - 1 - u : u);
}

/* -1 if no view is alike. */
static int
best_view (const float *first, const float *second)
{
  double most = LEAST_THUMB_LIKENESS;
  int best = -1;

  for (int view = 0; view < VIEWS; view++) {
    double likeness = 0;

    for (size_t i = 0; i < (size_t) THUMB * THUMB; i++)
      likeness += first[i] * second[seen_in (view, i % THUMB, i / THUMB, THUMB, THUMB)];
    best = likeness > most ? view : best;
    most = MAX (most, likeness);
  }
  return best;
}

/* The transform of a square of that view. */
static void
transform_window (const MtImage *grey, int view, MtBox window, float *terms)
{
  float square[WINDOW * WINDOW];

  for (size_t y = 0; y < window.width; y++)
    for (size_t x = 0; x < window.width; x++)
      square[y * window.width + x] =
          ((const float *)
               grey->pixels)[seen_in (view, window.x + x, window.y + y, grey->width, grey->height)];
  normalise (square, window.width * window.width);
  transform (square, window.width, window.width, terms);
}

/* From 0 for unrelated pictures to 1. The finest terms are left out, which saving again spoils. */
static double
agreement (const float *first, const float *second, size_t side)
{
  size_t kept = 2 * side / 3;
  double sum = 0;

  for (size_t v = 0; v < kept; v++)
    for (size_t u = 0; u < kept; u++)
      sum += (first[v * side + u] * second[v * side + u] > 0) -
             (first[v * side + u] * second[v * side + u] < 0);
  return sum / (double) (kept * kept);
}

/* At the smaller of their sizes. */
static double
detail_likeness (const Search *search, size_t i, size_t j, int view, GError **error)
{
  MtBox a = search->data->samples[search->samples[i]].box,
        b = search->data->samples[search->samples[j]].box;
  size_t width = MIN (DETAIL, MIN (a.width, view & 4 ? b.height : b.width));
  size_t height = MIN (DETAIL, MIN (a.height, view & 4 ? b.width : b.height));
  g_autoptr (MtImage) first = load_grey (search, i, width, height, error);
  g_autoptr (MtImage) second =
      first ? load_grey (search, j, view & 4 ? height : width, view & 4 ? width : height, error)
            : NULL;

  if (!second || MIN (width, height) < THUMB)
    return 0;

  size_t side = MIN (WINDOW, MIN (width, height) - 2 * (size_t) SHIFT);
  MtBox middle = { (width - side) / 2, (height - side) / 2, side, side };
  float own[WINDOW * WINDOW], other[WINDOW * WINDOW];
  double best = 0;

  transform_window (first, 0, middle, own);
  for (size_t y = middle.y - SHIFT; y <= middle.y + SHIFT; y++)
    for (size_t x = middle.x - SHIFT; x <= middle.x + SHIFT; x++) {
      transform_window (second, view, (MtBox){ x, y, side, side }, other);
      best = fmax (best, agreement (own, other, side));
    }
  return best;
}

/* In partial sums, so that it vectorises. */
static float
squared_distance (const float *a, const float *b)
{
  float sums[8] = { 0 };

  for (int k = 0; k < LENGTH; k += 8)
    for (int lane = 0; lane < 8; lane++)
      sums[lane] += (a[k + lane] - b[k + lane]) * (a[k + lane] - b[k + lane]);
  return ((sums[0] + sums[4]) + (sums[1] + sums[5])) + ((sums[2] + sums[6]) + (sums[3] + sums[7]));
}

static void
find_twins_of (size_t i, void *data)
{
  Search *search = data;
  size_t nearest[NEIGHBOURS] = { 0 }, known = 0;
  float distances[NEIGHBOURS] = { 0 };

  for (size_t j = 0; j < search->count; j++) {
    float distance = squared_distance (search->signatures->row[i], search->signatures->row[j]);
    size_t place = MIN (known, NEIGHBOURS - 1);

    if (j == i || (known == NEIGHBOURS && distance >= distances[place]))
      continue;
    for (; place > 0 && distances[place - 1] > distance; place--) {
      distances[place] = distances[place - 1];
      nearest[place] = nearest[place - 1];
    }
    distances[place] = distance;
    nearest[place] = j;
    known = MIN (known + 1, NEIGHBOURS);
  }
  for (size_t k = 0;
       k < known && distances[k] < NEARER * NEARER * distances[known - 1] && !search->errors[i];
       k++) {
    size_t low = MIN (i, nearest[k]), high = MAX (i, nearest[k]);
    int view = best_view (search->thumbs->row[low], search->thumbs->row[high]);

    if (view >= 0)
      search->found[i * NEIGHBOURS + k] =
          (MtTwins){ search->samples[low], search->samples[high],
                     detail_likeness (search, low, high, view, &search->errors[i]) };
  }
  mt_progress ("comparing images", g_atomic_int_add (&search->done, 1) + 1, search->count);
}

static int
by_samples (const void *a, const void *b)
{
  const MtTwins *first = a, *second = b;

  return first->first != second->first ? (int) first->first - (int) second->first
                                       : (int) first->second - (int) second->second;
}

gboolean
mt_find_near_twins (const MtDataset *data, const guint32 *samples, size_t count, GArray *twins,
                    GError **error)
{
  g_autoptr (MtMatrix) thumbs = mt_matrix_new (count, (size_t) THUMB * THUMB),
                       signatures = mt_matrix_new (count, LENGTH);
  g_autofree MtTwins *found = g_new0 (MtTwins, count * NEIGHBOURS + 1);
  g_autofree GError **errors = g_new0 (GError *, count + 1);
  Search search = { data, samples, count, thumbs, signatures, found, errors };

  mt_parallel_for (count, describe, &search);
  search.done = 0;
  if (!mt_first_error (errors, count, error))
    return FALSE;
  mt_parallel_for (count, find_twins_of, &search);

  qsort (found, count * NEIGHBOURS, sizeof *found, by_samples);
  for (size_t i = 0; i < count * NEIGHBOURS; i++)
    if (found[i].likeness >= LEAST_DETAIL_LIKENESS &&
        (i == 0 || by_samples (&found[i - 1], &found[i]) != 0))
      g_array_append_val (twins, found[i]);
  return mt_first_error (errors, count, error);
}
