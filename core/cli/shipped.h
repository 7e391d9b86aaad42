/* The files that come with microtome: installed ones, or in the build tree those of the source. */
#pragma once

#include <microtome/base.h>

char *mt_shipped_folder (const char *name);

/* The names of the pipelines, such as "hep2-paper/protocol-1", in order. */
GStrv mt_shipped_pipelines (void);

/* The file of one of them. The error suggests a name. */
char *mt_shipped_pipeline (const char *name, GError **error);

/* For PIPELINE on the command line: that file if there is one, or else a shipped pipeline's. */
char *mt_find_pipeline (const char *argument, GError **error);
