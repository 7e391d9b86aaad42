/* The register tile at the heart of every product, for kernels.
 *
 * Both precisions work on 32-bit words: a word is one float, or a pair of 16-bit integers. */
#pragma once

#include "common/lanes.h"

/* A strip is the columns of a tile: for each word of depth, MT_TILE_VECS vectors side by side. */
#define MT_TILE_VECS (MT_LANES == 16 ? 4 : 2)
#define MT_STRIP ((size_t) MT_TILE_VECS * MT_LANES)

/* Integer rows are scaled to this length. No value can then pass 16 bits nor, by the
 * Cauchy-Schwarz inequality, any partial sum of a dot product 31 bits. */
#define MT_NARROW_LENGTH 32700.0f

typedef guint32 MtWordVec __attribute__ ((vector_size (4 * MT_LANES), aligned (4), may_alias));
typedef gint32 MtWord __attribute__ ((may_alias));

/* Rounds @low * @scale and @high * @scale into the halves of each word. Adding 1.5 * 2^23 leaves
 * the nearest integer in a float's last bits. */
MT_INLINE MtVec
mt_narrow_pair (MtVec low, MtVec high, MtVec scale)
{
  MtWordVec low_bits = (MtWordVec) (low * scale + 0x1.8p23f);
  MtWordVec high_bits = (MtWordVec) (high * scale + 0x1.8p23f);

  return (MtVec) ((low_bits & 0xffff) | high_bits << 16);
}

/* @sum plus the products of both halves of each word. The assembly keeps GCC from copying and
 * spilling the sums, which it does around the intrinsics. */
MT_INLINE MtIntVec
mt_add_pair_products (MtIntVec sum, MtIntVec a, MtIntVec b)
{
#if MT_LANES == 16 && defined(__AVX512VNNI__)
  __asm__("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
#elif MT_LANES > 4
  MtIntVec products;

  __asm__("vpmaddwd %3, %2, %1\n\tvpaddd %1, %0, %0" : "+v"(sum), "=&v"(products) : "v"(a), "v"(b));
#elif defined(__SSE2__)
  sum += (MtIntVec) _mm_madd_epi16 ((__m128i) a, (__m128i) b);
#else
  MtIntVec a_low = (MtIntVec) ((MtWordVec) a << 16) >> 16;
  MtIntVec b_low = (MtIntVec) ((MtWordVec) b << 16) >> 16;

  sum += a_low * b_low + (a >> 16) * (b >> 16);
#endif
  return sum;
}

#define MT_EACH_CELL(r, rows, v, vecs)                                                             \
  MT_UNROLL                                                                                        \
  for (int r = 0; r < (rows); r++)                                                                 \
    MT_UNROLL                                                                                      \
  for (int v = 0; v < (vecs); v++)

#define MT_TILE_MAX_ROWS 6

/* The dot products, over @words words, of @rows rows that lie @stride apart with the first @vecs
 * vectors of a strip. @narrow, @rows and @vecs must be constants. */
MT_INLINE void
mt_tile (gboolean narrow, int rows, int vecs, const float *a, size_t stride, const float *strip,
         size_t words, MtVec dots[][MT_TILE_VECS])
{
  MtIntVec whole[MT_TILE_MAX_ROWS][MT_TILE_VECS];

  MT_EACH_CELL (r, rows, v, vecs)
  {
    whole[r][v] = (MtIntVec){ 0 };
    dots[r][v] = (MtVec){ 0 };
  }
  for (size_t k = 0; k < words; k++, strip += MT_STRIP)
    MT_EACH_CELL (r, rows, v, vecs)
    {
      const float *word = a + r * stride + k;
      MtVec b = mt_load (strip + v * MT_LANES);

      if (narrow)
        whole[r][v] = mt_add_pair_products (whole[r][v], *(const MtWord *) word + (MtIntVec){ 0 },
                                            (MtIntVec) b);
      else
        dots[r][v] += *word * b;
    }
  if (narrow)
    MT_EACH_CELL (r, rows, v, vecs)
  dots[r][v] = __builtin_convertvector(whole[r][v], MtVec);
}
