/* Cells of one kind look alike, and are no copies. So a pair must pass two tests. Their thumbnails
 * must be much nearer to each other than to the rest. And their finest detail, which in two
 * photographs is mostly separate noise, must agree. */
#include "audit/likeness.h"
#include "run/progress.h"
#include <math.h>

enum {
  THUMB = 16,
  WAVES = 12,  /* along a side of a thumbnail's cosine transform */
  LENGTH = 80, /* of a signature: the pairs of those, padded */
  NEIGHBOURS = 8,
  DETAIL = 256, /* the most pixels along a side that are compared */
  SHIFT = 2,
  VIEWS = 8,
};

#define NEARER 0.5f /* than the farthest of the neighbours */
#define LEAST_THUMB_LIKENESS 0.7
#define LEAST_DETAIL_LIKENESS 0.5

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

/* Mirroring only changes the signs of a cosine transform, and a turn also transposes it. */
static void
sign (const float *thumb, float *signature)
{
  float wave[WAVES][THUMB], along[THUMB][WAVES] = { 0 }, both[WAVES][WAVES] = { 0 };

  for (int u = 0; u < WAVES; u++)
    for (int x = 0; x < THUMB; x++)
      wave[u][x] = cosf ((float) G_PI * (float) u * ((float) x + 0.5f) / THUMB);
  for (int i = 0; i < THUMB * THUMB * WAVES; i++)
    along[i / WAVES / THUMB][i % WAVES] += thumb[i / WAVES] * wave[i % WAVES][i / WAVES % THUMB];
  for (int i = 0; i < THUMB * WAVES * WAVES; i++)
    both[i / WAVES % WAVES][i % WAVES] +=
        along[i / WAVES / WAVES][i % WAVES] * wave[i / WAVES % WAVES][i / WAVES / WAVES];
  for (int u = 0; u < WAVES; u++)
    for (int v = 0; v <= u; v++)
      *signature++ = fabsf (both[u][v]) + fabsf (both[v][u]);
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

/* -1 if no view is more alike than @most. */
static int
best_view (const float *first, const float *second, double most)
{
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

/* The sign of each pixel against its four neighbours, so that a strong edge counts no more than
 * faint grain; 0 at the border. */
static gint8 *
detail_of (const MtImage *grey, int view, size_t width, size_t height)
{
  const float *pixels = grey->pixels;
  gint8 *signs = g_new0 (gint8, width * height);
  ptrdiff_t stride = (ptrdiff_t) grey->width;

  for (size_t y = 1; y + 1 < height; y++)
    for (size_t x = 1; x + 1 < width; x++) {
      const float *at = pixels + seen_in (view, x, y, grey->width, grey->height);
      float curve = 4 * at[0] - at[-1] - at[1] - at[-stride] - at[stride],
            noise = 1e-6f * fabsf (at[0]);

      signs[y * width + x] = (gint8) ((curve > noise) - (curve < -noise));
    }
  return signs;
}

static double
best_correlation (const gint8 *first, const gint8 *second, size_t width, size_t height)
{
  ptrdiff_t reach = SHIFT * ((ptrdiff_t) width + 1), end = (ptrdiff_t) (width * height) - reach;
  double best = 0;

  for (ptrdiff_t down = -SHIFT; down <= SHIFT; down++)
    for (ptrdiff_t across = -SHIFT; across <= SHIFT; across++) {
      const gint8 *moved = second + down * (ptrdiff_t) width + across;
      int agree = 0, own = 0, other = 0;

      for (ptrdiff_t i = reach; i < end; i++) {
        agree += first[i] * moved[i];
        own += first[i] * first[i];
        other += moved[i] * moved[i];
      }
      best = own && other ? fmax (best, agree / sqrt ((double) own * other)) : best;
    }
  return best;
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

  if (!second || MIN (width, height) <= 2 * (size_t) SHIFT)
    return 0;

  g_autofree gint8 *own = detail_of (first, 0, width, height),
                   *other = detail_of (second, view, width, height);

  return best_correlation (own, other, width, height);
}

static double
compare (const Search *search, size_t i, size_t j, double least_thumb_likeness, GError **error)
{
  int view = best_view (search->thumbs->row[i], search->thumbs->row[j], least_thumb_likeness);

  return view < 0 ? 0 : detail_likeness (search, i, j, view, error);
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
  size_t nearest[NEIGHBOURS] = { 0 }, known = 0, close = 0;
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
  while (close < known && distances[close] < NEARER * NEARER * distances[known - 1])
    close++;
  for (size_t k = 0; k < close && !search->errors[i]; k++) {
    double likeness = compare (search, i, nearest[k], LEAST_THUMB_LIKENESS, &search->errors[i]);
    /* A camera's own pattern is detail that all its pictures share. */
    double shared = likeness < LEAST_DETAIL_LIKENESS
                        ? 0
                        : compare (search, i, nearest[close], -1, &search->errors[i]);

    if (likeness - shared >= LEAST_DETAIL_LIKENESS * (1 - shared))
      search->found[i * NEIGHBOURS + k] =
          (MtTwins){ search->samples[MIN (i, nearest[k])], search->samples[MAX (i, nearest[k])],
                     likeness };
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
    if (found[i].likeness > 0 && (i == 0 || by_samples (&found[i - 1], &found[i]) != 0))
      g_array_append_val (twins, found[i]);
  return mt_first_error (errors, count, error);
}
