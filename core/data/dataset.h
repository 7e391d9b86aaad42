/* Folders, manifests and feature tables, as one list of samples. */
#pragma once

#include "base/digest.h"
#include "spec/spec.h"

#define MT_NONE G_MAXUINT32

typedef struct {
  char *name;         /* unique, UTF-8: a path below the data's folder, or a table's id or row */
  char *image, *mask; /* paths; NULL where there is none */
  guint32 label;      /* an index into classes, or MT_NONE where labels are not needed */
  guint32 group;      /* an index into groups, or MT_NONE where the data has none */
  guint32 fold;       /* an index into folds, or MT_NONE where the data has no such column */
  guint32 position;   /* its place in the user's manifest or table, from 0 */
  gboolean outside;   /* from evaluate.test */
  size_t pixels;      /* width times height */
  MtDigest content;   /* of its pixels, however the file stored them; or of its features */
  MtDigest digest;    /* of all that a node can see of it: content and mask */
} MtSample;

typedef struct {
  /* Images are sorted by name, so that the order of a listing changes nothing; a table's rows
   * keep their order. Outside samples come last. */
  MtSample *samples;
  size_t n_samples;
  GStrv classes, groups, folds; /* names, sorted with numbers in numeric order; never NULL */
  size_t n_classes, n_groups, n_folds;
  MtDigest digest; /* of all samples, with their labels and groups */

  /* Images: every one is loaded with this many channels. */
  size_t channels;
  gboolean colour;

  /* A feature table; NULL for images. A missing value is NaN. */
  MtMatrix *table;
  GStrv columns;
  size_t missing; /* how many values are */

  /* Sentences for the user on what was skipped, left out or paired. Never NULL. */
  GPtrArray *notes;

  struct MtPixelStore *store;
} MtDataset;

typedef struct {
  const MtDataSpec *spec;
  const char *test; /* an outside test set, read with the same settings; or NULL */
  gboolean needs_labels;

  /* Optional, any thread: refuses an image or mask that the pipeline cannot use. */
  gboolean (*usable) (const MtImage *image, void *data, GError **error);
  /* Optional, any thread: one more image of @total has been read. */
  void (*progress) (size_t total, void *data);
  void *data;
} MtDataRequest;

/* Reads every image and mask once, in parallel, so that all faults show before any long work. */
MtDataset *mt_dataset_open (const MtDataRequest *request, GError **error);
void mt_dataset_free (MtDataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtDataset, mt_dataset_free)

/* Any thread. The image and mask that the sample's digest stands for, or an error. */
MtImage *mt_dataset_load (const MtDataset *dataset, size_t sample, GError **error);
