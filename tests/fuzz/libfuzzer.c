#include "fuzz/target.h"

/* NOLINTBEGIN(readability-identifier-naming) */
int LLVMFuzzerTestOneInput (const guint8 *bytes, size_t size);

int
LLVMFuzzerTestOneInput (const guint8 *bytes, size_t size)
{
  g_autoptr (GError) error = NULL;

  /* GLib only logs a broken precondition. */
  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL);
  fuzz_try (bytes, size, &error);
  return 0;
}
/* NOLINTEND(readability-identifier-naming) */
