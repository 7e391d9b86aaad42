/* Readers turn the bytes of a file into an image. */
#pragma once

#include <microtome/image.h>

typedef struct {
  size_t size; /* sizeof (MtReading) */
  const guint8 *bytes;
  size_t length;
  int page;         /* the page that the user chose, from 1; or 0 */
  gboolean as_mask; /* give a palette's indices, not its colours */

  gboolean transparent; /* set by the reader: it dropped an alpha channel that was not opaque */
  gboolean coarse;      /* set by the reader: floats could not hold the pixels' fine steps */
} MtReading;

typedef struct {
  size_t size; /* sizeof (MtReaderClass) */
  const char *name;
  const char *summary;
  const char *const *suffixes; /* lower case, such as ".png"; NULL ends them */

  /* Any thread. A file's content picks its reader; suffixes only tell images from other files. */
  gboolean (*recognises) (const guint8 *bytes, size_t length);

  /* Any thread. The picture that the file shows, whole and without alpha, or NULL and an error. */
  MtImage *(*read) (MtReading *reading, GError **error);
} MtReaderClass;
