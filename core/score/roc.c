#include "score/roc.h"
#include <stdlib.h>

static int
compare_floats (const void *a, const void *b)
{
  float x = *(const float *) a, y = *(const float *) b;

  return (x > y) - (x < y);
}

static size_t
sort_distinct (float *values, size_t count)
{
  size_t kept = 0;

  qsort (values, count, sizeof *values, compare_floats);
  for (size_t i = 0; i < count; i++)
    if (!kept || values[i] != values[kept - 1])
      values[kept++] = values[i];
  return kept;
}

static guint32
band_of (const float *levels, size_t count, float value)
{
  size_t below = 0;

  if (!count || value < levels[0])
    return 0;
  for (size_t span = count; span > 1; span -= span / 2)
    below += levels[below + span / 2] <= value ? span / 2 : 0;
  return 2 * below + (levels[below] == value ? 1 : 2);
}

MtRoc *
mt_roc_new (const guint32 *labels, const MtMatrix *probabilities, guint32 class)
{
  size_t rows = probabilities->rows;
  g_autofree float *levels = g_new (float, rows + 1);
  MtRoc *roc = g_new0 (MtRoc, 1);

  for (size_t i = 0; i < rows; i++)
    if (labels[i] == class)
      levels[roc->positives++] = probabilities->row[i][class];
  size_t n_levels = sort_distinct (levels, roc->positives);

  roc->negatives = rows - roc->positives;
  roc->bands = 2 * n_levels + 1;
  roc->band = g_new (guint32, rows);
  roc->positive = g_new0 (guint32, roc->bands);
  roc->negative = g_new0 (guint32, roc->bands);
  for (size_t i = 0; i < rows; i++) {
    roc->band[i] = band_of (levels, n_levels, probabilities->row[i][class]);
    (labels[i] == class ? roc->positive : roc->negative)[roc->band[i]]++;
  }
  return roc;
}

void
mt_roc_free (MtRoc *roc)
{
  g_free (roc->band);
  g_free (roc->positive);
  g_free (roc->negative);
  g_free (roc);
}

double
mt_roc_area (const MtRoc *roc)
{
  double ordered = 0, below = 0;

  for (size_t b = 0; b < roc->bands; b++) {
    ordered += roc->positive[b] * (below + roc->negative[b] / 2.0);
    below += roc->negative[b];
  }
  return ordered / ((double) roc->positives * (double) roc->negatives);
}
