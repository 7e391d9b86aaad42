#include "common/order.h"

/* Bits that sort as the values do. */
static guint32
key_of (float value)
{
  guint32 bits;

  memcpy (&bits, &value, sizeof bits);
  return bits >> 31 ? ~bits : bits | 1U << 31;
}

/* By radix, which is several times faster here than qsort(). */
MtOrdered *
mt_order_column (const MtMatrix *x, size_t column)
{
  MtOrdered *from = g_new (MtOrdered, x->rows), *to = g_new (MtOrdered, x->rows);
  guint32 next[4][256] = { 0 };

  for (guint32 i = 0; i < x->rows; i++) {
    from[i] = (MtOrdered){ x->row[i][column] + 0.0F, i }; /* one zero */
    for (int digit = 0; digit < 4; digit++)
      next[digit][key_of (from[i].value) >> 8 * digit & 255]++;
  }
  for (int digit = 0; digit < 4; digit++) {
    MtOrdered *sorted = to;

    for (guint32 b = 0, start = 0; b < 256; b++) {
      start += next[digit][b];
      next[digit][b] = start - next[digit][b];
    }
    for (size_t i = 0; i < x->rows; i++)
      to[next[digit][key_of (from[i].value) >> 8 * digit & 255]++] = from[i];
    to = from;
    from = sorted;
  }
  g_free (to);
  return from;
}
