/* Dot products of the rows of one matrix with the rows of another. Unlike BLAS, they take views,
 * and an entry's bits depend on its two rows alone, never on the batch. */
#pragma once

#include <microtome.h>

typedef enum {
  MT_FULL,   /* float32 */
  MT_NARROW, /* 16-bit integers: twice as fast; errs by about 1e-5 of the lengths' product */
} MtPrecision;

/* Rows packed for use in many products. It keeps no pointer to them. */
typedef struct MtPanel MtPanel;
MtPanel *mt_panel_new (const MtMatrix *rows, MtPrecision precision);
void mt_panel_free (MtPanel *panel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtPanel, mt_panel_free)

/* out[i][j] = a[i] . b[j] + bias[j]; @bias may be NULL. Large products run in parallel. */
void mt_product (const MtMatrix *a, const MtPanel *b, const float *bias, MtMatrix *out);

/* out[i][j] = x[i] . x[j], exactly symmetric, for half the work. In parallel. */
void mt_gram (const MtMatrix *x, MtPrecision precision, MtMatrix *out);
