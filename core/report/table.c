#include "report/table.h"
#include "report/text.h"

typedef struct {
  char *text, *anchor;
  MtAlign align;
} Cell;

struct MtTable {
  GArray *cells; /* Cell, from the headings on */
  guint columns;
};

static void
clear_cell (void *cell)
{
  g_free (((Cell *) cell)->text);
  g_free (((Cell *) cell)->anchor);
}

MtTable *
mt_table_new (void)
{
  MtTable *table = g_new0 (MtTable, 1);

  table->cells = g_array_new (FALSE, FALSE, sizeof (Cell));
  g_array_set_clear_func (table->cells, clear_cell);
  return table;
}

void
mt_table_free (MtTable *table)
{
  g_array_unref (table->cells);
  g_free (table);
}

static const Cell *
cell_at (const MtTable *table, guint i)
{
  return &g_array_index (table->cells, Cell, i);
}

static gboolean
ends_row (const MtTable *table, guint i)
{
  return (i + 1) % table->columns == 0;
}

void
mt_table_column (MtTable *table, const char *heading, MtAlign align)
{
  Cell cell = { mt_printable (heading), NULL, align };

  g_array_append_val (table->cells, cell);
  table->columns++;
}

void
mt_table_link (MtTable *table, const char *text, const char *anchor)
{
  Cell cell = { mt_printable (text), g_strdup (anchor),
                cell_at (table, table->cells->len - table->columns)->align };

  g_array_append_val (table->cells, cell);
}

void
mt_table_cell (MtTable *table, const char *text)
{
  mt_table_link (table, text, NULL);
}

size_t
mt_table_rows (const MtTable *table)
{
  return table->cells->len / table->columns - 1;
}

void
mt_table_append_text (const MtTable *table, GString *out)
{
  g_autofree size_t *widths = g_new0 (size_t, table->columns);
  int gap = 0; /* owed before the next text, so that no line ends in spaces */

  for (guint i = 0; i < table->cells->len; i++) {
    size_t *width = &widths[i % table->columns];

    *width = MAX (*width, mt_text_width (cell_at (table, i)->text));
  }
  for (guint i = 0; i < table->cells->len; i++) {
    const Cell *cell = cell_at (table, i);
    int spare = (int) (widths[i % table->columns] - mt_text_width (cell->text));

    gap += cell->align == MT_RIGHT ? spare : 0;
    if (*cell->text) {
      g_string_append_printf (out, "%*s%s", gap, "", cell->text);
      gap = 0;
    }
    gap += 2 + (cell->align == MT_LEFT ? spare : 0);
    if (ends_row (table, i)) {
      g_string_append_c (out, '\n');
      gap = 0;
    }
  }
}

void
mt_table_append_html (const MtTable *table, GString *out)
{
  g_string_append (out, "<div class=\"scroll\"><table>\n");
  g_assert (table->columns > 0);
  for (guint i = 0; i < table->cells->len; i++) {
    const Cell *cell = cell_at (table, i);
    const char *tag = i < table->columns ? "th" : "td";

    g_string_append_printf (out, "%s<%s%s>", i % table->columns ? "" : "<tr>", tag,
                            cell->align == MT_RIGHT ? " class=\"n\"" : "");
    if (cell->anchor)
      g_string_append_printf (out, "<a href=\"#%s\">", cell->anchor);
    mt_append_markup (out, cell->text);
    g_string_append_printf (out, "%s</%s>%s", cell->anchor ? "</a>" : "", tag,
                            ends_row (table, i) ? "</tr>\n" : "");
  }
  g_string_append (out, "</table></div>\n");
}

void
mt_table_append_latex (const MtTable *table, GString *out)
{
  g_assert (table->columns > 0);
  g_string_append (out, "\\begin{tabular}{");
  for (guint i = 0; i < table->columns; i++)
    g_string_append_c (out, cell_at (table, i)->align == MT_RIGHT ? 'r' : 'l');
  g_string_append (out, "}\n\\hline\n");
  for (guint i = 0; i < table->cells->len; i++) {
    mt_append_latex (out, cell_at (table, i)->text);
    g_string_append (out, ends_row (table, i) ? " \\\\\n" : " & ");
    if (i + 1 == table->columns)
      g_string_append (out, "\\hline\n");
  }
  g_string_append (out, "\\hline\n\\end{tabular}\n");
}
