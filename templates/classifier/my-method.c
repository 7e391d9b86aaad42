/* The nearest class mean. */
#include <math.h>
#include <microtome.h>

typedef struct {
  double softness;
} Params;

static const MtParam table[] = {
  { MT_REAL (Params, softness), "1", .min = 0.001, .max = 1000,
    .help = "The distance over which a probability falls by a factor of e" },
  { 0 },
};

/* It sees training rows alone. All that it learns goes into @state, which microtome caches and
 * saves. Every class has a row. */
static gboolean
fit (const void *params, const MtTraining *training, MtState *state, GError **error)
{
  size_t cols = training->shape.cols, classes = training->shape.classes;
  double *means = mt_state_add (state, "means", MT_DOUBLE, classes, cols);
  g_autofree double *counts = g_new0 (double, classes);

  for (size_t i = 0; i < training->rows; i++)
    counts[training->labels[i]]++;
  for (size_t i = 0; i < training->rows; i++)
    for (size_t j = 0; j < cols; j++)
      means[training->labels[i] * cols + j] += training->x->row[i][j] / counts[training->labels[i]];
  return TRUE;
}

/* The state may come from anyone's model file, so check its shape. */
static gboolean
open_node (MtNode *node, GError **error)
{
  return mt_state_expect (node->state, "means", MT_DOUBLE, node->cols, node->in.cols, error) !=
         NULL;
}

static double
distance (const float *row, const double *mean, size_t cols)
{
  double sum = 0;

  for (size_t j = 0; j < cols; j++)
    sum += (row[j] - mean[j]) * (row[j] - mean[j]);
  return sqrt (sum);
}

/* Any thread. Each row of @out gets a probability for each class. */
static gboolean
apply (const MtNode *node, const MtMatrix *in, MtMatrix *out, GError **error)
{
  const Params *self = node->params;
  const double *means = mt_state_get (node->state, "means")->data;
  g_autofree double *distances = g_new (double, out->cols);

  for (size_t i = 0; i < in->rows; i++) {
    double least = INFINITY, total = 0;

    for (size_t c = 0; c < out->cols; c++) {
      distances[c] = distance (in->row[i], &means[c * in->cols], in->cols);
      least = fmin (least, distances[c]);
    }
    for (size_t c = 0; c < out->cols; c++)
      total += exp ((least - distances[c]) / self->softness);
    for (size_t c = 0; c < out->cols; c++)
      out->row[i][c] = (float) (exp ((least - distances[c]) / self->softness) / total);
  }
  return TRUE;
}

static const MtNodeClass node_class = {
  .size = sizeof (MtNodeClass),
  .name = "my-method",
  .kind = MT_CLASSIFIER,
  .version = 1,
  .traits = MT_WANTS_STANDARD,
  .summary = "The nearest class mean",
  .method = "Each sample was given the class with the nearest mean.",
  .params = table,
  .params_size = sizeof (Params),
  .fit = fit,
  .open = open_node,
  .apply = apply,
};

MT_PLUGIN_NODES (&node_class);
