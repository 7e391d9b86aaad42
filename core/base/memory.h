#pragma once

#include <microtome/base.h>

enum { MT_ALIGNMENT = 64 };

/* @count * @size + @extra; past the address space, the process ends as if out of memory. */
size_t mt_bytes (size_t count, size_t size, size_t extra);

/* Ends the process with a message where @memory is NULL, and asks for huge pages where it is
 * large, which spares most page faults. */
void *mt_adopt (void *memory, size_t bytes);

/* Refuses work of @bytes that the machine, the control group or `ulimit -v` cannot give. The
 * message ends with @remedy. */
gboolean mt_memory_check (double bytes, const char *remedy, GError **error);

/* Zeroed bytes in an unnamed file of TMPDIR, which the system can page out. */
GBytes *mt_memory_on_disk (size_t size, GError **error);
