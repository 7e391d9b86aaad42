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

/* What it accepts, such as "a whole number from 1 to 4096, or auto". */
char *mt_param_allowed (const MtParam *param);
