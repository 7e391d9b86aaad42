#include "plugin/registry.h"
#include "base/text.h"
#include "plugin/selector.h"
#include <dlfcn.h>
#include <gmodule.h>
#include <string.h>

/* A class as large as this runtime knows it, with zeros where an older plugin's ends. */
typedef struct {
  MtNodeClass class;
  MtDigest build;
} Entry;

static struct {
  GPtrArray *nodes, *readers; /* NULL-ended */
  MtDigest runtime;
} registry;

const char *
mt_kind_name (MtKind kind)
{
  static const char *const names[] = { [MT_EXTRACTOR] = "extractor",
                                       [MT_ENCODER] = "encoder",
                                       [MT_REDUCER] = "reducer",
                                       [MT_SELECTOR] = "selector",
                                       [MT_CLASSIFIER] = "classifier" };

  return kind > 0 && kind < G_N_ELEMENTS (names) ? names[kind] : "unknown";
}

static void
add_file (MtDigest *digest, const char *path)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, NULL);

  if (file)
    mt_digest_add (digest, g_mapped_file_get_contents (file), g_mapped_file_get_length (file));
  else
    mt_digest_add_number (digest, g_get_real_time ()); /* so that nothing cached matches */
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

static void
add_node (const MtNodeClass *class, const char *path, MtDigest build)
{
  Entry entry = { .build = build };

  memcpy (&entry.class, class, MIN (class->size, sizeof entry.class));
  if (!is_complete (&entry.class)) {
    mt_warn ("%s: a node lacks a size, name, summary, kind or callback, and is left out", path);
    return;
  }

  const Entry *earlier = lookup (class->name);
  if (!earlier && class->kind == MT_SELECTOR)
    mt_selector_complete (&entry.class);
  if (!earlier)
    g_ptr_array_add (registry.nodes, g_memdup2 (&entry, sizeof entry));
  else if (!mt_digest_equal (&earlier->build, &build))
    mt_warn ("%s: its node '%s' is left out, as an earlier plugin has one", path, class->name);
}

static void
load_module (const char *path)
{
  GModule *module = g_module_open (path, G_MODULE_BIND_LOCAL);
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

  MtDigest build = registry.runtime;
  if (plugin->nodes)
    add_file (&build, path);
  for (size_t i = 0; plugin->nodes && plugin->nodes[i]; i++)
    add_node (plugin->nodes[i], path, build);
  for (size_t i = 0; plugin->readers && plugin->readers[i]; i++)
    g_ptr_array_add (registry.readers, (void *) plugin->readers[i]);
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
    if (name[0] != '.' && g_str_has_suffix (name, "." G_MODULE_SUFFIX))
      g_ptr_array_add (paths, g_build_filename (folder, name, NULL));
  g_ptr_array_sort (paths, compare_texts);
  for (guint i = 0; i < paths->len; i++)
    load_module (g_ptr_array_index (paths, i));
}

static int
compare_classes (const void *a, const void *b)
{
  const MtNodeClass *first = *(MtNodeClass *const *) a, *second = *(MtNodeClass *const *) b;

  if (first->kind != second->kind)
    return first->kind < second->kind ? -1 : 1;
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
  dladdr (&registry, &library);
  add_file (&registry.runtime, library.dli_fname);

  for (size_t i = 0; folders[i]; i++)
    if (*folders[i])
      load_folder (folders[i]);
  g_autofree char *libdir = g_path_get_dirname (library.dli_fname);
  g_autofree char *built_in = g_build_filename (libdir, "microtome", NULL);
  load_folder (built_in);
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

const MtReaderClass *const *
mt_registry_readers (void)
{
  ensure_loaded ();
  return (const MtReaderClass *const *) registry.readers->pdata;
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
  return ((const Entry *) class)->build;
}

MtDigest
mt_registry_runtime (void)
{
  ensure_loaded ();
  return registry.runtime;
}
