#include "extractors/images.h"
#include "plugin/registry.h"
#include <glob.h>
#include <math.h>

static MtImage *
blank_image (size_t width, size_t height, size_t channels, MtPixelType type)
{
  MtImage *image = mt_image_new (width, height, channels, type, NULL);

  image->colour = channels == 3;
  return image;
}

void
set_pixel (MtImage *image, size_t channel, size_t i, double value)
{
  void *plane = (char *) image->pixels + channel * image->plane_size;

  if (image->type == MT_PIXEL_U8)
    ((guint8 *) plane)[i] = (guint8) lround (value * G_MAXUINT8);
  else if (image->type == MT_PIXEL_U16)
    ((guint16 *) plane)[i] = (guint16) lround (value * G_MAXUINT16);
  else
    ((float *) plane)[i] = (float) value;
}

void
fill_image (MtImage *image, double value)
{
  for (size_t channel = 0; channel < image->channels; channel++)
    for (size_t i = 0; i < image->width * image->height; i++)
      set_pixel (image, channel, i, value);
}

MtImage *
textured_image (size_t width, size_t height, size_t channels, MtPixelType type, guint64 seed)
{
  MtImage *image = blank_image (width, height, channels, type);
  MtRandom random = mt_random_stream (seed, 0);

  for (size_t channel = 0; channel < channels; channel++) {
    double across = mt_random_uniform (&random), down = mt_random_uniform (&random);

    for (size_t y = 0; y < height; y++)
      for (size_t x = 0; x < width; x++) {
        double waves = sin (across * x + down * y) + cos (0.02 * x * y);
        double value = 0.4 + 0.2 * waves + 0.2 * mt_random_uniform (&random);

        set_pixel (image, channel, y * width + x, round (255 * value) / 255);
      }
    set_pixel (image, channel, 0, 0);
    set_pixel (image, channel, width * height - 1, 1);
  }
  return image;
}

void
add_mask (MtImage *image, guint64 seed)
{
  MtRandom random = mt_random_stream (seed, 1);

  image->mask = g_malloc (image->width * image->height);
  for (size_t y = 0; y < image->height; y++)
    for (size_t x = 0; x < image->width; x++)
      image->mask[y * image->width + x] =
          hypot ((double) x / image->width - 0.55, (double) y / image->height - 0.55) < 0.3 &&
          mt_random_uniform (&random) < 0.8;
}

static MtImage *
read_image (const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *bytes = NULL;
  MtReading reading = { sizeof reading, .path = path, .most_pixels = G_MAXSIZE };
  const MtReaderClass *const *reader = mt_registry_readers (FALSE);

  ck_assert (g_file_get_contents (path, &bytes, &reading.length, NULL));
  reading.bytes = (const guint8 *) bytes;
  while (*reader && !(*reader)->recognises (reading.bytes, reading.length))
    reader++;
  ck_assert_msg (*reader, "no reader for %s", path);

  MtImage *image = (*reader)->read (&reading, &error);

  assert_no_error (error);
  return image;
}

GPtrArray *
read_images (const char *pattern, size_t count)
{
  GPtrArray *images = g_ptr_array_new_with_free_func ((GDestroyNotify) mt_image_free);
  g_autofree char *paths = real_data (pattern);
  glob_t found;

  ck_assert_int_eq (glob (paths, 0, NULL, &found), 0);
  for (size_t i = 0; i < count; i++)
    g_ptr_array_add (images, read_image (found.gl_pathv[i * found.gl_pathc / count]));
  globfree (&found);
  return images;
}

static MtImage *
load_copy (const MtTraining *training, size_t row, GError **error)
{
  const MtImage *image = ((MtImage **) training->host)[row];

  if (!image) {
    mt_refuse (error, "the image is gone");
    return NULL;
  }

  MtImage *copy = blank_image (image->width, image->height, image->channels, image->type);

  memcpy (copy->pixels, image->pixels, image->channels * image->plane_size);
  copy->mask = image->mask ? g_memdup2 (image->mask, image->width * image->height) : NULL;
  return copy;
}

MtTraining
training_of_images (MtImage **images, size_t count)
{
  return (MtTraining){ .size = sizeof (MtTraining),
                       .shape = { MT_IMAGES, count > 0 ? images[0]->channels : 1 },
                       .rows = count,
                       .seed = 1,
                       .load = load_copy,
                       .host = (void *) images };
}

static void
keep_block (MtSink *sink, const MtBlock *block)
{
  Descriptors *kept = (Descriptors *) sink;

  ck_assert (block->values.rows > 0 && block->values.rows <= MT_BLOCK_ROWS);
  ck_assert (kept->rows % MT_BLOCK_ROWS == 0 && block->values.cols == kept->cols);
  for (size_t i = 0; i < block->values.rows; i++)
    g_array_append_vals (kept->values, block->values.row[i], kept->cols);
  g_array_append_vals (kept->centres, block->centres, block->values.rows);
  kept->rows += block->values.rows;
}

