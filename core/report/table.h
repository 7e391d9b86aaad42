/* A table of texts, laid out for the terminal, HTML or LaTeX. */
#pragma once

#include <microtome/base.h>

typedef enum { MT_LEFT, MT_RIGHT } MtAlign;
typedef struct MtTable MtTable;

MtTable *mt_table_new (void);
void mt_table_free (MtTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtTable, mt_table_free)

/* Add all columns, and then the cells, row after row. */
void mt_table_column (MtTable *table, const char *heading, MtAlign align);
void mt_table_cell (MtTable *table, const char *text);
/* In HTML, it leads to the element with the id @anchor. */
void mt_table_link (MtTable *table, const char *text, const char *anchor);
size_t mt_table_rows (const MtTable *table);

void mt_table_append_text (const MtTable *table, GString *out);
void mt_table_append_html (const MtTable *table, GString *out);
/* A tabular that needs no package. */
void mt_table_append_latex (const MtTable *table, GString *out);
