/* Breiman's cut: of a few columns, the midpoint that most lowers Gini impurity. Each column is
 * sorted once. A node's members are then put in order by marking their places in a bitmap. */
#include "common/order.h"
#include "forests/tree.h"
#include <math.h>

/* Both are column-major. */
typedef struct {
  guint32 *places; /* of each row in its column's order */
  float *values;   /* in that order */
} Sorted;

static Sorted
sorted_in (const void *bytes, const MtMatrix *x)
{
  return (Sorted){ (guint32 *) bytes, (float *) bytes + x->rows * x->cols };
}

typedef struct {
  const MtMatrix *x;
  Sorted sorted;
} Sorting;

static void
sort_column (size_t column, void *data)
{
  const Sorting *sorting = data;
  size_t rows = sorting->x->rows;
  g_autofree MtOrdered *ordered = mt_order_column (sorting->x, column);

  for (size_t i = 0; i < rows; i++) {
    sorting->sorted.places[column * rows + ordered[i].row] = i;
    sorting->sorted.values[column * rows + i] = ordered[i].value;
  }
}

static GBytes *
sort_columns (const MtMatrix *x, void *data)
{
  size_t size = x->rows * x->cols * (sizeof (guint32) + sizeof (float));
  void *bytes = mt_alloc (size, 1);

  mt_parallel_for (x->cols, sort_column, &(Sorting){ x, sorted_in (bytes, x) });
  return g_bytes_new_take (bytes, size);
}

static GBytes *
prepare (const MtTraining *training)
{
  return mt_training_share (training, "sorted columns", sort_columns, NULL);
}

typedef struct {
  guint64 *marks, *marked_words;
  gint64 *left;
  MtMember *at_place;
  guint32 *order;
  guint32
      *columns; /* a permutation, stored as each entry's XOR with its index so as to start at 0 */
} Scratch;

static size_t
words_for (size_t bits)
{
  return (bits + 63) / 64;
}

static size_t
scratch_bytes (const MtGrower *grower)
{
  const MtTraining *training = grower->training;

  return 8 * (2 * words_for (training->rows) + training->shape.classes) +
         training->rows * (sizeof (MtMember) + sizeof (guint32)) +
         training->x->cols * sizeof (guint32);
}

static Scratch
scratch_in (void *bytes, const MtTraining *training)
{
  Scratch s = { bytes };

  s.marked_words = s.marks + words_for (training->rows);
  s.left = (gint64 *) s.marked_words + words_for (training->rows);
  s.at_place = (MtMember *) (s.left + training->shape.classes);
  s.order = (guint32 *) (s.at_place + training->rows);
  s.columns = s.order + training->rows;
  return s;
}

/* Lists the members' places in ascending order, and leaves the bitmaps clear. */
static void
put_in_order (const MtBranch *branch, const guint32 *places, size_t rows, Scratch s)
{
  for (size_t i = 0; i < branch->count; i++) {
    guint32 place = places[branch->members[i].row];

    s.at_place[place] = branch->members[i];
    s.marks[place / 64] |= G_GUINT64_CONSTANT (1) << place % 64;
    s.marked_words[place / 4096] |= G_GUINT64_CONSTANT (1) << place / 64 % 64;
  }
  for (size_t top = 0; top < words_for (words_for (rows)); s.marked_words[top++] = 0)
    for (guint64 words = s.marked_words[top]; words; words &= words - 1) {
      size_t word = top * 64 + __builtin_ctzll (words);

      for (guint64 bits = s.marks[word]; bits; bits &= bits - 1)
        *s.order++ = word * 64 + __builtin_ctzll (bits);
      s.marks[word] = 0;
    }
}

/* A cut's purity is the sum over its sides of their squared class weights over their weight. The
 * best so far is in best->gain. */
static void
try_column (const MtBranch *branch, const float *values, size_t column, gint64 squares, Scratch s,
            MtCut *best)
{
  gint64 left_squares = 0, right_squares = squares, left_weight = 0;

  for (size_t i = 0; i + 1 < branch->count; i++) {
    MtMember member = s.at_place[s.order[i]];
    gint64 weight = member.weight, before = s.left[member.class];

    s.left[member.class] = before + weight;
    left_weight += weight;
    left_squares += weight * (2 * before + weight);
    right_squares -= weight * (2 * (branch->class_weights[member.class] - before) - weight);
    double l = (double) left_weight, r = (double) (branch->weight - left_weight);
    double purity = ((double) left_squares * r + (double) right_squares * l) / (l * r);
    float low = values[s.order[i]], high = values[s.order[i + 1]];

    if (purity > best->gain && low < high) {
      float middle = low / 2 + high / 2;

      *best = (MtCut){ column, middle >= low && middle < high ? middle : low, purity };
    }
  }
}

/* It draws more columns for as long as all have been constant. */
static gboolean
find (const MtGrower *grower, const MtBranch *branch, void *bytes, MtRandom *random, MtCut *cut)
{
  const MtTraining *training = grower->training;
  size_t rows = training->rows, cols = training->x->cols, classes = training->shape.classes;
  Sorted sorted = sorted_in (grower->prepared, training->x);
  Scratch s = scratch_in (bytes, training);
  gint64 squares = 0;

  for (size_t c = 0; c < classes; c++)
    squares += (gint64) branch->class_weights[c] * branch->class_weights[c];
  cut->gain = 0;
  for (size_t i = 0; i < cols && (i < grower->candidates || cut->gain == 0); i++) {
    size_t other = i + mt_random_below (random, cols - i), column = s.columns[other] ^ other;

    s.columns[other] = s.columns[i] ^ i ^ other;
    s.columns[i] = column ^ i;
    put_in_order (branch, sorted.places + column * rows, rows, s);
    memset (s.left, 0, classes * sizeof *s.left);
    try_column (branch, sorted.values + column * rows, column, squares, s, cut);
  }
  if (cut->gain == 0)
    return FALSE;
  cut->gain -= (double) squares / branch->weight;
  return TRUE;
}

static size_t
usual_candidates (size_t cols)
{
  return (size_t) sqrt ((double) cols);
}

const MtCutter mt_gini_cutter = { usual_candidates, prepare, scratch_bytes, find };
