/* The features of a table: which columns they are, and their values. */
#include "base/text.h"
#include "data/columns.h"
#include "data/listing.h"
#include "data/number.h"
#include "data/source.h"
#include <math.h>

enum { BLOCK_ROWS = 64 };

typedef struct {
  guint count[MT_CELL_KINDS];
  gboolean fractions;
  gboolean ignored, named; /* by data.ignore and data.features */
} Column;

typedef struct {
  MtSource *source;
  const MtSheet *sheet;
  MtMatrix *values; /* of every cell */
  guint8 *kinds;    /* its MtCellKind, row by row */
  Column *columns;
  GArray *features; /* guint: columns */
} Table;

static void
parse_block (size_t block, void *data)
{
  const Table *table = data;
  size_t width = table->sheet->width, end = MIN ((block + 1) * BLOCK_ROWS, table->values->rows);

  for (size_t i = block * BLOCK_ROWS; i < end; i++) {
    const char *cell = mt_sheet_row (table->sheet, i)->cells;

    for (size_t j = 0; j < width; j++, cell = mt_next_cell (cell))
      table->kinds[i * width + j] = mt_cell_parse (cell, &table->values->row[i][j]);
  }
}

static void
tally (Table *table)
{
  size_t width = table->sheet->width;

  for (size_t i = 0; i < table->values->rows; i++)
    for (size_t j = 0; j < width; j++) {
      Column *column = &table->columns[j];
      float value = table->values->row[i][j];

      column->count[table->kinds[i * width + j]]++;
      if (!column->fractions)
        column->fractions = fabsf (value - truncf (value)) > 0;
    }
}

/* A mistyped name would leave a leaking column in, so it stops the run. */
static gboolean
mark_columns (Table *table, gboolean ignore, GError **error)
{
  const MtSheet *sheet = table->sheet;
  const MtList *patterns = ignore ? &table->source->spec->ignore : &table->source->spec->features;
  const char *setting = ignore ? "data.ignore" : "data.features";

  for (size_t p = 0; p < patterns->count; p++) {
    const char *pattern = patterns->texts[p];
    gboolean found = FALSE;

    for (guint j = 0; j < sheet->width; j++)
      if (mt_column_matches (sheet, j, pattern))
        found = *(ignore ? &table->columns[j].ignored : &table->columns[j].named) = TRUE;
    if (!found && strpbrk (pattern, "*?"))
      mt_listing_add (table->source->notes, "%s: '%s' matches no column", setting, pattern);
    else if (!found) {
      g_autofree char *hint = mt_suggest (pattern, (const char *const *) sheet->names);

      return mt_refuse (error, "%s has no column '%s', which %s names; %s", sheet->path, pattern,
                        setting, hint);
    }
  }
  return TRUE;
}

typedef enum { FEATURE, IGNORED, EMPTY, TEXT, METADATA, COUNTER, VERDICTS } Verdict;

static Verdict
judge (const Table *table, guint j)
{
  const Column *column = &table->columns[j];
  size_t present = table->values->rows - column->count[MT_CELL_MISSING];
  size_t texts = column->count[MT_CELL_TEXT];
  size_t unread = texts + column->count[MT_CELL_DRESSED] + column->count[MT_CELL_HUGE];

  if (column->ignored && !column->named)
    return IGNORED;
  if (!present)
    return EMPTY;
  if (column->named)
    return FEATURE;
  if (mt_name_is_metadata (table->sheet->names[j], !column->fractions) ||
      (*table->sheet->leaves[j] &&
       mt_name_is_metadata (table->sheet->leaves[j], !column->fractions)))
    return METADATA;
  if (2 * texts > present)
    return TEXT;
  if (!column->fractions && !unread && present == table->values->rows &&
      mt_column_counts_rows (table->values, j))
    return COUNTER;
  return FEATURE;
}

static gboolean
choose_features (Table *table, const MtRoles *roles, GError **error)
{
  static const char *const headings[VERDICTS] = {
    [IGNORED] = "columns left out by data.ignore",
    [EMPTY] = "columns left out because they hold no value",
    [TEXT] = "columns left out because they hold text",
    [METADATA] = "columns left out as identifiers or metadata, unless data.features names them",
    [COUNTER] = "columns left out because they count rows, unless data.features names them",
  };
  const MtSheet *sheet = table->sheet;
  g_autoptr (GPtrArray) notes = mt_listing_new ();
  GPtrArray *lists[VERDICTS];

  if (!mark_columns (table, TRUE, error) || !mark_columns (table, FALSE, error))
    return FALSE;
  for (Verdict v = IGNORED; v < VERDICTS; v++)
    lists[v] = mt_listing_new ();
  for (guint j = 0; j < sheet->width; j++) {
    if (mt_has_role (roles, (int) j))
      continue;

    Verdict verdict = judge (table, j);

    if (verdict == FEATURE)
      g_array_append_val (table->features, j);
    else if (*sheet->names[j])
      mt_listing_add (lists[verdict], "%s", sheet->names[j]);
    else if (verdict != EMPTY)
      mt_listing_add (lists[verdict], "the unnamed column %u", j + 1);
  }
  for (Verdict v = IGNORED; v < VERDICTS; v++) {
    mt_listing_note (lists[v], notes, "%s", headings[v]);
    g_ptr_array_unref (lists[v]);
  }
  if (table->features->len) {
    g_ptr_array_extend_and_steal (table->source->notes, g_steal_pointer (&notes));
    return TRUE;
  }
  mt_listing_add (notes, "for a list of images, name their column with data.image");
  return mt_listing_check (notes, error, "%s has no column of features", sheet->path);
}

