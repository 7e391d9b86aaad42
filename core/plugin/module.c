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

static const ElfW (Ehdr) * elf_header (GMappedFile *file)
{
  const void *start = file ? g_mapped_file_get_contents (file) : NULL;

  return start && g_mapped_file_get_length (file) >= sizeof (ElfW (Ehdr)) &&
                 memcmp (start, ELFMAG, SELFMAG) == 0
             ? start
             : NULL;
}

/* The loader would map the missing part, and die of SIGBUS. Linkers put the section table last. */
static gboolean
is_cut_short (GMappedFile *file)
{
  const ElfW (Ehdr) *header = elf_header (file);

  return header && header->e_shoff + (size_t) header->e_shnum * header->e_shentsize >
                       g_mapped_file_get_length (file);
}

/* Leaves out the part for debuggers, which is by far the larger. */
static void
digest_segments (MtDigest *digest, const ElfW (Ehdr) * header)
{
  const ElfW (Phdr) *segments = (const void *) ((const char *) header + header->e_phoff);

  for (size_t i = 0; i < header->e_phnum; i++)
    if (segments[i].p_type == PT_LOAD)
      mt_digest_add (digest, (const char *) header + segments[i].p_offset, segments[i].p_filesz);
}

MtDigest
mt_module_build (MtModule *module)
{
  if (g_once_init_enter (&module->digested)) {
    g_autoptr (GMappedFile) file = g_mapped_file_new (module->path, FALSE, NULL);

    mt_digest_add_number (&module->build, file ? g_mapped_file_get_length (file) : 0);
    if (elf_header (file) && !is_cut_short (file))
      digest_segments (&module->build, elf_header (file));
    else
      mt_digest_add_file (&module->build, module->path);
    g_once_init_leave (&module->digested, TRUE);
  }
  return module->build;
}

static gboolean
is_whole (const MtModule *module)
{
  if (!g_file_test (module->path, G_FILE_TEST_IS_REGULAR))
    return FALSE;

  g_autoptr (GMappedFile) file =
      module->built_in ? NULL : g_mapped_file_new (module->path, FALSE, NULL);

  return !is_cut_short (file);
}

const MtPlugin *
mt_module_open (const MtModule *module, GError **error)
{
  if (!is_whole (module)) {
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
