/* What `microtome compare` prints: variants against data sets, ranked and tested. */
#include "evaluate/significance.h"
#include "report/files.h"
#include "report/stored.h"
#include "report/table.h"
#include "report/words.h"
#include <math.h>

enum { MOST_NAMES = 12 };

typedef struct {
  const char *name;
  double *scores; /* for each data set */
  double mean_rank, mean_score, adjusted_p;
} Row;

typedef struct {
  const char *const *folders;
  GPtrArray *sets;     /* MtStored */
  GArray *rows;        /* Row: the variants that every set has a score for */
  GPtrArray *left_out; /* the names of the others */
  MtTest friedman;
} Across;

static Row *
row_at (const Across *across, size_t i)
{
  return &g_array_index (across->rows, Row, i);
}

static void
clear_row (void *row)
{
  g_free (((Row *) row)->scores);
}

static gboolean
read_sets (Across *across, GError **error)
{
  for (const char *const *folder = across->folders; *folder; folder++) {
    MtStored *set = mt_stored_read (*folder, error);

    if (!set)
      return FALSE;
    g_ptr_array_add (across->sets, set);
    const MtStored *first = across->sets->pdata[0];

    if (!g_str_equal (set->metric, first->metric))
      return mt_refuse (error,
                        "%s is ranked by %s, but %s by %s; run both with one evaluate.metric",
                        across->folders[0], first->metric, *folder, set->metric);
  }
  return across->sets->len > 1 ||
         mt_refuse (error, "compare needs the results of at least two data sets; the variants of "
                           "one are compared in its own report.html");
}

static void
add_row (Across *across, const char *name)
{
  Row row = { name, g_new (double, across->sets->len), .adjusted_p = NAN };

  for (guint s = 0; s < across->sets->len; s++)
    row.scores[s] = mt_stored_score (across->sets->pdata[s], name);
  MtSpread spread = mt_spread (row.scores, across->sets->len);

  row.mean_score = spread.mean;
  if (spread.count == across->sets->len) {
    g_array_append_val (across->rows, row);
  } else {
    g_ptr_array_add (across->left_out, (char *) name);
    clear_row (&row);
  }
}

static gboolean
find_shared_variants (Across *across, GError **error)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint s = 0; s < across->sets->len; s++) {
    const GArray *variants = ((MtStored *) across->sets->pdata[s])->variants;

    for (guint v = 0; v < variants->len; v++)
      if (g_hash_table_add (seen, g_array_index (variants, MtStoredVariant, v).name))
        add_row (across, g_array_index (variants, MtStoredVariant, v).name);
  }
  return across->rows->len > 0 ||
         mt_refuse (error, "no variant has a score in all of these results; variants are matched "
                           "by name, so run the same pipeline file on each data set");
}

static int
compare_rows (const void *first, const void *second)
{
  const Row *a = first, *b = second;

  if (a->mean_rank != b->mean_rank)
    return a->mean_rank < b->mean_rank ? -1 : 1;
  return (a->mean_score < b->mean_score) - (a->mean_score > b->mean_score);
}

static void
rank_rows (Across *across)
{
  size_t sets = across->sets->len, count = across->rows->len;
  g_autofree double *ranks = g_new (double, sets *count), *scores = g_new (double, count);

  for (size_t s = 0; s < sets; s++) {
    for (size_t v = 0; v < count; v++)
      scores[v] = row_at (across, v)->scores[s];
    mt_ranks (scores, count, ranks + s * count);
    for (size_t v = 0; v < count; v++)
      row_at (across, v)->mean_rank += ranks[s * count + v];
  }
  for (size_t v = 0; v < count; v++)
    row_at (across, v)->mean_rank /= (double) sets;
  across->friedman = mt_friedman_test (ranks, sets, count);
  g_array_sort (across->rows, compare_rows);
}

/* The best was picked, so the family is every pair. Its own pairs come first. */
static void
test_pairs (Across *across)
{
  size_t sets = across->sets->len, count = across->rows->len, pairs = 0;
  g_autofree double *p = g_new0 (double, count *count), *differences = g_new (double, sets);

  for (size_t a = 0; a < count; a++)
    for (size_t b = a + 1; b < count; b++) {
      for (size_t s = 0; s < sets; s++)
        differences[s] = row_at (across, a)->scores[s] - row_at (across, b)->scores[s];
      p[pairs++] = mt_wilcoxon_test (differences, sets).p;
    }
  mt_holm (p, pairs);
  for (size_t v = 1; v < count; v++)
    row_at (across, v)->adjusted_p = p[v - 1];
}

