#pragma once

#include "encoders/mixture.h"

/* Fits @modes diagonal Gaussians to the rows of @x, and adds them to @state as the float arrays
 * "weights", "means" and "variances". */
gboolean mt_gmm_fit (const MtMatrix *x, size_t modes, guint64 seed, MtState *state, GError **error);

/* What mt_gmm_fit() stored. */
MtGaussians mt_gmm_stored (const MtState *state);

/* Whether a state from a file holds such a mixture. */
gboolean mt_gmm_check (const MtState *state, size_t modes, size_t dims, GError **error);
