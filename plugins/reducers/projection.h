/* The fitted form of every linear reducer: output = axes (x - mean). */
#pragma once

#include "common/gram.h"

/* Stores @axes, one a row, for training rows of this mean and variance. */
void mt_projection_store (MtState *state, const MtMatrix *axes, const MtSpread *spread);

typedef struct MtProjection MtProjection;
MtProjection *mt_projection_new (const MtState *state, MtPrecision precision);
void mt_projection_map (const MtProjection *projection, const MtMatrix *in, MtMatrix *out);
void mt_projection_free (MtProjection *projection);

/* Callbacks for a node that is a projection and no more. */
gboolean mt_projection_open (MtNode *node, GError **error);
gboolean mt_projection_apply (const MtNode *node, const MtMatrix *in, MtMatrix *out,
                              GError **error);

/* Whether a state from a file holds a projection of rows of @cols values. */
gboolean mt_projection_check (const MtState *state, size_t cols, GError **error);
