/* More training images: copies that are turned and mirrored, scaled, and stained or lit a little
 * differently. The host keeps them with their original, and never scores them. */
#include "common/limits.h"
#include "common/turns.h"
#include <math.h>
#include <microtome.h>

typedef struct {
  int copies;
  gboolean turn;
  double scale, gamma, colour, noise;
} Augment;

static const MtParam params[] = {
  { MT_INT (Augment, copies), "3", .min = 1, .max = 64, .help = "Of each training image" },
  { MT_BOOL (Augment, turn), "true",
    .help = "Turn and mirror them; seven copies have every other view" },
  { MT_REAL (Augment, scale), "0", .min = 0, .max = 1,
    .help = "Enlarge or shrink by a factor of up to 1 + scale" },
  { MT_REAL (Augment, gamma), "0", .min = 0, .max = 4,
    .help = "Raise brightness to a power of up to 1 + gamma, or its inverse; that scales a stain's "
            "strength" },
  { MT_REAL (Augment, colour), "0", .min = 0, .max = 4,
    .help = "The same for each channel on its own, which shifts a stain's hue" },
  { MT_REAL (Augment, noise), "0", .min = 0, .max = 1,
    .help = "Add grain of up to this share of the image's range" },
  { 0 },
};

enum { OTHER_VIEWS = 7 };

static size_t
augment_copies (const void *self)
{
  return ((const Augment *) self)->copies;
}

static size_t
augment_margin (const void *self, size_t after)
{
  return (size_t) ceil ((double) after * (1 + ((const Augment *) self)->scale));
}

static double
draw_factor (MtRandom *random, double most)
{
  return pow (1 + most, 2 * mt_random_uniform (random) - 1);
}

/* Where each pixel of row @y of the view comes from. */
static void
trace_row (const MtImage *from, const MtImage *to, int view, size_t y, size_t *sources)
{
  size_t v = view & REVERSES_Y ? to->height - 1 - y : y;

  for (size_t x = 0; x < to->width; x++) {
    size_t u = view & REVERSES_X ? to->width - 1 - x : x;

    sources[x] = view & SWAPS ? u * from->width + v : v * from->width + u;
  }
}

static void
paint_channel (const MtImage *from, int channel, int view, float power, MtImage *to)
{
  size_t pixels = from->width * from->height;
  g_autofree float *plane = g_new (float, pixels);
  g_autofree size_t *sources = g_new (size_t, to->width);
  float *out = (float *) to->pixels + channel * pixels, table[256];

  for (size_t y = 0; y < from->height; y++)
    mt_image_read (from, channel, 0, y, from->width, plane + y * from->width);
  for (int level = 0; power != 1 && level < 256; level++)
    table[level] = powf ((float) level / 255, power);
  for (size_t i = 0; power != 1 && i < pixels; i++)
    plane[i] = from->type == MT_PIXEL_U8
                   ? table[(int) (plane[i] * 255 + 0.5f)]
                   : copysignf (fminf (powf (fabsf (plane[i]), power), G_MAXFLOAT), plane[i]);
  for (size_t y = 0; y < to->height; y++) {
    trace_row (from, to, view, y, sources);
    for (size_t x = 0; x < to->width; x++)
      *out++ = plane[sources[x]];
    for (size_t x = 0; channel == 0 && to->mask && x < to->width; x++)
      to->mask[y * to->width + x] = from->mask[sources[x]];
  }
}

/* A view with each channel raised to its power. */
static MtImage *
paint (const MtImage *from, int view, const float *powers, GError **error)
{
  size_t width = view & SWAPS ? from->height : from->width,
         height = view & SWAPS ? from->width : from->height;
  MtImage *to = mt_image_new (width, height, from->channels, MT_PIXEL_FLOAT, error);

  if (!to)
    return NULL;
  to->mask = from->mask ? g_malloc_n (width, height) : NULL;
  for (size_t c = 0; c < from->channels; c++)
    paint_channel (from, (int) c, view, powers[c], to);
  return to;
}

/* The sum of two uniform draws is near enough to a Gaussian, and much faster. */
static void
add_noise (MtImage *image, const MtImage *whole, double share, MtRandom *random)
{
  float low, high, *pixels = image->pixels;

  mt_image_range (whole, MT_GREY, &low, &high);

  double unit = share * ((double) high - low) * sqrt (6) * 0x1p-32;

  for (size_t i = 0; i < image->width * image->height * image->channels; i++) {
    guint64 bits = mt_random_next (random);

    pixels[i] += (float) (unit * ((double) (bits >> 32) - (double) (guint32) bits));
  }
}

static MtImage *
augment_vary (const MtNode *node, const MtImage *image, size_t copy, guint64 seed, GError **error)
{
  static const int views[OTHER_VIEWS] = { SWAPS | REVERSES_X,
                                          REVERSES_X | REVERSES_Y,
                                          SWAPS | REVERSES_Y,
                                          REVERSES_X,
                                          REVERSES_Y,
                                          SWAPS,
                                          SWAPS | REVERSES_X | REVERSES_Y };
  const Augment *self = node->params;
  MtRandom random = mt_random_stream (seed, copy);
  double scale = draw_factor (&random, self->scale), gamma = draw_factor (&random, self->gamma);
  int view = self->turn ? views[copy % OTHER_VIEWS] : 0;
  g_autofree float *powers = g_new0 (float, image->channels);

  for (size_t c = 0; c < image->channels; c++)
    powers[c] = (float) (gamma * draw_factor (&random, self->colour));

  g_autoptr (MtImage) varied = paint (image, view, powers, error);
  if (!varied)
    return NULL;
  if (self->noise > 0) {
    g_autoptr (MtImage) swatch = image->swatch ? paint (image->swatch, 0, powers, error) : NULL;

    if (image->swatch && !swatch)
      return NULL;
    add_noise (varied, swatch ? swatch : varied, self->noise * mt_random_uniform (&random),
               &random);
  }
  if (scale == 1 || image->scattered)
    return g_steal_pointer (&varied);
  return mt_image_resample (varied, (MtSampling){ 0, 0, 1 / scale, 1 / scale },
                            (size_t) ceil ((double) varied->width * scale),
                            (size_t) ceil ((double) varied->height * scale), error);
}

static const MtNodeClass augment_class = {
  .size = sizeof (MtNodeClass),
  .name = "augment",
  .kind = MT_PREPROCESSOR,
  .version = 1,
  .summary = "Varied copies of the training images",
  .method = "Each training image was joined by {copies} copies (turned: {turn}; change of scale: "
            "{scale}; of gamma: {gamma}; of colour: {colour}).",
  .params = params,
  .params_size = sizeof (Augment),
  .check = mt_check_same_columns,
  .copies = augment_copies,
  .vary = augment_vary,
  .margin = augment_margin,
};

MT_PLUGIN_NODES (&augment_class);
