/* Each machine starts from its last solution, so only rows near the margin take part, and only
 * their distances are kept up to date. Rows are sorted into parts: one for each class, and a last
 * one for validation. */
#include "classifiers/svm-search.h"
#include "classifiers/distances.h"
#include "classifiers/smo.h"
#include "classifiers/svm-kernel.h"
#include "common/moments.h"
#include <math.h>

/* Looser than a fit's; it moves decision values by about this much. */
#define TOLERANCE 0.01
/* Rows this close to violating optimality join the working set, to save a round. */
#define NEARLY 0.05

enum { MOST_ROUNDS = 100, STEPS_A_ROW = 1000, LEAST_ENTRY = 128 };

typedef struct {
  guint32 first, second;
  MtDual *dual; /* the first class's part, padding and all, and then the second's */
} Machine;

typedef struct {
  size_t classes, validation_rows, width;
  double cost, fixed_gamma, *variances;
  size_t *starts; /* of the parts, each padded */
  float **rows;   /* NULL for padding */
  float *by_column;
  float *distances; /* from each training row to every row */
  guint32 *summed;  /* for each training row and part, how many columns its distances hold */
  Machine *machines;

  /* The trial at hand. */
  MtColumns base, extra;
  float gamma, *scratch, *sums;
} Search;

static size_t
part_size (const Search *search, size_t part)
{
  return search->starts[part + 1] - search->starts[part];
}

static size_t
row_of (const Search *search, const Machine *machine, size_t member)
{
  size_t firsts = part_size (search, machine->first);

  return member < firsts ? search->starts[machine->first] + member
                         : search->starts[machine->second] + member - firsts;
}

static void
lay_out (Search *search, const MtHoldout *holdout)
{
  const MtTraining *training = holdout->training;
  size_t *starts = search->starts = g_new0 (size_t, search->classes + 2);

  for (size_t i = 0; i < training->rows; i++)
    starts[training->labels[i] + 1]++;
  starts[search->classes + 1] = holdout->x->rows;
  for (size_t part = 0; part <= search->classes; part++)
    starts[part + 1] = starts[part] + mt_padded (starts[part + 1]);
  search->width = starts[search->classes + 1];
  search->rows = g_new0 (float *, search->width);
  g_autofree size_t *next = g_memdup2 (starts, search->classes * sizeof *starts);

  for (size_t i = 0; i < training->rows; i++)
    search->rows[next[training->labels[i]]++] = training->x->row[i];
  memcpy (search->rows + starts[search->classes], holdout->x->row,
          holdout->x->rows * sizeof (float *));
}

static void
add_machines (Search *search)
{
  Machine *machine = search->machines = g_new (Machine, mt_count_pairs (search->classes));

  for (guint32 first = 0; first < search->classes; first++)
    for (guint32 second = first + 1; second < search->classes; second++, machine++) {
      size_t firsts = part_size (search, first);

      *machine = (Machine){ first, second, mt_dual_new (firsts + part_size (search, second)) };
      for (size_t m = 0; m < machine->dual->count; m++)
        if (search->rows[row_of (search, machine, m)] && m < firsts)
          machine->dual->high[m] = search->cost;
        else if (search->rows[row_of (search, machine, m)])
          machine->dual->low[m] = -search->cost;
    }
}

void *
mt_svm_search_new (const MtHoldout *holdout, double cost, double gamma)
{
  const MtMatrix *x = holdout->training->x;
  size_t classes = holdout->training->shape.classes, trained = x->rows + classes * MT_PAD;

  if (trained * (trained + holdout->x->rows) * sizeof (float) > MT_MOST_DISTANCE_BYTES)
    return NULL;
  g_autofree double *means = mt_column_means (x);
  Search search = { classes, holdout->x->rows, .cost = cost, .fixed_gamma = gamma,
                    .variances = mt_column_variances (x, means) };

  lay_out (&search, holdout);
  add_machines (&search);
  search.by_column = mt_by_column (search.rows, search.width, x->cols);
  search.distances = mt_alloc (search.starts[classes] * search.width, sizeof (float));
  search.summed = g_new0 (guint32, search.starts[classes] * (classes + 1));
  search.scratch = mt_alloc (search.width, sizeof (float));
  search.sums = mt_alloc (search.width, sizeof (float));
  return g_memdup2 (&search, sizeof search);
}

