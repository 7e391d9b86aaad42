#include "classifiers/svm-kernel.h"
#include "common/simd.h"
#include <string.h>

enum { WIDE_LANES = MT_LANES / 2, INDEX_MASK = 0xffff, STREAMS = 6 };

/* Beyond any gradient, yet finite, so that it can carry an index. */
#define FAR 1e300
#define LEAST_CURVATURE 1e-12
#define LARGEST_VALUE 1e30f

typedef double Wide __attribute__ ((vector_size (8 * WIDE_LANES), aligned (8), may_alias));
typedef gint64 WideBits __attribute__ ((vector_size (8 * WIDE_LANES), aligned (8), may_alias));

#define WIDE(array, k) (*(Wide *) ((array) + (k)))

MT_INLINE Wide
widen (const float *from)
{
  Wide wide = { 0 };

  for (int i = 0; i < WIDE_LANES; i++)
    wide[i] = from[i];
  return wide;
}

MT_INLINE Wide
wide_splat (double value)
{
  return value - (Wide){ 0 };
}

/* Compilers do not find the instruction by themselves. */
MT_INLINE Wide
wide_max (Wide a, Wide b)
{
#if MT_LANES == 16
  return _mm512_max_pd (a, b);
#elif MT_LANES == 8
  return _mm256_max_pd (a, b);
#else
  WideBits first = a > b;

  return (Wide) ((first & (WideBits) a) | (~first & (WideBits) b));
#endif
}

MT_INLINE double
largest_lane (Wide lanes)
{
  double values[WIDE_LANES];

  WIDE (values, 0) = lanes;
  MT_UNROLL
  for (int half = WIDE_LANES / 2; half > 0; half /= 2) {
    MT_UNROLL
    for (int i = 0; i < half; i++)
      values[i] = MAX (values[i], values[i + half]);
  }
  return values[0];
}

MT_INLINE MtVec
power (MtVec base, int degree)
{
  MtVec result = base;

  for (int i = 1; i < degree; i++)
    result *= base;
  return mt_min (mt_max (result, mt_splat (-LARGEST_VALUE)), mt_splat (LARGEST_VALUE));
}

void
MT_KERNEL (mt_kernel_values) (const MtKernelFunction *function, float *dots, float term,
                              const float *terms, size_t count)
{
  const MtKernelFunction f = *function;

  for (size_t k = 0; f.type != MT_LINEAR && k < count; k += MT_LANES) {
    MtVec sum = mt_load (dots + k) + (mt_load (terms + k) + term);

    /* The floor keeps later products clear of subnormal numbers, which are slow. */
    if (f.type == MT_RBF)
      mt_store (dots + k,
                mt_exp (mt_max (mt_min (2 * sum * f.gamma, mt_splat (0)), mt_splat (-80))));
    else
      mt_store (dots + k, power (sum * f.gamma + f.coef0, f.degree));
  }
}

void
MT_KERNEL (mt_add_scaled) (double *sums, double scale, const float *row, size_t count)
{
  for (size_t k = 0; k < count; k += WIDE_LANES)
    WIDE (sums, k) += scale * widen (row + k);
}

void
MT_KERNEL (mt_widen_row) (double *out, double scale, const float *row, const float *mean,
                          size_t count)
{
  size_t k = 0;

  for (; k + WIDE_LANES <= count; k += WIDE_LANES)
    WIDE (out, k) = scale * (widen (row + k) - widen (mean + k));
  for (; k < count; k++)
    out[k] = scale * ((double) row[k] - mean[k]);
}

/* These two take @count rows at once, which keeps several streams coming from memory. */
MT_INLINE void
combine (float *out, float *const *rows, size_t cols, const double *coef, const float *mean,
         int count)
{
  const float *row[STREAMS];
  float scale[STREAMS];
  size_t k = 0;

  for (int r = 0; r < count; r++) {
    row[r] = rows[r];
    scale[r] = coef[r];
  }
  for (; k + MT_LANES <= cols; k += MT_LANES) {
    MtVec sum = { 0 };

    MT_UNROLL
    for (int r = 0; r < count; r++)
      sum += scale[r] * (mt_load (row[r] + k) - mt_load (mean + k));
    mt_store (out + k, mt_load (out + k) + sum);
  }
  for (; k < cols; k++)
    for (int r = 0; r < count; r++)
      out[k] += scale[r] * (row[r][k] - mean[k]);
}

MT_INLINE void
score (double *out, float *const *rows, size_t cols, const float *weights, const float *mean,
       int count)
{
  MtVec sums[STREAMS] = { 0 };
  size_t whole = cols - cols % MT_LANES;

  for (size_t k = 0; k < whole; k += MT_LANES) {
    MT_UNROLL
    for (int r = 0; r < count; r++)
      sums[r] += (mt_load (rows[r] + k) - mt_load (mean + k)) * mt_load (weights + k);
  }
  MT_UNROLL
  for (int r = 0; r < count; r++) {
    double sum = 0;

    for (size_t k = whole; k < cols; k++)
      sum += (rows[r][k] - mean[k]) * weights[k];
    for (int i = 0; i < MT_LANES; i++)
      sum += sums[r][i];
    out[r] = sum;
  }
}

