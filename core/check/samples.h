/* Generated data of the sort that a node takes. */
#pragma once

#include <microtome/node.h>

typedef struct {
  size_t rows, classes; /* for training */
  size_t cols;          /* of a vector or descriptor */
  size_t width, height, channels;
  MtPixelType type;
  gboolean masked;
  gboolean constant; /* all values are then level */
  float level;
} MtRecipe;

typedef struct {
  MtRecipe recipe;
  MtTraining training, inner;
  MtHoldout holdout;
  MtMatrix inner_rows, validation_rows;

  /* What the fitted node is applied to: images, or rows that are neither adjacent nor aligned. */
  GPtrArray *images;
  MtMatrix *rows;
} MtSamples;

/* They last as long as the process, which is a trial's own. */
const MtSamples *mt_samples_new (const MtRecipe *recipe, const MtNodeClass *class);
