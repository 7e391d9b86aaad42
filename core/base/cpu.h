#pragma once

#include <microtome/base.h>

const char *mt_cpu_name (MtCpuLevel level);

/* Caps the level, and says whether the processor reaches @level. No node may be open. */
gboolean mt_cpu_limit (MtCpuLevel level);

/* Applies MICROTOME_CPU, if it is set. */
gboolean mt_cpu_limit_from_environment (GError **error);
