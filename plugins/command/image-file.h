/* An image as files that a program can open. */
#pragma once

#include <microtome.h>

typedef struct {
  char *request;      /* the image's path, a tab and the mask's if it has one, and a line's end */
  char *temporary[2]; /* or NULL */
} ImageFiles;

/* The image's own file if there is one. Otherwise, and for a mask, a temporary TIFF file. */
gboolean image_files_make (ImageFiles *files, const MtImage *image, GError **error);
void image_files_clear (ImageFiles *files);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ImageFiles, image_files_clear)
