#include "data/sheet.h"
#include "data/csv.h"
#include "data/listing.h"
#include "data/text-file.h"
#include <csv.h>

/* The rows in which the delimiter and the header are looked for. */
enum { HEAD_ROWS = 40 };

struct MtSheetFile {
  MtTextFile *text;
  guint next_line;
  guint header_cells, first_row_cells;
};

typedef struct {
  char *out; /* where cells go; NULL to count them only */
  MtRow row;
  GArray *rows;
} Splitter;

static void
on_cell (void *text, size_t length, void *data)
{
  Splitter *splitter = data;

  splitter->row.count++;
  if (length) {
    splitter->row.filled++;
    splitter->row.extent = splitter->row.count;
  }
  if (splitter->out) {
    if (length)
      memcpy (splitter->out, text, length);
    splitter->out[length] = '\0';
    splitter->out += length + 1;
  }
}

static void
on_row (int terminator, void *data)
{
  Splitter *splitter = data;

  if (splitter->row.filled)
    g_array_append_val (splitter->rows, splitter->row);
  splitter->row = (MtRow){ splitter->out };
}

static int
is_space (unsigned char c)
{
  return c == ' ';
}

/* With @out, which may be @text since cells never outgrow their source, splits all of it. Without,
 * measures the first rows. Counts on from *@line, and returns the line of a row with a stray
 * quote, or 0. */
static guint
split (const char *text, char delimiter, char *out, GArray *rows, guint *line)
{
  Splitter splitter = { out, { out }, rows };
  struct csv_parser parser;
  gboolean sound = TRUE;

  csv_init (&parser, CSV_REPALL_NL | (out ? CSV_STRICT | CSV_STRICT_FINI : 0));
  csv_set_delim (&parser, delimiter);
  csv_set_blk_size (&parser, 1 << 16);
  if (delimiter == '\t')
    csv_set_space_func (&parser, is_space);
  for (; sound && *text && (out || rows->len < HEAD_ROWS); ++*line) {
    size_t length = strcspn (text, "\r\n");

    length += text[length] == '\r';
    length += text[length] == '\n';
    if (!splitter.row.line)
      splitter.row.line = *line;
    sound = csv_parse (&parser, text, length, on_cell, on_row, &splitter) == length;
    text += length;
  }
  sound = sound && csv_fini (&parser, on_cell, on_row, &splitter) == 0;
  csv_free (&parser);
  return sound ? 0 : splitter.row.line;
}

/* The one that gives the most rows of one width. Commas come last, as they may be decimal. */
static char
find_delimiter (const char *text)
{
  char best = ',';
  guint most = 1;

  for (const char *delimiter = "\t;,"; *delimiter; delimiter++) {
    g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (MtRow));

    split (text, *delimiter, NULL, rows, &(guint){ 1 });
    for (guint i = 0; i < rows->len; i++) {
      guint width = g_array_index (rows, MtRow, i).count, alike = 0;

      for (guint j = i; j < rows->len; j++)
        alike += width > 1 && g_array_index (rows, MtRow, j).count == width;
      if (alike > most) {
        most = alike;
        best = *delimiter;
      }
    }
  }
  return best;
}

/* Excel's first line `sep=;`. Returns the text after it. */
static char *
take_stated_delimiter (MtSheet *sheet, char *text)
{
  const char *start = text + (*text == '"');

  if (g_ascii_strncasecmp (start, "sep=", 4) != 0 || !start[4] || !strchr (",;\t|", start[4]))
    return text;
  sheet->delimiter = start[4];
  return text + strcspn (text, "\r\n");
}

/* Text that was pasted from a page or a letter brings these along, unseen. */
static gboolean
is_blank (const char *at)
{
  gunichar c = g_utf8_get_char (at);

  return g_unichar_isspace (c) || c == 0x200b || c == 0xfeff;
}

static char *
trim (const char *text)
{
  const char *end = text + strlen (text);

  while (is_blank (text))
    text = g_utf8_next_char (text);
  while (end > text && is_blank (g_utf8_prev_char (end)))
    end = g_utf8_prev_char (end);
  return g_strndup (text, end - text);
}

