/* How far a place lies inside a mask. */
#pragma once

#include <microtome/image.h>

/* For each pixel of a masked image: 0 outside, and 1 at the greatest distance from the outside or
 * from the image's edge. */
float *mt_mask_depths (const MtImage *image);

/* The same for a point of a rectangle. */
float mt_box_depth (float x, float y, size_t width, size_t height);
