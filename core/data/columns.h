/* What a column's name or values say about it. Names are compared without regard to case. */
#pragma once

#include "data/sheet.h"
#include <microtome/matrix.h>

/* Whether the column has the name @pattern, in which * and ? are wildcards. */
gboolean mt_column_matches (const MtSheet *sheet, guint column, const char *pattern);

/* Such as `patient` or `Metadata_Slide`. */
gboolean mt_name_suggests_group (const char *name);

/* Some names, such as those that end in `_Id`, are identifiers only over @whole_numbers. */
gboolean mt_name_is_metadata (const char *name, gboolean whole_numbers);

/* Whether a column of whole numbers, none missing, numbers the rows. */
gboolean mt_column_counts_rows (const MtMatrix *values, guint column);
