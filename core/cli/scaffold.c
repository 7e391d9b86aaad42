#include "cli/scaffold.h"
#include "base/text.h"
#include "cli/shipped.h"
#include "plugin/registry.h"
#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>

/* The templates' own name for the node, with which they build as they stand. */
#define PLACEHOLDER "my-method"

static gboolean
check_kind (const char *kind, GError **error)
{
  const char *kinds[MT_PREPROCESSOR + 1] = { NULL };

  for (MtKind known = MT_EXTRACTOR; known <= MT_PREPROCESSOR; known++)
    kinds[known - MT_EXTRACTOR] = mt_kind_name (known);

  g_autofree char *hint = mt_suggest (kind, kinds);

  return g_strv_contains (kinds, kind) ||
         mt_refuse (error, "there is no kind '%s'; %s", kind, hint);
}

static gboolean
check_name (const char *name, GError **error)
{
  if (!g_regex_match_simple ("^[A-Za-z][A-Za-z0-9_-]{0,63}\\z", name, 0, 0))
    return mt_refuse (error,
                      "'%s' cannot name a node; use up to 64 letters, digits, - and _, "
                      "with a letter first",
                      name);
  if (mt_name_is_reserved (name) || g_str_has_prefix (name, MT_LAZY_PREFIX) ||
      g_str_has_prefix (name, MT_HELPER_PREFIX) || mt_registry_find (name, NULL))
    return mt_refuse (error, "the name '%s' is taken; choose another", name);
  return !g_file_test (name, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK) ||
         mt_refuse (error, "%s exists already; move it away, or choose another name", name);
}

/* The Makefile is told where this microtome is, which pkg-config may not know. */
static gboolean
copy_template (const char *from, const char *folder, const char *name, GError **error)
{
  g_autofree char *template = NULL, *base = g_path_get_basename (from);
  g_autofree char *libdir = mt_registry_library_folder ();
  g_autofree char *absolute = g_canonicalize_filename (libdir, NULL);
  g_autoptr (GString) file = g_string_new (base);

  if (!g_file_get_contents (from, &template, NULL, error))
    return FALSE;

  g_autoptr (GString) text = g_string_new (template);

  g_string_replace (file, PLACEHOLDER, name, 0);
  g_string_replace (text, PLACEHOLDER, name, 0);
  g_string_replace (text, "@libdir@", absolute, 0);

  g_autofree char *to = g_build_filename (folder, file->str, NULL);

  return g_file_set_contents (to, text->str, (gssize) text->len, error);
}

static gboolean
copy_templates (const char *part, const char *folder, const char *name, GError **error)
{
  g_autofree char *all = mt_shipped_folder ("templates");
  g_autofree char *templates = g_build_filename (all, part, NULL);
  g_autoptr (GDir) listing = g_dir_open (templates, 0, error);

  for (const char *file; listing && (file = g_dir_read_name (listing));) {
    g_autofree char *from = g_build_filename (templates, file, NULL);

    if (!copy_template (from, folder, name, error))
      return FALSE;
  }
  return listing != NULL;
}

static void
remove_draft (const char *folder)
{
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);

  for (const char *file; listing && (file = g_dir_read_name (listing));) {
    g_autofree char *path = g_build_filename (folder, file, NULL);

    g_unlink (path);
  }
  g_rmdir (folder);
}

gboolean
mt_scaffold (const char *kind, const char *name, GError **error)
{
  g_autofree char *draft = g_strconcat (".", name, "-XXXXXX", NULL);

  if (!check_kind (kind, error) || !check_name (name, error))
    return FALSE;
  if (!g_mkdtemp_full (draft, 0777))
    return mt_refuse (error, "%s cannot be made here: %s", name, g_strerror (errno));
  if (!copy_templates ("common", draft, name, error) ||
      !copy_templates (kind, draft, name, error) ||
      (g_rename (draft, name) != 0 &&
       !mt_fail (error, "%s cannot be made: %s", name, g_strerror (errno)))) {
    remove_draft (draft);
    return FALSE;
  }
  printf ("Wrote a working %s to %s/%s.c. To build, check and compare it:\n\n", kind, name, name);
  printf ("  make -C %s\n  microtome plugin check %s/%s.so\n", name, name, name);
  printf ("  MICROTOME_PLUGIN_PATH=%s microtome run %s/pipeline.yaml IMAGES\n", name, name);
  return TRUE;
}
