/* What a fit is handed. It holds training samples alone, so no plugin can leak a test sample. */
#pragma once

#include <microtome/image.h>
#include <microtome/matrix.h>

typedef enum { MT_IMAGES, MT_DESCRIPTORS, MT_VECTORS, MT_PROBABILITIES } MtFlow;

/* What reaches a node. */
typedef struct {
  MtFlow flow;
  size_t cols;              /* the length of a descriptor or vector; an image's channels */
  const char *const *names; /* of the columns, or NULL */
  size_t classes;           /* 0 unless the node uses labels */
} MtShape;

typedef enum { MT_MEAN_CLASS_ACCURACY, MT_ACCURACY, MT_AUC } MtMetric;

/* Scores closer than this are equal, and differ by rounding alone. */
#define MT_SAME_SCORE 1e-12

typedef struct MtTraining MtTraining;

/* An inner split: rows to fit a trial on, and rows to score it on. Neither is a test sample. */
typedef struct {
  const MtTraining *training;
  const MtMatrix *x;
  const guint32 *labels;
} MtHoldout;

struct MtTraining {
  size_t size; /* sizeof (MtTraining) */
  MtShape shape;
  size_t rows;
  const MtMatrix *x; /* vectors, or a seeded sample of descriptors; NULL for images */

  /* One a row. Labels and weights are NULL without MT_USES_LABELS. */
  const guint32 *labels; /* below shape.classes; every class has a row */
  const float *weights;  /* rows / (classes * rows of that class), to even out the classes */
  const guint32 *groups; /* rows that must stay together share a number, which is below rows */

  guint64 seed; /* from the user's seed, the node's name and the training samples */

  /* A trial in a search: a classifier's output need only rank classes and samples, so it skips
   * calibration. */
  gboolean search;

  /* With MT_VALIDATES: the inner splits that the user asked for, and what to maximise on them. */
  const MtHoldout *holdouts;
  size_t n_holdouts;
  MtMetric metric;

  /* With MT_FINDS_SET: unless 0, this many columns are kept in place of its own set, so rank at
   * least as many. */
  size_t wanted;

  /* Images only, any thread. The caller frees the image of that row. */
  MtImage *(*load) (const MtTraining *training, size_t row, GError **error);
  void *host;
  struct MtShared *shared;
};

/* Deals rows into @folds stratified folds that keep groups whole, and returns each row's fold.
 * Where groups are few, a fold can be empty or hold all of a class. Free with g_free(). */
MT_API guint32 *mt_training_folds (const MtTraining *training, guint folds, guint64 seed);

/* A by-product of training->x alone, such as its Gram matrix, made once for all the fits on
 * these rows that ask for @key. The caller drops the reference. */
typedef GBytes *(*MtShareMaker) (const MtMatrix *x, void *data);
MT_API GBytes *mt_training_share (const MtTraining *training, const char *key, MtShareMaker make,
                                  void *data);
