/* What can be had from around the object alone. Painting over the object would leave its outline,
 * so each image becomes a mosaic of squares from its surroundings. All mosaics have one size and
 * one grid. */
#include "audit/control.h"
#include "data/picture.h"
#include <math.h>
#include <microtome/random.h>

/* Pixels beyond the mask that still count as the object, whose edge is blurred. */
enum { RIM = 3 };

enum { LARGEST_SQUARE = 8 };

/* The share of the images that the squares must fit in. The others take what fits. */
#define MOST_IMAGES 0.95

typedef struct {
  size_t width, height, square;
} Mosaic;

static guint8 *
widen (const MtImage *image)
{
  size_t width = image->width;
  guint8 *covered = g_malloc0_n (width, image->height);

  for (size_t i = 0; i < width * image->height; i++) {
    size_t x = i % width, y = i / width, left = x - MIN (x, RIM);

    for (size_t v = y - MIN (y, RIM);
         (!image->mask || image->mask[i]) && v < MIN (y + RIM + 1, image->height); v++)
      memset (covered + v * width + left, 1, MIN (x + RIM + 1, width) - left);
  }
  return covered;
}

/* For each pixel, the side of the largest square of surroundings that has it at its lower right. */
static guint8 *
measure_room (const MtImage *image, size_t *most)
{
  size_t width = image->width;
  guint8 *room = widen (image);

  *most = 0;
  for (size_t y = 0; y < image->height; y++)
    for (size_t x = 0, i = y * width; x < width; x++, i++) {
      int before = x && y ? MIN (room[i - 1], MIN (room[i - width], room[i - width - 1])) : 0;

      room[i] = room[i] ? 0 : MIN (before + 1, LARGEST_SQUARE);
      *most = MAX (*most, room[i]);
    }
  return room;
}

static void
copy_square (const MtImage *from, size_t corner, size_t side, MtImage *to, size_t x, size_t y)
{
  size_t size = mt_picture_value_bytes (from);
  size_t first = corner - (side - 1) * (from->width + 1);

  for (size_t c = 0; c < from->channels; c++)
    for (size_t row = 0; row < MIN (side, to->height - y); row++)
      memcpy (mt_picture_plane (to, c) + ((y + row) * to->width + x) * size,
              mt_picture_plane (from, c) + (first + row * from->width) * size,
              MIN (side, to->width - x) * size);
}

/* An image with nothing around its object turns black. */
static MtImage *
make_mosaic (const MtImage *image, const void *about, GError **error)
{
  const Mosaic *plan = about;
  size_t pixels = image->width * image->height, side, count = 0;
  g_autofree guint8 *room = measure_room (image, &side);
  g_autofree size_t *corners = g_new0 (size_t, pixels);
  MtImage *mosaic = mt_image_new (plan->width, plan->height, image->channels, image->type, error);
  MtDigest content, unused;

  if (!mosaic)
    return NULL;

  /* With one seed for all, masks of one shape would share their seams. */
  mt_picture_digest (image, &content, &unused);
  MtRandom random = mt_random_stream (content.high, 0);
  mosaic->colour = image->colour;
  memset (mosaic->pixels, 0, mosaic->channels * mosaic->plane_size);
  side = MIN (side, plan->square);
  for (size_t i = 0; i < pixels; i++)
    if (room[i] >= side)
      corners[count++] = i;
  for (size_t y = 0; side && y < plan->height; y += side)
    for (size_t x = 0; x < plan->width; x += side)
      copy_square (image, corners[mt_random_below (&random, count)], side, mosaic, x, y);
  return mosaic;
}

typedef struct {
  const MtDataset *data;
  size_t *rooms;    /* the largest square of each sample */
  MtMatrix *levels; /* each channel's mean and deviation around the object */
  GError **errors;
} Survey;

