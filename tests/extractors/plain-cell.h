/* The cell features as docs/cell-features.md words them: pixel by pixel, in double precision. */
#pragma once

#include <microtome.h>

/* The image has PLAIN_WIDTH x PLAIN_HEIGHT pixels. */
enum { PLAIN_WIDTH = 37, PLAIN_HEIGHT = 26 };

void plain_class_specific (const MtImage *image, double *out);
void plain_texture (const MtImage *image, double *out);
