#include "encoders/nearest.h"
#include "common/moments.h"
#include "encoders/scoring.h"
#include <float.h>

MtCodebook *
mt_codebook_new (const float *centres, size_t count, size_t dims)
{
  MtCodebook *book = g_new (MtCodebook, 1);
  size_t padded = mt_round_up (count, MT_SCORE_ROWS), pairs = (dims + 1) / 2;
  g_autoptr (MtMatrix) rows = mt_matrix_wrap (centres, count, dims);
  g_autofree double *mean = mt_column_means (rows);
  g_autofree double *weights = g_new0 (double, 2 * pairs);

  *book = (MtCodebook){
    .count = count,
    .dims = dims,
    .centres = centres,
    .origin = g_new0 (float, mt_round_up (dims, MT_WIDEST_LANES)),
    .pairs = pairs,
    .words = mt_alloc0 (padded * pairs, sizeof (float)),
    .units = g_new0 (float, padded),
    .biases = g_new (float, padded),
  };
  for (size_t d = 0; d < dims; d++)
    book->origin[d] = (float) mean[d];
  for (size_t k = 0; k < count; k++) {
    for (size_t d = 0; d < dims; d++)
      weights[d] = (double) rows->row[k][d] - book->origin[d];

    double length = mt_length (weights, dims);

    book->longest = MAX (book->longest, (float) length);
    book->biases[k] = (float) (-length * length / 2);
    book->units[k] = (float) mt_narrow_weights (weights, pairs, book->words + k * pairs);
  }
  for (size_t k = count; k < padded; k++)
    book->biases[k] = -FLT_MAX;
  return book;
}

void
mt_codebook_free (MtCodebook *book)
{
  g_free (book->origin);
  g_free (book->words);
  g_free (book->units);
  g_free (book->biases);
  g_free (book);
}
