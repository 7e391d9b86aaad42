/* The plugins in the folder `microtome` beside the library, in MICROTOME_PLUGIN_PATH and in the
 * user's folder. They are loaded at the first call and stay for the life of the process. Any
 * thread. */
#pragma once

#include "base/digest.h"
#include "plugin/class.h"
#include <microtome/plugin.h>

#define MT_LAZY_PREFIX "lazy-"
#define MT_HELPER_PREFIX "helper-"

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

char *mt_registry_library_folder (void);

/* What one file adds. */
typedef struct {
  GPtrArray *nodes, *readers; /* MtNodeClass, MtReaderClass */
  GPtrArray *faults;          /* texts: what is left out, and why */
} MtOffer;

/* As the first call: also loads @path, before all but the built-in plugins. */
const MtOffer *mt_registry_inspect (const char *path);
