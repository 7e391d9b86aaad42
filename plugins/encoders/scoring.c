#include "encoders/scoring.h"
#include "common/product-tile.h"
#include <math.h>

double
mt_length (const double *values, size_t count)
{
  double squares = 0;

  for (size_t i = 0; i < count; i++)
    squares += values[i] * values[i];
  return sqrt (squares);
}

double
mt_narrow_weights (double *weights, size_t pairs, float *words)
{
  double length = mt_length (weights, 2 * pairs);
  double unit = length / MT_NARROW_LENGTH, scale = length > 0 ? 1 / unit : 0;

  for (size_t i = 0; i < pairs; i++) {
    long low = lrint (weights[2 * i] * scale), high = lrint (weights[2 * i + 1] * scale);
    guint32 word = ((guint32) low & 0xffff) | (guint32) high << 16;

    memcpy (words + i, &word, sizeof word);
    weights[2 * i] = (double) low * unit;
    weights[2 * i + 1] = (double) high * unit;
  }
  return unit;
}
