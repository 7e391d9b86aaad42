#include "common/product.h"
#include "common/dispatch.h"
#include <string.h>

MT_KERNEL_DECLARE (float, mt_dot, (const float *a, const float *b, size_t n));

struct MtPanel {
  MtMatrix *rows;
};

MtPanel *
mt_panel_new (const MtMatrix *rows, MtPrecision precision)
{
  MtPanel *panel = g_new (MtPanel, 1);

  panel->rows = mt_matrix_new (rows->rows, rows->cols);
  for (size_t i = 0; i < rows->rows; i++)
    memcpy (panel->rows->row[i], rows->row[i], rows->cols * sizeof (float));
  return panel;
}

void
mt_panel_free (MtPanel *panel)
{
  if (panel)
    mt_matrix_free (panel->rows);
  g_free (panel);
}

void
mt_product (const MtMatrix *a, const MtPanel *b, const float *bias, MtMatrix *out)
{
  for (size_t i = 0; i < a->rows; i++)
    for (size_t j = 0; j < b->rows->rows; j++)
      out->row[i][j] = MT_CALL (mt_dot) (a->row[i], b->rows->row[j], a->cols) + (bias ? bias[j] : 0);
}

void
mt_gram (const MtMatrix *x, MtPrecision precision, MtMatrix *out)
{
  for (size_t i = 0; i < x->rows; i++)
    for (size_t j = 0; j <= i; j++)
      out->row[i][j] = out->row[j][i] = MT_CALL (mt_dot) (x->row[i], x->row[j], x->cols);
}
