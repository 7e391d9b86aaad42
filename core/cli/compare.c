#include "cli/cli.h"
#include "report/report.h"

gboolean
mt_command_compare (const MtOptions *options, GError **error)
{
  return mt_report_across ((const char *const *) options->arguments, error);
}
