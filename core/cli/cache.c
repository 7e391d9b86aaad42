#include "cli/cli.h"
#include <stdio.h>

gboolean
mt_command_cache (const MtOptions *options, GError **error)
{
  const char *action = options->arguments[0];
  gboolean clears = g_str_equal (action, "clear");

  if (!clears && !g_str_equal (action, "info"))
    return mt_refuse (error, "cache takes info or clear, not '%s'", action);

  g_autoptr (MtCache) cache = mt_options_cache (options);
  MtCacheInfo info = mt_cache_info (cache);
  g_autofree char *size = g_format_size (info.bytes), *limit = g_format_size (info.limit);

  if (clears && !mt_cache_trim (cache, 0, error))
    return FALSE;
  if (clears)
    printf ("Removed %zu entries (%s) from %s\n", info.entries, size, info.folder);
  else
    printf ("folder   %s\nentries  %zu\nsize     %s\nlimit    %s\n", info.folder, info.entries,
            size, limit);
  return TRUE;
}
