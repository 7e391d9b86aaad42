/* A block of descriptors is scored a strip at a time. The few posteriors that pass the cut-off go
 * into a bucket for each mode, and then each mode's moments are summed in registers. */
#include "encoders/mixture.h"
#include "encoders/scoring-tile.h"
#include <math.h>

enum {
  BUCKET = MT_BLOCK_ROWS + 16, /* with room to store a whole vector at its end */
  MOMENT_VECS = 4,
};

typedef double Doubles __attribute__ ((vector_size (8 * MT_LANES), aligned (8), may_alias));

typedef struct {
  MtVec *columns; /* whitened values of one vector of descriptors */
  float *strip;
  MtVec (*scores)[MT_TILE_VECS]; /* of each slot; later, unnormalised posteriors */
  MtVec units[MT_TILE_VECS], best[MT_TILE_VECS], totals[MT_TILE_VECS];
  guint32 *live; /* the slots that may matter to a descriptor of the strip */
  size_t n_live;

  float *posteriors; /* slots x BUCKET */
  guint8 *members;   /* likewise: the rows that they belong to */
  guint32 *filled;
} Work;

/* Writes vector @v of the strip. */
static void
pack_descriptors (const MtMixture *mixture, const MtMatrix *x, size_t first, size_t v, Work *work)
{
  MtVec *columns = work->columns, squares[4] = { 0 };
  float *strip = work->strip + v * MT_LANES;
  const float *scales = mixture->scale;
  size_t dims = mixture->dims;

  for (size_t d = 0; d < dims; d += MT_LANES) {
    MtVec square[MT_LANES];

    mt_load_columns (x, first, d, mixture->origin, square);
    MT_UNROLL
    for (size_t i = 0; i < MT_LANES; i++) {
      MtVec value = square[i] * scales[d + i], power = value * value;

      columns[d + i] = value;
      squares[i % 4] += power * power + power;
    }
  }

  MtVec units = mt_narrow_units (squares[0] + squares[1] + squares[2] + squares[3]);
  MtVec scale = 1 / units;

  for (size_t d = 0; d < dims; d++)
    mt_store (strip + d * MT_STRIP, mt_narrow_pair (columns[d], columns[d] * columns[d], scale));
  work->units[v] = units;
}

static void
score_sharp_modes (const MtMixture *mixture, size_t v, Work *work)
{
  MtVec best = mt_splat (-INFINITY);

  for (size_t k = 0; k < mixture->sharp; k++) {
    const float *slopes = mixture->slopes + k * mixture->stride;
    const float *offsets = mixture->offsets + k * mixture->stride;
    size_t slot = mixture->broad_slots + k;
    MtVec sums[4] = { 0 };

    for (size_t d = 0; d < mixture->dims; d += 4) {
      MT_UNROLL
      for (size_t i = 0; i < 4; i++) {
        MtVec z = work->columns[d + i] * slopes[d + i] - offsets[d + i];

        sums[i] += z * z;
      }
    }

    MtVec score = mixture->biases[slot] - ((sums[0] + sums[1]) + (sums[2] + sums[3]));

    work->scores[slot][v] = score;
    best = mt_max (best, score);
  }
  work->best[v] = best;
}

MT_INLINE void
score_broad_modes (const MtMixture *mixture, const MtMatrix *x, size_t next_row, Work *shared,
                   int vecs)
{
  const MtMixture model = *mixture;
  Work work = *shared;

  for (size_t k = 0; k < model.broad_slots; k += MT_SCORE_ROWS) {
    MtVec dots[MT_SCORE_ROWS][MT_TILE_VECS];

    if (k < MT_STRIP)
      mt_prefetch_rows (x, next_row + k, MT_SCORE_ROWS);
    mt_tile (TRUE, MT_SCORE_ROWS, vecs, model.words + k * model.dims, model.dims, work.strip,
             model.dims, dots);
    MT_EACH_CELL (r, MT_SCORE_ROWS, v, vecs)
    {
      MtVec score = dots[r][v] * model.units[k + r] * work.units[v] + model.biases[k + r];

      work.scores[k + r][v] = score;
      work.best[v] = mt_max (work.best[v], score);
    }
  }
  for (int v = 0; v < vecs; v++)
    shared->best[v] = work.best[v];
}

