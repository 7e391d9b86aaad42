/* Decomposition (Osuna, Freund and Girosi 1997): solve for the members, see which other rows now
 * violate optimality, let the worst of them in, and repeat. Kernel values stay from round to
 * round, so rows that never come near the margin cost one product with the weights a round. */
#include "classifiers/working-set.h"
#include <stdlib.h>

#define TOLERANCE 1e-3
/* While many rows still enter, a round need only shrink the violation by this factor. */
#define ROUND_PROGRESS 0.05
/* Members that were solved just to the tolerance could swap with outsiders without end. */
#define MEMBERS_TOLERANCE (TOLERANCE / 2)

enum { LEAST_ENTRY = 256, MOST_ROUNDS = 1000 };

typedef struct {
  double violation;
  guint32 index;
} Candidate;

/* Ties fall in a scattered order, since neighbouring rows tend to be alike. */
static int
worst_first (const void *left, const void *right)
{
  const Candidate *a = left, *b = right;

  if (a->violation != b->violation)
    return a->violation > b->violation ? -1 : 1;
  return a->index * 2654435769U < b->index * 2654435769U ? -1 : 1;
}

static guint32 *
training_rows (const MtWorkingSet *set, const guint32 *places, size_t count)
{
  guint32 *rows = g_new (guint32, count);

  for (size_t i = 0; i < count; i++)
    rows[i] = set->rows.index[places[i]];
  return rows;
}

/* Lists up to @most outsiders that would rise (@sign 1) or fall (-1) past @level, and lets them
 * in. */
static size_t
pick_violators (MtWorkingSet *set, double sign, double level, size_t most, guint32 *places)
{
  const MtDual *dual = set->dual;
  const double *bound = sign > 0 ? dual->high : dual->low;
  g_autofree Candidate *found = g_new (Candidate, dual->count);
  size_t count = 0;

  for (size_t i = 0; i < dual->count; i++) {
    double violation = sign * (dual->gradient[i] - level);

    if (!set->inside[i] && dual->coef[i] != bound[i] && violation > 0)
      found[count++] = (Candidate){ violation, i };
  }
  qsort (found, count, sizeof *found, worst_first);
  count = MIN (count, most);
  for (size_t i = 0; i < count; i++) {
    places[i] = found[i].index;
    set->inside[places[i]] = TRUE;
  }
  return count;
}

/* Frees @count slots: first those of members that rest most firmly on a bound, then the oldest. */
static void
evict (MtWorkingSet *set, double level, size_t count, guint32 *slots)
{
  const MtDual *dual = set->dual;
  g_autofree Candidate *members = g_new (Candidate, set->count);

  for (size_t s = 0; s < set->count; s++) {
    size_t i = set->members[s], youth = (s + set->count - set->oldest) % set->count;
    double rest = dual->coef[i] == dual->high[i]  ? dual->gradient[i] - level
                  : dual->coef[i] == dual->low[i] ? level - dual->gradient[i]
                                                  : 0;

    members[s] = (Candidate){ rest > 0 ? rest : -(double) youth, s };
  }
  qsort (members, set->count, sizeof *members, worst_first);
  for (size_t k = 0; k < count; k++) {
    slots[k] = members[k].index;
    set->inside[set->members[slots[k]]] = FALSE;
  }
  set->oldest = (set->oldest + count) % set->count;
}

static void
make_room (MtWorkingSet *set, size_t count)
{
  size_t room = MIN (2 * count, MIN (set->rows.count, MT_WORKING_ROWS));
  MtMatrix *kernel;

  if (set->kernel && count <= set->kernel->rows)
    return;
  kernel = mt_matrix_new (room, mt_padded (room));
  for (size_t s = 0; set->kernel && s < set->count; s++)
    memcpy (kernel->row[s], set->kernel->row[s], set->count * sizeof (float));
  mt_matrix_free (set->kernel);
  set->kernel = kernel;
}

/* Fills the rows and columns of the kernel at @slots. */
static void
fill_slots (MtWorkingSet *set, const guint32 *slots, const guint32 *places, size_t count)
{
  g_autofree guint32 *all = training_rows (set, set->members, set->count);
  g_autofree guint32 *fresh = training_rows (set, places, count);
  g_autoptr (MtMatrix) values = mt_matrix_new (set->count, mt_padded (count));
  float **kernel = set->kernel->row;

  mt_kernel_block (set->problem, (MtRows){ set->count, all }, (MtRows){ count, fresh }, values);
  for (size_t s = 0; s < set->count; s++)
    for (size_t k = 0; k < count; k++)
      kernel[s][slots[k]] = values->row[s][k];
  for (size_t first = 0; first < set->count; first += MT_PAD)
    for (size_t k = 0; k < count; k++)
      for (size_t s = first; s < MIN (first + MT_PAD, set->count); s++)
        kernel[slots[k]][s] = values->row[s][k];
}

