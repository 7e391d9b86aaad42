#include "base/memory.h"
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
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

/* The least memory.max of this process's control group and those above it, as Slurm and
 * containers set them. */
static double
group_limit (void)
{
  g_autofree char *own = NULL;
  const char *line =
      g_file_get_contents ("/proc/self/cgroup", &own, NULL, NULL) ? strstr (own, "0::/") : NULL;
  g_autofree char *group = line ? g_strndup (line + 3, strcspn (line + 3, "\n")) : NULL;
  double least = INFINITY;

  for (char *end = group ? strchr (group, '\0') : NULL; end; end = strrchr (group, '/')) {
    *end = '\0';

    g_autofree char *path = g_strconcat ("/sys/fs/cgroup", group, "/memory.max", NULL),
                    *text = NULL;

    if (g_file_get_contents (path, &text, NULL, NULL) && g_ascii_isdigit (*text))
      least = fmin (least, g_ascii_strtod (text, NULL));
  }
  return least;
}

static void *
find_limit (void *limit)
{
  struct rlimit space;
  double bytes =
      fmin ((double) sysconf (_SC_PHYS_PAGES) * (double) sysconf (_SC_PAGESIZE), group_limit ());

  *(double *) limit =
      getrlimit (RLIMIT_AS, &space) == 0 ? fmin (bytes, (double) space.rlim_cur) : bytes;
  return limit;
}

gboolean
mt_memory_check (double bytes, const char *remedy, GError **error)
{
  static GOnce once = G_ONCE_INIT;
  static double limit;

  g_once (&once, find_limit, &limit);
  return bytes <= limit ||
         mt_refuse (error, "it needs at least %.1f GB of memory, and there are %.1f; %s",
                    bytes / 1e9, limit / 1e9, remedy);
}

/* The space is taken at once, since a mapping on a full disk would kill the process. */
GBytes *
mt_memory_on_disk (size_t size, GError **error)
{
  g_autofree char *path = g_build_filename (g_get_tmp_dir (), "microtome-XXXXXX", NULL);
  int file = g_mkstemp_full (path, O_RDWR | O_CLOEXEC, 0600), cause = errno;
  g_autoptr (GMappedFile) mapped = NULL;

  if (file >= 0) {
    unlink (path);
    cause = posix_fallocate (file, 0, (off_t) size);
    mapped = cause ? NULL : g_mapped_file_new_from_fd (file, FALSE, NULL);

    /* GLib's own writable mapping would be private, and so stay in memory. */
    if (mapped && mmap (g_mapped_file_get_contents (mapped), size, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_FIXED, file, 0) == MAP_FAILED)
      g_clear_pointer (&mapped, g_mapped_file_unref);
    cause = cause ? cause : errno;
    close (file);
  }
  if (mapped)
    return g_mapped_file_get_bytes (mapped);
  mt_fail (error, "%.1f GB of vectors need more than --memory, and do not fit in TMPDIR (%s): %s",
           (double) size / 1e9, g_get_tmp_dir (), g_strerror (cause));
  return NULL;
}
