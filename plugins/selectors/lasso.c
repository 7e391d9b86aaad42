#include "selectors/lasso.h"
#include <cblas.h>
#include <math.h>

/* Of a column's squared length: with less outside the active columns' span, it depends on them. */
#define DEPENDENT 1e-9
/* Of the first correlation: the path has ended. */
#define SPENT 1e-10

enum { STEPS_A_COLUMN = 8 };

typedef enum { FREE, ACTIVE, BARRED } Status;

typedef struct {
  const MtDesign *design;
  size_t room, count;
  guint32 *active;
  guint8 *status;
  double *products; /* a row for each active column, with all columns */
  double *factor;   /* lower Cholesky factor of those among themselves, room wide */
  double *coefficients, *correlations;
  double level; /* the size of every active column's correlation */
} Path;

/* Adds the factor's row for the active column at @place. */
static gboolean
factor_row (const Path *path, size_t place)
{
  const double *products = path->products + place * path->design->cols;
  double *row = path->factor + place * path->room, own = products[path->active[place]];

  for (size_t a = 0; a < place; a++)
    row[a] = products[path->active[a]];
  cblas_dtrsv (CblasRowMajor, CblasLower, CblasNoTrans, CblasNonUnit, place, path->factor,
               path->room, row, 1);
  double rest = own - cblas_ddot (place, row, 1, row, 1);

  row[place] = sqrt (fmax (rest, DEPENDENT * own));
  return rest > DEPENDENT * own;
}

static void
enter (Path *path, size_t column)
{
  const MtDesign *d = path->design;
  double *products = path->products + path->count * d->cols;

  if (d->gram)
    memcpy (products, d->gram + column * d->cols, d->cols * sizeof *products);
  else
    cblas_dgemv (CblasRowMajor, CblasTrans, d->rows, d->cols, 1, d->x, d->cols, d->x + column,
                 d->cols, 0, products, 1);
  path->active[path->count] = column;
  path->status[column] = factor_row (path, path->count) ? ACTIVE : BARRED;
  path->count += path->status[column] == ACTIVE;
}

static void
leave (Path *path, size_t place)
{
  size_t cols = path->design->cols, later = --path->count - place;

  path->status[path->active[place]] = FREE;
  path->coefficients[path->active[place]] = 0;
  memmove (path->active + place, path->active + place + 1, later * sizeof *path->active);
  memmove (path->products + place * cols, path->products + (place + 1) * cols,
           later * cols * sizeof (double));
  for (; place < path->count; place++)
    factor_row (path, place);
}

/* How the active coefficients move, and all correlations fall, as the level falls by 1. */
static void
find_direction (const Path *path, double *direction, double *falls)
{
  size_t count = path->count, cols = path->design->cols;

  for (size_t a = 0; a < count; a++)
    direction[a] = copysign (1, path->correlations[path->active[a]]);
  cblas_dtrsv (CblasRowMajor, CblasLower, CblasNoTrans, CblasNonUnit, count, path->factor,
               path->room, direction, 1);
  cblas_dtrsv (CblasRowMajor, CblasLower, CblasTrans, CblasNonUnit, count, path->factor, path->room,
               direction, 1);
  cblas_dgemv (CblasRowMajor, CblasTrans, count, cols, 1, path->products, cols, direction, 1, 0,
               falls, 1);
}

/* Moves to the next bend, where a column enters or leaves. FALSE at the last. */
static gboolean
advance (Path *path, double *direction, double *falls)
{
  size_t cols = path->design->cols, entering = cols, leaving = path->count;
  double step = path->level;

  find_direction (path, direction, falls);
  /* Centred rows span one dimension fewer than they are. Once that is filled, none can enter. */
  for (size_t j = 0; path->count + 1 < path->design->rows && j < cols; j++)
    for (int sign = -1; path->status[j] == FREE && sign <= 1; sign += 2) {
      double gap = MAX (path->level - sign * path->correlations[j], 0),
             closing = 1 - sign * falls[j];

      if (closing > DEPENDENT && gap < step * closing) {
        step = gap / closing;
        entering = j;
      }
    }
  for (size_t a = 0; a < path->count; a++) {
    double to_zero = -path->coefficients[path->active[a]] / direction[a];

    if (to_zero > 0 && to_zero < step) {
      step = to_zero;
      leaving = a;
    }
  }
  for (size_t a = 0; a < path->count; a++)
    path->coefficients[path->active[a]] += step * direction[a];
  cblas_daxpy (cols, -step, falls, 1, path->correlations, 1);
  path->level -= step;
  if (leaving < path->count)
    leave (path, leaving);
  else if (entering < cols && path->count < path->room)
    enter (path, entering);
  else
    return FALSE;
  return TRUE;
}

void
mt_lasso (const MtDesign *design, const double *y, size_t most, double *coefficients,
          double *correlations)
{
  size_t cols = design->cols, room = MIN (MIN (most, cols), design->rows);
  g_autofree guint32 *active = g_new (guint32, room);
  g_autofree guint8 *status = g_new0 (guint8, cols);
  g_autofree double *products = mt_alloc (room * cols, sizeof (double)),
                    *factor = mt_alloc0 (room * room, sizeof (double));
  g_autofree double *direction = g_new (double, room), *falls = g_new (double, cols);

  memset (coefficients, 0, cols * sizeof *coefficients);
  cblas_dgemv (CblasRowMajor, CblasTrans, design->rows, cols, 1, design->x, cols, y, 1, 0,
               correlations, 1);
  size_t first = cblas_idamax (cols, correlations, 1);
  Path path = { design,
                room,
                0,
                active,
                status,
                products,
                factor,
                coefficients,
                correlations,
                fabs (correlations[first]) };
  double spent = SPENT * path.level;

  enter (&path, first);
  for (size_t steps = 0; steps < STEPS_A_COLUMN * cols && path.level > spent; steps++)
    if (!advance (&path, direction, falls))
      break;
}
