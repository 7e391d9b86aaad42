/* Node classes: the steps of a pipeline.
 *
 * The host calls fit() once for a set of training samples, then open() on what it learned, which
 * may have come from the cache. From then on the node is read-only and shared by all threads.
 * Any callback may run on any thread, beside other calls of itself. A sample's output must be
 * finite, and must not depend on the batch that it came in or on the number of threads.
 *
 * Ownership: arguments belong to the host and last for the call, except that an MtNode's params,
 * state and in last as long as it does. The host frees what a callback returns.
 *
 * Errors: a callback that fails sets @error with mt_refuse() or mt_fail(), and returns FALSE or
 * NULL. The host then drops its state or output, and after open() also frees names and prepared.
 * Only the variants that need this node fail. Never exit, and print nothing to standard output. */
#pragma once

#include <microtome/param.h>
#include <microtome/ranking.h>
#include <microtome/state.h>
#include <microtome/subset.h>
#include <microtome/training.h>

typedef enum {
  MT_EXTRACTOR = 1, /* image to descriptors (extract), or to a vector (measure) */
  MT_ENCODER,       /* descriptors to a vector (accumulate, finish) */
  MT_REDUCER,       /* vectors to vectors (apply) */
  MT_SELECTOR,      /* vectors to some of their columns (fit, which ranks them) */
  MT_CLASSIFIER,    /* vectors to a probability for each class (apply) */
  MT_PREPROCESSOR,  /* image to image (transform), or to more training images (vary) */
} MtKind;

typedef enum {
  MT_USES_LABELS = 1 << 0,       /* fit() gets labels; every classifier does */
  MT_WANTS_STANDARD = 1 << 1,    /* measures distances: unlike units are standardised first */
  MT_GIVES_MIXED_UNITS = 1 << 2, /* its columns are in unlike units */
  MT_TAKES_DESCRIPTORS = 1 << 3, /* a reducer that also maps descriptors to descriptors */
  MT_SHOWS_FILTERS = 1 << 4,     /* the report draws its float array "filters", a square a row */
  MT_SHOWS_SPACE = 1 << 5,       /* the report plots samples by its first two columns */

  /* Reducers that the planner adds where they are needed. */
  MT_IMPUTES = 1 << 6,      /* takes NaN, and fills it in */
  MT_STANDARDIZES = 1 << 7, /* brings columns to like units */
  MT_BALANCES = 1 << 8,     /* gives a branch of concat the same weight as any other */

  MT_VALIDATES = 1 << 9,       /* fit() gets holdouts to score its trials on; implies labels */
  MT_FINDS_SET = 1 << 10,      /* a selector that decides for itself how many columns to keep */
  MT_SHOWS_ERRORS = 1 << 11,   /* the report plots its float array "errors": a row for each round of
                                  its fit, with the error overall and then in each class */
  MT_READS_ROWS = 1 << 12,     /* the extractor that the planner adds for files of descriptors */
  MT_PICKS_CHANNELS = 1 << 13, /* a preprocessor that gets separate channels all together */
  MT_RUNS_COMMANDS = 1 << 14,  /* a model with this node opens only with --allow-commands */
} MtTraits;

/* What an encoder reads of a block beside its values. */
typedef enum { MT_NEEDS_CENTRES = 1 << 0, MT_NEEDS_DEPTHS = 1 << 1 } MtNeeds;

/* A fitted node. */
typedef struct {
  const void *params;
  const MtState *state;
  MtShape in;

  /* For open() to set. */
  size_t cols;      /* of the output; starts as in.cols, or in.classes for a classifier */
  char **names;     /* of its columns, or NULL; the host frees them with g_strfreev() */
  size_t sums_size; /* an encoder's bytes of running sums */
  void *prepared;   /* constants worked out from params and state */
  GDestroyNotify free_prepared;
} MtNode;

typedef struct {
  float x, y;
} MtPoint;

/* The most descriptors in a block: few enough to stay in cache from node to node. */
#define MT_BLOCK_ROWS 256

typedef struct {
  MtMatrix values;
  const MtPoint *centres; /* in pixels, one a row */
  size_t width, height;   /* of the image; the host sets them for accumulate() */
  /* With MT_NEEDS_DEPTHS: how far each centre lies inside the mask, or without one the image, from
   * 0 at its edge to 1 where it is deepest. */
  const float *depths;
} MtBlock;

/* Where an extractor sends descriptors. */
typedef struct MtSink MtSink;
struct MtSink {
  /* Unless NULL, push only the descriptors with these ascending numbers, in this order. They
   * count from 0 in the order of a whole extraction. Always NULL for a class without count(). */
  const size_t *picks;
  size_t n_picks;
  /* Call it on the thread that called extract(). The block may be reused once it returns. */
  void (*push) (MtSink *sink, const MtBlock *block);
};

