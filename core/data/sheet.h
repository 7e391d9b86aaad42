/* A CSV or TSV file as a header and rows of text, however a spreadsheet saved it. */
#pragma once

#include <microtome/base.h>
#include <string.h>

typedef struct {
  const char *cells; /* one after another, each ended by NUL */
  guint count;
  guint filled; /* how many are not empty */
  guint extent; /* up to the last of those */
  guint line;   /* on which it starts, from 1 */
} MtRow;

typedef struct {
  const char *path;
  char delimiter;
  guint width;
  GStrv names;        /* trimmed; may be empty */
  GStrv leaves;       /* the same, but without the object's name of a two-row header */
  GArray *rows;       /* MtRow below the header: at least one, each of at least width cells */
  size_t rows_before; /* in earlier pieces of the file */

  struct MtSheetFile *file;
} MtSheet;

/* Column names by which the header is told from a title above it. */
typedef struct {
  const char *const *names; /* NULL ends them */
  gboolean required;        /* a sheet without any of them is of no use */
} MtSheetKeys;

/* Unless @piece is 0, it reads only the rows in about that many bytes. */
MtSheet *mt_sheet_read (const char *path, MtSheetKeys keys, size_t piece, GError **error);

/* Replaces the rows with those of the next piece; there are none at the end of the file. */
gboolean mt_sheet_advance (MtSheet *sheet, GError **error);
void mt_sheet_free (MtSheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtSheet, mt_sheet_free)

/* The column of that name, in another case if need be; or -1. */
int mt_sheet_find (const MtSheet *sheet, const char *name);

const char *mt_sheet_cell (const MtSheet *sheet, size_t row, guint column);

/* A copy without the spaces around it, of whatever kind; NULL if nothing is left. */
char *mt_sheet_trimmed (const MtSheet *sheet, size_t row, guint column);

static inline const MtRow *
mt_sheet_row (const MtSheet *sheet, size_t row)
{
  return &g_array_index (sheet->rows, MtRow, row);
}

static inline const char *
mt_next_cell (const char *cell)
{
  return cell + strlen (cell) + 1;
}
