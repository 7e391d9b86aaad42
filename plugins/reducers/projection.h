/* The fitted form of every linear reducer: output = axes (x - mean). */
#pragma once

#include <microtome.h>

/* Stores @axes, one a row, for training rows of this @mean and summed @variance. */
void projection_store (MtState *state, const MtMatrix *axes, const double *mean, double variance);

/* For a node class. */
gboolean projection_open (MtNode *node, GError **error);
gboolean projection_apply (const MtNode *node, const MtMatrix *in, MtMatrix *out, GError **error);