/* 2^x within 1.1e-4 of itself for x <= 0, which is finer than the scores and twice as fast as
 * mt_exp(). It is exactly 1 at 0, and next to nothing for NaN. */
MT_INLINE MtVec
rough_exp2 (MtVec x)
{
  MtVec clamped = mt_max (x, mt_splat (-60));
  MtVec shifted = clamped + 0x1.8p23f;
  MtVec r = clamped - (shifted - 0x1.8p23f);
  MtVec power = ((0.05500893f * r + 0.24221097f) * r + 0.69328293f) * r + 1;

  return (MtVec) ((MtWordVec) power + ((MtWordVec) shifted << 23));
}

MT_INLINE gboolean
any_above (MtVec x, float bar)
{
#if MT_LANES == 16
  return _mm512_cmp_ps_mask (x, mt_splat (bar), _CMP_GT_OQ) != 0;
#elif MT_LANES == 8
  return _mm256_movemask_ps ((__m256) (x > bar)) != 0;
#else
  MtIntVec above = x > bar;

  return (above[0] | above[1] | above[2] | above[3]) != 0;
#endif
}

/* Neighbouring descriptors are alike, so most modes are far from a whole strip of them. */
MT_INLINE void
find_live_slots (size_t slots, float cutoff, Work *shared, int vecs)
{
  const Work work = *shared;
  float bar = (float) ilogbf (cutoff) - 1;
  size_t count = 0;

  for (guint32 k = 0; k < slots; k++) {
    MtVec lead = work.scores[k][0] - work.best[0];

    for (int v = 1; v < vecs; v++)
      lead = mt_max (lead, work.scores[k][v] - work.best[v]);
    work.live[count] = k;
    count += any_above (lead, bar);
  }
  shared->n_live = count;
}

MT_INLINE void
exponentiate (Work *work, int vecs)
{
  const guint32 *live = work->live, *end = live + work->n_live;
  MtVec (*scores)[MT_TILE_VECS] = work->scores;
  MtVec best[MT_TILE_VECS], totals[MT_TILE_VECS] = { 0 };

  for (int v = 0; v < vecs; v++)
    best[v] = work->best[v];
  for (; live < end; live++) {
    MtVec *slot = scores[*live];

    MT_UNROLL
    for (int v = 0; v < vecs; v++) {
      MtVec density = rough_exp2 (slot[v] - best[v]);

      slot[v] = density;
      totals[v] += density;
    }
  }
  for (int v = 0; v < vecs; v++)
    work->totals[v] = totals[v];
}

#if MT_LANES == 8
/* For each mask of 8 lanes, the numbers of its set lanes, a byte each from the lowest. */
#define RANK(mask, lane) __builtin_popcount ((mask) & ((1 << (lane)) - 1))
#define AT(mask, lane) ((guint64) (((mask) >> (lane) &1) * (lane)) << 8 * RANK (mask, lane))
#define LANES_1(m) AT (m, 1) | AT (m, 2) | AT (m, 3) | AT (m, 4) | AT (m, 5) | AT (m, 6) | AT (m, 7)
#define LANES_4(m) LANES_1 (m), LANES_1 ((m) + 1), LANES_1 ((m) + 2), LANES_1 ((m) + 3)
#define LANES_16(m) LANES_4 (m), LANES_4 ((m) + 4), LANES_4 ((m) + 8), LANES_4 ((m) + 12)
#define LANES_64(m) LANES_16 (m), LANES_16 ((m) + 16), LANES_16 ((m) + 32), LANES_16 ((m) + 48)
static const guint64 set_lanes[256] = { LANES_64 (0), LANES_64 (64), LANES_64 (128),
                                        LANES_64 (192) };
#endif

/* Appends the lanes of @q above @cutoff, and their rows, which count from @row. Returns how many.
 */
