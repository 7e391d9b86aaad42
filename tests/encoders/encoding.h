/* Descriptors to encode, and the host's part in encoding them. */
#pragma once

#include "support/support.h"

/* Row i lies around the (i % @clumps)th of some random centres, which are @apart times as spread
 * out as the rows around them. The same @seed gives the same centres for any number of @rows. */
MtMatrix *clumped_rows (size_t rows, size_t cols, size_t clumps, float apart, guint64 seed);
void scale_and_shift (MtMatrix *x, float scale, float shift);

/* Sets the first @count rows to zero, as blank regions do. */
void blank_rows (MtMatrix *x, size_t count);

/* Dense SIFT of four images of real data set @set, which is below REAL_SETS, reduced to 64
 * dimensions: a sample of them all to fit on, and a stretch of one image to encode. */
enum { REAL_SETS = 3 };
void real_descriptors (int set, MtMatrix **sample, MtMatrix **image);

/* Fitted on the descriptors @x. @parameter is set to @count. */
MtNode *fit_encoder (const char *name, const char *parameter, size_t count, const MtMatrix *x);

/* @x as one sample's descriptors. Free with g_free(). */
float *encode (const MtNode *node, const MtMatrix *x);
float *encode_placed (const MtNode *node, const MtBlock *all);

const float *learned (const MtNode *node, const char *name);

/* A loop test, whose _i is each instruction-set level that the processor has. */
void add_test_at_each_level (TCase *tests, const TTest *test);
