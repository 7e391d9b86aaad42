#include <math.h>
#include <microtome/image.h>
#include <string.h>

/* A 2-gigapixel colour image at 8 bits still passes. */
#define MAX_BYTES (G_GUINT64_CONSTANT (6) << 30)
#define MAX_SIDE 1000000
#define MAX_CHANNELS 1024

static const size_t pixel_sizes[] = { [MT_PIXEL_U8] = 1, [MT_PIXEL_U16] = 2, [MT_PIXEL_FLOAT] = 4 };

MtImage *
mt_image_new (size_t width, size_t height, size_t channels, MtPixelType type, GError **error)
{
  if (!width || !height || !channels) {
    mt_refuse (error, "the image has no pixels");
    return NULL;
  }
  if (width > MAX_SIDE || height > MAX_SIDE || channels > MAX_CHANNELS ||
      (guint64) width * height * channels * pixel_sizes[type] > MAX_BYTES) {
    mt_refuse (error,
               "the image claims %zu x %zu pixels in %zu channels; the limits are 6 GiB of pixels, "
               "%d pixels a side and %d channels: cut it into tiles",
               width, height, channels, MAX_SIDE, MAX_CHANNELS);
    return NULL;
  }

  MtImage *image = g_new (MtImage, 1);
  *image = (MtImage){ .width = width, .height = height, .channels = channels, .type = type };
  image->plane_size = width * height * pixel_sizes[type];
  image->pixels = g_try_malloc_n (channels, image->plane_size);
  if (!image->pixels) {
    mt_fail (error, "not enough memory for %zu x %zu pixels", width, height);
    g_clear_pointer (&image, g_free);
  }
  return image;
}

void
mt_image_free (MtImage *image)
{
  if (!image)
    return;
  g_free (image->pixels);
  g_free (image->mask);
  mt_image_free (image->swatch);
  g_free (image);
}

/* Division, unlike a reciprocal, gives v / 255 and 257 v / 65535 the same bits. */
static void
read_channel (const MtImage *image, int channel, size_t first, size_t count, float *restrict out)
{
  const void *plane = (const guint8 *) image->pixels + channel * image->plane_size;
  const guint8 *bytes = plane;
  const guint16 *words = plane;
  const float *floats = plane;

  if (image->type == MT_PIXEL_U8)
    for (size_t i = 0; i < count; i++)
      out[i] = (float) bytes[first + i] / G_MAXUINT8;
  else if (image->type == MT_PIXEL_U16)
    for (size_t i = 0; i < count; i++)
      out[i] = (float) words[first + i] / G_MAXUINT16;
  else
    for (size_t i = 0; i < count; i++)
      out[i] = floats[first + i];
}

enum { RUN = 256 };

void
mt_image_read (const MtImage *image, int channel, size_t x, size_t y, size_t count, float *out)
{
  size_t first = y * image->width + x;

  if (channel != MT_GREY || !image->colour || !image->plane_size) {
    read_channel (image, MAX (channel, 0), first, count, out);
    return;
  }
  for (size_t done = 0; done < count; done += RUN) {
    size_t run = MIN (count - done, RUN);
    float red[RUN], green[RUN], blue[RUN];

    read_channel (image, 0, first + done, run, red);
    read_channel (image, 1, first + done, run, green);
    read_channel (image, 2, first + done, run, blue);
    for (size_t i = 0; i < run; i++)
      out[done + i] = 0.299f * red[i] + 0.587f * green[i] + 0.114f * blue[i];
  }
}

void
mt_image_range (const MtImage *image, int channel, float *low, float *high)
{
  size_t total = image->width * image->height;
  float values[RUN], lows[RUN], highs[RUN];

  /* Extremes for each place in a run, so that the loop vectorises. */
  for (size_t i = 0; i < RUN; i++) {
    lows[i] = INFINITY;
    highs[i] = -INFINITY;
  }
  for (size_t done = 0; done < total; done += RUN) {
    size_t run = MIN (total - done, RUN);

    mt_image_read (image, channel, done, 0, run, values);
    for (size_t i = 0; i < run; i++) {
      lows[i] = MIN (values[i], lows[i]);
      highs[i] = MAX (values[i], highs[i]);
    }
  }
  *low = INFINITY;
  *high = -INFINITY;
  for (size_t i = 0; i < RUN; i++) {
    *low = MIN (*low, lows[i]);
    *high = MAX (*high, highs[i]);
  }
}

void
mt_image_write (MtImage *image, int channel, size_t x, size_t y, size_t count, const float *values)
{
  void *plane = (guint8 *) image->pixels + channel * image->plane_size;
  size_t first = y * image->width + x;
  guint8 *restrict bytes = plane;
  guint16 *restrict words = plane;

  if (image->type == MT_PIXEL_U8)
    for (size_t i = 0; i < count; i++)
      bytes[first + i] = (guint8) (int) CLAMP (values[i] * G_MAXUINT8 + 0.5f, 0, G_MAXUINT8);
  else if (image->type == MT_PIXEL_U16)
    for (size_t i = 0; i < count; i++)
      words[first + i] = (guint16) (int) CLAMP (values[i] * G_MAXUINT16 + 0.5f, 0, G_MAXUINT16);
  else
    memcpy ((float *) plane + first, values, count * sizeof (float));
}

static void
copy_box (guint8 *to, const guint8 *from, size_t width, MtBox box, size_t size)
{
  for (size_t y = 0; y < box.height; y++)
    memcpy (to + y * box.width * size, from + ((box.y + y) * width + box.x) * size,
            box.width * size);
}

MtImage *
mt_image_crop (const MtImage *image, MtBox box, int channel, GError **error)
{
  size_t channels = channel == MT_ALL_CHANNELS ? image->channels : 1;
  MtImage *part = mt_image_new (box.width, box.height, channels, image->type, error);

  if (!part)
    return NULL;
  part->colour = image->colour && channel == MT_ALL_CHANNELS;
  for (size_t c = 0; c < channels; c++)
    copy_box ((guint8 *) part->pixels + c * part->plane_size,
              (const guint8 *) image->pixels + (c + MAX (channel, 0)) * image->plane_size,
              image->width, box, pixel_sizes[image->type]);
  if (image->mask) {
    part->mask = g_malloc_n (box.width, box.height);
    copy_box (part->mask, image->mask, image->width, box, 1);
  }
  return part;
}