typedef struct MtNodeClass MtNodeClass;
struct MtNodeClass {
  size_t size; /* sizeof (MtNodeClass) */
  const char *name;
  MtKind kind;
  unsigned version; /* raise it when the stored arrays or the output change */
  unsigned traits;
  const char *summary;  /* one line */
  const char *method;   /* a sentence for a paper's methods; {name} is a parameter's value */
  const char *citation; /* or NULL */

  /* A node that is fitted on descriptors gets as many as its int parameter `sample` asks for,
   * or 64,000 if it has none. */
  const MtParam *params;
  size_t params_size;

  /* Optional. Before any work, refuses parameters that cannot suit @rows training rows of this
   * shape, and sets *@cols to the output's length if that is known. in->cols and @rows are 0
   * where they are not known yet; the host asks again before fit(). */
  gboolean (*check) (const void *params, const MtShape *in, size_t rows, size_t *cols,
                     GError **error);

  /* Optional. Adds what it learns to @state, and keeps no pointer into @training. */
  gboolean (*fit) (const void *params, const MtTraining *training, MtState *state, GError **error);

  /* Optional. Reads only params, state and in. */
  gboolean (*open) (MtNode *node, GError **error);

  /* Fills all of @out, which has @in's rows and node->cols columns. The host sends at most
   * MT_BLOCK_ROWS rows at a time, in parallel. */
  gboolean (*apply) (const MtNode *node, const MtMatrix *in, MtMatrix *out, GError **error);

  /* Optional. How many descriptors extract() will give; it makes sampling cheap. Refuses an
   * image, or its mask, that is too small for any, with the actual and the least size. */
  gboolean (*count) (const void *params, const MtImage *image, size_t *count, GError **error);

  /* Pushes the descriptors that are centred inside the mask, in a fixed order. */
  gboolean (*extract) (const MtNode *node, const MtImage *image, MtSink *sink, GError **error);

  /* Writes node->cols values. */
  gboolean (*measure) (const MtNode *node, const MtImage *image, float *out, GError **error);

  /* @sums is one sample's: sums_size bytes aligned to 64, zero before its first block.
   * finish() writes node->cols values, also for a sample that had no descriptors. */
  void (*accumulate) (const MtNode *node, void *sums, const MtBlock *block);
  void (*finish) (const MtNode *node, void *sums, float *out);

  /* Optional, for a classifier. */
  const MtShortcut *shortcut;
  /* The oldest version whose stored arrays open() still takes; 0 for this version alone. */
  unsigned oldest_version;

  /* A preprocessor's new image: grey if node->cols is 1, colour if it is 3. The host carries the
   * mask over, unless the new image has its own or another size. */
  MtImage *(*transform) (const MtNode *node, const MtImage *image, GError **error);

  /* In place of transform(): each training image gets copies() variations, numbered from 0. They
   * stay with their original, which passes unchanged, and are never scored. */
  size_t (*copies) (const void *params);
  MtImage *(*vary) (const MtNode *node, const MtImage *image, size_t copy, guint64 seed,
                    GError **error);

  /* The next three are optional, for slides and large images, which come in tiles. */

  /* The pixels that a tile needs around it, where the next step needs @after. Without it, an
   * extractor of descriptors gets 64, and a preprocessor must keep the image's size. */
  size_t (*margin) (const void *params, size_t after);
  /* Adds another tile's sums to an encoder's. Without it, one thread takes all of a slide. */
  void (*merge) (const MtNode *node, void *sums, const void *more);
  /* Mends @out, which comes as the mean of what measure() gave for the tiles, weighted by their
   * @shares of the area. */
  void (*join) (const MtNode *node, const MtMatrix *tiles, const double *shares, float *out);

  /* Optional, for an encoder: its MtNeeds. */
  unsigned (*needs) (const void *params);

  /* Optional. Further classes of the same name, ended by NULL. The first parameter is then a
   * choice: its first word picks this class, its second forms[0], and so on. */
  const MtNodeClass *const *forms;

  /* Optional. The files that its results depend on, whose content then counts for the cache.
   * NULL ends them, and the host frees them with g_strfreev(). */
  char **(*files) (const void *params);

  /* Optional. The bytes that fit() needs at the least, beside its input, so that a job that cannot
   * fit in memory is refused before it starts. Called after check(), with the same arguments. */
  double (*memory) (const void *params, const MtShape *in, size_t rows);
};

/* For a node that needs another, named by an MT_NODE parameter. @training may be an altered
 * copy of the caller's own. */
MT_API MtNode *mt_node_fit (const MtConfig *config, const MtTraining *training, GError **error);
MT_API MtMatrix *mt_node_apply (const MtNode *node, const MtMatrix *in, GError **error);
MT_API void mt_node_free (MtNode *node);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtNode, mt_node_free)