static void
survey_surroundings (size_t sample, void *data)
{
  const Survey *survey = data;
  g_autoptr (MtImage) image = mt_dataset_load (survey->data, sample, &survey->errors[sample]);

  if (!image)
    return;

  g_autofree guint8 *room = measure_room (image, &survey->rooms[sample]);
  g_autofree float *line = g_new (float, image->width);

  for (size_t c = 0; c < image->channels; c++) {
    double count = 0, sum = 0, squares = 0;

    for (size_t y = 0; y < image->height; y++) {
      mt_image_read (image, (int) c, 0, y, image->width, line);
      for (size_t x = 0; x < image->width; x++)
        if (room[y * image->width + x]) {
          count++;
          sum += line[x];
          squares += (double) line[x] * line[x];
        }
    }
    count = fmax (count, 1);
    survey->levels->row[sample][2 * c] = (float) (sum / count);
    survey->levels->row[sample][2 * c + 1] =
        (float) sqrt (fmax (squares / count - pow (sum / count, 2), 0));
  }
}

/* The mean size is large enough for descriptors if every image is. */
static Mosaic
plan_mosaic (const MtDataset *data, const size_t *rooms)
{
  size_t samples = data->n_samples, width = 0, height = 0, with_room[LARGEST_SQUARE + 1] = { 0 };
  size_t square = LARGEST_SQUARE;

  for (size_t i = 0; i < samples; i++) {
    width += data->samples[i].box.width;
    height += data->samples[i].box.height;
    with_room[rooms[i]]++;
  }
  for (; square > 1 && (double) with_room[square] < MOST_IMAGES * (double) (samples - with_room[0]);
       square--)
    with_room[square - 1] += with_room[square];
  return (Mosaic){ width / MAX (samples, 1), height / MAX (samples, 1), square };
}

static gboolean
measure_mosaics (const MtAudit *audit, MtFinding *finding, Mosaic mosaic, MtMeasure *measure,
                 GError **error)
{
  g_auto (MtVariation) data = mt_variation_of (audit->data);

  data.alter = make_mosaic;
  data.alter_about = &mosaic;
  for (size_t i = 0; i < data.n_samples; i++)
    mt_digest_add (&data.samples[i].digest, &mosaic, sizeof mosaic);
  return mt_finding_measure (finding, audit,
                             (MtTrial){ &data, &audit->evaluate, audit->splits, audit->variant },
                             measure, error);
}

gboolean
mt_control_background (const MtAudit *audit, MtFinding *finding, GError **error)
{
  const MtDataset *data = audit->data;
  MtMeasure texture = { "background", "the background alone" },
            level = { "background_level", "its brightness and contrast" };
  gboolean possible = data->form.masked;

  for (size_t i = 0; i < data->n_samples; i++)
    possible &= !data->samples[i].tiled;
  if (!possible)
    return mt_refuse (error, "it needs ordinary images, each with a mask");

  g_autofree size_t *rooms = g_new0 (size_t, data->n_samples);
  g_autoptr (MtMatrix) levels = mt_matrix_new (data->n_samples, 2 * data->form.cols);
  g_autofree GError **errors = g_new0 (GError *, data->n_samples);

  mt_dataset_for_each (data, NULL, survey_surroundings, &(Survey){ data, rooms, levels, errors });
  if (!mt_first_error (errors, data->n_samples, error) ||
      !measure_mosaics (audit, finding, plan_mosaic (data, rooms), &texture, error) ||
      !mt_finding_measure_columns (finding, audit, levels, 0, levels->cols, &level, error))
    return FALSE;

  gboolean tells = mt_beats_chance (&texture) || mt_beats_chance (&level);

  g_array_append_vals (finding->measures, &audit->score, 1);
  mt_finding_say (finding, tells ? MT_ALARM : MT_PASSED,
                  "On what lies outside the masks, the pipeline scores %s, and brightness and "
                  "contrast alone %s, where chance is %s. %s",
                  mt_audit_word (audit, texture.score).text,
                  mt_audit_word (audit, level.score).text,
                  mt_audit_word (audit, texture.chance).text,
                  tells ? "The surroundings give the class away: unless that is biology, "
                          "part of the score may not be about the objects."
                        : "The surroundings do not clearly tell the class.");
  return TRUE;
}
