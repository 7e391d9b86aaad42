/* Results as files and as text for the terminal. */
#pragma once

#include "evaluate/results.h"

/* Before any work: refuses a folder that results could not be written to, or in which they
 * would replace a file that microtome did not write. Leaves nothing behind. */
gboolean mt_report_check_folder (const char *folder, GError **error);

/* Works out the statistics, writes every result file into @folder, all or none, and prints the
 * ranking, the verdict and the report's path. */
gboolean mt_report (const MtResults *results, const char *folder, GError **error);

/* `microtome compare`: prints how variants rank across the NULL-ended result @folders. */
gboolean mt_report_across (const char *const *folders, GError **error);
