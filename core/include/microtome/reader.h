/* Readers turn the bytes of a file into an image. */
#pragma once

#include <microtome/image.h>

enum { MT_MOST_LEVELS = 32 };

/* A picture that is read in parts. A reader puts this first in a struct of its own. */
typedef struct MtSlide MtSlide;
struct MtSlide {
  size_t size; /* sizeof (MtSlide) */
  size_t n_levels;
  struct {
    size_t width, height;
  } levels[MT_MOST_LEVELS]; /* largest first */
  gboolean on_glass;        /* stained tissue on a bright background, in colour */
  double microns;           /* the side of a pixel of the first level; 0 if it is unknown */

  /* Any thread. @box lies within the level, and counts its pixels. */
  MtImage *(*read) (MtSlide *slide, size_t level, MtBox box, GError **error);
  void (*close) (MtSlide *slide);
};

typedef struct {
  size_t size; /* sizeof (MtReading) */
  const guint8 *bytes;
  size_t length;
  int page;         /* the page that the user chose, from 1; or 0 */
  gboolean as_mask; /* give a palette's indices and integers as stored, not colours or brightness */

  gboolean transparent; /* set by the reader: it dropped an alpha channel that was not opaque */
  gboolean coarse;      /* set by the reader: floats could not hold the pixels' fine steps */
  const char *path;
  const char *dataset;  /* the array that the user chose in a file of several; or NULL */
  size_t most_pixels;   /* a larger picture is better read as a slide */
  MtSlide *slide;       /* set by the reader in place of an image; the host closes it */
  size_t channels;      /* how many the user named, or 0; one tagged as alpha may be among them */
  gboolean last_resort; /* every reader has left the file to the others */
} MtReading;

typedef struct {
  size_t size; /* sizeof (MtReaderClass) */
  const char *name;
  const char *summary;
  const char *const *suffixes; /* lower case, such as ".png"; NULL ends them */

  /* Any thread. A file's content picks its reader; suffixes only tell images from other files. */
  gboolean (*recognises) (const guint8 *bytes, size_t length);

  /* Any thread. The picture that the file shows, whole and without alpha; or NULL with an error
   * or a slide. NULL with neither leaves the file to the next reader. */
  MtImage *(*read) (MtReading *reading, GError **error);

  /* Its files hold a matrix, which it gives as one channel of floats with a descriptor a row. */
  gboolean descriptors;
} MtReaderClass;
