#include "data/picture.h"
#include "data/canvas.h"
#include "data/decode.h"
#include "data/objects.h"
#include <string.h>

/* 8,192 pixels square. A larger picture is taken in tiles where its format allows that. */
#define MOST_PIXELS ((size_t) 1 << 26)

size_t
mt_picture_value_bytes (const MtImage *image)
{
  return image->type == MT_PIXEL_U8 ? 1 : image->type == MT_PIXEL_U16 ? 2 : 4;
}

size_t
mt_picture_plane_bytes (const MtImage *image)
{
  return image->width * image->height * mt_picture_value_bytes (image);
}

static void
reduce_to_grey (MtImage *image)
{
  size_t size = mt_picture_plane_bytes (image);

  if (image->colour && memcmp (image->pixels, mt_picture_plane (image, 1), size) == 0 &&
      memcmp (image->pixels, mt_picture_plane (image, 2), size) == 0) {
    image->channels = 1;
    image->colour = FALSE;
  }
}

/* Widening 8 bits to 16 writes each byte twice. */
static void
reduce_to_bytes (MtImage *image)
{
  size_t count = image->width * image->height;

  if (image->type != MT_PIXEL_U16)
    return;
  for (size_t c = 0; c < image->channels; c++)
    for (size_t i = 0; i < count; i++)
      if (mt_picture_plane (image, c)[2 * i] != mt_picture_plane (image, c)[2 * i + 1])
        return;
  for (size_t c = 0; c < image->channels; c++)
    for (size_t i = 0; i < count; i++)
      ((guint8 *) image->pixels)[c * count + i] = mt_picture_plane (image, c)[2 * i];
  image->type = MT_PIXEL_U8;
  image->plane_size = count;
}

static void
mark_nonzero (guint8 *restrict inside, const void *restrict plane, MtPixelType type, size_t count)
{
  if (type == MT_PIXEL_U8)
    for (size_t i = 0; i < count; i++)
      inside[i] |= ((const guint8 *) plane)[i] != 0;
  else if (type == MT_PIXEL_U16)
    for (size_t i = 0; i < count; i++)
      inside[i] |= ((const guint16 *) plane)[i] != 0;
  else
    for (size_t i = 0; i < count; i++)
      inside[i] |= ((const float *) plane)[i] != 0;
}

guint8 *
mt_picture_inside (const MtImage *mask, guint32 label)
{
  size_t count = mask->width * mask->height;
  guint8 *inside = g_malloc0 (count);

  for (size_t c = 0; !label && c < mask->channels; c++)
    mark_nonzero (inside, mt_picture_plane (mask, c), mask->type, count);
  for (size_t i = 0; label && i < count; i++)
    inside[i] = mt_label_at (mask, i) == label;
  return inside;
}

gboolean
mt_picture_keep_channels (MtImage *image, const MtDataSpec *spec, GError **error)
{
  const MtList *names = &spec->channels;
  const char *const *order = spec->channel_order ? spec->channel_order : names->texts;

  if (!names->count)
    return TRUE;
  if (names->count != image->channels)
    return mt_refuse (error,
                      "it has %zu channel(s), but data.channels names %zu; name each in order, "
                      "with " MT_UNUSED " for one to leave out",
                      image->channels, names->count);

  guint8 *planes = g_malloc_n (names->count, image->plane_size);

  for (image->channels = 0; *order; order++)
    for (size_t c = 0; c < names->count && !g_str_equal (*order, MT_UNUSED); c++)
      if (g_str_equal (names->texts[c], *order))
        memcpy (planes + image->channels++ * image->plane_size, mt_picture_plane (image, c),
                image->plane_size);
  g_free (image->pixels);
  image->pixels = planes;
  image->colour = FALSE;
  return TRUE;
}

void
mt_picture_as_colour (MtImage *image)
{
  if (image->colour)
    return;
  image->channels = 3;
  image->colour = TRUE;
  image->plane_size = 0;
}

void
mt_picture_digest (const MtImage *image, MtDigest *content, MtDigest *digest)
{
  const guint64 shape[] = { image->width, image->height, image->colour, image->type };

  *content = (MtDigest){ 0 };
  mt_digest_add (content, shape, sizeof shape);
  for (size_t c = 0; c < image->channels; c++)
    mt_digest_add (content, mt_picture_plane (image, c), mt_picture_plane_bytes (image));
  *digest = *content;
  if (image->mask)
    mt_digest_add (digest, image->mask, image->width * image->height);
}

/* Into *@image, or else *@slide. */
static gboolean
read_file (MtPicture *picture, MtReading reading, gboolean descriptors, MtImage **image,
           MtSlide **slide, GError **error)
{
  if (!mt_decode (&reading, descriptors, image, error))
    return FALSE;
  *slide = reading.slide;
  picture->transparent |= reading.transparent;
  picture->coarse |= reading.coarse;
  return TRUE;
}

