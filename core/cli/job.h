/* A pipeline with its data, as the commands that take PIPELINE [DATA] load them. */
#pragma once

#include "cli/cli.h"
#include "cli/draft.h"
#include "run/run.h"

typedef struct {
  MtSpec *spec;
  MtDataset *data;
  MtSplits *splits; /* NULL unless the job evaluates */
  MtCache *cache;   /* or NULL */
  MtRun *run;
} MtJob;

void mt_job_clear (MtJob *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MtJob, mt_job_clear)

typedef enum {
  MT_JOB_EXPORTS,   /* needs no labels */
  MT_JOB_TRAINS,    /* needs labels, but no splits */
  MT_JOB_EVALUATES, /* needs both */
} MtPurpose;

/* First the pipeline file, which is quick to refuse, and then the data. */
gboolean mt_job_read_pipeline (MtJob *job, const MtOptions *options, gboolean classifies,
                               GError **error);
gboolean mt_job_read_data (MtJob *job, const MtOptions *options, MtPurpose purpose, GError **error);

/* The only variant, or else the best by the job's splits; then @said tells which, and its score. */
MtVariant *mt_job_best_variant (const MtJob *job, GString *said, GError **error);

/* For --out, which must be none of the files that the pipeline names. */
MtDraft *mt_job_open_draft (const MtJob *job, const MtOptions *options, GError **error);
