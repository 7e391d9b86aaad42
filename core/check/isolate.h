/* Runs code that may crash or hang in a child process. The caller must have no other threads. */
#pragma once

#include <microtome/base.h>

#define MT_ISOLATE_ERROR (g_quark_from_static_string ("microtome-isolate-error"))
enum { MT_ISOLATE_CRASHED, MT_ISOLATE_TOO_SLOW };

typedef struct {
  unsigned seconds, cpu_seconds; /* 0 for no limit */
} MtLimits;

/* @work appends its result to @result. Returns that, or NULL with its error or one of the above. */
typedef gboolean (*MtIsolated) (const void *data, GByteArray *result, GError **error);
GBytes *mt_isolate (MtIsolated work, const void *data, MtLimits limits, GError **error);