static gboolean
match_features (Table *table, GError **error)
{
  const MtSheet *sheet = table->sheet;
  g_autoptr (GHashTable) places = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) absent = mt_listing_new ();

  for (guint j = 0; j < sheet->width; j++)
    g_hash_table_insert (places, sheet->names[j], GINT_TO_POINTER (j + 1));
  for (const char *const *name = table->source->training_columns; *name; name++) {
    int column = GPOINTER_TO_INT (g_hash_table_lookup (places, *name)) - 1;

    if (column < 0)
      column = mt_sheet_find (sheet, *name);
    if (column < 0)
      mt_listing_add (absent, "%s", *name);
    else
      g_array_append_val (table->features, column);
  }
  return mt_listing_check (absent, error, "%s lacks features of the training table; add them%s",
                           sheet->path,
                           table->source->for_model ? "" : ", or name them in data.ignore");
}

static guint
feature (const Table *table, size_t index)
{
  return g_array_index (table->features, guint, index);
}

/* Adds the first cell of each feature whose kind is among the bits of @kinds. */
static void
list_cells (const Table *table, guint kinds, guint most, GPtrArray *list)
{
  const MtSheet *sheet = table->sheet;

  for (guint f = 0; f < table->features->len && most; f++) {
    guint j = feature (table, f);

    for (size_t i = 0; i < sheet->rows->len; i++)
      if (kinds & 1U << table->kinds[i * sheet->width + j]) {
        mt_listing_add (list, "line %u, column '%s': '%s'", mt_sheet_row (sheet, i)->line,
                        sheet->names[j], mt_sheet_cell (sheet, i, j));
        most--;
        break;
      }
  }
}

static gboolean
check_numbers (const Table *table, GError **error)
{
  enum {
    POINT = 1 << MT_CELL_POINT | 1 << MT_CELL_POINT_UNSURE,
    COMMA = 1 << MT_CELL_COMMA | 1 << MT_CELL_COMMA_UNSURE,
    SURE = 1 << MT_CELL_POINT | 1 << MT_CELL_COMMA | 1 << MT_CELL_LONG,
    UNREAD = 1 << MT_CELL_TEXT | 1 << MT_CELL_DRESSED | 1 << MT_CELL_HUGE,
  };
  g_autoptr (GPtrArray) cells = mt_listing_new ();
  /* Spreadsheets separate cells with semicolons where the decimal mark is a comma. */
  guint foreign = table->sheet->delimiter == ';' ? POINT : COMMA;
  guint seen = table->source->cell_kinds;
  const char *fault = NULL;

  for (guint f = 0; f < table->features->len; f++)
    for (guint kind = 0; kind < MT_CELL_KINDS; kind++)
      seen |= (guint) (table->columns[feature (table, f)].count[kind] > 0) << kind;
  table->source->cell_kinds = seen;
  if (seen & UNREAD) {
    fault = "features must be plain numbers below 3.4e38, without thousands separators, units or "
            "brackets; "
            "mend or empty these cells, or name their columns in data.ignore";
    list_cells (table, UNREAD, G_MAXUINT, cells);
  } else if ((seen & POINT) && (seen & COMMA)) {
    fault = "numbers have both points and commas; use one decimal mark and no thousands separator";
    list_cells (table, POINT, 1, cells);
    list_cells (table, COMMA, 1, cells);
  } else if ((seen & foreign) && !(seen & SURE)) {
    fault = "it is ambiguous whether numbers have decimals or thousands separators; save the table "
            "with commas between cells, decimal points and no thousands separators";
    list_cells (table, foreign, 1, cells);
  }
  return !fault || mt_listing_check (cells, error, "%s: %s", table->sheet->path, fault);
}

static void
keep_features (const Table *table)
{
  MtSource *source = table->source;
  guint count = table->features->len;

  source->columns = g_new0 (char *, count + 1);
  for (guint f = 0; f < count; f++)
    source->columns[f] = g_strdup (table->sheet->names[feature (table, f)]);
  source->table = mt_matrix_new (table->values->rows, count);
  for (size_t i = 0; i < table->values->rows; i++)
    for (guint f = 0; f < count; f++)
      source->table->row[i][f] = table->values->row[i][feature (table, f)];
}

gboolean
mt_table_read (MtSource *source, const MtSheet *sheet, const MtRoles *roles, GError **error)
{
  size_t rows = sheet->rows->len;
  g_autoptr (MtMatrix) values = mt_matrix_new (rows, sheet->width);
  g_autofree guint8 *kinds = mt_alloc (rows, sheet->width);
  g_autofree Column *columns = g_new0 (Column, sheet->width);
  g_autoptr (GArray) features = g_array_new (FALSE, FALSE, sizeof (guint));
  Table table = { source, sheet, values, kinds, columns, features };

  mt_parallel_for ((rows + BLOCK_ROWS - 1) / BLOCK_ROWS, parse_block, &table);
  tally (&table);
  if (!(source->outside ? match_features (&table, error)
                        : choose_features (&table, roles, error)) ||
      !check_numbers (&table, error))
    return FALSE;
  keep_features (&table);
  return TRUE;
}
