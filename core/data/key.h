/* The column of a sheet of labels that names the samples or their groups. */
#pragma once

#include "data/source.h"

typedef struct {
  int column;
  gboolean by_group;
  guint matched; /* samples */
  int rank;      /* how plainly its name says what it holds; 0 if it matches nothing */
} MtKey;

/* In source->labels, whose column @label is -1 if it has none. Refuses where two likely keys would
 * give a sample different cells of the column @wanted. */
gboolean mt_key_choose (const MtSource *source, int label, int wanted, MtKey *key, GError **error);

/* From the key's cells to the first row that has each, counted from 1. */
GHashTable *mt_key_index (const MtSource *source, MtKey key);

/* The entry's row in that index, or 0. A file also goes by its name without folders, and by that
 * without its suffix; *@shortened says whether it did. */
guint mt_key_find (GHashTable *rows, const MtEntry *entry, gboolean by_group, gboolean *shortened);

/* A cell as the index spells it. */
char *mt_cell_spelling (const MtSheet *sheet, guint row, int column);
