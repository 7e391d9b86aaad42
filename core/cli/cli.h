/* The command line, parsed, and a function for each command. */
#pragma once

#include "run/cache.h"

typedef struct {
  GStrv arguments; /* after the command's name; as many as it takes */
  GStrv overrides;
  char *out, *variant, *cache, *by, *heatmaps;
  gboolean no_cache, quiet, allow_commands;
  double cache_gigabytes, memory_gigabytes;
  int jobs, tile, shuffles;
  gboolean schema, markdown;
  int timeout;
  int slurm;
  GStrv slurm_options;
  gboolean detach;
  gboolean helping; /* this process is a task of a job array, which fills the cache and no more */
  GStrv command_line;
} MtOptions;

/* The file that a command writes. */
static inline const char *
mt_options_out (const MtOptions *options)
{
  return options->helping ? "/dev/null" : options->out;
}

#define MT_GIGABYTE 1e9

gboolean mt_command_run (const MtOptions *options, GError **error);
gboolean mt_command_check (const MtOptions *options, GError **error);
gboolean mt_command_compare (const MtOptions *options, GError **error);
gboolean mt_command_audit (const MtOptions *options, GError **error);
gboolean mt_command_train (const MtOptions *options, GError **error);
gboolean mt_command_predict (const MtOptions *options, GError **error);
gboolean mt_command_features (const MtOptions *options, GError **error);
gboolean mt_command_nodes (const MtOptions *options, GError **error);
gboolean mt_command_pipelines (const MtOptions *options, GError **error);
gboolean mt_command_plugin (const MtOptions *options, GError **error);
gboolean mt_command_cache (const MtOptions *options, GError **error);

static inline MtCache *
mt_options_cache (const MtOptions *options)
{
  return mt_cache_new (options->cache, (guint64) (options->cache_gigabytes * MT_GIGABYTE));
}
