/* What can be had without any texture, from an image's colour, brightness and size. */
#include "audit/control.h"
#include <math.h>

/* Trivial features that come this near the pipeline, from chance, leave it little to claim. */
#define MOST_OF_THE_WAY 0.8

/* The columns: width and height, brightness, and each channel's share of it. */
enum { SIZE = 0, BRIGHTNESS = 2, COLOUR = 3 };

typedef struct {
  const MtDataset *data;
  MtMatrix *values;
  GError **errors;
} Survey;

static void
measure_trivia (size_t sample, void *data)
{
  const Survey *survey = data;
  g_autoptr (MtImage) image = mt_dataset_load (survey->data, sample, &survey->errors[sample]);
  g_autofree float *line = g_new (float, image ? image->width : 1);
  float *row = survey->values->row[sample];

  row[SIZE] = (float) survey->data->samples[sample].box.width;
  row[SIZE + 1] = (float) survey->data->samples[sample].box.height;
  for (size_t c = 0; image && c < image->channels; c++) {
    double sum = 0;

    for (size_t y = 0; y < image->height; y++) {
      mt_image_read (image, (int) c, 0, y, image->width, line);
      for (size_t x = 0; x < image->width; x++)
        sum += line[x];
    }
    row[COLOUR + c] = (float) (sum / (double) (image->width * image->height));
    row[BRIGHTNESS] += row[COLOUR + c] / (float) image->channels;
  }
  for (size_t j = COLOUR; row[BRIGHTNESS] > 0 && j < survey->values->cols; j++)
    row[j] /= row[BRIGHTNESS];
}

gboolean
mt_control_trivia (const MtAudit *audit, MtFinding *finding, GError **error)
{
  const MtDataset *data = audit->data;

  if (data->form.flow != MT_IMAGES) {
    mt_finding_say (finding, MT_SKIPPED, "The data is not images.");
    return TRUE;
  }

  size_t channels = data->form.cols;
  g_autoptr (MtMatrix) values = mt_matrix_new (data->n_samples, COLOUR + channels);
  g_autofree GError **errors = g_new0 (GError *, data->n_samples);
  struct {
    MtMeasure measure;
    size_t first, count;
  } kinds[] = { { { "colour", "colour" }, COLOUR, channels > 1 ? channels : 0 },
                { { "brightness", "brightness" }, BRIGHTNESS, 1 },
                { { "size", "image size" }, SIZE, 2 },
                { { "together", "these together" }, 0, values->cols } };

  mt_dataset_for_each (data, NULL, measure_trivia, &(Survey){ data, values, errors });
  if (!mt_first_error (errors, data->n_samples, error))
    return FALSE;
  for (size_t i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (kinds[i].count && !mt_finding_measure_columns (finding, audit, values, kinds[i].first,
                                                       kinds[i].count, &kinds[i].measure, error))
      return FALSE;
  const MtMeasure *best = &kinds[1].measure;

  for (size_t i = 0; i < G_N_ELEMENTS (kinds); i++)
    best = kinds[i].measure.score > best->score ? &kinds[i].measure : best;

  gboolean rivals =
      best->score - best->chance >= MOST_OF_THE_WAY * (audit->score.score - best->chance);
  MtConcern concern = !mt_beats_chance (best) ? MT_PASSED : rivals ? MT_ALARM : MT_NOTED;

  g_array_append_vals (finding->measures, &audit->score, 1);
  mt_finding_say (
      finding, concern,
      "Without any texture, the best score is %s (%s), where chance is %s and the pipeline has %s. "
      "%s",
      mt_audit_word (audit, best->score).text, best->title,
      mt_audit_word (audit, best->chance).text, mt_audit_word (audit, audit->score.score).text,
      concern == MT_PASSED ? "They do not clearly tell the classes apart."
      : rivals ? "That leaves the pipeline little to claim: check that the classes were stained, "
                 "imaged and cropped alike."
               : "They carry some of the class, and the pipeline adds to that.");
  return TRUE;
}