static MtBox
extent_of (const MtImage *image, const MtSlide *slide)
{
  g_assert (image || slide);
  return image ? mt_picture_box (image)
               : (MtBox){ 0, 0, slide->levels[0].width, slide->levels[0].height };
}

static gboolean
apply_mask (MtPicture *picture, MtImage *mask, const MtDataSpec *spec, GError **error)
{
  MtImage *image = picture->image;
  size_t count = image->width * image->height;

  reduce_to_grey (mask);
  if ((spec->objects || spec->mask_label) && !mt_labels_check (mask, error))
    return FALSE;
  image->mask = mt_picture_inside (mask, spec->mask_label);
  picture->empty = !memchr (image->mask, 1, count);
  if (picture->empty && spec->mask_label)
    picture->other_labels = mt_labels_text (mask);
  if (spec->objects)
    picture->labels = mt_labels_new (mask);
  if (spec->objects || !memchr (image->mask, 0, count))
    g_clear_pointer (&image->mask, g_free);
  return TRUE;
}

static gboolean
add_mask (MtPicture *picture, MtReading reading, const MtDataSpec *spec, GError **error)
{
  g_autoptr (MtImage) mask = NULL;

  if (!read_file (picture, reading, FALSE, &mask, &picture->mask_slide, error))
    return FALSE;

  MtBox own = extent_of (mask, picture->mask_slide);
  MtBox wanted = extent_of (picture->image, picture->slide);

  if (own.width != wanted.width || own.height != wanted.height)
    return mt_refuse (error,
                      "%s: the mask is %zu x %zu pixels, but its image is %zu x %zu; "
                      "export both at one size",
                      reading.path, own.width, own.height, wanted.width, wanted.height);
  if (picture->slide && mask)
    picture->mask_slide = mt_slide_of_image (g_steal_pointer (&mask));
  if (picture->slide)
    return TRUE;
  if (!mask)
    mask = picture->mask_slide->read (picture->mask_slide, 0, own, error);
  if (mask && apply_mask (picture, mask, spec, error))
    return TRUE;
  g_prefix_error (error, "%s: ", reading.path);
  return FALSE;
}

static gboolean
tidy_image (MtImage *image, const MtDataSpec *spec, const char *path, GError **error)
{
  if (!mt_picture_keep_channels (image, spec, error)) {
    g_prefix_error (error, "%s: ", path);
    return FALSE;
  }
  reduce_to_grey (image);
  reduce_to_bytes (image);
  return TRUE;
}

gboolean
mt_picture_read (MtPicture *picture, const MtSample *sample, const MtDataSpec *spec,
                 gboolean descriptors, GError **error)
{
  MtReading reading = { .page = spec->page,
                        .path = sample->image,
                        .dataset = spec->dataset,
                        .channels = spec->channels.count };
  MtImage **image = &picture->image;
  gboolean in_tiles = !spec->objects && !descriptors;

  *picture = (MtPicture){ 0 };
  reading.most_pixels = !in_tiles ? G_MAXSIZE : MOST_PIXELS;
  if (!read_file (picture, reading, descriptors, image, &picture->slide, error))
    return FALSE;
  if (spec->objects && (picture->slide || !sample->mask))
    return mt_refuse (error, "%s: data.objects needs %s", sample->image,
                      sample->mask ? "ordinary images; export the slide's fields"
                                   : "a label image as its mask; set data.mask");
  if (spec->mask_label && !sample->mask && !descriptors && g_strcmp0 (spec->mask, MT_UNUSED) != 0)
    return mt_refuse (error, "%s: data.mask_label needs a label image as its mask; set data.mask",
                      sample->image);
  if (*image && !descriptors && !tidy_image (*image, spec, sample->image, error))
    return FALSE;
  picture->decoded = *image && in_tiles && spec->tile != MT_AUTO &&
                     MAX ((*image)->width, (*image)->height) > (size_t) spec->tile;
  if (picture->decoded) {
    mt_picture_digest (*image, &picture->content, &picture->digest);
    picture->slide = mt_slide_of_image (g_steal_pointer (image));
  }

  reading.path = sample->mask;
  reading.as_mask = TRUE;
  if (sample->mask && !add_mask (picture, reading, spec, error))
    return FALSE;
  if (!*image)
    return TRUE;

  mt_picture_digest (*image, &picture->content, &picture->digest);
  if (picture->labels)
    mt_digest_add (&picture->digest, picture->labels,
                   (*image)->width * (*image)->height * sizeof (guint32));
  return TRUE;
}

void
mt_picture_clear (MtPicture *picture)
{
  mt_image_free (picture->image);
  g_free (picture->labels);
  g_free (picture->other_labels);
  mt_slide_close (picture->slide);
  mt_slide_close (picture->mask_slide);
}
