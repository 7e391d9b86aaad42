/* What a table's cell holds. */
#pragma once

#include <microtome/base.h>

typedef enum {
  MT_CELL_MISSING,      /* empty, NA, NaN or infinite */
  MT_CELL_PLAIN,        /* a number without a decimal mark */
  MT_CELL_LONG,         /* the same, with four digits or more: thousands are not set apart */
  MT_CELL_POINT,        /* 0.5 */
  MT_CELL_COMMA,        /* 0,5 */
  MT_CELL_POINT_UNSURE, /* 1.234, which may also be a thousand and more */
  MT_CELL_COMMA_UNSURE, /* 1,234 */
  MT_CELL_DRESSED,      /* a number with separators, a percent sign or a ledger's minus */
  MT_CELL_HUGE,         /* past the range of a float */
  MT_CELL_TEXT,
  MT_CELL_KINDS
} MtCellKind;

/* In any locale, with either decimal mark. *@value is NaN unless the cell is a number. */
MtCellKind mt_cell_parse (const char *cell, float *value);