Descriptors *
extract (const MtNode *node, const MtImage *image, const size_t *picks, size_t n_picks)
{
  g_autoptr (GError) error = NULL;
  Descriptors *kept = g_new (Descriptors, 1);
  size_t count = 0;

  *kept = (Descriptors){ .sink = { picks, n_picks, keep_block },
                         .cols = node->cols,
                         .values = g_array_new (FALSE, FALSE, sizeof (float)),
                         .centres = g_array_new (FALSE, FALSE, sizeof (MtPoint)) };
  if (mt_node_class (node)->count (node->params, image, &count, &error))
    mt_node_class (node)->extract (node, image, &kept->sink, &error);
  assert_no_error (error);
  ck_assert_uint_eq (kept->rows, picks ? n_picks : count);
  return kept;
}

void
descriptors_free (Descriptors *descriptors)
{
  g_array_unref (descriptors->values);
  g_array_unref (descriptors->centres);
  g_free (descriptors);
}

const float *
descriptor_at (const Descriptors *descriptors, size_t i)
{
  return &g_array_index (descriptors->values, float, i * descriptors->cols);
}

MtPoint
centre_at (const Descriptors *descriptors, size_t i)
{
  return g_array_index (descriptors->centres, MtPoint, i);
}

double
largest_difference (const float *a, const float *b, size_t count)
{
  double largest = 0;

  for (size_t i = 0; i < count; i++) {
    double difference = fabs ((double) a[i] - b[i]);

    largest = isnan (difference) ? INFINITY : MAX (largest, difference);
  }
  return largest;
}

static void
assert_subset (const Descriptors *part, const Descriptors *whole, const size_t *index, size_t count)
{
  ck_assert_uint_eq (part->rows, count);
  for (size_t i = 0; i < count; i++)
    if (centre_at (part, i).x != centre_at (whole, index[i]).x ||
        centre_at (part, i).y != centre_at (whole, index[i]).y ||
        largest_difference (descriptor_at (part, i), descriptor_at (whole, index[i]), part->cols))
      ck_abort_msg ("descriptor %zu is not number %zu of the whole", i, index[i]);
}

static void
assert_picks_select (const MtNode *node, const MtImage *image, const Descriptors *whole,
                     guint64 seed)
{
  MtRandom random = mt_random_stream (seed, 2);
  g_autofree size_t *picks = g_new (size_t, whole->rows);
  const size_t wanted[] = { 0, 2, 9, 300 };

  for (size_t k = 0; k < G_N_ELEMENTS (wanted); k++) {
    size_t count = 0;

    for (size_t i = 0; i < whole->rows; i++)
      if (mt_random_below (&random, whole->rows) < wanted[k])
        picks[count++] = i;

    g_autoptr (Descriptors) picked = extract (node, image, picks, count);

    assert_subset (picked, whole, picks, count);
  }
}

void
assert_mask_and_picks_select (const MtNode *node, size_t width, size_t height, guint64 seed)
{
  g_autoptr (MtImage) image = textured_image (width, height, 1, MT_PIXEL_U8, seed);
  g_autoptr (Descriptors) whole = extract (node, image, NULL, 0);
  g_autofree size_t *inside = g_new (size_t, whole->rows);
  size_t count = 0;

  assert_picks_select (node, image, whole, seed);
  add_mask (image, seed);
  for (size_t i = 0; i < whole->rows; i++)
    if (image->mask[(size_t) centre_at (whole, i).y * width + (size_t) centre_at (whole, i).x])
      inside[count++] = i;

  g_autoptr (Descriptors) masked = extract (node, image, NULL, 0);

  assert_subset (masked, whole, inside, count);
  assert_picks_select (node, image, masked, seed);
}

void
assert_blind_to_depth (const MtNode *node)
{
  const struct {
    MtPixelType type;
    size_t channels;
    double black, white;
  } copies[] = {
    { MT_PIXEL_U8, 3, 0, 1 },
    { MT_PIXEL_U16, 1, 0, 1 },
    { MT_PIXEL_U16, 1, 100.0 / 65535, 355.0 / 65535 },
    { MT_PIXEL_FLOAT, 1, -3e38, 3e38 },
    { MT_PIXEL_FLOAT, 1, 0, 1e-30 },
  };
  g_autoptr (MtImage) image = textured_image (50, 45, 1, MT_PIXEL_U8, 3);
  g_autoptr (Descriptors) expected = extract (node, image, NULL, 0);

  for (size_t k = 0; k < G_N_ELEMENTS (copies); k++) {
    g_autoptr (MtImage) copy = blank_image (50, 45, copies[k].channels, copies[k].type);
    double per_level = (copies[k].white - copies[k].black) / 255;

    for (size_t channel = 0; channel < copy->channels; channel++)
      for (size_t i = 0; i < copy->width * copy->height; i++)
        set_pixel (copy, channel, i, copies[k].black + per_level * ((guint8 *) image->pixels)[i]);

    g_autoptr (Descriptors) found = extract (node, copy, NULL, 0);

    ck_assert_double_lt (largest_difference (descriptor_at (found, 0), descriptor_at (expected, 0),
                                             expected->rows * expected->cols),
                         1e-4);
  }
}
