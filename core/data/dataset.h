/* Folders, manifests and feature tables, as one list of samples. */
#pragma once

#include "base/digest.h"
#include "spec/spec.h"

/* Ends the names of heatmaps, which are never taken for samples in a folder. */
#define MT_HEATMAP_SUFFIX ".heatmap.png"

#define MT_NONE G_MAXUINT32

/* What is known of a sample's pixels, or of a tiled sample's swatch. */
typedef struct {
  size_t width, height, channels;
  gboolean colour, masked;
  MtPixelType type;
  gint64 offset;   /* in the store; -1 if they are not there */
  MtDigest digest; /* of the files' pixels; for a tiled sample, of the files' sizes and dates */
} MtKept;

typedef struct {
  char *name;         /* unique, UTF-8: a path below the data's folder, or a table's id or row */
  char *image, *mask; /* paths; NULL where there is none */
  guint32 label;      /* an index into classes, or MT_NONE where labels are not needed */
  guint32 group;      /* an index into groups, or MT_NONE where the data has none */
  guint32 fold;       /* an index into folds, or MT_NONE where the data has no such column */
  guint32 batch;      /* likewise, by data.batch */
  guint32 position;   /* its place in the user's manifest or table, from 0 */
  gboolean outside;   /* from evaluate.test */
  gboolean tiled;     /* a slide or large image, which is never in memory whole */
  guint32 object;     /* its label in the mask under data.objects; else 0 */
  MtPoint centroid;   /* of that object, in its field */
  MtBox box;          /* the pixels of its field or slide that it has */
  MtDigest content;   /* of its pixels, however the file stored them; or of its features */
  MtDigest digest;    /* of all that a node can see of it: content and mask */
  MtKept stored;
} MtSample;

static inline size_t
mt_sample_pixels (const MtSample *sample)
{
  return sample->box.width * sample->box.height;
}

typedef struct {
  guint32 *samples; /* ascending */
  size_t count;
} MtSet;

/* What every sample of some data is, and so what a model of it takes. */
typedef struct {
  MtFlow flow;     /* images, files of descriptors, or rows of a table */
  size_t cols;     /* an image's channels, or the length of a descriptor or row */
  gboolean colour; /* the channels are red, green and blue */
  GStrv names;     /* of the channels or columns; NULL for descriptors and plain grey */
  gboolean masked; /* every image has a mask */
} MtForm;

/* Whether its channels are stains of their own, which go through a pipeline one by one. */
static inline gboolean
mt_form_is_separate (const MtForm *form)
{
  return form->flow == MT_IMAGES && !form->colour && form->names;
}

/* What reaches the first step, which gets one @channel or MT_ALL_CHANNELS. */
static inline MtShape
mt_form_shape (const MtForm *form, int channel)
{
  if (channel != MT_ALL_CHANNELS)
    return (MtShape){ MT_IMAGES, 1 };
  return (MtShape){ form->flow == MT_VECTORS ? MT_VECTORS : MT_IMAGES, form->cols,
                    (const char *const *) form->names };
}

typedef struct {
  /* Images are sorted by name, so that the order of a listing changes nothing; a table's rows
   * keep their order. Outside samples come last. */
  MtSample *samples;
  size_t n_samples;
  GStrv classes, groups, folds, batches; /* sorted with numbers in numeric order; never NULL */
  size_t n_classes, n_groups, n_folds, n_batches;
  MtDigest digest; /* of all samples, with their labels and groups */

  const MtDataSpec *spec;
  MtForm form;

  /* A feature table; NULL for images. A missing value is NaN. */
  MtMatrix *table;

  size_t missing; /* how many values are */

  /* Sentences for the user on what was skipped, left out or paired. Never NULL. */
  GPtrArray *notes;

  struct MtPixelStore *store;
  /* Unless NULL, it makes the image that is loaded in the place of each. */
  MtImage *(*alter) (const MtImage *image, const void *about, GError **error);
  const void *alter_about;
  const struct MtCanvas *canvas; /* unless NULL, every sample is a box of this */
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

  /* For new data, which must have a model's form. A sample that cannot be used is then left out,
   * and its message is added to the failures. */
  const MtForm *expected;
  GPtrArray *failures;
  const char *mask_guess; /* a data.mask that found the training masks; or NULL */
} MtDataRequest;

/* Reads every image and mask once, in parallel, so that all faults show before any long work. */
MtDataset *mt_dataset_open (const MtDataRequest *request, GError **error);
void mt_dataset_free (MtDataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtDataset, mt_dataset_free)

/* Any thread. The image and mask that the sample's digest stands for, or an error. Of a tiled
 * sample, only the tile with the most tissue. */
MtImage *mt_dataset_load (const MtDataset *dataset, size_t sample, GError **error);

/* Any thread. Any image, to be read in parts. */
struct MtCanvas *mt_dataset_open_canvas (const MtDataset *dataset, size_t sample, GError **error);

/* Calls @body for the @chosen samples, or with NULL for all: in parallel, and then for one tiled
 * sample after another, since their tiles keep all threads busy. */
void mt_dataset_for_each (const MtDataset *dataset, const MtSet *chosen, MtLoopBody body,
                          void *data);
