#include "base/folds.h"
#include <math.h>

typedef struct {
  const MtGroupedRows *rows;
  guint parts;
  const double *shares;
  double *class_sizes;
  double *held;  /* parts * classes */
  double *sizes; /* of the parts */
} Table;

static guint32
label_of (const MtGroupedRows *rows, size_t row)
{
  return rows->labels ? rows->labels[row] : 0;
}

/* The part that holds the least of these members' classes for its share, and of such parts the
 * smallest. Half of the group counts as placed, so that a large one avoids a small part. */
static guint
emptiest_part (const Table *table, size_t first, const size_t *next)
{
  const MtGroupedRows *rows = table->rows;
  double best_cost = INFINITY, best_size = 0, own = 0;
  g_autofree double *counts = g_new0 (double, rows->classes);
  guint best = 0;

  for (size_t row = first; row < rows->rows; row = next[row])
    counts[label_of (rows, row)]++;
  for (size_t c = 0; c < rows->classes; c++)
    if (counts[c] > 0) {
      own += counts[c] * counts[c] / (2 * table->class_sizes[c] * table->class_sizes[c]);
      counts[c] /= table->class_sizes[c] * table->class_sizes[c];
    }

  for (guint part = 0; part < table->parts; part++) {
    double share = table->shares ? table->shares[part] : 1, cost = own;

    for (size_t c = 0; c < rows->classes; c++)
      cost += counts[c] * table->held[part * rows->classes + c];
    cost /= share;
    double size = table->sizes[part] / share;
    if (cost < best_cost || (cost == best_cost && size < best_size)) {
      best = part;
      best_cost = cost;
      best_size = size;
    }
  }
  return best;
}

guint32 *
mt_deal (const MtGroupedRows *rows, guint parts, const double *shares, MtRandom *random)
{
  g_autofree double *class_sizes = g_new0 (double, rows->classes);
  g_autofree double *held = g_new0 (double, parts * rows->classes);
  g_autofree double *sizes = g_new0 (double, parts);
  const Table table = { rows, parts, shares, class_sizes, held, sizes };

  /* Each group is a chain of rows, which rows->rows ends. */
  g_autofree size_t *first = g_new (size_t, rows->n_groups);
  g_autofree size_t *next = g_new (size_t, rows->rows);
  for (size_t group = 0; group < rows->n_groups; group++)
    first[group] = rows->rows;
  for (size_t row = 0; row < rows->rows; row++) {
    next[row] = first[rows->groups[row]];
    first[rows->groups[row]] = row;
    class_sizes[label_of (rows, row)]++;
  }

  /* Not by size, the usual heuristic: repeats would then nearly coincide. */
  g_autofree guint32 *order = mt_random_permutation (random, rows->n_groups);
  guint32 *part_of = g_new0 (guint32, rows->rows);
  for (size_t i = 0; i < rows->n_groups; i++) {
    guint part = emptiest_part (&table, first[order[i]], next);

    for (size_t row = first[order[i]]; row < rows->rows; row = next[row]) {
      part_of[row] = part;
      held[part * rows->classes + label_of (rows, row)]++;
      sizes[part]++;
    }
  }
  return part_of;
}
