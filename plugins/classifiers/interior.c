/* A primal-dual interior-point method (Ferris and Munson 2002) with Mehrotra's corrector. It takes
 * a few dozen steps whatever the cost. With z = y (x - mean, 1) and the plane t = (w, b), it seeks
 *
 *   (w, 0) = sum of alpha z,   z.t + loss - slack = 1,   alpha + room = cost,
 *
 * and drives the positive products alpha * slack and room * loss to zero. */
#include "classifiers/interior.h"
#include <cblas.h>
#include <lapacke.h>
#include <math.h>

enum { MOST_STEPS = 100, BLOCK_ROWS = 128, FIRST_ROWS_A_CLASS = 1024 };

/* While rows still join: the tolerance, and the margin below which they do. */
#define ROUGH 0.03
#define NEAR 1.5

/* Of the way to the nearest bound. */
#define STEP_SHARE 0.99
/* Keeps the system definite where columns depend on each other. */
#define DIAGONAL_FACTOR (1 + 1e-13)

typedef struct {
  double alpha, room, slack, loss;
} Point;

typedef struct {
  const MtProblem *problem;
  MtRows rows;
  guint32 first;
  size_t size; /* of the plane */
  double *plane, *plane_step;
  Point *points, *steps; /* one of each for a row */
  double *z;             /* for each row */
  double *per_row;       /* scratch */
  double *system;        /* size x size, then its Cholesky factor */
  double *block;         /* BLOCK_ROWS x size */
} Solver;

/* How readily a row's alpha gives way to a change in its margin. */
static double
compliance (const Point *p)
{
  return 1 / (p->loss / p->room + p->slack / p->alpha);
}

/* Writes z. */
static void
load_row (const Solver *s, size_t i, double *out)
{
  const MtTraining *training = s->problem->training;
  size_t row = s->rows.index[i], cols = s->size - 1;

  out[cols] = training->labels[row] == s->first ? 1 : -1;
  MT_CALL (mt_widen_row) (out, out[cols], training->x->row[row], s->problem->mean, cols);
}

static gboolean
factor_system (const Solver *s)
{
  size_t size = s->size;

  for (size_t from = 0; from < s->rows.count; from += BLOCK_ROWS) {
    size_t count = MIN (BLOCK_ROWS, s->rows.count - from);

    for (size_t i = 0; i < count; i++) {
      double scale = sqrt (compliance (&s->points[from + i]));

      for (size_t k = 0; k < size; k++)
        s->block[i * size + k] = scale * s->z[(from + i) * size + k];
    }
    cblas_dsyrk (CblasColMajor, CblasLower, CblasNoTrans, size, count, 1, s->block, size, from > 0,
                 s->system, size);
  }
  for (size_t k = 0; k < size; k++)
    s->system[k * size + k] = s->system[k * size + k] * DIAGONAL_FACTOR + (k + 1 < size);
  return LAPACKE_dpotrf_work (LAPACK_COL_MAJOR, 'L', size, s->system, size) == 0;
}

/* Row @i's part of the Newton step towards products of @target, if its margin changes by
 * @margin_step. The step that it replaces supplies the second-order terms. */
static Point
row_step (const Solver *s, size_t i, double target, double margin_step)
{
  const Point *p = &s->points[i], *last = &s->steps[i];
  double slack = (target - last->alpha * last->slack) / p->alpha - p->slack;
  double loss = (target - last->room * last->loss) / p->room - p->loss;
  double alpha = compliance (p) * (slack - loss - margin_step);

  return (Point){ alpha, -alpha, slack - alpha * p->slack / p->alpha,
                  loss + alpha * p->loss / p->room };
}

static void
find_direction (const Solver *s, double target)
{
  size_t size = s->size, rows = s->rows.count;

  for (size_t k = 0; k < size; k++)
    s->plane_step[k] = k + 1 < size ? -s->plane[k] : 0;
  for (size_t i = 0; i < rows; i++)
    s->per_row[i] = s->points[i].alpha + row_step (s, i, target, 0).alpha;
  cblas_dgemv (CblasRowMajor, CblasTrans, rows, size, 1, s->z, size, s->per_row, 1, 1,
               s->plane_step, 1);
  LAPACKE_dpotrs_work (LAPACK_COL_MAJOR, 'L', size, 1, s->system, size, s->plane_step, size);
  cblas_dgemv (CblasRowMajor, CblasNoTrans, rows, size, 1, s->z, size, s->plane_step, 1, 0,
               s->per_row, 1);
  for (size_t i = 0; i < rows; i++)
    s->steps[i] = row_step (s, i, target, s->per_row[i]);
}

/* The share of the step, up to 1, that keeps every point positive. */
static double
step_length (const Solver *s)
{
  double fastest = STEP_SHARE;

  for (size_t i = 0; i < s->rows.count; i++) {
    const Point *p = &s->points[i], *step = &s->steps[i];
    double bounds = MIN (step->alpha / p->alpha, step->room / p->room);
    double margins = MIN (step->slack / p->slack, step->loss / p->loss);

    fastest = MAX (fastest, -MIN (bounds, margins));
  }
  return STEP_SHARE / fastest;
}

