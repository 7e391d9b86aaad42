/* Fills a struct from YAML by a parameter table. */
#pragma once

#include "base/yaml.h"
#include <microtome/param.h>

/* @owner names the node or section in messages. @settings is a map, or empty. What @fields
 * points to is kept in @memory, from mt_params_memory(). Returns a map of every parameter that
 * has a value, spelled in one way. */
MtYaml *mt_params_read (const MtParam *table, const char *owner, const MtYaml *settings,
                        void *fields, GPtrArray *memory, GError **error);
GPtrArray *mt_params_memory (void);

const MtParam *mt_params_find (const MtParam *table, const char *name);

/* A scalar as an absolute path. One in a file is relative to the file; one on the command line, to
 * the working folder. */
char *mt_params_path (const MtYaml *value);

/* The bytes of one value, or of one item of a list. */
size_t mt_param_size (const MtParam *param);
GStrv mt_param_words (const MtParam *param);

/* What it accepts, such as "a whole number from 1 to 4096, or auto". */
char *mt_param_allowed (const MtParam *param);
