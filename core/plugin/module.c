#include "plugin/module.h"
#include <gmodule.h>
#include <link.h>
#include <string.h>

void
mt_digest_add_file (MtDigest *digest, const char *path)
{
  g_autoptr (GMappedFile) file =
      g_file_test (path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new (path, FALSE, NULL) : NULL;

  if (file)
    mt_digest_add (digest, g_mapped_file_get_contents (file), g_mapped_file_get_length (file));
  else
    mt_digest_add_number (digest, g_get_real_time ());
}

MtDigest
mt_module_build (MtModule *module)
{
  if (g_once_init_enter (&module->digested)) {
    mt_digest_add_file (&module->build, module->path);
    g_once_init_leave (&module->digested, TRUE);
  }
  return module->build;
}

/* The loader would map the missing part, and die of SIGBUS. Linkers put the section table last. */
static gboolean
is_cut_short (const char *path)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, NULL);
  size_t length = file ? g_mapped_file_get_length (file) : 0;

  if (length < sizeof (ElfW (Ehdr)))
    return FALSE;

  const ElfW (Ehdr) *header = (const void *) g_mapped_file_get_contents (file);

  return memcmp (header->e_ident, ELFMAG, SELFMAG) == 0 &&
         header->e_shoff + (size_t) header->e_shnum * header->e_shentsize > length;
}

const MtPlugin *
mt_module_open (const MtModule *module, GError **error)
{
  if (!g_file_test (module->path, G_FILE_TEST_IS_REGULAR) || is_cut_short (module->path)) {
    mt_refuse (error, "it is not a whole file; copy or build it again");
    return NULL;
  }

  /* Binding all of LAPACK at once would take longer than a prediction. Others' plugins are bound
   * at once, so that a missing symbol shows here. */
  GModule *opened = g_module_open (module->path, G_MODULE_BIND_LOCAL |
                                                     (module->built_in ? G_MODULE_BIND_LAZY : 0));
  const MtPlugin *plugin = NULL;

  if (!opened)
    mt_refuse (error, "it does not load as a plugin: %s", g_module_error ());
  else if (!g_module_symbol (opened, "mt_plugin", (void **) &plugin) || !plugin)
    mt_refuse (error, "it does not load as a plugin: it has no MT_PLUGIN_NODES (...)");
  else if (plugin->abi != MT_ABI_VERSION)
    mt_refuse (error, "it was built for interface version %u, not %d; build it again", plugin->abi,
               MT_ABI_VERSION);
  else
    return plugin;
  return NULL;
}