MT_INLINE size_t
append_above (MtVec q, float cutoff, size_t row, float *posteriors, guint8 *members)
{
#if MT_LANES == 16
  __mmask16 mask = _mm512_cmp_ps_mask (q, mt_splat (cutoff), _CMP_GT_OQ);
  __m512i rows = (__m512i) (MT_LANE_NUMBERS + (int) row);

  mt_store (posteriors, _mm512_mask_compress_ps (q, mask, q));
  _mm_storeu_si128 ((__m128i *) members,
                    _mm512_cvtepi32_epi8 (_mm512_mask_compress_epi32 (rows, mask, rows)));
  return __builtin_popcount (mask);
#elif MT_LANES == 8
  unsigned mask = _mm256_movemask_ps ((__m256) (q > cutoff));
  __m256i order = _mm256_cvtepu8_epi32 (_mm_loadl_epi64 ((const __m128i *) &set_lanes[mask]));
  guint64 rows = set_lanes[mask] + row * G_GUINT64_CONSTANT (0x0101010101010101);

  mt_store (posteriors, _mm256_permutevar8x32_ps (q, order));
  memcpy (members, &rows, sizeof rows);
  return __builtin_popcount (mask);
#else
  size_t count = 0;

  for (size_t i = 0; i < MT_LANES; i++) {
    posteriors[count] = q[i];
    members[count] = row + i;
    count += q[i] > cutoff;
  }
  return count;
#endif
}

MT_INLINE void
fill_buckets (size_t first, size_t rows, float cutoff, const Work *shared, int vecs)
{
  const Work work = *shared;
  MtVec shares[MT_TILE_VECS];

  /* Spare lanes get nothing, and so does a descriptor so far out that its scores overflowed. */
  for (int v = 0; v < vecs; v++) {
    MtIntVec real = MT_LANE_NUMBERS < (int) (rows - first) - v * MT_LANES;

    shares[v] = mt_select (real & (work.totals[v] > 0.5f), 1 / work.totals[v], mt_splat (0));
  }
  for (size_t i = 0; i < work.n_live; i++) {
    size_t k = work.live[i], filled = work.filled[k];

    MT_UNROLL
    for (int v = 0; v < vecs; v++)
      filled +=
          append_above (work.scores[k][v] * shares[v], cutoff, first + v * MT_LANES,
                        work.posteriors + k * BUCKET + filled, work.members + k * BUCKET + filled);
    work.filled[k] = filled;
  }
}

/* Totals are multiplied, a few at a time, to save logarithms. */
static double
strip_likelihood (const Work *work, size_t rows)
{
  double sum = 0;

  for (size_t v = 0; v * MT_LANES < rows; v++) {
    double product = 1;

    for (size_t i = 0; i < MIN (MT_LANES, rows - v * MT_LANES); i++) {
      sum += work->best[v][i];
      product *= work->totals[v][i];
    }
    sum += log2 (product);
  }
  return sum * G_LN2;
}

MT_INLINE void
weigh_strip (const MtMixture *mixture, const MtMatrix *x, size_t first, float cutoff, Work *work,
             int vecs)
{
  size_t slots = mixture->broad_slots + mixture->sharp;

  for (int v = 0; v < vecs; v++) {
    pack_descriptors (mixture, x, first + v * MT_LANES, v, work);
    score_sharp_modes (mixture, v, work);
  }
  score_broad_modes (mixture, x, first + MT_STRIP, work, vecs);
  find_live_slots (slots, cutoff, work, vecs);
  exponentiate (work, vecs);
  fill_buckets (first, MIN (x->rows, MT_BLOCK_ROWS), cutoff, work, vecs);
}

typedef struct {
  const MtMatrix *x;
  const float *posteriors;
  const guint8 *members;
  size_t count;
  const float *mean;
  MtMoments moments;
} Bucket;

MT_INLINE void
add_to_doubles (double *sums, MtVec values)
{
  *(Doubles *) sums += __builtin_convertvector(values, Doubles);
}

