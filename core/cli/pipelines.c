#include "cli/cli.h"
#include "cli/shipped.h"
#include <stdio.h>
#include <string.h>

static char *
read_pipeline (const char *name, GError **error)
{
  g_autofree char *path = mt_shipped_pipeline (name, error);
  char *text = NULL;

  return path && g_file_get_contents (path, &text, NULL, error) ? text : NULL;
}

/* A pipeline's first paragraph of comments says what it is for. */
static void
print_purpose (const char *text)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);

  for (char **line = lines; *line && g_str_has_prefix (*line, "# "); line++)
    printf ("    %s\n", *line + strlen ("# "));
}

gboolean
mt_command_pipelines (const MtOptions *options, GError **error)
{
  const char *wanted = options->arguments[0];
  g_auto (GStrv) names = wanted ? g_strdupv (options->arguments) : mt_shipped_pipelines ();

  for (char **name = names; *name; name++) {
    g_autofree char *text = read_pipeline (*name, error);

    if (!text)
      return FALSE;
    if (wanted) {
      (void) fputs (text, stdout);
    } else {
      puts (*name);
      print_purpose (text);
    }
  }
  if (!wanted)
    puts ("\n`microtome run NAME DATA` runs one, and `microtome pipelines NAME` prints it.");
  return TRUE;
}
