/* An image at the depth at which it was stored, with its mask. */
#pragma once

#include <microtome/base.h>

typedef enum { MT_PIXEL_U8, MT_PIXEL_U16, MT_PIXEL_FLOAT } MtPixelType;

typedef struct {
  size_t x, y, width, height;
} MtBox;

/* An extractor sees one channel, or three that are red, green and blue. The host hands it the
 * channels of any other image one by one. Pixels are finite. */
typedef struct MtImage MtImage;
struct MtImage {
  size_t width, height, channels;
  gboolean colour; /* the channels are red, green and blue */
  MtPixelType type;
  void *pixels;      /* a row-major plane for each channel */
  size_t plane_size; /* bytes from plane to plane; 0 where a grey image stands in for colour */
  guint8 *mask;      /* a byte a pixel, 1 inside and 0 outside; NULL if all is inside */

  /* The host sets the rest. */
  const char *path; /* of a file that holds just this picture, or NULL */

  /* A tile of a slide or large image has a margin around it, which its mask leaves out. */
  size_t left, top; /* its place in the whole */
  MtImage *swatch;  /* NULL unless it is a tile: pixels from all over the whole, with its extremes.
                       Those in its mask are a fair sample of what is inside. Take thresholds and
                       colours from it, so that all tiles agree. */
  gboolean scattered; /* it is such a swatch: its pixels are no neighbours, so do not blend them */
};

/* Uninitialised pixels and no mask. Refuses a size past the limit before it takes memory. */
MT_API MtImage *mt_image_new (size_t width, size_t height, size_t channels, MtPixelType type,
                              GError **error);
MT_API void mt_image_free (MtImage *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtImage, mt_image_free)

/* In place of a channel: 0.299 R + 0.587 G + 0.114 B of a colour image, else channel 0. */
#define MT_GREY (-1)

/* @count pixels from (@x, @y) rightwards. Integers are scaled to 0..1 by their type; floats
 * are as stored. */
MT_API void mt_image_read (const MtImage *image, int channel, size_t x, size_t y, size_t count,
                           float *out);

/* The extremes of what mt_image_read() gives, over the whole image, whatever the mask. */
MT_API void mt_image_range (const MtImage *image, int channel, float *low, float *high);

/* The reverse of mt_image_read(). Integers are rounded, and clipped to their range. */
MT_API void mt_image_write (MtImage *image, int channel, size_t x, size_t y, size_t count,
                            const float *values);

#define MT_ALL_CHANNELS (-1)

/* A copy of @box, with its mask, in one channel or all. */
MT_API MtImage *mt_image_crop (const MtImage *image, MtBox box, int channel, GError **error);

/* Where a new image's top left corner lies in an old one, and old pixels per new pixel. */
typedef struct {
  double x, y, step_x, step_y;
} MtSampling;

/* Linear interpolation, widened so that shrinking averages. The mask takes the nearest pixel. */
MT_API MtImage *mt_image_resample (const MtImage *image, MtSampling sampling, size_t width,
                                   size_t height, GError **error);
