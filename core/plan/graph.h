/* Tasks, each known by the digest of all that decides its result. Asking for a task that is there
 * gives that one, which is how variants and folds share work. */
#pragma once

#include "base/team.h"
#include "evaluate/splits.h"

/* A set of samples that is fitted on or predicted. */
typedef struct {
  MtSet set;
  guint32 *groups;   /* numbered from 0 in order of appearance */
  MtDigest content;  /* of the samples and how they are grouped */
  MtDigest labelled; /* of that and their labels */
} MtMembers;

typedef enum {
  /* Rows. Their digest says how a row is made, not which samples the data has. */
  MT_TASK_TABLE,  /* the feature table */
  MT_TASK_STREAM, /* (a fit for each stage) the vector of every image, and of `count` copies */
  MT_TASK_SAMPLE, /* (likewise) `count` descriptors from the members' images */
  MT_TASK_APPLY,  /* (rows, fit) a selector keeps `keep` columns */
  MT_TASK_JOIN,   /* (rows...) side by side; `count` says that they are channels */

  /* (rows, or a fit for each preprocessor) The members' rows or images and no others: all that a
   * fit ever gets. With `count`, it leaves out their copies. */
  MT_TASK_VIEW,

  /* States, which the cache can hold. */
  MT_TASK_FIT,        /* ([view], then a training and a validation view for each holdout) */
  MT_TASK_CLASSIFY,   /* (view, rows) fits, and predicts the targets */
  MT_TASK_CURVE,      /* (view, rows, fit) likewise for every `count`-th number of top columns */
  MT_TASK_DECIDE,     /* (trials..., rows to keep meanwhile...) the best of `count` candidates */
  MT_TASK_SELECTION,  /* (rows, fit) the names and scores of the `keep` top columns */
  MT_TASK_SELECTIONS, /* (selection...) those of several branches, end to end */
  MT_TASK_PREVIEW,    /* (rows) their first two columns */
} MtTaskKind;

typedef struct MtTask MtTask;

/* A node on the way from an image to its vector. Stages that begin alike form a tree. */
typedef struct MtStage MtStage;
struct MtStage {
  MtDigest digest;
  const MtStage *previous; /* NULL for the first */
  MtTask *fit;
  int channel; /* or MT_ALL_CHANNELS */
};

struct MtTask {
  MtTaskKind kind;
  MtDigest digest;
  MtTask **inputs;
  size_t n_inputs;

  const MtStep *step; /* for messages */
  const MtConfig *config;
  MtState *given;   /* a model's, in place of a fit */
  MtList followers; /* a curve's nodes */
  const MtMembers *members, *targets;
  const MtStage *stage;
  size_t count;
  int keep, channel;
  gboolean search; /* a classifier's trial */

  gboolean transient; /* serves only a decision, which is cached in its place */
  guint rank, id;     /* the order of work: by split, then as planned */
};

typedef struct {
  const MtDataset *data;
  const MtEvaluateSpec *evaluate;
  const MtSplits *splits; /* NULL where nothing is evaluated */
  guint rank;             /* for new tasks */
  GHashTable *tasks, *stages, *members;
} MtGraph;

MtGraph *mt_graph_new (const MtDataset *data, const MtEvaluateSpec *evaluate,
                       const MtSplits *splits);
void mt_graph_free (MtGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtGraph, mt_graph_free)

/* Each of these copies what it is given, and returns what the graph owns. */
MtTask *mt_graph_task (MtGraph *graph, const MtTask *draft);
const MtStage *mt_graph_stage (MtGraph *graph, const MtStage *previous, MtTask *fit, int channel);
const MtMembers *mt_graph_members (MtGraph *graph, const MtSet *set);
const MtMembers *mt_graph_everyone (MtGraph *graph);

/* Whether a result of this task's kind goes to the cache. A team shares even its trials. */
static inline gboolean
mt_task_is_kept (const MtTask *task)
{
  return !task->transient || mt_team_is_joined ();
}

/* Whether a stage gives images, as does the NULL before the first. */
static inline gboolean
mt_stage_gives_images (const MtStage *stage)
{
  return !stage || stage->fit->config->class->kind == MT_PREPROCESSOR;
}

/* The most copies of an image that any stage up to this one asks for. */
size_t mt_stage_copies (const MtStage *stage);

/* For a draft: .kind = MT_TASK_APPLY, MT_INPUTS (rows, fit) */
#define MT_INPUTS(...)                                                                             \
  .inputs = (MtTask *[]){ __VA_ARGS__ },                                                           \
  .n_inputs = sizeof ((MtTask *[]){ __VA_ARGS__ }) / sizeof (MtTask *)
