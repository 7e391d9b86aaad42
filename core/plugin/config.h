/* A node class with checked values for all of its parameters. */
#pragma once

#include "base/digest.h"
#include "base/yaml.h"
#include <microtome/node.h>

struct MtConfig {
  const MtNodeClass *class;
  void *params;
  MtYaml *values; /* a map with every parameter, spelled in one way */
  /* Of the values, its files, and the build of this and of any node among them. A selector's keep
   * and step are left out, as they do not change its ranking. */
  MtDigest digest;
  GPtrArray *memory;
};

/* Splits a step, `name` or `name: {settings}`; *@settings may be NULL. */
const MtNodeClass *mt_config_read_step (const MtYaml *step, const MtYaml **settings,
                                        GError **error);

/* Where @class has several forms, the config's class is the one that @settings pick. */
MtConfig *mt_config_new (const MtNodeClass *class, const MtYaml *settings, GError **error);

void mt_config_free (MtConfig *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtConfig, mt_config_free)

/* How many descriptors its fit asks for. */
size_t mt_config_sample (const MtConfig *config);
