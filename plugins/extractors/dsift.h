/* Dense SIFT for one bin size and one range of columns, computed row by row from the top.
 *
 * A descriptor samples the filtered orientation planes only at multiples of `pitch`, the greatest
 * common divisor of the bin size and the step. The bin's triangle is straight between those
 * points, so it is exactly a triangle of half-width `pitch` over pixels, which gives *cells*,
 * followed by one of half-width `span` = bin / pitch over cells. */
#pragma once

#include "common/dispatch.h"
#include "common/grey.h"

enum {
  DSIFT_ANGLES = 8,
  DSIFT_BINS = 4,
  DSIFT_LENGTH = DSIFT_BINS * DSIFT_BINS * DSIFT_ANGLES,
  DSIFT_LARGEST_BIN = 64,
};

typedef struct {
  int bin, pitch, span;
  int stride; /* cells from descriptor to descriptor */
  int radius; /* of the blur */
  float blur[DSIFT_LARGEST_BIN + 1];
  float over_pixels[2 * DSIFT_LARGEST_BIN], over_cells[2 * DSIFT_LARGEST_BIN];
  float window[DSIFT_LENGTH];
  float least_sum; /* of a descriptor that has enough contrast */
  gboolean root;
} DsiftScale;

typedef float *const *DsiftRows;

/* The latest rows of one stage. Rows are asked for from the top down. */
typedef struct {
  float **slot; /* listed twice, so that any run of rows is adjacent */
  int size, head;
  ptrdiff_t next; /* the row that goes into slot[head] */
} DsiftRing;

typedef struct {
  const DsiftScale *scale;
  const MtGrey *grey;
  ptrdiff_t width, height; /* of the image */
  ptrdiff_t left, top;     /* the first pixel that counts towards the first descriptor */
  size_t first_column;     /* that descriptor's, in the grid */
  size_t pixels, cells;    /* in a row, before and after binning */
  size_t padded;           /* pixels, and room for the blur and a vector's overhang */

  DsiftRing across;    /* blurred along x */
  DsiftRing smooth;    /* and along y */
  DsiftRing gradients; /* `padded` angles, then as many magnitudes */
  DsiftRing binned;    /* cells of eight orientations, filtered along x */
  DsiftRing planes;    /* and along y */
  float *spare[2];     /* each for a row of eight orientations */
} DsiftStrip;

/* An MtDescribe whose data is a strip. */
MT_KERNEL_DECLARE (void, mt_dsift_describe,
                   (void *data, size_t row, const guint32 *columns, const MtMatrix *out));

/* The rows of the planes that a row of the grid samples, 3 span + 1 of them. */
MT_KERNEL_DECLARE (DsiftRows, mt_dsift_planes, (DsiftStrip * strip, size_t row));
