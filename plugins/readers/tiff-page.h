/* The pixels of one TIFF directory. */
#pragma once

#include "readers/pixels.h"
#include <tiffio.h>

/* A @box of the current directory, or with NULL all of it. Where libtiff itself fails, it returns
 * NULL and sets no error. The palette of a page that @is_channel only tints it, and is ignored. */
MtImage *mt_tiff_read_page (TIFF *tiff, const MtBox *box, gboolean is_channel, MtReading *reading,
                            GError **error);

/* Whether a box of the current directory can be read without decoding all of it. */
gboolean mt_tiff_reads_boxes (TIFF *tiff);
