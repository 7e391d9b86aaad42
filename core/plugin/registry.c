#include "plugin/registry.h"
#include "base/text.h"
#include "plugin/module.h"
#include "plugin/selector.h"
#include <dlfcn.h>
#include <gmodule.h>
#include <string.h>

/* A class as large as this runtime knows it, with zeros where an older plugin's ends. */
typedef struct {
  MtNodeClass class;
  MtModule *module;
} Entry;

static struct {
  GPtrArray *nodes, *readers, *lazy_readers; /* NULL-ended */
  guint outside_readers;                     /* they go before the built-in ones */
  GPtrArray *modules, *lazy_paths;
  MtModule runtime;
  char *built_in;     /* folder */
  MtOffer *inspected; /* or NULL */
} registry;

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
same_build (MtModule *first, MtModule *second)
{
  MtDigest builds[] = { mt_module_build (first), mt_module_build (second) };

  return mt_digest_equal (&builds[0], &builds[1]);
}

static Entry
widen (const MtNodeClass *class, MtModule *module)
{
  Entry entry = { .module = module };

  memcpy (&entry.class, class, MIN (class->size, sizeof entry.class));
  return entry;
}

static const char *
fault_in_any_form (const MtNodeClass *class)
{
  const char *fault = mt_class_fault (class);

  for (size_t i = 1; !fault && mt_class_form (class, i); i++) {
    Entry form = widen (mt_class_form (class, i), NULL);

    fault = g_strcmp0 (form.class.name, class->name) != 0 || form.class.forms
                ? "each form needs the node's name, and no forms of its own"
                : mt_class_fault (&form.class);
  }
  return fault;
}

/* A lasting copy, with what the host supplies. */
static Entry *
adopt (Entry entry)
{
  if (entry.class.kind == MT_SELECTOR)
    mt_selector_complete (&entry.class);
  if (entry.class.forms) {
    const MtNodeClass **forms =
        g_new0 (const MtNodeClass *, g_strv_length ((GStrv) entry.class.forms) + 1);

    for (size_t i = 0; entry.class.forms[i]; i++)
      forms[i] = &adopt (widen (entry.class.forms[i], entry.module))->class;
    entry.class.forms = forms;
  }
  return g_memdup2 (&entry, sizeof entry);
}

static void
add_node (const MtNodeClass *class, MtModule *module, MtOffer *offer)
{
  Entry entry = widen (class, module);
  const char *name = entry.class.name ? entry.class.name : "?";
  const char *fault = fault_in_any_form (&entry.class);
  const Entry *known = fault ? NULL : lookup (name);

  if (fault) {
    g_ptr_array_add (offer->faults,
                     g_strdup_printf ("its node '%s' is left out, as %s", name, fault));
  } else if (known && (known->module == module || !same_build (known->module, module))) {
    g_ptr_array_add (offer->faults,
                     g_strdup_printf ("its node '%s' is left out, as %s has one of that name; "
                                      "rename it, or remove one of the files",
                                      name, known->module->path));
  } else {
    if (!known)
      g_ptr_array_add (registry.nodes, (void *) (known = adopt (entry)));
    g_ptr_array_add (offer->nodes, (void *) known);
  }
}

static void
add_reader (const MtReaderClass *class, const MtModule *module, GPtrArray *readers, MtOffer *offer)
{
  MtReaderClass reader = { 0 };
  gboolean last = module->built_in || readers != registry.readers;

  memcpy (&reader, class, MIN (class->size, sizeof reader));
  if (!reader.name || !reader.suffixes || !reader.recognises || !reader.read) {
    g_ptr_array_add (offer->faults, g_strdup ("a reader is left out, as it lacks a size, name, "
                                              "suffixes or callback"));
    return;
  }

  void *kept = g_memdup2 (&reader, sizeof reader);

  g_ptr_array_insert (readers, last ? -1 : (int) registry.outside_readers++, kept);
  g_ptr_array_add (offer->readers, kept);
}

