/* The pixels of one TIFF directory. */
#pragma once

#include "readers/pixels.h"
#include <tiffio.h>

/* Of the current directory. Where libtiff itself fails, it returns NULL and sets no error. */
MtImage *mt_tiff_read_page (TIFF *tiff, MtReading *reading, GError **error);
