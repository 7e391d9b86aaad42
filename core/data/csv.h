/* Cells of the CSV files that microtome writes. */
#pragma once

#include <microtome/base.h>

/* Quoted where needed, and guarded so that a spreadsheet takes it for text, not a formula.
 * Negative numbers stay as they are. Reading a table undoes the guard. */
void mt_csv_append_text (GString *line, const char *text);

/* @cell without the guard that mt_csv_append_text() gave it, if any. Points into @cell. */
const char *mt_csv_unguard (const char *cell);