static Point
moved (const Solver *s, size_t i, double length)
{
  const Point *p = &s->points[i], *step = &s->steps[i];

  return (Point){ p->alpha + length * step->alpha, p->room + length * step->room,
                  p->slack + length * step->slack, p->loss + length * step->loss };
}

static double
gap_after (const Solver *s, double length)
{
  double gap = 0;

  for (size_t i = 0; i < s->rows.count; i++) {
    Point p = moved (s, i, length);

    gap += p.alpha * p.slack + p.room * p.loss;
  }
  return gap;
}

static double
cost_of (const Solver *s, size_t i)
{
  return s->problem->cost * s->problem->weights[s->rows.index[i]];
}

static double
objective (const Solver *s)
{
  double sum = cblas_ddot (s->size - 1, s->plane, 1, s->plane, 1) / 2;

  for (size_t i = 0; i < s->rows.count; i++)
    sum += cost_of (s, i) * s->points[i].loss;
  return sum;
}

/* Returns the share of the Newton step that it took: 0 where rounding allows no more. */
static double
take_step (const Solver *s)
{
  double gap, length;

  memset (s->steps, 0, s->rows.count * sizeof (Point));
  if (!factor_system (s))
    return 0;
  gap = gap_after (s, 0);
  find_direction (s, 0);
  find_direction (s, pow (gap_after (s, step_length (s)) / gap, 3) * gap / (2.0 * s->rows.count));
  length = step_length (s);
  if (!isfinite (gap_after (s, length)))
    return 0;
  cblas_daxpy (s->size, length, s->plane_step, 1, s->plane, 1);
  for (size_t i = 0; i < s->rows.count; i++)
    s->points[i] = moved (s, i, length);
  return length;
}

static double *
solve_all (const MtProblem *problem, MtRows rows, guint32 first, double tolerance)
{
  size_t size = problem->training->x->cols + 1;
  g_autofree double *plane_step = g_new (double, size);
  g_autofree double *system = mt_alloc0 (size * size, sizeof (double));
  g_autofree double *block = mt_alloc (BLOCK_ROWS * size, sizeof (double));
  g_autofree Point *points = g_new (Point, rows.count), *steps = g_new (Point, rows.count);
  g_autofree double *z = mt_alloc (rows.count, size * sizeof (double));
  g_autofree double *per_row = g_new (double, rows.count);
  Solver s = { problem, rows,    first,  size, g_new0 (double, size), plane_step, points, steps,
               z,       per_row, system, block };
  /* Only the first equation is unmet at the start, and each step meets its share of the rest. */
  double unmet = 1, length = 1;

  for (size_t i = 0; i < rows.count; i++) {
    points[i] = (Point){ cost_of (&s, i) / 2, cost_of (&s, i) / 2, 1, 2 };
    load_row (&s, i, z + i * size);
  }
  for (int step = 0; step < MOST_STEPS && length > 0; step++) {
    length = take_step (&s);
    unmet *= 1 - length;
    if (unmet < tolerance && gap_after (&s, 0) < tolerance * objective (&s))
      break;
  }
  return s.plane;
}

/* Admits the rows near @plane's margin or past it, and counts the newcomers that are past it. */
static size_t
admit_near (const Solver *all, const double *plane, gboolean *inside)
{
  g_autofree double *z = g_new (double, all->size);
  size_t violators = 0;

  for (size_t i = 0; i < all->rows.count; i++)
    if (!inside[i]) {
      load_row (all, i, z);

      double margin = cblas_ddot (all->size, z, 1, plane, 1);

      inside[i] = margin < NEAR;
      violators += margin < 1;
    }
  return violators;
}

/* Rows clear of the margin have no say. So it solves for a sample, and adds rows until none that is
 * left out would change the plane. */
double *
mt_interior_solve (const MtProblem *problem, MtRows rows, guint32 first, double tolerance)
{
  const Solver all = { problem, rows, first, problem->training->x->cols + 1 };
  size_t stride = rows.count / (2 * MAX (FIRST_ROWS_A_CLASS, 4 * all.size)), seen[2] = { 0 };
  g_autofree gboolean *inside = g_new (gboolean, rows.count);
  g_autofree guint32 *index = g_new (guint32, rows.count);

  for (size_t i = 0; i < rows.count; i++)
    inside[i] =
        stride < 4 || seen[problem->training->labels[rows.index[i]] == first]++ % stride == 0;
  for (double aim = MAX (tolerance, ROUGH);;) {
    MtRows part = { 0, index };

    for (size_t i = 0; i < rows.count; i++)
      if (inside[i])
        index[part.count++] = rows.index[i];
    if (2 * part.count > rows.count)
      return solve_all (problem, rows, first, tolerance);

    double *plane = solve_all (problem, part, first, aim);
    size_t violators = admit_near (&all, plane, inside);

    if (!violators && aim == tolerance)
      return plane;
    g_free (plane);
    aim = violators < part.count / 50 ? tolerance : aim;
  }
}
