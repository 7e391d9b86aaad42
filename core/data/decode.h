/* A file, through whichever reader knows it. */
#pragma once

#include <microtome/reader.h>

/* Whether a reader of images, or of @descriptors, has this name's suffix. */
gboolean mt_name_is_readable (const char *name, gboolean descriptors);

/* Reads reading->path into *@image or reading->slide. An error names the file. Any thread. */
gboolean mt_decode (MtReading *reading, gboolean descriptors, MtImage **image, GError **error);

/* Refuses NaN and infinity, and gives zero one sign, for the digest. */
gboolean mt_check_pixels (MtImage *image, GError **error);
