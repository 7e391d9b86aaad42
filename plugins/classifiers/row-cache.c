#include "classifiers/row-cache.h"

/* The values may take this many bytes, and the packed rows as many again. */
enum { MOST_BYTES = 128 << 20, LEAST_COLS = 256, PANEL_ROWS = 1024 };

struct MtRowCache {
  const MtProblem *problem;
  MtRows rows;
  float **values;           /* for each place; NULL unless it is held */
  size_t room;              /* for more rows */
  MtKernelColumns **panels; /* the first rows, packed once they are needed */
  size_t n_panels;
};

MtRowCache *
mt_row_cache_new (const MtProblem *problem, MtRows rows)
{
  gboolean pays = !problem->gram && problem->function.type != MT_LINEAR &&
                  problem->training->x->cols >= LEAST_COLS;
  MtRowCache cache = { problem, rows, g_new0 (float *, rows.count),
                       pays ? MOST_BYTES / sizeof (float) / MAX (rows.count, 1) : 0 };

  const MtMatrix *x = problem->training->x;
  size_t row_bytes =
      x->cols * (mt_gram_precision (x) == MT_NARROW ? sizeof (gint16) : sizeof (float));

  cache.n_panels = MOST_BYTES / PANEL_ROWS / row_bytes;
  cache.panels = g_new0 (MtKernelColumns *, rows.count / PANEL_ROWS + 1);
  return g_memdup2 (&cache, sizeof cache);
}

void
mt_row_cache_free (MtRowCache *cache)
{
  for (size_t i = 0; i < cache->rows.count; i++)
    g_free (cache->values[i]);
  for (size_t i = 0; i <= cache->rows.count / PANEL_ROWS; i++)
    mt_kernel_columns_free (cache->panels[i]);
  g_free ((void *) cache->panels);
  g_free ((void *) cache->values);
  g_free (cache);
}

typedef struct {
  const MtRowCache *cache;
  MtRows fresh;   /* training rows */
  float **values; /* of each */
} Filling;

static void
fill_panel (size_t panel, void *data)
{
  const Filling *job = data;
  size_t first = panel * PANEL_ROWS;
  MtRows part = { MIN (PANEL_ROWS, job->cache->rows.count - first),
                  job->cache->rows.index + first };
  MtKernelColumns **columns = &job->cache->panels[panel];
  g_autofree float **out = g_new (float *, job->fresh.count);

  for (size_t i = 0; i < job->fresh.count; i++)
    out[i] = job->values[i] + first;
  if (!*columns)
    *columns = mt_kernel_columns_new (job->cache->problem, part);
  mt_kernel_against (*columns, job->fresh, &(MtMatrix){ job->fresh.count, part.count, out });
  if (panel >= job->cache->n_panels)
    g_clear_pointer (columns, mt_kernel_columns_free);
}

/* NULL if it is full of rows that are in use. The search for an idle one goes on from *@idle. */
static float *
find_room (MtRowCache *cache, const gboolean *wanted, const double *coef, size_t *idle)
{
  for (; *idle < cache->rows.count; ++*idle)
    if (cache->values[*idle] && coef[*idle] == 0 && !wanted[*idle])
      return g_steal_pointer (&cache->values[*idle]);
  if (!cache->room)
    return NULL;
  cache->room--;
  return mt_alloc (mt_padded (cache->rows.count), sizeof (float));
}

void
mt_row_cache_fill (MtRowCache *cache, MtRows wanted, const double *coef)
{
  g_autofree gboolean *is_wanted = g_new0 (gboolean, cache->rows.count);
  g_autofree guint32 *fresh = g_new (guint32, wanted.count);
  g_autofree float **values = g_new (float *, wanted.count);
  size_t count = 0, idle = 0;

  for (size_t i = 0; i < wanted.count; i++)
    is_wanted[wanted.index[i]] = TRUE;
  for (size_t i = 0; i < wanted.count; i++) {
    guint32 place = wanted.index[i];

    if (cache->values[place])
      continue;
    values[count] = cache->values[place] = find_room (cache, is_wanted, coef, &idle);
    fresh[count] = cache->rows.index[place];
    count += values[count] != NULL;
  }
  if (count)
    mt_parallel_for ((cache->rows.count + PANEL_ROWS - 1) / PANEL_ROWS, fill_panel,
                     &(Filling){ cache, { count, fresh }, values });
}

double *
mt_row_cache_sums (const MtRowCache *cache, MtRows from, const double *coef, MtRows to)
{
  g_autofree double *of_held = mt_alloc0 (mt_padded (cache->rows.count), sizeof (double));
  g_autofree guint32 *missing = g_new (guint32, from.count), *targets = g_new (guint32, to.count);
  g_autofree double *missing_coef = g_new (double, from.count);
  double *sums = mt_alloc0 (mt_padded (to.count), sizeof (double));
  size_t n_missing = 0;

  for (size_t i = 0; i < from.count; i++) {
    const float *held = cache->values[from.index[i]];

    if (held) {
      MT_CALL (mt_add_scaled) (of_held, coef[i], held, cache->rows.count);
      continue;
    }
    missing[n_missing] = cache->rows.index[from.index[i]];
    missing_coef[n_missing++] = coef[i];
  }
  for (size_t j = 0; j < to.count; j++)
    targets[j] = cache->rows.index[to.index[j]];
  mt_kernel_sums (cache->problem, (MtRows){ n_missing, missing }, missing_coef,
                  (MtRows){ to.count, targets }, sums);
  for (size_t j = 0; j < to.count; j++)
    sums[j] += of_held[to.index[j]];
  return sums;
}
