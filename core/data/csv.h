/* Cells of the CSV files that microtome writes. */
#pragma once

#include <microtome/node.h>

/* Quoted where needed, and guarded so that a spreadsheet takes it for text, not a formula.
 * Negative numbers stay as they are. Reading a table undoes the guard. */
void mt_csv_append_text (GString *line, const char *text);

/* @cell without the guard that mt_csv_append_text() gave it, if any. Points into @cell. */
const char *mt_csv_unguard (const char *cell);

/* A comma and the number; nothing after the comma for NaN. */
void mt_csv_add_number (GString *line, double value);
void mt_csv_add_probability (GString *line, float value);
/* A comma and the text. */
void mt_csv_add_text (GString *line, const char *text);
/* Two cells, to a hundredth of a pixel. */
void mt_csv_add_point (GString *line, MtPoint point);
/* The heading of each class's probability. */
void mt_csv_add_class_headings (GString *line, GStrv classes);
