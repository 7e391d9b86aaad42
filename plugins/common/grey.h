/* An image's grey values, stretched so that the darkest is 0 and the brightest 1. One picture then
 * gives the same values at any depth or brightness. A flat image is 0 everywhere, and a tile is
 * stretched as the whole would be. */
#pragma once

#include <microtome.h>

typedef struct MtGrey MtGrey;

/* @image must outlive it. It takes at most 8 MB, whatever the image's size. */
MtGrey *mt_grey_new (const MtImage *image);
void mt_grey_free (MtGrey *grey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtGrey, mt_grey_free)

/* @count values from (@x, @y) rightwards. Beyond the image its edge pixels repeat, but at least
 * one of the columns must be inside. */
void mt_grey_read (const MtGrey *grey, ptrdiff_t x, ptrdiff_t y, size_t count, float *out);

/* Fills a row of @count values outwards from the @inside that start at @before. */
static inline void
mt_repeat_edges (float *row, size_t before, size_t inside, size_t count)
{
  for (size_t i = 0; i < before; i++)
    row[i] = row[before];
  for (size_t i = before + inside; i < count; i++)
    row[i] = row[before + inside - 1];
}

/* 2 * @radius + 1 weights that sum to 1. */
void mt_fill_gaussian (float *weights, int radius, double sigma);