/* An accent can be one character or two, by the program that saved it. */
static char *
spell_name (const char *text)
{
  g_autofree char *name = trim (text);

  return g_str_is_ascii (name) ? g_steal_pointer (&name)
                               : g_utf8_normalize (name, -1, G_NORMALIZE_NFC);
}

static GStrv
header_cells (const MtRow *row, guint width)
{
  GStrv names = g_new0 (char *, width + 1);
  const char *cell = row->cells;

  for (guint i = 0; i < width; i++, cell = mt_next_cell (cell))
    names[i] = spell_name (mt_csv_unguard (cell));
  return names;
}

static int
find_name (GStrv names, const char *typed)
{
  g_autofree char *name = spell_name (typed);
  int found = -1;

  for (int i = 0; names[i]; i++)
    if (g_str_equal (names[i], name))
      return i;
    else if (found < 0 && g_ascii_strcasecmp (names[i], name) == 0)
      found = i;
  return found;
}

static gboolean
row_has (const MtRow *row, const char *const *keys)
{
  g_auto (GStrv) names = header_cells (row, row->count);

  for (; *keys; keys++)
    if (find_name (names, *keys) >= 0)
      return TRUE;
  return FALSE;
}

/* CellProfiler names the object in one row and the measurement in the next. */
static gboolean
has_two_rows (const MtSheet *sheet, guint header)
{
  static const char *const measurement[] = { "ImageNumber", "ObjectNumber", NULL };
  const MtRow *row = mt_sheet_row (sheet, header);

  return header + 1 < sheet->rows->len && row[0].count == row[1].count &&
         !row_has (row, measurement) && row_has (row + 1, measurement);
}

/* The first row with a key, unless a full row that could be the header comes before it; else
 * the first that is over half full. */
static guint
find_header (const MtSheet *sheet, MtSheetKeys keys)
{
  guint count = MIN (sheet->rows->len, HEAD_ROWS), fullest = 0, header = 0;

  for (guint i = 0; i < count; i++)
    fullest = MAX (fullest, mt_sheet_row (sheet, i)->filled);
  for (guint i = 0; i < count; i++) {
    const MtRow *row = mt_sheet_row (sheet, i);

    if (2 * row->filled >= fullest && (row->count > 1 || fullest == 1) && row_has (row, keys.names))
      return i;
    if (row->filled == fullest && (!keys.required || has_two_rows (sheet, i)))
      break;
  }
  while (2 * mt_sheet_row (sheet, header)->filled <= fullest)
    header++;
  return header;
}

static void
take_header (MtSheet *sheet, guint header)
{
  const MtRow *top = mt_sheet_row (sheet, header), *bottom = top + has_two_rows (sheet, header);

  sheet->width = MAX (top->extent, bottom->extent);
  sheet->names = header_cells (top, sheet->width);
  sheet->leaves = header_cells (bottom, sheet->width);
  for (guint i = 0; i < sheet->width; i++) {
    g_autofree char *object = sheet->names[i];
    const char *leaf = sheet->leaves[i];

    sheet->names[i] = g_str_equal (object, leaf)
                          ? g_strdup (leaf)
                          : g_strconcat (object, *object && *leaf ? "_" : "", leaf, NULL);
  }
  g_array_remove_range (sheet->rows, 0, header + 1 + (bottom - top));
}

static gboolean
check_names (const MtSheet *sheet, GError **error)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) faults = mt_listing_new ();

  for (guint i = 0; i < sheet->width; i++) {
    guint first = GPOINTER_TO_UINT (g_hash_table_lookup (seen, sheet->names[i]));

    if (first)
      mt_listing_add (faults, "'%s' in columns %u and %u", sheet->names[i], first, i + 1);
    else if (*sheet->names[i])
      g_hash_table_insert (seen, sheet->names[i], GUINT_TO_POINTER (i + 1));
  }
  return mt_listing_check (faults, error, "%s: column names are repeated; give each its own",
                           sheet->path);
}

