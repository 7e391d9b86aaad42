#include "plugin/registry.h"
#include "base/text.h"
#include "plugin/selector.h"
#include <dlfcn.h>
#include <gmodule.h>
#include <string.h>

#define LAZY_PREFIX "lazy-"
#define HELPER_PREFIX "helper-"

typedef struct {
  char *path;
  gsize digested;
  MtDigest build;
} Module;

/* A class as large as this runtime knows it, with zeros where an older plugin's ends. */
typedef struct {
  MtNodeClass class;
  Module *module;
} Entry;

static struct {
  GPtrArray *nodes, *readers, *lazy_readers; /* NULL-ended */
  GPtrArray *modules, *lazy_paths;
  Module runtime;
  char *built_in; /* folder */
} registry;

const char *
mt_kind_name (MtKind kind)
{
  static const char *const names[] = {
    [MT_EXTRACTOR] = "extractor", [MT_ENCODER] = "encoder",       [MT_REDUCER] = "reducer",
    [MT_SELECTOR] = "selector",   [MT_CLASSIFIER] = "classifier", [MT_PREPROCESSOR] = "preprocessor"
  };

  return kind > 0 && kind < G_N_ELEMENTS (names) ? names[kind] : "unknown";
}

/* Of its file. Worked out at the first call, as a run uses few of the modules. */
static MtDigest
build_of (Module *module)
{
  if (g_once_init_enter (&module->digested)) {
    g_autoptr (GMappedFile) file = g_mapped_file_new (module->path, FALSE, NULL);

    if (file)
      mt_digest_add (&module->build, g_mapped_file_get_contents (file),
                     g_mapped_file_get_length (file));
    else
      mt_digest_add_number (&module->build, g_get_real_time ()); /* so nothing cached matches */
    g_once_init_leave (&module->digested, TRUE);
  }
  return module->build;
}

static gboolean
is_complete (const MtNodeClass *class)
{
  if (!class->name || !class->summary)
    return FALSE;
  switch (class->kind) {
  case MT_EXTRACTOR:
    return !class->extract != !class->measure;
  case MT_ENCODER:
    return class->accumulate && class->finish;
  case MT_REDUCER:
    return class->apply != NULL;
  case MT_SELECTOR:
    return class->fit != NULL;
  case MT_CLASSIFIER:
    return class->fit && class->apply;
  case MT_PREPROCESSOR:
    return class->vary ? class->copies && !class->transform : class->transform != NULL;
  default:
    return FALSE;
  }
}

static const Entry *
lookup (const char *name)
{
  for (guint i = 0; i < registry.nodes->len; i++) {
    const Entry *entry = g_ptr_array_index (registry.nodes, i);

    if (g_str_equal (entry->class.name, name))
      return entry;
  }
  return NULL;
}

static gboolean
same_build (Module *first, Module *second)
{
  MtDigest builds[] = { build_of (first), build_of (second) };

  return mt_digest_equal (&builds[0], &builds[1]);
}

static void
add_node (const MtNodeClass *class, Module *module)
{
  Entry entry = { .module = module };

  memcpy (&entry.class, class, MIN (class->size, sizeof entry.class));
  if (!is_complete (&entry.class)) {
    mt_warn ("%s: a node lacks a size, name, summary, kind or callback, and is left out",
             module->path);
    return;
  }

  const Entry *earlier = lookup (class->name);

  if (!earlier && class->kind == MT_SELECTOR)
    mt_selector_complete (&entry.class);
  if (!earlier)
    g_ptr_array_add (registry.nodes, g_memdup2 (&entry, sizeof entry));
  else if (!same_build (earlier->module, module))
    mt_warn ("%s: its node '%s' is left out, as an earlier plugin has one", module->path,
             class->name);
}

static void
add_reader (const MtReaderClass *class, GPtrArray *readers)
{
  g_ptr_array_add (readers, memcpy (g_new0 (MtReaderClass, 1), class,
                                    MIN (class->size, sizeof (MtReaderClass))));
}

static void
load_module (const char *path, GPtrArray *readers)
{
  /* Binding all of LAPACK at once would take longer than a prediction. Others' plugins are bound
   * at once, so that a missing symbol shows here. */
  GModuleFlags lazily = g_str_has_prefix (path, registry.built_in) ? G_MODULE_BIND_LAZY : 0;
  GModule *module = g_module_open (path, G_MODULE_BIND_LOCAL | lazily);
  void *symbol = NULL;

  if (!module || !g_module_symbol (module, "mt_plugin", &symbol)) {
    mt_warn ("%s is left out, as it does not load as a plugin: %s", path, g_module_error ());
    return;
  }
  const MtPlugin *plugin = symbol;
  if (plugin->abi != MT_ABI_VERSION) {
    mt_warn ("%s is left out: it was built for interface version %u, not %d; build it again", path,
             plugin->abi, MT_ABI_VERSION);
    return;
  }

  Module *loaded = g_memdup2 (&(Module){ g_strdup (path) }, sizeof (Module));

  g_ptr_array_add (registry.modules, loaded);
  for (size_t i = 0; readers == registry.readers && plugin->nodes && plugin->nodes[i]; i++)
    add_node (plugin->nodes[i], loaded);
  for (size_t i = 0; plugin->readers && plugin->readers[i]; i++)
    add_reader (plugin->readers[i], readers);
}

