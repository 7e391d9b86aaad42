/* Descriptors learned without labels: a deep belief network (Hinton, Osindero and Teh 2006) on
 * contrast-normalised patches. The first layer has Gaussian visible units; each later one is
 * trained on the probabilities of the one below. A descriptor is the layers' probabilities, joined.
 * There is no fine-tuning of the whole stack. */
#include "common/moments.h"
#include "common/product.h"
#include "extractors/patches.h"
#include "extractors/rbm.h"
#include <math.h>
#include <string.h>

enum { MOST_LAYERS = 8, USUAL_LAYERS = 2, MOST_SAMPLE_VALUES = 1 << 29 };
enum { OUTPUT_ALL, OUTPUT_LAST };

/* Inputs vary by about 1. One that barely does is not blown up. */
#define LEAST_DEVIATION 0.01

typedef struct {
  int layers;
  MtList units;
  int size, stride;
  MtList scales;
  int output;
  int patches, epochs, batch;
} Dbn;

static const MtParam params[] = {
  { MT_INT (Dbn, layers), "auto", .min = 1, .max = MOST_LAYERS, .words = "auto",
    .help = "Stacked machines; auto is 2, or as many as units lists" },
  { MT_INTS (Dbn, units), "64", .min = 1, .max = 4096,
    .help = "Hidden units: one number for all layers, or one for each" },
  { MT_INT (Dbn, size), "8", .min = 2, .max = 64, .help = "Side of a patch in pixels" },
  { MT_INT (Dbn, stride), "4", .min = 1, .max = 1024, .help = "Pixels between patches" },
  { MT_INTS (Dbn, scales), "1", .min = 1, .max = 64,
    .help = "Factors by which the image is shrunk before patches are cut; all share one network" },
  { MT_CHOICE (Dbn, output), "all", .words = "all last",
    .help = "The layers whose probabilities make up a descriptor" },
  { MT_INT (Dbn, patches), "100000", .min = 100, .max = 10000000,
    .help = "Patches to train on, equally many from each training image" },
  { MT_INT (Dbn, epochs), "20", .min = 1, .max = 10000,
    .help = "Passes over the patches, for each layer" },
  { MT_INT (Dbn, batch), "100", .min = 1, .max = 10000, .help = "Patches in a training step" },
  { 0 },
};

static size_t
count_layers (const Dbn *self)
{
  if (self->layers != MT_AUTO)
    return self->layers;
  return self->units.count > 1 ? self->units.count : USUAL_LAYERS;
}

/* Layers count from 1; layer 0 is the patch. */
static size_t
width_of (const Dbn *self, size_t layer)
{
  if (layer == 0)
    return (size_t) self->size * self->size;
  return self->units.ints[self->units.count > 1 ? layer - 1 : 0];
}

static size_t
total_units (const Dbn *self)
{
  size_t total = 0;

  for (size_t layer = 1; layer <= count_layers (self); layer++)
    total += width_of (self, layer);
  return total;
}

static size_t
descriptor_length (const Dbn *self)
{
  return self->output == OUTPUT_LAST ? width_of (self, count_layers (self)) : total_units (self);
}

static size_t
widest_input (const Dbn *self)
{
  size_t widest = 0;

  for (size_t layer = 0; layer < count_layers (self); layer++)
    widest = MAX (widest, width_of (self, layer));
  return widest;
}

static MtPatches
patches_of (const Dbn *self)
{
  return (MtPatches){ self->size, self->stride, self->scales };
}

static gboolean
dbn_check (const void *parameters, const MtShape *in, size_t rows, size_t *cols, GError **error)
{
  const Dbn *self = parameters;

  if (self->scales.count == 0)
    return mt_refuse (error, "scales is empty; give at least one, such as [1]");
  if (self->units.count == 0 || self->units.count > MOST_LAYERS)
    return mt_refuse (error, "units lists %zu numbers; give 1 to %d", self->units.count,
                      MOST_LAYERS);
  if (self->units.count > 1 && self->units.count != count_layers (self))
    return mt_refuse (error, "units lists %zu numbers, but layers is %d; leave layers out",
                      self->units.count, self->layers);
  if (self->patches * widest_input (self) > MOST_SAMPLE_VALUES)
    return mt_refuse (error, "%d patches of %zu values need over 2 GiB; set patches to at most %zu",
                      self->patches, widest_input (self), MOST_SAMPLE_VALUES / widest_input (self));
  *cols = descriptor_length (self);
  return TRUE;
}

/* The first layer's weights are the filters that the report draws. */
static char *
weights_name (size_t layer)
{
  return layer == 1 ? g_strdup ("filters") : g_strdup_printf ("weights%zu", layer);
}

