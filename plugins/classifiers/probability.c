/* Platt's sigmoid, fitted as by Lin, Lin and Weng (2007), and the second coupling method of Wu,
 * Lin and Weng (2004). Two departures keep probabilities in step with the machines: a sigmoid
 * never slopes the wrong way, and the winner of the vote is always the most probable class. */
#include "classifiers/probability.h"
#include <math.h>

#define LEAST_PROBABILITY 1e-7
/* In log-odds for a standard deviation of the decision values. */
#define LEAST_SLOPE 0.1
/* The vote's winner leads by up to this share of its probability where it had to be raised. */
#define LEAD 0.01

typedef struct {
  size_t count;
  double *values, *targets;
} Sample;

typedef struct {
  double loss;
  double by_slope, by_offset;               /* first derivatives */
  double slope_slope, mixed, offset_offset; /* second derivatives */
} CrossEntropy;

static CrossEntropy
cross_entropy (const Sample *sample, MtSigmoid sigmoid)
{
  CrossEntropy sum = { .slope_slope = 1e-12, .offset_offset = 1e-12 };

  for (size_t i = 0; i < sample->count; i++) {
    double value = sample->values[i], odds = sigmoid.slope * value + sigmoid.offset;
    double tail = exp (-fabs (odds)), p = (odds > 0 ? 1 : tail) / (1 + tail);

    sum.loss += MAX (odds, 0) + log (1 + tail) - sample->targets[i] * odds;
    sum.by_slope += (p - sample->targets[i]) * value;
    sum.by_offset += p - sample->targets[i];
    sum.slope_slope += p * (1 - p) * value * value;
    sum.mixed += p * (1 - p) * value;
    sum.offset_offset += p * (1 - p);
  }
  return sum;
}

/* Newton's method with halving. */
static MtSigmoid
minimise (const Sample *sample, MtSigmoid at)
{
  CrossEntropy e = cross_entropy (sample, at);
  double length = 1;

  for (int i = 0; i < 100 && MAX (fabs (e.by_slope), fabs (e.by_offset)) > 1e-5; i++) {
    double scale = length / (e.slope_slope * e.offset_offset - e.mixed * e.mixed);
    MtSigmoid next = { at.slope - scale * (e.offset_offset * e.by_slope - e.mixed * e.by_offset),
                       at.offset - scale * (e.slope_slope * e.by_offset - e.mixed * e.by_slope) };
    CrossEntropy there = cross_entropy (sample, next);

    if (there.loss <= e.loss + 1e-9) {
      at = next;
      e = there;
      length = 1;
    } else
      length /= 2;
  }
  return at;
}

MtSigmoid
mt_sigmoid_fit (const double *values, const gboolean *first, size_t count)
{
  g_autofree double *space = g_new (double, 2 * count);
  Sample sample = { count, space, space + count };
  double firsts = 0, mean = 0, variance = 0, deviation;
  MtSigmoid prior, fitted;

  for (size_t i = 0; i < count; i++) {
    firsts += first[i];
    mean += values[i] / count;
  }
  for (size_t i = 0; i < count; i++)
    variance += (values[i] - mean) * (values[i] - mean) / count;
  deviation = sqrt (variance);
  if (firsts == 0 || firsts == count || deviation < 1e-12)
    return MT_PLAIN_SIGMOID;

  for (size_t i = 0; i < count; i++) {
    sample.values[i] = (values[i] - mean) / deviation;
    sample.targets[i] = first[i] ? (firsts + 1) / (firsts + 2) : 1 / (count - firsts + 2);
  }
  prior = (MtSigmoid){ LEAST_SLOPE, log ((firsts + 1) / (count - firsts + 1)) };
  fitted = minimise (&sample, prior);
  if (fitted.slope < LEAST_SLOPE)
    fitted = prior;
  return (MtSigmoid){ fitted.slope / deviation, fitted.offset - fitted.slope * mean / deviation };
}