static MtOffer *
take_offer (const char *path, GPtrArray *readers)
{
  MtModule *module = g_memdup2 (
      &(MtModule){ g_strdup (path), g_str_has_prefix (path, registry.built_in) }, sizeof *module);
  MtOffer *offer = g_new (MtOffer, 1);
  g_autoptr (GError) error = NULL;
  const MtPlugin *plugin = mt_module_open (module, &error);

  *offer =
      (MtOffer){ g_ptr_array_new (), g_ptr_array_new (), g_ptr_array_new_with_free_func (g_free) };
  g_ptr_array_add (registry.modules, module);
  if (!plugin) {
    g_ptr_array_add (offer->faults, g_strconcat ("it is left out, as ", error->message, NULL));
    return offer;
  }
  for (size_t i = 0; readers == registry.readers && plugin->nodes && plugin->nodes[i]; i++)
    add_node (plugin->nodes[i], module, offer);
  for (size_t i = 0; plugin->readers && plugin->readers[i]; i++)
    add_reader (plugin->readers[i], module, readers, offer);
  return offer;
}

static void
load_module (const char *path, GPtrArray *readers)
{
  MtOffer *offer = take_offer (path, readers);

  /* An installed copy of the inspected plugin is bound to clash with it. */
  for (guint i = 0; !registry.inspected && i < offer->faults->len; i++)
    mt_warn ("%s: %s", path, (const char *) offer->faults->pdata[i]);
  g_ptr_array_unref (offer->nodes);
  g_ptr_array_unref (offer->readers);
  g_ptr_array_unref (offer->faults);
  g_free (offer);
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
        !(folder == registry.built_in && g_str_has_prefix (name, MT_HELPER_PREFIX)) &&
        g_str_has_suffix (name, "." G_MODULE_SUFFIX))
      g_ptr_array_add (paths, g_build_filename (folder, name, NULL));
  g_ptr_array_sort (paths, mt_compare_texts);
  for (guint i = 0; i < paths->len; i++)
    if (g_str_has_prefix (strrchr (paths->pdata[i], '/') + 1, MT_LAZY_PREFIX))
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

static const char *
library_path (void)
{
  Dl_info library;

  dladdr (&registry, &library);
  return library.dli_fname;
}

char *
mt_registry_library_folder (void)
{
  return g_path_get_dirname (library_path ());
}

/* Built-in nodes come first, so that no stray file can change what a pipeline means. */
static void *
load_all (void *inspected_path)
{
  const char *search_path = g_getenv ("MICROTOME_PLUGIN_PATH");
  g_auto (GStrv) folders = g_strsplit (search_path ? search_path : "", ":", -1);
  g_autofree char *users = g_build_filename (g_get_user_data_dir (), "microtome", "plugins", NULL);
  g_autofree char *libdir = mt_registry_library_folder ();

  /* OpenBLAS reads this as it loads. Threads of its own would change its results' bits. */
  g_setenv ("OPENBLAS_NUM_THREADS", "1", TRUE);
  g_setenv ("OMP_NUM_THREADS", "1", TRUE);

  registry.nodes = g_ptr_array_new_null_terminated (32, NULL, TRUE);
  registry.readers = g_ptr_array_new_null_terminated (8, NULL, TRUE);
  registry.lazy_readers = g_ptr_array_new_null_terminated (8, NULL, TRUE);
  registry.modules = g_ptr_array_new ();
  registry.lazy_paths = g_ptr_array_new ();
  registry.runtime.path = g_strdup (library_path ());
  registry.built_in = g_build_filename (libdir, "microtome/", NULL);
  load_folder (registry.built_in);
  if (inspected_path)
    registry.inspected = take_offer (inspected_path, registry.readers);
  for (size_t i = 0; folders[i]; i++)
    if (*folders[i])
      load_folder (folders[i]);
  if (g_file_test (users, G_FILE_TEST_EXISTS))
    load_folder (users);
  g_ptr_array_sort (registry.nodes, compare_classes);
  return NULL;
}

static GOnce loading = G_ONCE_INIT;

static void
ensure_loaded (void)
{
  g_once (&loading, load_all, NULL);
}

const MtOffer *
mt_registry_inspect (const char *path)
{
  g_once (&loading, load_all, (void *) path);
  g_assert (registry.inspected);
  return registry.inspected;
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
      g_strconcat (registry.built_in, MT_HELPER_PREFIX, module, "." G_MODULE_SUFFIX, NULL);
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
    if (((*class)->traits & trait) && ((const Entry *) *class)->module->built_in)
      return *class;
  return NULL;
}

MtDigest
mt_registry_build (const MtNodeClass *class)
{
  MtDigest build = mt_registry_runtime ();

  mt_digest_add_digest (&build, mt_module_build (((const Entry *) class)->module));
  return build;
}

MtDigest
mt_registry_runtime (void)
{
  ensure_loaded ();
  return mt_module_build (&registry.runtime);
}
