#include "base/memory.h"
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE ((size_t) 2 << 20)

size_t
mt_bytes (size_t count, size_t size, size_t extra)
{
  size_t bytes = 0;

  if (!g_size_checked_mul (&bytes, count, size) || !g_size_checked_add (&bytes, bytes, extra))
    mt_adopt (NULL, G_MAXSIZE);
  return bytes;
}

void *
mt_adopt (void *memory, size_t bytes)
{
  if (!memory) {
    g_printerr ("microtome: out of memory: %.1f GB more were needed\n", (double) bytes / 1e9);
    _exit (EXIT_FAILURE);
  }
  if (bytes >= 2 * HUGE_PAGE) {
    size_t skip = -(guintptr) memory % HUGE_PAGE;

    madvise ((char *) memory + skip, (bytes - skip) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
  }
  return memory;
}

void *
mt_alloc (size_t count, size_t size)
{
  size_t bytes = MAX (mt_bytes (count, size, 0), 1);
  void *memory = NULL;

  return mt_adopt (posix_memalign (&memory, MT_ALIGNMENT, bytes) ? NULL : memory, bytes);
}

void *
mt_alloc0 (size_t count, size_t size)
{
  return memset (mt_alloc (count, size), 0, count * size);
}
