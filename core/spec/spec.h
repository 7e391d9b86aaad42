/* A pipeline file, checked, with every `compare` and `tune` spelled out. */
#pragma once

#include "plugin/config.h"

/* The `data` section. Texts are NULL where the user gave none. */
typedef struct {
  const char *path; /* absolute */
  const char *label, *group, *image, *mask, *id;
  MtList ignore, features; /* texts */
  int page;                /* from 1, or 0 */
  gboolean skip_unusable;
  const char *labels; /* a sheet to join them from; absolute */
  const char *batch;
  MtList channels; /* texts */
  const char *descriptors, *dataset;

  gboolean objects;
  int margin;     /* around an object */
  int mask_label; /* or 0 for any */

  double resolution; /* micrometres a pixel, or MT_FULL_RESOLUTION */
  int tissue;        /* MtTissue */
  int tile;          /* or MT_AUTO */

  const char *const *channel_order; /* a model's channels, where the file has another order */
} MtDataSpec;

enum { MT_FULL_RESOLUTION = -1 };
#define MT_USUAL_RESOLUTION 0.5
typedef enum { MT_TISSUE_AUTO, MT_TISSUE_FIND, MT_TISSUE_ALL } MtTissue;

/* In data.channels, one that is not used; as data.mask, that images are used whole. */
#define MT_UNUSED "none"

typedef enum { MT_UNIT_SAMPLE, MT_UNIT_GROUP } MtUnit;
typedef enum { MT_GROUPS_HONOUR, MT_GROUPS_IGNORE } MtGrouping;
enum { MT_FOLDS_GROUPS = -1 };

/* The `evaluate` section. */
typedef struct {
  int folds;         /* a number, or MT_FOLDS_GROUPS */
  MtList split;      /* reals: training, validation and test shares; or empty */
  const char *test;  /* absolute, or NULL */
  double validation; /* a share below 1, a number of inner folds, or MT_AUTO */
  int repeats, seed;
  int groups; /* MtGrouping */
  int metric; /* MtMetric */
  int unit;   /* MtUnit */
  const char *baseline;
} MtEvaluateSpec;

extern const MtParam mt_data_params[], mt_evaluate_params[];

/* One of the settings that a step's `tune`s allow. */
typedef struct {
  MtConfig *config;
  GStrv tuned_names, tuned_values; /* such as "svm.cost" and "10" */
} MtOption;

typedef struct {
  const MtNodeClass *class; /* NULL for concat */
  GPtrArray *branches;      /* concat's: each an array of MtStep */
  GPtrArray *options;       /* a node's MtOption: one, unless it is tuned */
  /* A node's map of every parameter, with defaults filled in. A tuned one is {tune: [...]}. */
  MtYaml *values;
  MtYaml *at;       /* where it was written */
  gboolean implied; /* added by the planner */
} MtStep;

typedef struct {
  char *name;
  GPtrArray *steps; /* MtStep */
} MtVariant;

typedef struct {
  char *path;
  MtDataSpec data;
  MtEvaluateSpec evaluate;
  GPtrArray *variants; /* MtVariant, in the order of the file */

  MtYaml *root, *data_values, *evaluate_values;
  GPtrArray *memory;
} MtSpec;

/* @data_path, unless NULL, replaces data.path. @overrides are NULL-ended --set texts, or NULL. */
MtSpec *mt_spec_load (const char *path, const char *data_path, const char *const *overrides,
                      GError **error);
/* The same from a tree, which it takes. @path names it in messages. */
MtSpec *mt_spec_read (MtYaml *root, const char *path, const char *data_path,
                      const char *const *overrides, GError **error);
void mt_spec_free (MtSpec *spec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtSpec, mt_spec_free)

const MtVariant *mt_spec_find_variant (const MtSpec *spec, const char *name, GError **error);

/* Leaves the spec with that one variant. */
gboolean mt_spec_keep_variant (MtSpec *spec, const char *name, GError **error);

/* The pipeline with every default filled in and every implied step shown. */
char *mt_spec_resolved (const MtSpec *spec);

/* A lone variant of these @steps, with the data settings that also suit new data. */
char *mt_spec_for_model (const MtSpec *spec, const MtYaml *steps);
