/* Haematoxylin and eosin, told apart by optical density (Ruifrok and Johnston 2001), and brought to
 * one appearance (Macenko et al. 2009).
 *
 * Departure: an image with little tissue, or with one stain only, would give two vectors that are
 * noise, so it is unmixed with the usual ones and keeps its strength. */
#include "common/moments.h"
#include <lapacke.h>
#include <math.h>

enum { NORMALISED, HAEMATOXYLIN, EOSIN };
enum { ESTIMATED, FIXED };
enum { MOST_PIXELS = 16384, LEAST_PIXELS = 100, RUN = 256 };

#define LEAST_DENSITY 0.15f /* in every channel; fainter pixels are glass */
#define TAIL 0.01           /* the share of pixels beyond each stain's direction and strength */
#define LEAST_ANGLE 0.15    /* between two stains, in radians */

/* Densities of red, green and blue, and the strength of a well-stained image: Macenko's reference.
 */
static const float usual_vectors[2][3] = { { 0.5626f, 0.7201f, 0.4062f },
                                           { 0.2159f, 0.8012f, 0.5581f } };
static const float usual_strengths[2] = { 1.9705f, 1.0308f };

typedef struct {
  int output, vectors;
} Stain;

static const MtParam params[] = {
  { MT_CHOICE (Stain, output), "normalised", .words = "normalised haematoxylin eosin",
    .help = "The colour image in a standard appearance, or one stain's amount as a grey image" },
  { MT_CHOICE (Stain, vectors), "estimated", .words = "estimated fixed",
    .help = "The stains' colours and strengths: from each image, or the usual ones" },
  { 0 },
};

/* From a pixel's densities to each stain's amount. */
typedef struct {
  float rows[2][3];
} Unmixing;