static gboolean
check_rows (const MtSheet *sheet, GError **error)
{
  g_autoptr (GPtrArray) faults = mt_listing_new ();
  for (guint i = 0; i < sheet->rows->len; i++) {
    const MtRow *row = mt_sheet_row (sheet, i);
    /* Empty cells at the end are harmless, unless one row alone has them: then it has shifted. */
    gboolean shifted =
        row->count > sheet->file->header_cells && row->count != sheet->file->first_row_cells;

    if (row->count < sheet->width || row->extent > sheet->width || shifted)
      mt_listing_add (faults, "line %u has %u", row->line, row->count);
  }
  return mt_listing_check (faults, error,
                           "%s: the header names %u columns, so every row needs that many cells; "
                           "put quotes around a cell that holds the separator",
                           sheet->path, sheet->width);
}

/* Splits pieces until one has a row, or the file ends. */
static gboolean
read_rows (MtSheet *sheet, GError **error)
{
  struct MtSheetFile *file = sheet->file;

  g_array_set_size (sheet->rows, 0);
  while (!sheet->rows->len && !mt_text_file_has_ended (file->text)) {
    char *text = mt_text_file_next (file->text, error);

    if (!text)
      return FALSE;
    if (!sheet->delimiter)
      text = take_stated_delimiter (sheet, text);
    if (!sheet->delimiter)
      sheet->delimiter = find_delimiter (text);

    guint line = split (text, sheet->delimiter, text, sheet->rows, &file->next_line);

    if (line)
      return mt_refuse (error,
                        "%s:%u: a quote is out of place or never closed; put the whole cell in "
                        "quotes, and double any quote inside it",
                        sheet->path, line);
  }
  return TRUE;
}

static gboolean
read_head (MtSheet *sheet, MtSheetKeys keys, GError **error)
{
  if (!read_rows (sheet, error))
    return FALSE;
  if (!sheet->rows->len)
    return mt_refuse (error, "%s is empty", sheet->path);

  guint header = find_header (sheet, keys);

  sheet->file->header_cells = mt_sheet_row (sheet, header)->count;
  take_header (sheet, header);
  if (!check_names (sheet, error) || (!sheet->rows->len && !read_rows (sheet, error)))
    return FALSE;
  if (!sheet->rows->len)
    return mt_refuse (error, "%s has no rows below its header", sheet->path);
  sheet->file->first_row_cells = mt_sheet_row (sheet, 0)->count;
  return check_rows (sheet, error);
}

MtSheet *
mt_sheet_read (const char *path, MtSheetKeys keys, size_t piece, GError **error)
{
  g_autoptr (MtSheet) sheet = g_new0 (MtSheet, 1);

  sheet->path = path;
  sheet->rows = g_array_new (FALSE, FALSE, sizeof (MtRow));
  sheet->file = g_new (struct MtSheetFile, 1);
  *sheet->file = (struct MtSheetFile){ mt_text_file_open (path, piece, error), 1 };
  return sheet->file->text && read_head (sheet, keys, error) ? g_steal_pointer (&sheet) : NULL;
}

gboolean
mt_sheet_advance (MtSheet *sheet, GError **error)
{
  sheet->rows_before += sheet->rows->len;
  return read_rows (sheet, error) && check_rows (sheet, error);
}

void
mt_sheet_free (MtSheet *sheet)
{
  g_strfreev (sheet->names);
  g_strfreev (sheet->leaves);
  g_array_unref (sheet->rows);
  g_clear_pointer (&sheet->file->text, mt_text_file_free);
  g_free (sheet->file);
  g_free (sheet);
}

int
mt_sheet_find (const MtSheet *sheet, const char *name)
{
  int column = find_name (sheet->names, name);

  return column >= 0 ? column : find_name (sheet->leaves, name);
}

const char *
mt_sheet_cell (const MtSheet *sheet, size_t row, guint column)
{
  const char *cell = mt_sheet_row (sheet, row)->cells;

  while (column--)
    cell = mt_next_cell (cell);
  return mt_csv_unguard (cell);
}

char *
mt_sheet_trimmed (const MtSheet *sheet, size_t row, guint column)
{
  g_autofree char *text = trim (mt_sheet_cell (sheet, row, column));

  return *text ? g_steal_pointer (&text) : NULL;
}
