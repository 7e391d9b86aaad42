#include "reducers/constraints.h"

/* The weight of LLC's penalty on far neighbours. */
#define LAMBDA 0.01

/* Of a squared length: what rounding can hide in a distance that comes from dot products. */
#define ROUNDING 1e-6

static gboolean
is_paired (const guint32 *labels, const gboolean *hard, size_t i, size_t j)
{
  return hard ? hard[i] && hard[j] == (labels[i] != labels[j]) : i < j;
}

MtConstraints
mt_similarity_constraints (const guint32 *labels, const gboolean *hard, size_t rows)
{
  MtConstraints pairs = { 0, g_new (MtConstraint, rows * rows), g_new (MtTerm, rows) };

  for (size_t i = 0; i < rows; i++) {
    pairs.terms[i] = (MtTerm){ i, 1 };
    for (size_t j = 0; j < rows; j++) {
      pairs.items[pairs.count] =
          (MtConstraint){ i, labels[i] == labels[j] ? 1 : -1, 1, pairs.terms + j };
      pairs.count += is_paired (labels, hard, i, j);
    }
  }
  return pairs;
}

typedef struct {
  size_t count;
  guint32 rows[MT_MOST_NEIGHBOURS];
  float distances[MT_MOST_NEIGHBOURS];
} Nearest;

static void
offer (Nearest *nearest, size_t most, guint32 row, float distance)
{
  if (nearest->count == most && distance >= nearest->distances[most - 1])
    return;

  size_t at = nearest->count < most ? nearest->count++ : most - 1;

  for (; at > 0 && distance < nearest->distances[at - 1]; at--) {
    nearest->rows[at] = nearest->rows[at - 1];
    nearest->distances[at] = nearest->distances[at - 1];
  }
  nearest->rows[at] = row;
  nearest->distances[at] = distance;
}

/* L D L' = G + lambda diag(G), with G the Gram matrix of the neighbours less the row, and
 * forward = D^-1 L^-1 1. Its leading part serves any smaller number of neighbours. */
typedef struct {
  double lower[MT_MOST_NEIGHBOURS][MT_MOST_NEIGHBOURS];
  double forward[MT_MOST_NEIGHBOURS];
} Llc;

static void
llc_factor (Llc *llc, const MtMatrix *gram, size_t row, const Nearest *nearest)
{
  const float *own = gram->row[row];
  double inverse[MT_MOST_NEIGHBOURS], scaled[MT_MOST_NEIGHBOURS];

  for (size_t a = 0; a < nearest->count; a++) {
    size_t i = nearest->rows[a];
    double offset = (double) own[row] - own[i], square = offset + gram->row[i][i] - own[i];
    double pivot = (1 + LAMBDA) * square, rest = 1;

    for (size_t b = 0; b < a; b++) {
      scaled[b] = offset + gram->row[i][nearest->rows[b]] - own[nearest->rows[b]];
      for (size_t k = 0; k < b; k++)
        scaled[b] -= scaled[k] * llc->lower[b][k];
      llc->lower[a][b] = scaled[b] * inverse[b];
      pivot -= scaled[b] * llc->lower[a][b];
      rest -= scaled[b] * llc->forward[b];
    }

    /* In exact arithmetic the penalty alone keeps a pivot this large, unless rows coincide. */
    double least = MAX (LAMBDA * square, ROUNDING * own[row] + 1e-12);

    inverse[a] = 1 / MAX (pivot, least);
    llc->forward[a] = rest * inverse[a];
  }
}

static void
llc_solve (const Llc *llc, const Nearest *nearest, size_t count, MtTerm *terms)
{
  double weights[MT_MOST_NEIGHBOURS], sum = 0;

  for (size_t a = count; a-- > 0;) {
    weights[a] = llc->forward[a];
    for (size_t b = a + 1; b < count; b++)
      weights[a] -= llc->lower[b][a] * weights[b];
    sum += weights[a];
  }
  for (size_t a = 0; a < count; a++)
    terms[a] = (MtTerm){ nearest->rows[a], weights[a] / sum };
}

MtConstraints
mt_representation_constraints (const MtMatrix *gram, const guint32 *labels, size_t classes,
                               const MtList *neighbours)
{
  size_t rows = gram->rows, most = 1, together = 0;
  g_autofree Nearest *nearest = g_new0 (Nearest, classes);
  g_autofree float *squares = g_new (float, rows);

  for (size_t q = 0; q < neighbours->count; q++) {
    most = MAX (most, (size_t) neighbours->ints[q]);
    together += neighbours->ints[q];
  }
  for (size_t i = 0; i < rows; i++)
    squares[i] = gram->row[i][i];

  MtConstraints codes = { 0, g_new (MtConstraint, rows * classes * neighbours->count),
                          g_new (MtTerm, rows * classes * together) };
  MtTerm *next = codes.terms;
  Llc llc;

  for (size_t i = 0; i < rows; i++) {
    for (size_t c = 0; c < classes; c++)
      nearest[c].count = 0;
    for (size_t j = 0; j < rows; j++)
      if (j != i)
        offer (&nearest[labels[j]], most, j, squares[j] - 2 * gram->row[i][j]);
    for (size_t c = 0; c < classes; c++) {
      llc_factor (&llc, gram, i, &nearest[c]);
      for (size_t q = 0; q < neighbours->count && nearest[c].count; q++) {
        size_t count = MIN (nearest[c].count, (size_t) neighbours->ints[q]);

        llc_solve (&llc, &nearest[c], count, next);
        codes.items[codes.count++] = (MtConstraint){ i, c == labels[i] ? 1 : -1, count, next };
        next += count;
      }
    }
  }
  return codes;
}

void
mt_constraints_clear (MtConstraints *constraints)
{
  g_free (constraints->items);
  g_free (constraints->terms);
}
