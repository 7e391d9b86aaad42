/* A Gaussian random projection. */
#include <math.h>
#include <microtome.h>

typedef struct {
  int dims;
} Params;

static const MtParam table[] = {
  { MT_INT (Params, dims), "32", .min = 1, .max = 4096, .help = "Columns of the output" },
  { 0 },
};

/* It sees training rows alone, in training->x. All that it learns goes into @state, which
 * microtome caches and saves. */
static gboolean
fit (const void *params, const MtTraining *training, MtState *state, GError **error)
{
  const Params *self = params;
  float *axes = mt_state_add (state, "axes", MT_FLOAT, self->dims, training->shape.cols);
  MtRandom random = mt_random_stream (training->seed, 0);

  for (size_t i = 0; i < self->dims * training->shape.cols; i++)
    axes[i] = (float) (mt_random_normal (&random) / sqrt (self->dims));
  return TRUE;
}

/* The state may come from anyone's model file, so check its shape. */
static gboolean
open_node (MtNode *node, GError **error)
{
  const Params *self = node->params;

  node->cols = self->dims;
  return mt_state_expect (node->state, "axes", MT_FLOAT, node->cols, node->in.cols, error) != NULL;
}

/* Any thread. Fills all of @out. */
static gboolean
apply (const MtNode *node, const MtMatrix *in, MtMatrix *out, GError **error)
{
  const float *axes = mt_state_get (node->state, "axes")->data;

  for (size_t i = 0; i < in->rows; i++)
    for (size_t k = 0; k < out->cols; k++) {
      float sum = 0;

      for (size_t j = 0; j < in->cols; j++)
        sum += axes[k * in->cols + j] * in->row[i][j];
      out->row[i][k] = sum;
    }
  return TRUE;
}

static const MtNodeClass node_class = {
  .size = sizeof (MtNodeClass),
  .name = "my-method",
  .kind = MT_REDUCER,
  .version = 1,
  .traits = MT_WANTS_STANDARD,
  .summary = "A Gaussian random projection",
  .method = "Features were projected on {dims} random axes.",
  .params = table,
  .params_size = sizeof (Params),
  .fit = fit,
  .open = open_node,
  .apply = apply,
};

MT_PLUGIN_NODES (&node_class);
