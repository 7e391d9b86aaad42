#include "fuzz/target.h"
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

gboolean
fuzz_try (const void *bytes, size_t size, GError **error)
{
  g_autofree guint8 *copy = memcpy (mt_alloc (size, 1), bytes, size);
  gboolean accepted = fuzz_input (copy, size, error);

  g_assert (accepted == !*error);
  return accepted;
}

const char *
fuzz_file (const guint8 *bytes, size_t size)
{
  static int file = -1;
  static char path[32];

  if (file < 0)
    file = memfd_create ("input", MFD_CLOEXEC);
  if (ftruncate (file, 0) != 0 || pwrite (file, bytes, size, 0) != (ssize_t) size)
    g_error ("no file can be made in memory");
  g_snprintf (path, sizeof path, "/proc/self/fd/%d", file);
  return path;
}
