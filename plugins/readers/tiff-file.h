/* An open TIFF file, with what libtiff had to say about it. */
#pragma once

#include "readers/tiff-page.h"

typedef struct {
  TIFF *tiff; /* NULL if it did not open */
  const MtReading *reading;
  guint64 offset;
  char *fault;       /* libtiff's last; it also reports tags that it can do without */
  gboolean invented; /* a codec went on past damage */
} MtTiffFile;

/* From the reading's bytes, or without those from its path. */
void mt_tiff_open (MtTiffFile *file, const MtReading *reading);

/* Closes it, and gives the verdict on work that has @succeeded, or has left a @refusal, which it
 * takes, or was stopped by libtiff. */
gboolean mt_tiff_close (MtTiffFile *file, gboolean succeeded, GError *refusal, GError **error);

typedef struct {
  toff_t offset;
  guint32 width, height, kind;
} MtTiffDirectory;

MtTiffDirectory mt_tiff_directory (TIFF *tiff);

/* A @box, or with NULL all, of one page, or of several that are its channels. */
MtImage *mt_tiff_read_pages (TIFF *tiff, const MtTiffDirectory *pages, guint count,
                             const MtBox *box, MtReading *reading, GError **error);

/* Whether the current directory is in 8-bit colour. */
gboolean mt_tiff_is_plain_colour (TIFF *tiff);

/* Those pages as a slide, or NULL if they cannot be read in parts. @smaller are the file's
 * reductions of a lone page. */
MtSlide *mt_tiff_slide_new (TIFF *tiff, const MtTiffDirectory *pages, guint count,
                            const GArray *smaller, const MtReading *reading);