/* Solves q p = 1 by elimination, for a positive definite @q given by its upper triangle. */
static void
solve_for_ones (double *q, double *p, size_t n)
{
  for (size_t i = 0; i < n; i++)
    p[i] = 1;
  for (size_t i = 0; i < n; i++)
    for (size_t j = i + 1; j < n; j++) {
      double factor = q[i * n + j] / q[i * n + i];

      for (size_t k = j; k < n; k++)
        q[j * n + k] -= factor * q[i * n + k];
      p[j] -= factor * p[i];
    }
  for (size_t i = n; i-- > 0;) {
    for (size_t j = i + 1; j < n; j++)
      p[i] -= q[i * n + j] * p[j];
    p[i] /= q[i * n + i];
  }
}

/* Minimises p'Qp where p sums to 1. Adding 1 to all of Q moves no minimum and makes it definite.
 * @p comes out positive, in proportion. */
static void
couple (const double *values, size_t stride, const MtSigmoid *sigmoid, size_t classes, double *q,
        double *p, guint *votes)
{
  for (size_t i = 0; i < classes; i++) {
    q[i * classes + i] = 1;
    votes[i] = 0;
  }
  for (size_t i = 0; i < classes; i++)
    for (size_t j = i + 1; j < classes; j++, values += stride, sigmoid++) {
      double value = isfinite (*values) ? *values : 0;
      double r = 1 / (1 + exp (-sigmoid->slope * value - sigmoid->offset));

      r = CLAMP (r, LEAST_PROBABILITY, 1 - LEAST_PROBABILITY);
      q[i * classes + i] += (1 - r) * (1 - r);
      q[j * classes + j] += r * r;
      q[i * classes + j] = 1 - r * (1 - r);
      votes[value > 0 ? i : j]++;
    }
  solve_for_ones (q, p, classes);
  for (size_t i = 0; i < classes; i++)
    p[i] = MAX (p[i], LEAST_PROBABILITY * LEAST_PROBABILITY);
}

/* Where the vote's winner lacks a clear lead, it and the classes above it are levelled, and it
 * gets a small lead that grows with the probability that it had, so samples keep their order. */
static void
favour_winner (double *p, const guint *votes, size_t classes)
{
  size_t winner = 0;
  double rival = 0, level, sum;

  for (size_t i = 1; i < classes; i++)
    if (votes[i] > votes[winner] || (votes[i] == votes[winner] && p[i] > p[winner]))
      winner = i;
  for (size_t i = 0; i < classes; i++)
    if (i != winner)
      rival = MAX (rival, p[i]);
  if (p[winner] >= rival * (1 + LEAD))
    return;

  /* The level rises to the mean of the winner and of all that are above the level. */
  level = p[winner];
  for (size_t pass = 0; pass < classes; pass++) {
    size_t pooled = 1;

    sum = p[winner];
    for (size_t i = 0; i < classes; i++)
      if (i != winner && p[i] > level) {
        sum += p[i];
        pooled++;
      }
    level = sum / pooled;
  }
  level = MIN (level, rival);
  for (size_t i = 0; i < classes; i++)
    p[i] = i == winner ? level * (1 + LEAD * (1 + p[i] / rival) / (2 + LEAD)) : MIN (p[i], level);
}

void
mt_class_probabilities (const double *values, size_t stride, const MtSigmoid *sigmoids,
                        MtMatrix *out)
{
  size_t classes = out->cols;
  g_autofree double *q = g_new (double, classes *classes);
  g_autofree double *p = g_new (double, classes);
  g_autofree guint *votes = g_new (guint, classes);

  for (size_t i = 0; i < out->rows; i++) {
    double sum = 0;

    couple (values + i, stride, sigmoids, classes, q, p, votes);
    favour_winner (p, votes, classes);
    for (size_t c = 0; c < classes; c++)
      sum += p[c];
    for (size_t c = 0; c < classes; c++)
      out->row[i][c] = p[c] / sum;
  }
}
