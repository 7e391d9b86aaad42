#include "cli/shipped.h"
#include "base/text.h"
#include "plugin/registry.h"
#include <string.h>

#define SUFFIX ".yaml"

/* make leaves a link to the source beside the library in the build tree. */
char *
mt_shipped_folder (const char *name)
{
  g_autofree char *libdir = mt_registry_library_folder ();
  g_autofree char *link = g_build_filename (libdir, "microtome-source", NULL);
  g_autofree char *source = g_file_read_link (link, NULL);

  return g_build_filename (source ? source : PKGDATADIR, name, NULL);
}

static void
add_pipelines (GPtrArray *names, const char *top, const char *below)
{
  g_autofree char *folder = g_build_filename (top, below, NULL);
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);

  for (const char *file; listing && (file = g_dir_read_name (listing));) {
    g_autofree char *name = g_build_filename (below, file, NULL);

    if (g_str_has_suffix (name, SUFFIX))
      g_ptr_array_add (names, g_strndup (name, strlen (name) - strlen (SUFFIX)));
    else if (!*below)
      add_pipelines (names, top, name);
  }
}

GStrv
mt_shipped_pipelines (void)
{
  g_autofree char *top = mt_shipped_folder ("pipelines");
  GPtrArray *names = g_ptr_array_new_null_terminated (16, NULL, TRUE);

  add_pipelines (names, top, "");
  g_ptr_array_sort (names, mt_compare_texts);
  return (GStrv) g_ptr_array_free (names, FALSE);
}

char *
mt_shipped_pipeline (const char *name, GError **error)
{
  g_auto (GStrv) names = mt_shipped_pipelines ();
  g_autofree char *top = mt_shipped_folder ("pipelines");

  if (g_strv_contains ((const char *const *) names, name))
    return g_strconcat (top, "/", name, SUFFIX, NULL);

  g_autofree char *hint = mt_suggest (name, (const char *const *) names);

  mt_refuse (error, "no shipped pipeline is called '%s'; %s", name, hint);
  return NULL;
}

/* A folder of that name, such as an earlier run's results, is no pipeline. */
char *
mt_find_pipeline (const char *argument, GError **error)
{
  gboolean exists = g_file_test (argument, G_FILE_TEST_EXISTS);
  gboolean named = !exists && !strchr (argument, '.');
  char *shipped = named || g_file_test (argument, G_FILE_TEST_IS_DIR)
                      ? mt_shipped_pipeline (argument, named ? error : NULL)
                      : NULL;

  if (named && !shipped)
    g_prefix_error (error, "there is no file %s, and ", argument);
  return shipped || named ? shipped : g_strdup (argument);
}
