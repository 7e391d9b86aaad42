/* The plugins in MICROTOME_PLUGIN_PATH and in the folder `microtome` beside the library. They
 * are loaded at the first call and stay for the life of the process. Any thread. */
#pragma once

#include "base/digest.h"
#include <microtome/plugin.h>

/* NULL ends each list. Nodes are sorted by their kind's place in a pipeline, and by name. */
const MtNodeClass *const *mt_registry_nodes (void);

/* Modules named lazy-* stand on libraries that are slow to load, and wait for a call with @lazy,
 * which lists their readers alone. */
const MtReaderClass *const *mt_registry_readers (gboolean lazy);

/* A symbol of the built-in helper-@module, which is no plugin; NULL if that was not built. */
void *mt_registry_symbol (const char *module, const char *symbol);

/* The error suggests a name. */
const MtNodeClass *mt_registry_find (const char *name, GError **error);
const MtNodeClass *mt_registry_find_trait (MtTraits trait);

/* The content of the shared object that a class came from, and of the runtime's own. */
MtDigest mt_registry_build (const MtNodeClass *class);
MtDigest mt_registry_runtime (void);

const char *mt_kind_name (MtKind kind);
