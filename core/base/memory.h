#pragma once

#include <microtome/base.h>

enum { MT_ALIGNMENT = 64 };

/* @count * @size + @extra; past the address space, the process ends as if out of memory. */
size_t mt_bytes (size_t count, size_t size, size_t extra);

/* Ends the process with a message where @memory is NULL, and asks for huge pages where it is
 * large, which spares most page faults. */
void *mt_adopt (void *memory, size_t bytes);
