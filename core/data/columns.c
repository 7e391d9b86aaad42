#include "data/columns.h"

/* With fewer rows, a measurement could rise throughout, or fill a range, by chance. */
enum { FEWEST_TO_COUNT = 3, FEWEST_FOR_ORDER = 12 };

static gboolean
matches (const char *pattern, const char *name)
{
  g_autofree char *composed = g_utf8_normalize (pattern, -1, G_NORMALIZE_NFC);
  g_autofree char *folded_pattern = g_utf8_casefold (composed, -1);
  g_autofree char *folded_name = g_utf8_casefold (name, -1);

  return g_pattern_match_simple (folded_pattern, folded_name);
}

gboolean
mt_column_matches (const MtSheet *sheet, guint column, const char *pattern)
{
  return matches (pattern, sheet->names[column]) || matches (pattern, sheet->leaves[column]);
}

/* Compiles @pattern into *@regex at the first call. */
static gboolean
search (GRegex **regex, const char *pattern, const char *name)
{
  if (g_once_init_enter (regex))
    g_once_init_leave (regex, g_regex_new (pattern, G_REGEX_CASELESS, 0, NULL));
  return g_regex_match (*regex, name, 0, NULL);
}

gboolean
mt_name_suggests_group (const char *name)
{
  static GRegex *regex;

  return search (
      &regex,
      "^(.*metadata_)?(group|patient|subject|participant|donor|case|animal|mouse|"
      "specimen|biopsy|slide|plate|well|batch)s?[-_. ]?(id|no|nr|num|number|name|code|#)?\\.?$",
      name);
}

gboolean
mt_name_is_metadata (const char *name, gboolean whole_numbers)
{
  static GRegex *always, *if_whole;

  if (mt_name_suggests_group (name) ||
      search (&always,
              "^(|id|label|fold|unnamed: \\d+|group_(index|length))$|"
              "(^|_)(metadata|diagnostics|filename|pathname|url|md5digest|executiontime|"
              "moduleerror)_|(image|object|table)_?number",
              name))
    return TRUE;
  return whole_numbers &&
         search (&if_whole,
                 "^(index|idx|row|no\\.?|nr|#|folds|labels|slice|frame|sample|image|file|name)$|"
                 "^id[-_. ]|[-_. ]id$|(?-i:[a-z]I[Dd]$)|(^|_)parent_|"
                 "^(sample|image|object|cell|row|roi|file)[-_. ]?(id|no|nr|number|index)$",
                 name);
}

static gboolean
fills_range (const MtMatrix *values, guint column, float lowest)
{
  g_autofree guint8 *seen = g_malloc0 (values->rows);

  for (size_t i = 0; i < values->rows; i++) {
    double place = (double) values->row[i][column] - lowest;

    if (place >= (double) values->rows || seen[(size_t) place]++)
      return FALSE;
  }
  return TRUE;
}

/* Also after rows were deleted, which leaves it rising, or sorted, which leaves it a permutation.
 */
gboolean
mt_column_counts_rows (const MtMatrix *values, guint column)
{
  size_t steps = values->rows - 1, ones = 0, rises = 0;
  float lowest = values->row[0][column];

  for (size_t i = 1; i < values->rows; i++) {
    float step = values->row[i][column] - values->row[i - 1][column];

    if (step == 0)
      return FALSE;
    ones += step == 1;
    rises += step > 0;
    lowest = MIN (lowest, values->row[i][column]);
  }
  if (values->rows < FEWEST_FOR_ORDER)
    return values->rows >= FEWEST_TO_COUNT && ones == steps;
  return rises == steps || fills_range (values, column, lowest);
}