/* Lets in the rows that most violate optimality about the bias @level, and returns how many. */
static size_t
admit_violators (MtWorkingSet *set, double level)
{
  size_t most = MAX (set->count / (set->count < MT_WORKING_ROWS ? 3 : 2), LEAST_ENTRY), count,
         added;
  g_autofree guint32 *places = g_new (guint32, most), *slots = g_new0 (guint32, most);

  count = pick_violators (set, 1, level, most / 2, places);
  count += pick_violators (set, -1, level, most / 2, places + count);
  if (!count)
    return 0;
  added = MIN (count, MT_WORKING_ROWS - set->count);
  if (added < count)
    evict (set, level, count - added, slots + added);
  make_room (set, set->count + added);
  for (size_t k = 0; k < added; k++)
    slots[k] = set->count++;
  for (size_t k = 0; k < count; k++)
    set->members[slots[k]] = places[k];
  fill_slots (set, slots, places, count);
  return count;
}

static void
admit_all (MtWorkingSet *set)
{
  make_room (set, set->rows.count);
  for (; set->count < set->rows.count; set->count++) {
    set->members[set->count] = set->count;
    set->inside[set->count] = TRUE;
  }
  mt_kernel_block (set->problem, set->rows, set->rows, set->kernel);
}

/* Lists the members whose coefficients differ in @part, and by how much. */
static size_t
list_moves (const MtWorkingSet *set, const MtDual *part, guint32 *moved, double *change)
{
  size_t count = 0;

  for (size_t s = 0; s < set->count; s++) {
    moved[count] = set->members[s];
    change[count] = part->coef[s] - set->dual->coef[set->members[s]];
    count += change[count] != 0;
  }
  return count;
}

static double *
find_effect (const MtWorkingSet *set, const MtDual *part, MtRows places, gboolean caches)
{
  g_autofree guint32 *moved = g_new (guint32, set->count);
  g_autofree double *change = g_new (double, set->count);
  MtRows moves = { list_moves (set, part, moved, change), moved };

  if (caches && places.count)
    mt_row_cache_fill (set->cache, moves, set->dual->coef);
  return mt_row_cache_sums (set->cache, moves, change, places);
}

double *
mt_working_set_effect (const MtWorkingSet *set, const MtDual *part, const guint32 *places,
                       size_t count)
{
  return find_effect (set, part, (MtRows){ count, places }, FALSE);
}

/* Solves for the members, brings every gradient up to date, and returns the members' bias. */
static double
solve_members (MtWorkingSet *set, double tolerance, size_t *steps)
{
  MtDual *dual = set->dual;
  g_autoptr (MtDual) part = mt_dual_pick (dual, set->members, set->count);
  g_autofree guint32 *outside = g_new (guint32, dual->count);
  g_autofree double *effect = NULL;
  size_t n_outside = 0;

  mt_smo (part, set->kernel, tolerance, steps);
  for (size_t i = 0; i < dual->count; i++)
    if (!set->inside[i])
      outside[n_outside++] = i;
  effect = find_effect (set, part, (MtRows){ n_outside, outside }, TRUE);
  for (size_t k = 0; k < n_outside; k++)
    dual->gradient[outside[k]] -= effect[k];
  for (size_t s = 0; s < set->count; s++) {
    dual->coef[set->members[s]] = part->coef[s];
    dual->gradient[set->members[s]] = part->gradient[s];
  }
  return mt_dual_bias (part);
}

static gboolean
solve (MtWorkingSet *set, size_t steps)
{
  double level = 0;

  for (int round = 0; round < MOST_ROUNDS && steps; round++) {
    double gap = mt_dual_gap (set->dual);
    double tolerance = set->count < set->rows.count ? MEMBERS_TOLERANCE : TOLERANCE;

    if (gap < TOLERANCE)
      return TRUE;
    if (admit_violators (set, level) >= LEAST_ENTRY / 4)
      tolerance = MAX (tolerance, gap * ROUND_PROGRESS);
    level = solve_members (set, tolerance, &steps);
  }
  return mt_dual_gap (set->dual) < TOLERANCE;
}

MtWorkingSet *
mt_working_set_solve (const MtProblem *problem, MtRows rows, guint32 first, double cost,
                      size_t steps)
{
  MtWorkingSet *set = g_new (MtWorkingSet, 1);
  /* Without a Gram matrix, it pays to work out the kernel only for the rows that need it. */
  gboolean grow = !problem->gram;

  *set = (MtWorkingSet){ problem,
                         rows,
                         mt_dual_new (rows.count),
                         .members = g_new (guint32, MIN (rows.count, MT_WORKING_ROWS)),
                         .inside = g_new0 (gboolean, rows.count),
                         .cache = mt_row_cache_new (problem, rows) };
  for (size_t i = 0; i < rows.count; i++) {
    gboolean positive = problem->training->labels[rows.index[i]] == first;

    set->dual->gradient[i] = positive ? 1 : -1;
    set->dual->low[i] = positive ? 0 : -cost * problem->weights[rows.index[i]];
    set->dual->high[i] = positive ? cost * problem->weights[rows.index[i]] : 0;
  }
  if (rows.count <= (grow ? 2 * LEAST_ENTRY : MT_WORKING_ROWS))
    admit_all (set);
  set->optimal = solve (set, steps);
  return set;
}

void
mt_working_set_free (MtWorkingSet *set)
{
  mt_dual_free (set->dual);
  mt_matrix_free (set->kernel);
  g_free (set->members);
  g_free (set->inside);
  mt_row_cache_free (set->cache);
  g_free (set);
}