static gboolean
is_worse (const Across *across, const Row *row)
{
  return across->friedman.p < MT_SIGNIFICANCE && row->adjusted_p < MT_SIGNIFICANCE;
}

static void
append_table (GString *text, const Across *across)
{
  const char *key = ((MtStored *) across->sets->pdata[0])->metric;
  MtMetric shown_as = g_str_equal (key, mt_metric_key (MT_AUC)) ? MT_AUC : MT_ACCURACY;
  g_autoptr (MtTable) table = mt_table_new ();
  g_autofree char *title =
      g_strdup_printf ("%s on %u data sets, by %s.", mt_counted (across->rows->len, "variant").text,
                       across->sets->len, key);

  mt_table_column (table, "variant", MT_LEFT);
  for (guint s = 0; s < across->sets->len; s++)
    mt_table_column (table, across->folders[s], MT_RIGHT);
  mt_table_column (table, "mean rank", MT_RIGHT);
  mt_table_column (table, "p", MT_RIGHT);
  for (guint v = 0; v < across->rows->len; v++) {
    const Row *row = row_at (across, v);

    mt_table_cell (table, row->name);
    for (guint s = 0; s < across->sets->len; s++)
      mt_table_cell (table, mt_score_word (shown_as, row->scores[s]).text);
    mt_table_cell (table, mt_word ("%.2f", row->mean_rank).text);
    mt_table_cell (table, mt_p_value (row->adjusted_p).text);
  }
  mt_append_wrapped (text, title);
  g_string_append_c (text, '\n');
  mt_table_append_text (table, text);
  g_string_append_c (text, '\n');
}

static void
append_cautions (GString *text, const Across *across)
{
  g_autoptr (GString) line = g_string_new (NULL);

  if (across->left_out->len) {
    g_string_assign (line, "Left out, for lack of a score on every data set: ");
    mt_append_list (line, across->left_out, "and", MOST_NAMES);
    mt_append_wrapped (text, g_string_append_c (line, '.')->str);
  }
  for (guint b = 1; b < across->sets->len; b++)
    for (guint a = 0; a < b; a++)
      if (g_str_equal (((MtStored *) across->sets->pdata[a])->digest,
                       ((MtStored *) across->sets->pdata[b])->digest)) {
        g_string_printf (line,
                         "%s has the same data as %s. The tests assume independent data sets, so "
                         "their p-values are too small.",
                         across->folders[b], across->folders[a]);
        mt_append_wrapped (text, line->str);
        break;
      }
}

static void
append_verdict (GString *text, const Across *across)
{
  size_t count = across->rows->len;
  g_autoptr (GString) line = g_string_new (NULL);
  g_autoptr (GPtrArray) tied = g_ptr_array_new ();

  /* Winning on all of n sets has a p of 2 / 2^n. */
  double needed = floor (log2 ((double) (count * (count - 1)) / MT_SIGNIFICANCE)) + 1;

  g_string_printf (line,
                   "Friedman test: chi-square %.2f with %s of freedom, p %s%s. The table's p is "
                   "from Wilcoxon's signed-rank test against the first variant, with Holm's "
                   "correction over all pairs.",
                   across->friedman.statistic, mt_counted (count - 1, "degree").text,
                   across->friedman.p < 0.001 ? "" : "= ", mt_p_value (across->friedman.p).text);
  if (across->sets->len < needed)
    g_string_append_printf (line, " With %zu variants, it takes %.0f data sets to tell two apart.",
                            count, needed);
  mt_append_wrapped (text, line->str);

  for (size_t v = 1; v < count; v++)
    if (!is_worse (across, row_at (across, v)))
      g_ptr_array_add (tied, (char *) row_at (across, v)->name);
  g_string_printf (line, "Best mean rank: %s. %s", row_at (across, 0)->name,
                   tied->len ? "Cannot be told apart from it: "
                             : "Every other variant is significantly worse");
  mt_append_list (line, tied, "and", MOST_NAMES);
  mt_append_wrapped (text, g_string_append_c (line, '.')->str);
}

gboolean
mt_describe_across (GString *text, const char *const *folders, GError **error)
{
  g_autoptr (GPtrArray) sets = g_ptr_array_new_with_free_func ((GDestroyNotify) mt_stored_free);
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (Row));
  g_autoptr (GPtrArray) left_out = g_ptr_array_new ();
  Across across = { folders, sets, rows, left_out };

  g_array_set_clear_func (rows, clear_row);
  if (!read_sets (&across, error) || !find_shared_variants (&across, error))
    return FALSE;
  rank_rows (&across);
  test_pairs (&across);
  append_table (text, &across);
  append_cautions (text, &across);
  if (rows->len > 1)
    append_verdict (text, &across);
  return TRUE;
}
