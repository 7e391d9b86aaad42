/* A fitted pipeline, and its file. docs/models.md has the format. */
#pragma once

#include "data/dataset.h"
#include "plugin/state.h"

/* It rises when a file that this release writes would be misread by an earlier one. */
enum { MT_MODEL_FORMAT = 1 };

typedef struct {
  const MtNodeClass *class;
  MtState *state;
} MtFitted;

typedef struct {
  char *variant;  /* its name in the pipeline file that it came from */
  char *pipeline; /* YAML: every choice made, and every default filled in */
  GStrv classes;
  MtForm form;
  char *mask_guess; /* a data.mask that found every training mask, or NULL */
  size_t samples;
  size_t side;  /* the median side of the training images; 0 for slides and anything else */
  GArray *fits; /* MtFitted, in the planner's order */

  MtSpec *spec; /* of the pipeline, in a model that was read */
} MtModel;

/* With nothing but room for fits. */
MtModel *mt_model_new (void);
void mt_model_free (MtModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtModel, mt_model_free)

/* Refuses a model that was read, if it has a step that runs a program. */
gboolean mt_model_runs_nothing (const MtModel *model, GError **error);

GBytes *mt_model_pack (const MtModel *model);

/* @path is for messages, and @overrides are NULL-ended --set texts, or NULL. No node is opened. */
MtModel *mt_model_unpack (GBytes *file, const char *path, const char *const *overrides,
                          GError **error);
MtModel *mt_model_load (const char *path, const char *const *overrides, GError **error);
