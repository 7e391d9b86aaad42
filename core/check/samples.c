#include "check/samples.h"
#include "plugin/node.h"
#include <math.h>
#include <microtome/random.h>

enum { TEST_ROWS = 3 * MT_BLOCK_ROWS + 37, TEST_IMAGES = 6, TRAINING_IMAGES = 6 };
enum { DESCRIPTORS_A_ROW = 24, ROWS_A_GROUP = 2 };

/* Every third column tells the classes apart. */
static MtMatrix *
make_rows (const MtRecipe *recipe, size_t count, guint64 seed)
{
  MtMatrix *rows = mt_matrix_new (count, recipe->cols + 1);
  MtRandom random = mt_random_stream (seed, 0);

  rows->cols = recipe->cols;
  for (size_t i = 0; i < count; i++) {
    rows->row[i]++;
    for (size_t j = 0; j < recipe->cols; j++) {
      double signal = j % 3 == 0 && j / 3 % recipe->classes == i % recipe->classes ? 2 : 0;

      rows->row[i][j] =
          recipe->constant ? recipe->level : (float) (signal + mt_random_normal (&random));
    }
  }
  return rows;
}

/* Blobs of haematoxylin, whose size tells the classes apart, among bands of eosin. */
static void
paint_row (const MtRecipe *recipe, size_t index, size_t y, MtImage *image, float *values)
{
  static const double haematoxylin[] = { 0.65, 0.70, 0.29 }, eosin[] = { 0.07, 0.99, 0.11 };
  double pitch = 0.25 * (double) (1 + index % recipe->classes), phase = (double) index;

  for (size_t c = 0; c < MIN (image->channels, G_N_ELEMENTS (eosin)); c++) {
    MtRandom random = mt_random_stream (index, y);

    for (size_t x = 0; x < image->width; x++) {
      double blob = sin (pitch * (double) x + phase) * sin (pitch * (double) y);
      double band = 1 + sin (0.2 * (double) (x + y) + phase);
      double density = haematoxylin[c] * (2 * MAX (blob, 0) + 0.2 * mt_random_uniform (&random)) +
                       eosin[c] * (0.5 * band + 0.2 * mt_random_uniform (&random));

      values[x] = recipe->constant ? recipe->level : (float) exp (-density);
    }
    mt_image_write (image, (int) c, 0, y, image->width, values);
  }
}

static MtImage *
make_image (const MtRecipe *recipe, size_t index)
{
  size_t width = recipe->width, height = recipe->height;
  MtImage *image = mt_image_new (width, height, recipe->channels, recipe->type, NULL);
  g_autofree float *values = g_new (float, width);

  image->colour = recipe->channels == 3;
  image->mask = recipe->masked ? g_malloc_n (width, height) : NULL;
  for (size_t y = 0; y < height; y++) {
    paint_row (recipe, index, y, image, values);
    for (size_t x = 0; image->mask && x < width; x++)
      image->mask[y * width + x] =
          hypot ((double) x / (double) width - 0.5, (double) y / (double) height - 0.5) < 0.4;
  }
  return image;
}

static MtImage *
load_image (const MtTraining *training, size_t row, GError **error)
{
  return make_image (training->host, row);
}

static void
label_rows (MtTraining *training, size_t classes)
{
  guint32 *labels = g_new (guint32, training->rows), *groups = g_new (guint32, training->rows);
  float *weights = g_new (float, training->rows);

  for (size_t i = 0; i < training->rows; i++) {
    size_t alike = (training->rows - i % classes + classes - 1) / classes;

    labels[i] = i % classes;
    groups[i] = i / (classes * ROWS_A_GROUP) * classes + labels[i];
    weights[i] = (float) training->rows / (float) (classes * alike);
  }
  training->labels = labels;
  training->groups = groups;
  training->weights = weights;
  training->shape.classes = classes;
}

/* The last third of the rows validates. */
static void
add_holdout (MtSamples *samples)
{
  MtTraining *training = &samples->training;
  size_t kept = training->rows - training->rows / 3;

  samples->inner_rows = mt_matrix_slice (training->x, 0, kept);
  samples->validation_rows = mt_matrix_slice (training->x, kept, training->rows);
  samples->inner = *training;
  samples->inner.x = &samples->inner_rows;
  samples->inner.rows = kept;
  label_rows (&samples->inner, training->shape.classes);
  samples->holdout =
      (MtHoldout){ &samples->inner, &samples->validation_rows, training->labels + kept };
  training->holdouts = &samples->holdout;
  training->n_holdouts = 1;
}

/* A file of descriptors reaches its extractor as a float image with a descriptor a row. */
static void
add_images (MtSamples *samples, gboolean of_descriptors)
{
  MtRecipe *recipe = &samples->recipe;
  MtTraining *training = &samples->training;

  if (of_descriptors) {
    recipe->channels = 1;
    recipe->type = MT_PIXEL_FLOAT;
    recipe->masked = FALSE;
  }
  training->shape = (MtShape){ MT_IMAGES, of_descriptors ? recipe->width : recipe->channels };
  training->rows = MIN (recipe->rows, TRAINING_IMAGES);
  training->load = load_image;
  training->host = recipe;
  samples->images = g_ptr_array_new ();
  for (size_t i = 0; i < TEST_IMAGES; i++)
    g_ptr_array_add (samples->images, make_image (recipe, TRAINING_IMAGES + i));
}

const MtSamples *
mt_samples_new (const MtRecipe *recipe, const MtNodeClass *class)
{
  MtSamples *samples = g_new0 (MtSamples, 1);
  MtTraining *training = &samples->training;

  samples->recipe = *recipe;
  *training =
      (MtTraining){ sizeof *training, { MT_VECTORS, recipe->cols }, recipe->rows, .seed = 1 };
  if (class->kind == MT_EXTRACTOR || class->kind == MT_PREPROCESSOR) {
    add_images (samples, (class->traits & MT_READS_ROWS) != 0);
  } else {
    if (class->kind == MT_ENCODER) {
      training->shape.flow = MT_DESCRIPTORS;
      training->rows *= DESCRIPTORS_A_ROW;
    }
    training->x = make_rows (recipe, training->rows, 1);
    samples->rows = make_rows (recipe, TEST_ROWS, 2);
  }
  label_rows (training, recipe->classes);
  if (training->x && (class->traits & MT_VALIDATES))
    add_holdout (samples);
  return samples;
}
