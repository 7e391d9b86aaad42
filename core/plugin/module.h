/* A plugin's file. */
#pragma once

#include "base/digest.h"
#include <microtome/plugin.h>

typedef struct {
  char *path;
  gboolean built_in; /* it lies in the install folder */
  gsize digested;
  MtDigest build;
} MtModule;

/* It stays loaded for the life of the process. The error says why it is no plugin. */
const MtPlugin *mt_module_open (const MtModule *module, GError **error);

/* Of its code and data. Worked out at the first call, as a run uses few of the modules. */
MtDigest mt_module_build (MtModule *module);

/* Adds a file's content. One that cannot be read adds what no cache entry will match. */
void mt_digest_add_file (MtDigest *digest, const char *path);