static char *
bias_name (size_t layer)
{
  return g_strdup_printf ("bias%zu", layer);
}

typedef struct {
  MtPanel *weights;
  const float *bias;
} Layer;

static Layer
open_layer (const MtState *state, size_t layer)
{
  g_autofree char *weights_key = weights_name (layer), *bias_key = bias_name (layer);
  const MtArray *weights = mt_state_get (state, weights_key);
  g_autoptr (MtMatrix) rows = mt_matrix_wrap (weights->data, weights->rows, weights->cols);

  return (Layer){ mt_panel_new (rows, MT_NARROW), mt_state_get (state, bias_key)->data };
}

static void
run_layer (const Layer *layer, const MtMatrix *in, MtMatrix *out)
{
  mt_product (in, layer->weights, layer->bias, out);
  MT_CALL (mt_sigmoid_rows) (out);
}

/* x becomes (x - shift) * scale. */
typedef struct {
  float *shift, *scale;
} Scaling;

static void
standardise (MtMatrix *x, Scaling scaling)
{
  g_autofree double *means = mt_column_means (x);
  g_autofree double *variances = mt_column_variances (x, means);

  for (size_t j = 0; j < x->cols; j++) {
    scaling.shift[j] = (float) means[j];
    scaling.scale[j] = (float) (1 / MAX (sqrt (variances[j]), LEAST_DEVIATION));
  }
  for (size_t i = 0; i < x->rows; i++)
    for (size_t j = 0; j < x->cols; j++)
      x->row[i][j] = (x->row[i][j] - scaling.shift[j]) * scaling.scale[j];
}

/* A layer as the state holds it: a row of weights for each unit. */
typedef struct {
  size_t units, inputs;
  float *weights, *bias;
} Stored;

static Stored
store_layer (const MtRbm *rbm, size_t layer, MtState *state)
{
  g_autofree char *weights_key = weights_name (layer), *bias_key = bias_name (layer);
  size_t units = rbm->hidden.units, inputs = rbm->visible.units;
  Stored stored = { units, inputs, mt_state_add (state, weights_key, MT_FLOAT, units, inputs),
                    mt_state_add (state, bias_key, MT_FLOAT, 1, units) };

  for (size_t j = 0; j < units; j++) {
    for (size_t i = 0; i < inputs; i++)
      stored.weights[j * inputs + i] = rbm->now.weights[i * rbm->hidden.padded + j];
    stored.bias[j] = rbm->now.hidden_bias[j];
  }
  return stored;
}

/* Lets the layer take its inputs unscaled. */
static void
absorb_scaling (Stored layer, Scaling scaling)
{
  for (size_t j = 0; j < layer.units; j++)
    for (size_t i = 0; i < layer.inputs; i++) {
      layer.weights[j * layer.inputs + i] *= scaling.scale[i];
      layer.bias[j] -= layer.weights[j * layer.inputs + i] * scaling.shift[i];
    }
}

/* Replaces the sample by a layer's probabilities. Its rows have room for them. */
static void
raise_sample (MtMatrix *sample, const MtState *state, size_t layer, size_t units)
{
  Layer open = open_layer (state, layer);
  g_autoptr (MtMatrix) block = mt_matrix_new (MT_BLOCK_ROWS, units);

  for (size_t first = 0; first < sample->rows; first += MT_BLOCK_ROWS) {
    MtMatrix in = mt_matrix_slice (sample, first, MT_BLOCK_ROWS);
    MtMatrix out = mt_matrix_slice (block, 0, in.rows);

    run_layer (&open, &in, &out);
    for (size_t i = 0; i < in.rows; i++)
      memcpy (in.row[i], out.row[i], units * sizeof (float));
  }
  sample->cols = units;
  mt_panel_free (open.weights);
}

static gboolean
dbn_fit (const void *parameters, const MtTraining *training, MtState *state, GError **error)
{
  const Dbn *self = parameters;
  MtPatches patches = patches_of (self);
  size_t layers = count_layers (self), inputs = width_of (self, 0);
  g_autoptr (MtMatrix) room = mt_matrix_new (self->patches, widest_input (self));
  g_autofree float *shift = g_new (float, inputs), *scale = g_new (float, inputs);
  MtMatrix sample = { room->rows, inputs, room->row };
  double *errors = mt_state_add (state, "reconstruction_errors", MT_DOUBLE, 1, layers);
  Scaling scaling = { shift, scale };

  if (!mt_patches_sample (&patches, training, &sample, error))
    return FALSE;
  standardise (&sample, scaling);
  for (size_t layer = 1; layer <= layers; layer++) {
    size_t units = width_of (self, layer);
    g_autoptr (MtRbm) rbm = mt_rbm_new (sample.cols, units, layer == 1, self->batch);
    /* The streams below training->rows chose the patches. */
    MtRandom random = mt_random_stream (training->seed, training->rows + layer);

    errors[layer - 1] = mt_rbm_train (rbm, &sample, self->epochs, self->batch, random);

    Stored stored = store_layer (rbm, layer, state);

    if (layer < layers)
      raise_sample (&sample, state, layer, units);
    if (layer == 1)
      absorb_scaling (stored, scaling);
  }
  return TRUE;
}

