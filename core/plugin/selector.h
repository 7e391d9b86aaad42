/* The part of every selector that the host supplies: `keep`, `step` and picking the columns. */
#pragma once

#include "plugin/config.h"

enum { MT_KEEP_BEST = -1, MT_KEEP_MATCH = -2, MT_KEEP_OWN = -3 };

typedef struct {
  int keep; /* a number of columns, or one of the above */
  int step;
} MtKeep;

/* Adds the parameters and apply() to a plugin's class. */
void mt_selector_complete (MtNodeClass *class);
gboolean mt_selector_adds (const MtNodeClass *class, const MtParam *param);

const MtKeep *mt_selector_keep (const MtConfig *config);

/* Whether this is a selector whose number of columns is chosen on validation samples. */
gboolean mt_selector_searches (const MtConfig *config);

gboolean mt_selector_check (const MtConfig *config, const MtShape *in, size_t *cols,
                            GError **error);

/* Makes @node give its top @keep columns; all of them for best and match. */
gboolean mt_selector_open (MtNode *node, int keep, GError **error);

/* All of an open selector's input columns, best first. */
const guint32 *mt_selector_order (const MtNode *node);
