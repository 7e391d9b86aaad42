/* A pipeline with its data, as the commands that take PIPELINE [DATA] load them. */
#pragma once

#include "cli/cli.h"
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

/* First the pipeline file, which is quick to refuse, and then the data. */
gboolean mt_job_read_pipeline (MtJob *job, const MtOptions *options, gboolean evaluates,
                               GError **error);
gboolean mt_job_read_data (MtJob *job, const MtOptions *options, gboolean evaluates,
                           GError **error);