static float
dot (const float *a, const float *b)
{
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Least squares. */
static Unmixing
invert (const float *first, const float *second)
{
  float aa = dot (first, first), ab = dot (first, second), bb = dot (second, second);
  Unmixing unmixing;

  for (int c = 0; c < 3; c++) {
    unmixing.rows[0][c] = (bb * first[c] - ab * second[c]) / (aa * bb - ab * ab);
    unmixing.rows[1][c] = (aa * second[c] - ab * first[c]) / (aa * bb - ab * ab);
  }
  return unmixing;
}

static float
density (float brightness)
{
  return -logf ((255 * CLAMP (brightness, 0, 1) + 1) / 256);
}

/* @table has the density of each 8-bit level. */
static void
read_densities (const MtImage *image, const float *table, size_t first, size_t count,
                float out[3][RUN])
{
  for (int c = 0; c < 3; c++) {
    const guint8 *bytes = (const guint8 *) image->pixels + c * image->plane_size + first;

    if (image->type != MT_PIXEL_U8)
      mt_image_read (image, c, first % image->width, first / image->width, count, out[c]);
    for (size_t i = 0; i < count; i++)
      out[c][i] = image->type == MT_PIXEL_U8 ? table[bytes[i]] : density (out[c][i]);
  }
}

/* The densities of an even spread of the stained pixels inside the mask, three floats each. */
static size_t
sample_tissue (const MtImage *image, const float *table, float *sample)
{
  size_t pixels = image->width * image->height, taken = MIN (pixels, MOST_PIXELS), count = 0;
  MtRandom random = mt_random_stream (0, 0);
  float pixel[3][RUN];

  for (size_t i = 0; i < taken; i++) {
    size_t first = i * pixels / taken,
           at = first + mt_random_below (&random, (i + 1) * pixels / taken - first);

    read_densities (image, table, at, 1, pixel);
    for (int c = 0; c < 3; c++)
      sample[3 * count + c] = pixel[c][0];
    count += (!image->mask || image->mask[at]) &&
             MIN (pixel[0][0], MIN (pixel[1][0], pixel[2][0])) > LEAST_DENSITY;
  }
  return count;
}

/* The two leading axes of the densities' second moments. */
static gboolean
find_plane (const float *sample, size_t count, float axes[2][3])
{
  double moments[9] = { 0 }, values[3];

  for (size_t i = 0; i < count; i++)
    for (int j = 0; j < 9; j++)
      moments[j] += sample[3 * i + j / 3] * sample[3 * i + j % 3];
  if (LAPACKE_dsyev (LAPACK_COL_MAJOR, 'V', 'U', 3, moments, 3, values) != 0)
    return FALSE;
  for (int c = 0; c < 3; c++) {
    axes[0][c] = (float) fabs (moments[6 + c]);
    axes[1][c] = (float) moments[3 + c];
  }
  return TRUE;
}

static gboolean
estimate (const MtImage *image, const float *table, Unmixing *unmixing)
{
  g_autofree float *sample = g_new0 (float, 3 * MOST_PIXELS), *values = g_new (float, MOST_PIXELS);
  size_t count = sample_tissue (image, table, sample);
  float axes[2][3], ends[2][3];

  if (count < LEAST_PIXELS || !find_plane (sample, count, axes))
    return FALSE;
  for (size_t i = 0; i < count; i++)
    values[i] = dot (sample + 3 * i, axes[1]) / dot (sample + 3 * i, axes[0]);

  double angles[2] = { atan (mt_quantile (values, count, TAIL)),
                       atan (mt_quantile (values, count, 1 - TAIL)) };

  if (angles[1] - angles[0] < LEAST_ANGLE)
    return FALSE;
  for (int k = 0; k < 2; k++)
    for (int c = 0; c < 3; c++)
      ends[k][c] = (float) (axes[0][c] * cos (angles[k]) + axes[1][c] * sin (angles[k]));

  /* Haematoxylin takes more of the red. */
  *unmixing = invert (ends[ends[1][0] > ends[0][0]], ends[ends[1][0] <= ends[0][0]]);
  for (int k = 0; k < 2; k++) {
    for (size_t i = 0; i < count; i++)
      values[i] = dot (sample + 3 * i, unmixing->rows[k]);

    float gain =
        usual_strengths[k] / fmaxf ((float) mt_quantile (values, count, 1 - TAIL), LEAST_DENSITY);

    for (int c = 0; c < 3; c++)
      unmixing->rows[k][c] *= gain;
  }
  return TRUE;
}

static gboolean
stain_check (const void *parameters, const MtShape *in, size_t rows, size_t *cols, GError **error)
{
  *cols = ((const Stain *) parameters)->output == NORMALISED ? 3 : 1;
  return in->cols != 1 ||
         mt_refuse (error, "it needs colour images of H&E, but gets grey ones; remove that step");
}

static gboolean
stain_open (MtNode *node, GError **error)
{
  float *table = node->prepared = g_new (float, 256);

  node->free_prepared = g_free;
  for (int level = 0; level < 256; level++)
    table[level] = density ((float) level / 255);
  return stain_check (node->params, &node->in, 0, &node->cols, error);
}

static void
write_run (const Stain *self, float amounts[2][RUN], size_t first, size_t count, MtImage *out)
{
  float values[RUN];

  if (self->output != NORMALISED) {
    mt_image_write (out, 0, first, 0, count, amounts[self->output == EOSIN]);
    return;
  }
  for (int c = 0; c < 3; c++) {
    for (size_t i = 0; i < count; i++)
      values[i] =
          (256 * expf (-amounts[0][i] * usual_vectors[0][c] - amounts[1][i] * usual_vectors[1][c]) -
           1) /
          255;
    for (size_t i = 0; out->type == MT_PIXEL_FLOAT && i < count; i++)
      values[i] = CLAMP (values[i], 0, 1);
    mt_image_write (out, c, first, 0, count, values);
  }
}

static MtImage *
stain_transform (const MtNode *node, const MtImage *image, GError **error)
{
  const Stain *self = node->params;
  size_t pixels = image->width * image->height;
  Unmixing unmixing = invert (usual_vectors[0], usual_vectors[1]);
  MtImage *out = mt_image_new (image->width, image->height, node->cols,
                               self->output == NORMALISED ? image->type : MT_PIXEL_FLOAT, error);
  float densities[3][RUN], amounts[2][RUN];

  if (self->vectors == ESTIMATED)
    estimate (image->swatch ? image->swatch : image, node->prepared, &unmixing);
  for (size_t first = 0; out && first < pixels; first += RUN) {
    size_t count = MIN (RUN, pixels - first);

    read_densities (image, node->prepared, first, count, densities);
    for (int k = 0; k < 2; k++)
      for (size_t i = 0; i < count; i++)
        amounts[k][i] = unmixing.rows[k][0] * densities[0][i] +
                        unmixing.rows[k][1] * densities[1][i] +
                        unmixing.rows[k][2] * densities[2][i];
    write_run (self, amounts, first, count, out);
  }
  return out;
}

static const MtNodeClass stain_class = {
  .size = sizeof (MtNodeClass),
  .name = "stain",
  .kind = MT_PREPROCESSOR,
  .version = 1,
  .summary = "Normalises H&E staining, or separates one stain",
  .method = "Haematoxylin and eosin were separated by optical density with {vectors} stain vectors "
            "(output: {output}).",
  .citation =
      "Macenko M, Niethammer M, Marron JS, Borland D, Woosley JT, Guan X, Schmitt C, Thomas NE "
      "(2009). A method for normalizing histology slides for quantitative analysis. ISBI.",
  .params = params,
  .params_size = sizeof (Stain),
  .check = stain_check,
  .open = stain_open,
  .transform = stain_transform,
};

MT_PLUGIN_NODES (&stain_class);
