#include "data/picture.h"
#include "plugin/registry.h"
#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

/* Larger files are mapped, so that a reader can refuse one by its header alone. */
#define LARGEST_COPIED (16 << 20)

size_t
mt_picture_plane_bytes (const MtImage *image)
{
  size_t size = image->type == MT_PIXEL_U8 ? 1 : image->type == MT_PIXEL_U16 ? 2 : 4;

  return image->width * image->height * size;
}

static GBytes *
read_bytes (const char *path, GError **error)
{
  g_autoptr (GError) cause = NULL;
  struct stat status;
  char *bytes;
  size_t length;

  if (stat (path, &status) != 0)
    mt_refuse (error, "%s", g_strerror (errno));
  else if (!S_ISREG (status.st_mode))
    mt_refuse (error, "not a file");
  else if (status.st_size > LARGEST_COPIED) {
    g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, &cause);

    if (file)
      return g_mapped_file_get_bytes (file);
  } else if (g_file_get_contents (path, &bytes, &length, &cause))
    return g_bytes_new_take (bytes, length);
  if (cause)
    mt_refuse (error, "%s", cause->message);
  return NULL;
}

static MtImage *
decode (MtReading *reading, GError **error)
{
  g_autoptr (GString) formats = NULL;

  for (const MtReaderClass *const *reader = mt_registry_readers (); *reader; reader++)
    if ((*reader)->recognises (reading->bytes, reading->length))
      return (*reader)->read (reading, error);
  formats = g_string_new (NULL);
  for (const MtReaderClass *const *reader = mt_registry_readers (); *reader; reader++)
    g_string_append_printf (formats, "%s%s", formats->len ? ", " : "", (*reader)->name);
  mt_refuse (error, "%s; export it as one of: %s",
             reading->length ? "not an image of a known format" : "the file is empty",
             formats->str);
  return NULL;
}

static gboolean
check_finite (const MtImage *image, GError **error)
{
  for (size_t c = 0; image->type == MT_PIXEL_FLOAT && c < image->channels; c++) {
    float *values = (float *) mt_picture_plane (image, c);

    for (size_t i = 0; i < image->width * image->height; i++) {
      if (!isfinite (values[i]))
        return mt_refuse (error,
                          "the pixel at x = %zu, y = %zu is NaN or infinite; replace such "
                          "pixels with a number",
                          i % image->width, i / image->width);
      values[i] += 0.0F; /* one zero, for the digest */
    }
  }
  return TRUE;
}

static MtImage *
read_file (const char *path, int page, gboolean as_mask, MtPictureFacts *facts, GError **error)
{
  g_autoptr (GBytes) bytes = read_bytes (path, error);
  g_autoptr (MtImage) image = NULL;
  MtReading reading = { .size = sizeof reading, .page = page, .as_mask = as_mask };

  if (bytes) {
    reading.bytes = g_bytes_get_data (bytes, &reading.length);
    image = decode (&reading, error);
  }
  if (!image || !check_finite (image, error)) {
    g_prefix_error (error, "%s: ", path);
    return NULL;
  }
  facts->transparent |= reading.transparent;
  facts->coarse |= reading.coarse;
  return g_steal_pointer (&image);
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

static gboolean
add_mask (MtImage *image, const char *path, int page, MtPictureFacts *facts, GError **error)
{
  g_autoptr (MtImage) mask = read_file (path, page, TRUE, facts, error);
  size_t count = image->width * image->height;

  if (!mask)
    return FALSE;
  if (mask->width != image->width || mask->height != image->height)
    return mt_refuse (error,
                      "%s: the mask is %zu x %zu pixels, but its image is %zu x %zu; "
                      "export both at one size",
                      path, mask->width, mask->height, image->width, image->height);
  image->mask = g_malloc0 (count);
  for (size_t c = 0; c < mask->channels; c++)
    mark_nonzero (image->mask, mt_picture_plane (mask, c), mask->type, count);
  facts->empty = !memchr (image->mask, 1, count);
  if (!memchr (image->mask, 0, count))
    g_clear_pointer (&image->mask, g_free);
  return TRUE;
}

MtImage *
mt_picture_read (const MtSample *sample, int page, MtPictureFacts *facts, GError **error)
{
  *facts = (MtPictureFacts){ 0 };

  g_autoptr (MtImage) image = read_file (sample->image, page, FALSE, facts, error);

  if (!image || (sample->mask && !add_mask (image, sample->mask, page, facts, error)))
    return NULL;
  reduce_to_grey (image);
  reduce_to_bytes (image);

  const guint64 shape[] = { image->width, image->height, image->colour, image->type };

  mt_digest_add (&facts->content, shape, sizeof shape);
  for (size_t c = 0; c < image->channels; c++)
    mt_digest_add (&facts->content, mt_picture_plane (image, c), mt_picture_plane_bytes (image));
  facts->digest = facts->content;
  if (image->mask)
    mt_digest_add (&facts->digest, image->mask, image->width * image->height);
  return g_steal_pointer (&image);
}
