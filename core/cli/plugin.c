#include "base/pool.h"
#include "check/examine.h"
#include "cli/cli.h"
#include "cli/scaffold.h"

enum { DEFAULT_TIMEOUT = 60 };

static gboolean
check_plugin (const char *path, const MtOptions *options, GError **error)
{
  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return mt_refuse (error, "there is no file %s; give a built plugin, such as NAME/NAME.so",
                      path);
  if (options->timeout < 0)
    return mt_refuse (error, "--timeout takes seconds, from 1");
  mt_pool_set_jobs (1); /* threads do not survive a fork */
  return mt_examine (&(MtExamination){ path, (const char *const *) options->overrides,
                                       options->timeout ? options->timeout : DEFAULT_TIMEOUT },
                     error);
}

gboolean
mt_command_plugin (const MtOptions *options, GError **error)
{
  char *const *words = options->arguments;

  if (g_str_equal (words[0], "new") && words[1] && words[2])
    return mt_scaffold (words[1], words[2], error);
  if (g_str_equal (words[0], "check") && words[1] && !words[2])
    return check_plugin (words[1], options, error);
  return mt_refuse (error, "use `microtome plugin new KIND NAME` or `microtome plugin check FILE`");
}