void
mt_svm_search_free (void *data)
{
  Search *search = data;

  for (size_t m = 0; m < mt_count_pairs (search->classes); m++)
    mt_dual_free (search->machines[m].dual);
  g_free (search->machines);
  g_free (search->variances);
  g_free (search->starts);
  g_free (search->rows);
  g_free (search->by_column);
  g_free (search->distances);
  g_free (search->summed);
  g_free (search->scratch);
  g_free (search->sums);
  g_free (search);
}

/* From a training row to the rows of a part, in this trial. Valid until the next call. */
static const float *
distances_to (const Search *search, size_t row, size_t part)
{
  size_t first = search->starts[part], count = part_size (search, part);
  float *kept = search->distances + row * search->width + first;
  guint32 *summed = &search->summed[row * (search->classes + 1) + part];

  if (*summed < search->base.count) {
    MtColumns missing = search->base;

    missing.chosen += *summed;
    missing.count -= *summed;
    MT_CALL (mt_add_distances)
    (kept, *summed ? kept : NULL, &missing, search->rows[row], first, count);
    *summed = search->base.count;
  }
  if (!search->extra.count)
    return kept;
  MT_CALL (mt_add_distances)
  (search->scratch, *summed ? kept : NULL, &search->extra, search->rows[row], first, count);
  return search->scratch;
}

/* Takes from the gradient what a @change in the coefficient of each member does to it. */
static void
apply_changes (const Search *search, const Machine *machine, const double *change)
{
  size_t firsts = part_size (search, machine->first), count = machine->dual->count;

  memset (search->sums, 0, count * sizeof (float));
  for (size_t m = 0; m < count; m++) {
    if (change[m] == 0)
      continue;
    size_t row = row_of (search, machine, m);

    MT_CALL (mt_add_gaussians)
    (search->sums, change[m], distances_to (search, row, machine->first), search->gamma, firsts);
    MT_CALL (mt_add_gaussians)
    (search->sums + firsts, change[m], distances_to (search, row, machine->second), search->gamma,
     count - firsts);
  }
  MT_CALL (mt_add_scaled) (machine->dual->gradient, -1, search->sums, count);
}

/* The free members, and the worst of those on a bound that would leave it or nearly. */
static size_t
choose_members (const MtDual *dual, guint32 *members)
{
  g_autofree float *urges = g_new (float, dual->count), *ranked = g_new (float, dual->count);
  double bias = mt_dual_bias (dual);
  size_t count = 0, free = 0, urged[2] = { 0 };
  float least[2] = { -NEARLY, -NEARLY };

  for (size_t m = 0; m < dual->count; m++) {
    gboolean can_rise = dual->coef[m]<dual->high[m], can_fall = dual->coef[m]> dual->low[m];
    float slope = (float) (dual->gradient[m] - bias);

    free += can_rise && can_fall;
    urges[m] = can_rise == can_fall ? (can_rise ? INFINITY : -INFINITY) : can_rise ? slope : -slope;
  }
  for (int rising = 0; rising < 2; rising++) {
    size_t room = MAX (free / 2, LEAST_ENTRY);

    for (size_t m = 0; m < dual->count; m++)
      if (isfinite (urges[m]) && urges[m] >= -NEARLY && (dual->coef[m] < dual->high[m]) == rising)
        ranked[urged[rising]++] = urges[m];
    if (urged[rising] > room)
      least[rising] =
          (float) mt_quantile (ranked, urged[rising], 1 - (double) room / (double) urged[rising]);
  }
  for (size_t m = 0; m < dual->count; m++)
    if (urges[m] >= least[dual->coef[m] < dual->high[m]])
      members[count++] = m;
  return count;
}

static MtMatrix *
kernel_among (const Search *search, const Machine *machine, const guint32 *members, size_t count)
{
  MtMatrix *kernel = mt_matrix_new (count, mt_padded (count));
  size_t firsts = part_size (search, machine->first), split = 0;

  while (split < count && members[split] < firsts)
    split++;
  for (size_t i = 0; i < count; i++) {
    size_t row = row_of (search, machine, members[i]);
    const float *from = distances_to (search, row, machine->first);
    float *out = kernel->row[i];

    for (size_t j = 0; j < split; j++)
      out[j] = from[members[j]];
    from = distances_to (search, row, machine->second);
    for (size_t j = split; j < count; j++)
      out[j] = from[members[j] - firsts];
    MT_CALL (mt_gaussians) (out, out, search->gamma, kernel->cols);
  }
  return kernel;
}

