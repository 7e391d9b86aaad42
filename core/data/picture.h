/* An image file and its mask in one form, whichever way they were saved. */
#pragma once

#include "data/dataset.h"
#include <microtome/reader.h>

/* It has an image, or a slide. */
typedef struct {
  MtImage *image;
  guint32 *labels; /* under data.objects, the mask's, which the image then lacks */
  MtSlide *slide, *mask_slide;

  gboolean decoded; /* the slide is an image that was read whole, and has its content's digest */

  gboolean transparent, coarse; /* as in MtReading */
  gboolean empty;               /* nothing is inside the mask */
  char *other_labels;           /* then, under data.mask_label, those that it has */
  MtDigest content;             /* of the image's pixels */
  MtDigest digest;              /* of those and the mask */
} MtPicture;

/* Colour with equal channels is grey, 16 bits that only repeat 8 are 8, and a mask that covers
 * everything is none. An error names the file. Any thread. */
gboolean mt_picture_read (MtPicture *picture, const MtSample *sample, const MtDataSpec *spec,
                          gboolean descriptors, GError **error);
void mt_picture_clear (MtPicture *picture);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MtPicture, mt_picture_clear)

/* Sets the digests of an image's pixels, and of those with its mask. */
void mt_picture_digest (const MtImage *image, MtDigest *content, MtDigest *digest);

/* Applies data.channels. */
gboolean mt_picture_keep_channels (MtImage *image, const MtDataSpec *spec, GError **error);

/* A byte for each pixel of a mask file: 1 where it is @label, or for 0, where it is not zero. */
guint8 *mt_picture_inside (const MtImage *mask, guint32 label);

/* Lets a grey image stand in for a colour one. */
void mt_picture_as_colour (MtImage *image);

/* The bytes of one value. */
size_t mt_picture_value_bytes (const MtImage *image);

/* The bytes of one channel's pixels. */
size_t mt_picture_plane_bytes (const MtImage *image);

static inline guint8 *
mt_picture_plane (const MtImage *image, size_t channel)
{
  return (guint8 *) image->pixels + channel * image->plane_size;
}

static inline MtBox
mt_picture_box (const MtImage *image)
{
  return (MtBox){ 0, 0, image->width, image->height };
}