static int
compare_texts (const void *a, const void *b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static void
load_folder (const char *folder)
{
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);

  if (!listing)
    mt_warn ("the plugin folder %s cannot be read", folder);
  for (const char *name; listing && (name = g_dir_read_name (listing));)
    if (name[0] != '.' &&
        !(folder == registry.built_in && g_str_has_prefix (name, HELPER_PREFIX)) &&
        g_str_has_suffix (name, "." G_MODULE_SUFFIX))
      g_ptr_array_add (paths, g_build_filename (folder, name, NULL));
  g_ptr_array_sort (paths, compare_texts);
  for (guint i = 0; i < paths->len; i++)
    if (g_str_has_prefix (strrchr (paths->pdata[i], '/') + 1, LAZY_PREFIX))
      g_ptr_array_add (registry.lazy_paths, g_strdup (paths->pdata[i]));
    else
      load_module (paths->pdata[i], registry.readers);
}

static int
compare_classes (const void *a, const void *b)
{
  const MtNodeClass *first = *(MtNodeClass *const *) a, *second = *(MtNodeClass *const *) b;

  if (first->kind != second->kind)
    return first->kind % MT_PREPROCESSOR < second->kind % MT_PREPROCESSOR ? -1 : 1;
  return strcmp (first->name, second->name);
}

static void *
load_all (void *unused)
{
  const char *search_path = g_getenv ("MICROTOME_PLUGIN_PATH");
  g_auto (GStrv) folders = g_strsplit (search_path ? search_path : "", ":", -1);
  Dl_info library;

  /* OpenBLAS reads this as it loads. Threads of its own would change its results' bits. */
  g_setenv ("OPENBLAS_NUM_THREADS", "1", TRUE);
  g_setenv ("OMP_NUM_THREADS", "1", TRUE);

  registry.nodes = g_ptr_array_new_null_terminated (32, NULL, TRUE);
  registry.readers = g_ptr_array_new_null_terminated (8, NULL, TRUE);
  registry.lazy_readers = g_ptr_array_new_null_terminated (8, NULL, TRUE);
  registry.modules = g_ptr_array_new ();
  registry.lazy_paths = g_ptr_array_new ();
  dladdr (&registry, &library);
  registry.runtime.path = g_strdup (library.dli_fname);

  g_autofree char *libdir = g_path_get_dirname (library.dli_fname);

  registry.built_in = g_build_filename (libdir, "microtome/", NULL);
  for (size_t i = 0; folders[i]; i++)
    if (*folders[i])
      load_folder (folders[i]);
  load_folder (registry.built_in);
  g_ptr_array_sort (registry.nodes, compare_classes);
  return NULL;
}

static void
ensure_loaded (void)
{
  static GOnce once = G_ONCE_INIT;

  g_once (&once, load_all, NULL);
}

const MtNodeClass *const *
mt_registry_nodes (void)
{
  ensure_loaded ();
  return (const MtNodeClass *const *) registry.nodes->pdata;
}

static void *
load_lazy (void *unused)
{
  for (guint i = 0; i < registry.lazy_paths->len; i++)
    load_module (registry.lazy_paths->pdata[i], registry.lazy_readers);
  return NULL;
}

const MtReaderClass *const *
mt_registry_readers (gboolean lazy)
{
  static GOnce once = G_ONCE_INIT;

  ensure_loaded ();
  if (lazy)
    g_once (&once, load_lazy, NULL);
  return (const MtReaderClass *const *) (lazy ? registry.lazy_readers : registry.readers)->pdata;
}

void *
mt_registry_symbol (const char *module, const char *symbol)
{
  ensure_loaded ();

  g_autofree char *path =
      g_strconcat (registry.built_in, HELPER_PREFIX, module, "." G_MODULE_SUFFIX, NULL);
  GModule *opened = g_module_open (path, G_MODULE_BIND_LOCAL | G_MODULE_BIND_LAZY);
  void *address = NULL;

  if (opened)
    g_module_symbol (opened, symbol, &address);
  return address;
}

const MtNodeClass *
mt_registry_find (const char *name, GError **error)
{
  const MtNodeClass *const *classes = mt_registry_nodes ();
  const Entry *entry = lookup (name);

  if (entry)
    return &entry->class;

  g_autofree const char **names = g_new0 (const char *, registry.nodes->len + 1);
  for (size_t i = 0; classes[i]; i++)
    names[i] = classes[i]->name;
  g_autofree char *hint = mt_suggest (name, names);
  mt_refuse (error, "there is no node '%s'; %s", name, hint);
  return NULL;
}

const MtNodeClass *
mt_registry_find_trait (MtTraits trait)
{
  for (const MtNodeClass *const *class = mt_registry_nodes (); *class; class ++)
    if ((*class)->traits & trait)
      return *class;
  return NULL;
}

MtDigest
mt_registry_build (const MtNodeClass *class)
{
  MtDigest build = mt_registry_runtime ();

  mt_digest_add_digest (&build, build_of (((const Entry *) class)->module));
  return build;
}

MtDigest
mt_registry_runtime (void)
{
  ensure_loaded ();
  return build_of (&registry.runtime);
}
