#include "encoders/nearest.h"
#include "encoders/scoring-tile.h"
#include <float.h>

/* The lead that a winner needs, as a share of |x| |c|: over four standard deviations of the
 * rounding in the difference of two scores. */
#define SAFE_LEAD 8e-5f

/* The same for the rounding of floats, as a share of |c|^2. */
#define SAFE_BIAS_LEAD 1e-6f

MT_INLINE float
squared_distance (const float *a, const float *b, size_t dims)
{
  MtVec sum = { 0 };

  for (size_t d = 0; d < dims; d += MT_LANES) {
    MtVec gap = mt_load_first (a + d, dims - d) - mt_load_first (b + d, dims - d);

    sum += gap * gap;
  }
  return mt_lane_sum (sum);
}

float
MT_KERNEL (mt_squared_distance) (const float *a, const float *b, size_t dims)
{
  return squared_distance (a, b, dims);
}

static guint32
nearest_in_full (const MtCodebook *book, const float *x)
{
  float least = FLT_MAX;
  guint32 nearest = 0;

  for (guint32 k = 0; k < book->count; k++) {
    float distance = squared_distance (x, book->centres + k * book->dims, book->dims);

    if (distance < least) {
      least = distance;
      nearest = k;
    }
  }
  return nearest;
}

/* Writes one vector's width of a strip, and returns its rows' units. */
static MtVec
pack_descriptors (const MtCodebook *book, const MtMatrix *x, size_t first, MtVec *columns,
                  float *strip)
{
  MtVec squares[4] = { 0 };

  for (size_t d = 0; d < book->dims; d += MT_LANES) {
    MtVec square[MT_LANES];

    mt_load_columns (x, first, d, book->origin, square);
    MT_UNROLL
    for (size_t i = 0; i < MT_LANES; i++) {
      columns[d + i] = square[i];
      squares[i % 4] += square[i] * square[i];
    }
  }

  MtVec units = mt_narrow_units (squares[0] + squares[1] + squares[2] + squares[3]);
  MtVec scale = 1 / units;

  for (size_t k = 0; k < book->pairs; k++)
    mt_store (strip + k * MT_STRIP, mt_narrow_pair (columns[2 * k], columns[2 * k + 1], scale));
  return units;
}

typedef struct {
  MtVec units, best, second;
  MtIntVec winner;
} Race;

MT_INLINE void
run_races (const MtCodebook *book, const MtMatrix *x, size_t next_row, const float *strip,
           Race *restrict races, int vecs)
{
  for (size_t k = 0; k < book->count; k += MT_SCORE_ROWS) {
    MtVec dots[MT_SCORE_ROWS][MT_TILE_VECS];

    if (k < MT_STRIP)
      mt_prefetch_rows (x, next_row + k, MT_SCORE_ROWS);
    mt_tile (TRUE, MT_SCORE_ROWS, vecs, book->words + k * book->pairs, book->pairs, strip,
             book->pairs, dots);
    MT_EACH_CELL (v, vecs, r, MT_SCORE_ROWS)
    {
      Race *race = &races[v];
      MtVec score = dots[r][v] * book->units[k + r] * race->units + book->biases[k + r];
      MtIntVec number = (MtIntVec){ 0 } + (int) (k + r);

      race->winner =
          (MtIntVec) mt_select (score > race->best, (MtVec) number, (MtVec) race->winner);
      race->second = mt_max (race->second, mt_min (race->best, score));
      race->best = mt_max (race->best, score);
    }
  }
}

static void
name_winners (const MtCodebook *book, const MtMatrix *x, size_t first, const Race *race,
              guint32 *nearest)
{
  MtVec needed = (race->units * (MT_NARROW_LENGTH * SAFE_LEAD) + SAFE_BIAS_LEAD * book->longest) *
                 book->longest;
  MtIntVec clear = race->best - race->second > needed;

  for (size_t i = 0; i < MIN (MT_LANES, x->rows - first); i++)
    nearest[first + i] =
        clear[i] ? (guint32) race->winner[i] : nearest_in_full (book, x->row[first + i]);
}

void
MT_KERNEL (mt_nearest) (const MtCodebook *book, const MtMatrix *x, guint32 *nearest)
{
  size_t strip_size = book->pairs * MT_STRIP;
  g_autofree float *strip =
      mt_alloc (strip_size + mt_round_up (book->dims, MT_LANES) * MT_LANES, sizeof (float));
  MtVec *columns = (MtVec *) (strip + strip_size);

  for (size_t first = 0; first < x->rows; first += MT_STRIP) {
    size_t vecs = mt_vectors_for (MIN (MT_STRIP, x->rows - first));
    Race races[MT_TILE_VECS];

    for (size_t v = 0; v < vecs; v++)
      races[v] = (Race){
        .units = pack_descriptors (book, x, first + v * MT_LANES, columns, strip + v * MT_LANES),
        .best = mt_splat (-FLT_MAX),
        .second = mt_splat (-FLT_MAX),
      };
    MT_WITH_VECS (vecs, run_races, book, x, first + MT_STRIP, strip, races);
    for (size_t v = 0; v < vecs; v++)
      name_winners (book, x, first + v * MT_LANES, &races[v], nearest);
  }
}

void
MT_KERNEL (mt_add_residuals) (const MtCodebook *book, const MtMatrix *block, double *sums)
{
  guint32 nearest[MT_BLOCK_ROWS] = { 0 };

  MT_KERNEL (mt_nearest) (book, block, nearest);
  for (size_t i = 0; i < block->rows; i++) {
    size_t at = nearest[i] * book->dims;

    for (size_t d = 0; d < book->dims; d++)
      sums[at + d] += block->row[i][d] - book->centres[at + d];
  }
}