typedef struct {
  Layer layers[MOST_LAYERS];
} Network;

static void
free_network (void *data)
{
  Network *network = data;

  for (size_t i = 0; i < MOST_LAYERS; i++)
    mt_panel_free (network->layers[i].weights);
  g_free (network);
}

static gboolean
dbn_open (MtNode *node, GError **error)
{
  const Dbn *self = node->params;

  for (size_t layer = 1; layer <= count_layers (self); layer++) {
    g_autofree char *weights = weights_name (layer), *bias = bias_name (layer);

    if (!mt_state_expect (node->state, weights, MT_FLOAT, width_of (self, layer),
                          width_of (self, layer - 1), error) ||
        !mt_state_expect (node->state, bias, MT_FLOAT, 1, width_of (self, layer), error))
      return FALSE;
  }
  Network *network = g_new0 (Network, 1);

  for (size_t i = 0; i < count_layers (self); i++)
    network->layers[i] = open_layer (node->state, i + 1);
  node->cols = descriptor_length (self);
  node->prepared = network;
  node->free_prepared = free_network;
  return TRUE;
}

static size_t
dbn_margin (const void *parameters, size_t after)
{
  MtPatches patches = patches_of (parameters);

  return mt_patches_margin (&patches);
}

static gboolean
dbn_count (const void *parameters, const MtImage *image, size_t *count, GError **error)
{
  MtPatches patches = patches_of (parameters);

  return mt_patches_count (&patches, image, count, error);
}

/* Takes patches, and passes descriptors on. */
typedef struct {
  MtSink sink;
  const MtNode *node;
  MtSink *next;
  float *values; /* for a block: in each row, every layer's probabilities */
} Describer;

static void
describe_block (MtSink *sink, const MtBlock *patches)
{
  const Describer *describer = (const Describer *) sink;
  const Dbn *self = describer->node->params;
  const Network *network = describer->node->prepared;
  size_t total = total_units (self), start = 0;
  float *rows[2][MT_BLOCK_ROWS];
  MtMatrix in = patches->values;

  for (size_t layer = 1; layer <= count_layers (self); layer++) {
    MtMatrix out = { in.rows, width_of (self, layer), rows[layer % 2] };

    for (size_t i = 0; i < out.rows; i++)
      out.row[i] = describer->values + i * total + start;
    run_layer (network->layers + layer - 1, &in, &out);
    start += out.cols;
    in = out;
  }
  in.cols = describer->node->cols;
  for (size_t i = 0; i < in.rows; i++)
    in.row[i] = describer->values + (i + 1) * total - in.cols;
  describer->next->push (describer->next, &(MtBlock){ in, patches->centres });
}

static gboolean
dbn_extract (const MtNode *node, const MtImage *image, MtSink *sink, GError **error)
{
  MtPatches patches = patches_of (node->params);
  g_autofree float *values = mt_alloc (MT_BLOCK_ROWS * total_units (node->params), sizeof (float));
  Describer describer = { { sink->picks, sink->n_picks, describe_block }, node, sink, values };

  mt_patches_extract (&patches, image, &describer.sink);
  return TRUE;
}

static const MtNodeClass dbn_class = {
  .size = sizeof (MtNodeClass),
  .name = "dbn",
  .kind = MT_EXTRACTOR,
  .version = 1,
  .traits = MT_SHOWS_FILTERS,
  .summary = "Descriptors that a deep belief network learns from patches",
  .method = "Patches of {size}x{size} pixels at a stride of {stride} were described by a deep "
            "belief network with {units} units a layer, trained by contrastive divergence for "
            "{epochs} epochs on {patches} patches of the training images.",
  .citation = "Hinton, G. E., Osindero, S. and Teh, Y.-W. (2006). A fast learning algorithm for "
              "deep belief nets. Neural Computation 18(7), 1527-1554.",
  .params = params,
  .params_size = sizeof (Dbn),
  .check = dbn_check,
  .fit = dbn_fit,
  .open = dbn_open,
  .count = dbn_count,
  .extract = dbn_extract,
  .margin = dbn_margin,
};

MT_PLUGIN_NODES (&dbn_class);