/* Sums @vecs vectors of dimensions from @d on. Only with @ragged may they pass the rows' end. */
MT_INLINE void
sum_moments (const Bucket *bucket, size_t d, int vecs, gboolean ragged)
{
  MtVec means[MOMENT_VECS], first[MOMENT_VECS] = { 0 }, second[MOMENT_VECS] = { 0 };
  float *const *rows = bucket->x->row;
  size_t last = ragged ? bucket->x->cols - d : MT_LANES;
  float mass = 0;

  for (int v = 0; v < vecs; v++)
    means[v] = mt_load (bucket->mean + d + v * MT_LANES);
  for (size_t i = 0; i < bucket->count; i++) {
    const float *row = rows[bucket->members[i]] + d;
    MtVec q = mt_splat (bucket->posteriors[i]);

    mass += q[0];
    MT_UNROLL
    for (int v = 0; v < vecs; v++) {
      MtVec gap = mt_load_first (row + v * MT_LANES, last) - means[v];
      MtVec weighed = q * gap;

      first[v] += weighed;
      second[v] += weighed * gap;
    }
  }
  MT_UNROLL
  for (int v = 0; v < vecs; v++) {
    add_to_doubles (bucket->moments.first + d + v * MT_LANES, first[v]);
    add_to_doubles (bucket->moments.second + d + v * MT_LANES, second[v]);
  }
  if (d == 0)
    *bucket->moments.mass += mass;
}

static void
empty_bucket (const Bucket *bucket)
{
  size_t dims = bucket->x->cols, d = 0;

  for (; d + MOMENT_VECS * MT_LANES <= dims; d += MOMENT_VECS * MT_LANES)
    sum_moments (bucket, d, MOMENT_VECS, FALSE);
  for (; d + 2 * MT_LANES <= dims; d += 2 * MT_LANES)
    sum_moments (bucket, d, 2, FALSE);
  for (; d < dims; d += MT_LANES)
    sum_moments (bucket, d, 1, TRUE);
}

static void
empty_buckets (const MtMixture *mixture, const MtMatrix *x, const Work *work, double *sums)
{
  for (size_t k = 0; k < mixture->broad_slots + mixture->sharp; k++) {
    size_t mode = mixture->mode_in_slot[k];

    if (work->filled[k])
      empty_bucket (&(Bucket){ x, work->posteriors + k * BUCKET, work->members + k * BUCKET,
                               work->filled[k], mixture->means + mode * mixture->stride,
                               mt_moments_of (mixture, sums, mode) });
    work->filled[k] = 0;
  }
}

/* Returns the one allocation that holds it all. */
static void *
lay_out_work (const MtMixture *mixture, Work *work)
{
  size_t slots = mixture->broad_slots + mixture->sharp;
  size_t columns = mixture->stride * MT_LANES, strip = mixture->dims * MT_STRIP;
  size_t per_slot = MT_STRIP + BUCKET + 2 + BUCKET / sizeof (float);
  float *space = mt_alloc (columns + strip + slots * per_slot, sizeof (float));
  float *scores = space + columns + strip, *posteriors = scores + slots * MT_STRIP;
  guint32 *filled = (guint32 *) (posteriors + slots * BUCKET);

  *work = (Work){
    .columns = (MtVec *) space,
    .strip = space + columns,
    .scores = (void *) scores,
    .posteriors = posteriors,
    .live = filled + slots,
    .members = (guint8 *) (filled + 2 * slots),
    .filled = memset (filled, 0, slots * sizeof *filled),
  };
  return space;
}

void
MT_KERNEL (mt_mixture_add) (const MtMixture *mixture, const MtMatrix *x, float cutoff, double *sums,
                            double *likelihood)
{
  Work work;
  void *space = lay_out_work (mixture, &work);

  G_STATIC_ASSERT (MT_BLOCK_ROWS <= 256 && MT_BLOCK_ROWS % MT_STRIP == 0);
  for (size_t start = 0; start < x->rows; start += MT_BLOCK_ROWS) {
    MtMatrix rest = mt_matrix_slice (x, start, x->rows);

    for (size_t first = 0; first < MIN (rest.rows, MT_BLOCK_ROWS); first += MT_STRIP) {
      size_t rows = MIN (MT_STRIP, rest.rows - first);

      MT_WITH_VECS (mt_vectors_for (rows), weigh_strip, mixture, &rest, first, cutoff, &work);
      if (likelihood)
        *likelihood += strip_likelihood (&work, rows);
    }
    empty_buckets (mixture, &rest, &work, sums);
  }
  g_free (space);
}
