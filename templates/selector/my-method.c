/* Ranks columns by how far apart their class means lie.
 * microtome adds the parameters `keep` and `step`, and picks the columns. */
#include <math.h>
#include <microtome.h>

typedef struct {
  double power;
} Params;

static const MtParam table[] = {
  { MT_REAL (Params, power), "2", .min = 0.5, .max = 4, .help = "Power of each gap between means" },
  { 0 },
};

static gboolean
fit (const void *params, const MtTraining *training, MtState *state, GError **error)
{
  const Params *self = params;
  size_t cols = training->shape.cols, classes = training->shape.classes;
  g_autofree double *means = g_new0 (double, (classes * cols)), *scores = g_new0 (double, cols);

  /* The weights of each class sum to rows / classes. */
  for (size_t i = 0; i < training->rows; i++)
    for (size_t j = 0; j < cols; j++)
      means[training->labels[i] * cols + j] += training->weights[i] * training->x->row[i][j] *
                                               (double) classes / (double) training->rows;
  for (size_t j = 0; j < cols; j++)
    for (size_t a = 0; a < classes; a++)
      for (size_t b = 0; b < a; b++)
        scores[j] += pow (fabs (means[a * cols + j] - means[b * cols + j]), self->power);
  mt_ranking_set_scores (state, scores, cols);
  return TRUE;
}

static const MtNodeClass node_class = {
  .size = sizeof (MtNodeClass),
  .name = "my-method",
  .kind = MT_SELECTOR,
  .version = 1,
  .traits = MT_USES_LABELS | MT_WANTS_STANDARD,
  .summary = "Ranks columns by the gaps between their class means",
  .params = table,
  .params_size = sizeof (Params),
  .fit = fit,
};

MT_PLUGIN_NODES (&node_class);
