/* Descriptors to encode, and the host's part in encoding them. */
#pragma once

#include "support/support.h"

/* Row i lies around the (i % @clumps)th of some random centres, which are @apart times as spread
 * out as the rows around them. The same @seed gives the same centres for any number of @rows. */
MtMatrix *clumped_rows (size_t rows, size_t cols, size_t clumps, float apart, guint64 seed);

/* Fitted on the descriptors @x. */
MtNode *fit_encoder (const char *step, const MtMatrix *x);
void assert_fit_refused (const char *step, const MtMatrix *x, const char *part);

/* @x as one sample's descriptors. Free with g_free(). */
float *encode (const MtNode *node, const MtMatrix *x);

const float *learned (const MtNode *node, const char *name);

/* The plain way, in doubles. */
double squared_distance (const float *a, const float *b, size_t dims);
size_t nearest_centre (const float *x, const float *centres, size_t count, size_t dims);