static void
improve (const Search *search, const Machine *machine)
{
  MtDual *dual = machine->dual;
  g_autofree guint32 *members = g_new (guint32, dual->count);
  g_autofree double *change = g_new0 (double, dual->count);
  size_t count = choose_members (dual, members), steps = STEPS_A_ROW * count;
  g_autoptr (MtMatrix) kernel = kernel_among (search, machine, members, count);
  g_autoptr (MtDual) part = mt_dual_pick (dual, members, count);

  mt_smo (part, kernel, TOLERANCE / 2, &steps);
  for (size_t i = 0; i < count; i++) {
    change[members[i]] = part->coef[i] - dual->coef[members[i]];
    dual->coef[members[i]] = part->coef[i];
  }
  apply_changes (search, machine, change);
}

static void
solve (const Search *search, const Machine *machine)
{
  MtDual *dual = machine->dual;

  for (size_t m = 0; m < dual->count; m++)
    dual->gradient[m] = dual->high[m] > 0 ? 1 : -1;
  apply_changes (search, machine, dual->coef);
  for (int round = 0; round < MOST_ROUNDS && mt_dual_gap (dual) >= TOLERANCE; round++)
    improve (search, machine);
}

/* The machine for a class and another, and the place of the class's part among its members. */
static size_t
machine_of (const Search *search, size_t class, size_t other, size_t *offset)
{
  size_t first = MIN (class, other), second = MAX (class, other);

  *offset = class == first ? 0 : part_size (search, first);
  return first * (2 * search->classes - first - 1) / 2 + second - first - 1;
}

/* A row for each machine, with its decision values for the validation rows. */
static double *
decide (const Search *search)
{
  size_t count = part_size (search, search->classes), offset;
  double *values = mt_alloc (mt_count_pairs (search->classes) * count, sizeof (double));

  for (size_t m = 0; m < mt_count_pairs (search->classes); m++) {
    double bias = mt_dual_bias (search->machines[m].dual);

    for (size_t i = 0; i < count; i++)
      values[m * count + i] = bias;
  }
  for (size_t class = 0; class < search->classes; class ++)
    for (size_t i = 0; i < part_size (search, class); i++) {
      gboolean known = FALSE;

      for (size_t other = 0; other < search->classes; other++) {
        size_t m = machine_of (search, class, other, &offset);
        double coef = other == class ? 0 : search->machines[m].dual->coef[offset + i];

        if (coef != 0 && !known++)
          MT_CALL (mt_gaussians)
        (search->sums, distances_to (search, search->starts[class] + i, search->classes),
         search->gamma, count);
        if (coef != 0)
          MT_CALL (mt_add_scaled) (values + m * count, coef, search->sums, count);
      }
    }
  return values;
}

/* Equal votes go to the class with the widest margins. */
static void
vote (const Search *search, guint32 *predicted)
{
  size_t count = part_size (search, search->classes);
  g_autofree double *values = decide (search), *votes = g_new0 (double, search->classes *count);

  for (size_t m = 0; m < mt_count_pairs (search->classes); m++) {
    double *first = votes + search->machines[m].first * count;
    double *second = votes + search->machines[m].second * count;

    for (size_t i = 0; i < count; i++) {
      double value = values[m * count + i], lead = copysign (0.5, value) + 1e-9 * value;

      first[i] += lead;
      second[i] -= lead;
    }
  }
  for (size_t i = 0; i < search->validation_rows; i++) {
    predicted[i] = 0;
    for (size_t c = 1; c < search->classes; c++)
      if (votes[c * count + i] > votes[predicted[i] * count + i])
        predicted[i] = c;
  }
}

static double
summed_variance (const Search *search, const MtColumns *columns)
{
  double sum = 0;

  for (size_t c = 0; c < columns->count; c++)
    sum += search->variances[columns->chosen[c]];
  return sum;
}

void
mt_svm_search_predict (void *data, const guint32 *base, size_t n_base, const MtTrials *trials,
                       guint32 *predicted)
{
  Search *search = data;

  search->base = (MtColumns){ search->by_column, search->width, base, n_base };
  for (size_t t = 0; t < trials->count; t++) {
    search->extra =
        (MtColumns){ search->by_column, search->width,
                     trials->size ? trials->columns + t * trials->size : NULL, trials->size };
    double variance =
        summed_variance (search, &search->base) + summed_variance (search, &search->extra);

    search->gamma = mt_choose_gamma (search->fixed_gamma, variance);
    for (size_t m = 0; m < mt_count_pairs (search->classes); m++)
      solve (search, &search->machines[m]);
    vote (search, predicted + t * search->validation_rows);
  }
}