void
MT_KERNEL (mt_combine_rows) (float *out, const MtMatrix *rows, const double *coef,
                             const float *mean)
{
  size_t i = 0;

  memset (out, 0, rows->cols * sizeof (float));
  for (; i + STREAMS <= rows->rows; i += STREAMS)
    combine (out, rows->row + i, rows->cols, coef + i, mean, STREAMS);
  for (; i < rows->rows; i++)
    combine (out, rows->row + i, rows->cols, coef + i, mean, 1);
}

void
MT_KERNEL (mt_score_rows) (double *out, const MtMatrix *rows, const float *weights,
                           const float *mean)
{
  size_t i = 0;

  for (; i + STREAMS <= rows->rows; i += STREAMS)
    score (out + i, rows->row + i, rows->cols, weights, mean, STREAMS);
  for (; i < rows->rows; i++)
    score (out + i, rows->row + i, rows->cols, weights, mean, 1);
}

/* A search for the largest value keeps each value's index in its lowest bits, so that one
 * maximum finds both. */
MT_INLINE Wide
tagged (Wide values, size_t first)
{
  WideBits lanes;

  for (int i = 0; i < WIDE_LANES; i++)
    lanes[i] = i;
  return (Wide) (((WideBits) values & ~(gint64) INDEX_MASK) | (lanes + (gint64) first));
}

MT_INLINE size_t
best_tag (Wide best)
{
  double value = largest_lane (best);
  guint64 bits;

  memcpy (&bits, &value, sizeof bits);
  return bits & INDEX_MASK;
}

typedef struct {
  size_t count; /* padded */
  double *gradient;
  double *diagonal;
  double *no_rise, *no_fall; /* FAR where a coefficient is at that bound, else 0 */
} Search;

MT_INLINE void
mark_bounds (const Search *search, const MtDual *dual, size_t i)
{
  search->no_rise[i] = dual->coef[i] < dual->high[i] ? 0 : FAR;
  search->no_fall[i] = dual->coef[i] > dual->low[i] ? 0 : FAR;
}

/* Brings the gradient up to date with a step, and returns the steepest row that can rise. */
MT_INLINE size_t
update_and_choose (Search s, double step, const float *risen, const float *fallen)
{
  Wide best = wide_splat (-2 * FAR);

  for (size_t k = 0; k < s.count; k += WIDE_LANES) {
    Wide gradient = WIDE (s.gradient, k) - step * (widen (risen + k) - widen (fallen + k));

    WIDE (s.gradient, k) = gradient;
    best = wide_max (best, tagged (gradient - WIDE (s.no_rise, k), k));
  }
  return best_tag (best);
}

/* The row whose fall, against the rise of row @i, gains most. *@gap is the widest violation. */
MT_INLINE size_t
choose_partner (Search s, size_t i, const float *row, double *gap)
{
  double top = s.gradient[i] - s.no_rise[i], own = s.diagonal[i];
  Wide best = { 0 }, widest = { 0 };

  for (size_t k = 0; k < s.count; k += WIDE_LANES) {
    Wide slope = wide_max (top - WIDE (s.gradient, k) - WIDE (s.no_fall, k), wide_splat (0));
    Wide curvature = own + WIDE (s.diagonal, k) - 2 * widen (row + k);

    widest = wide_max (widest, slope);
    best = wide_max (
        best, tagged (slope * slope / wide_max (curvature, wide_splat (LEAST_CURVATURE)), k));
  }
  *gap = largest_lane (widest);
  return best_tag (best);
}

/* Raises coefficient @i and lowers @j by the best amount that their bounds allow. */
MT_INLINE double
move_pair (MtDual *dual, size_t i, size_t j, double curvature)
{
  double rise = dual->high[i] - dual->coef[i], fall = dual->coef[j] - dual->low[j];
  double best = (dual->gradient[i] - dual->gradient[j]) / MAX (curvature, LEAST_CURVATURE);
  double room = MIN (rise, fall), step = MIN (best, room);

  dual->coef[i] = step < rise ? dual->coef[i] + step : dual->high[i];
  dual->coef[j] = step < fall ? dual->coef[j] - step : dual->low[j];
  return step;
}

size_t
MT_KERNEL (mt_smo_steps) (MtDual *dual, const MtMatrix *kernel, double tolerance, size_t steps)
{
  size_t count = mt_padded (dual->count), taken = 0, i;
  g_autofree double *space = mt_alloc (3 * count, sizeof (double));
  Search search = { count, dual->gradient, space, space + count, space + 2 * count };

  for (size_t k = 0; k < count; k++) {
    search.diagonal[k] = k < dual->count ? kernel->row[k][k] : 0;
    mark_bounds (&search, dual, k);
  }
  i = update_and_choose (search, 0, kernel->row[0], kernel->row[0]);
  for (; taken < steps && i < dual->count; taken++) {
    double gap, step;
    size_t j = choose_partner (search, i, kernel->row[i], &gap);

    if (gap < tolerance)
      break;
    step =
        move_pair (dual, i, j, search.diagonal[i] + search.diagonal[j] - 2.0 * kernel->row[i][j]);
    mark_bounds (&search, dual, i);
    mark_bounds (&search, dual, j);
    i = update_and_choose (search, step, kernel->row[i], kernel->row[j]);
  }
  return taken;
}
