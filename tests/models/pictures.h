/* Stained tissue to look at, and files that hold it. */
#pragma once

#include "support/command.h"

/* Nuclei on streaky stroma, in 8-bit colour. @kind 1 has more and larger ones. Without a @radius
 * it fills the picture; with one, it is a disc in the middle of bright glass. */
MtImage *paint_tissue (size_t width, size_t height, int kind, size_t radius, guint64 seed);

typedef struct {
  guint32 tile;    /* the side of its tiles; 0 for strips */
  guint levels;    /* below the first, each a quarter as wide */
  gboolean nested; /* those hang from the first page, as in OME-TIFF */
  double microns;
} TiffShape;

void save_tiff (const char *path, const MtImage *image, TiffShape shape);

/* @count pictures in each of @folder/sparse and @folder/dense, listed with folds of three in
 * @folder/all.csv. Every two share a group. */
void write_tissue (const char *folder, size_t count, size_t side);

/* From the CSV that `features` wrote: a row for each sample. */
MtMatrix *read_features (const char *path);
