/* Discriminative dimension reduction (Song et al. 2016): learns W so that |W u|^2 falls below a
 * learned threshold within classes and above it between them, by stochastic sub-gradient steps.
 *
 * W never leaves the span of the centred rows, so it is learned in their principal components.
 * The paper leaves open, and we choose: a whitened start; a first threshold midway between the two
 * kinds of constraint; representation constraints for every row. We add: a scale for vectors that
 * are not of unit length; bounds on the rows of an epoch and on the components; a return to
 * the start if W shrinks to nothing; and a last
 * rotation to the output's principal axes, which changes no distance. */
#include "common/moments.h"
#include "common/sample.h"
#include "reducers/algebra.h"
#include "reducers/components.h"
#include "reducers/ddr-kernel.h"
#include "reducers/projection.h"
#include <cblas.h>
#include <math.h>

enum { EPOCH_ROWS = 512, MOST_COMPONENTS = 512, MOST_AUTO_DIMS = 128 };
enum { BOTH, SIMILARITY, REPRESENTATION, ALL_PAIRS };

/* An output variance this far below both the margin and its start can meet no constraint. */
#define COLLAPSED 1e-3

typedef struct {
  int dims;
  double percentile;
  MtList neighbours;
  int constraints;
  gboolean whiten;
  double rate, threshold_rate;
  int epochs;
  const MtConfig *classifier;
} Ddr;

static const MtParam ddr_params[] = {
  { MT_INT (Ddr, dims), "auto", .min = 1, .max = 2048, .words = "auto",
    .help = "Columns of the output (h); auto is a third of the training rows, two thirds of few "
            "rows, and at most 128" },
  { MT_REAL (Ddr, percentile), "80", .min = 0, .max = 100,
    .help = "Rows that score below this percentile of their class are the hard ones (p)" },
  { MT_INTS (Ddr, neighbours), "[3, 5]", .min = 1, .max = MT_MOST_NEIGHBOURS,
    .help = "Rows of a class that represent a row (q); each number adds constraints" },
  { MT_CHOICE (Ddr, constraints), "both", .words = "both similarity representation all-pairs",
    .help = "Which to learn from; all-pairs is similarity without a choice of pairs" },
  { MT_BOOL (Ddr, whiten), "true", .help = "Start from principal components of variance 1" },
  { MT_REAL (Ddr, rate), "0.25", .min = 0, .max = 100,
    .help = "Learning rate of the projection (gamma)" },
  { MT_REAL (Ddr, threshold_rate), "1", .min = 0, .max = 100,
    .help = "Learning rate of the threshold (alpha)" },
  { MT_INT (Ddr, epochs), "100", .min = 1, .max = 10000,
    .help = "The most passes over the constraints; it stops once none is violated" },
  { MT_NODE (Ddr, classifier), "{svm: {kernel: linear}}", .kind = MT_CLASSIFIER,
    .help = "Scores the training rows, to tell hard ones from good ones" },
  { 0 },
};

/* The paper takes half of a small data set and a quarter of a larger one, and trains on three
 * quarters of each. In between, 64 joins the two rules. */
static size_t
auto_dims (size_t rows)
{
  return CLAMP (rows / 3, MIN ((2 * rows + 1) / 3, 64), MOST_AUTO_DIMS);
}

static gboolean
ddr_check (const void *params, const MtShape *in, size_t rows, size_t *cols, GError **error)
{
  const Ddr *ddr = params;

  if (ddr->dims == MT_AUTO) {
    *cols = MIN (auto_dims (rows), mt_components_limit (rows, in->cols));
    return TRUE;
  }
  *cols = ddr->dims;
  return mt_components_check (ddr->dims, rows, in->cols, error);
}

/* The paper's rates suit vectors of unit length. Any others are scaled to lie within 1 of their
 * mean, which likewise keeps |u| within 2. */
static float
unit_scale (const MtMatrix *x, const MtSpread *spread)
{
  float longest = 0, farthest = 0;

  for (size_t i = 0; i < x->rows; i++) {
    longest = fmaxf (longest, cblas_sdot (x->cols, x->row[i], 1, x->row[i], 1));
    farthest = fmaxf (farthest, spread->squares[i]);
  }
  return fabsf (longest - 1) < 0.01f ? 1 : 1 / sqrtf (farthest);
}

/* Marks the rows whose probability of their own class is below its percentile. */
static gboolean *
find_hard_rows (const Ddr *ddr, const MtTraining *training, GError **error)
{
  g_autoptr (MtNode) classifier = mt_node_fit (ddr->classifier, training, error);
  g_autoptr (MtMatrix) scores = classifier ? mt_node_apply (classifier, training->x, error) : NULL;

  if (!scores)
    return NULL;

  g_autofree float *of_class = g_new (float, training->rows);
  g_autofree double *bounds = g_new (double, training->shape.classes);
  gboolean *hard = g_new (gboolean, training->rows);

  for (size_t c = 0; c < training->shape.classes; c++) {
    size_t count = 0;

    for (size_t i = 0; i < training->rows; i++)
      if (training->labels[i] == c)
        of_class[count++] = scores->row[i][c];
    bounds[c] = mt_quantile (of_class, count, ddr->percentile / 100);
  }
  for (size_t i = 0; i < training->rows; i++)
    hard[i] = scores->row[i][training->labels[i]] < bounds[training->labels[i]];
  return hard;
}

/* The rows of an epoch, and the constraints among them in the order of their visit. */
typedef struct {
  MtSample *sample;
  MtMatrix *rows, *gram;
  MtConstraints lists[2];
} Batch;

static Batch *
batch_new (const Ddr *ddr, const MtTraining *training, const gboolean *hard, MtRandom random)
{
  Batch *batch = g_new0 (Batch, 1);
  MtSample *sample = batch->sample = mt_sample_new (training, EPOCH_ROWS, &random);
  size_t rows = sample->x->rows;
  g_autofree gboolean *hard_here = hard ? g_new (gboolean, rows) : NULL;

  batch->rows = mt_copy (sample->x);
  batch->gram = mt_matrix_new (rows, rows);
  mt_gram (batch->rows, MT_FULL, batch->gram);
  for (size_t i = 0; hard && i < rows; i++)
    hard_here[i] = hard[sample->sources[i]];
  if (ddr->constraints != REPRESENTATION)
    batch->lists[0] = mt_similarity_constraints (sample->labels, hard_here, rows);
  if (ddr->constraints == BOTH || ddr->constraints == REPRESENTATION)
    batch->lists[1] = mt_representation_constraints (batch->gram, sample->labels,
                                                     training->shape.classes, &ddr->neighbours);
  return batch;
}

static void
batch_free (Batch *batch)
{
  mt_sample_free (batch->sample);
  mt_matrix_free (batch->rows);
  mt_matrix_free (batch->gram);
  for (size_t i = 0; i < G_N_ELEMENTS (batch->lists); i++)
    mt_constraints_clear (&batch->lists[i]);
  g_free (batch);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Batch, batch_free)

static float
first_threshold (const Batch *batch, const MtMatrix *w)
{
  g_autoptr (MtMatrix) projected = mt_multiply_transposed (batch->rows, w);
  double sums[2] = { 0 };
  size_t counts[2] = { 0 };

  for (size_t i = 0; i < G_N_ELEMENTS (batch->lists); i++)
    MT_CALL (mt_descent_measure)
  (&(MtDescent){ .projected = projected }, &batch->lists[i], sums, counts);
  return (sums[0] / MAX (counts[0], 1) + sums[1] / MAX (counts[1], 1)) / 2;
}

/* Returns whether any constraint was violated. */
static gboolean
run_epoch (const Ddr *ddr, const Batch *batch, MtMatrix *w, float *threshold, MtRandom *random)
{
  g_autoptr (MtMatrix) projected = mt_multiply_transposed (batch->rows, w);
  g_autoptr (MtMatrix) change = mt_matrix_new (projected->rows, projected->cols);
  MtDescent descent = {
    batch->gram, projected, change, *threshold, ddr->rate, ddr->threshold_rate
  };
  size_t steps = 0;

  for (size_t i = 0; i < G_N_ELEMENTS (batch->lists); i++) {
    g_autofree guint32 *order = mt_random_permutation (random, batch->lists[i].count);

    steps += MT_CALL (mt_descent_visit) (&descent, &batch->lists[i], order);
  }
  cblas_sgemm (CblasRowMajor, CblasTrans, CblasNoTrans, w->rows, w->cols, change->rows, 1,
               change->row[0], change->cols, batch->rows->row[0], w->cols, 1, w->row[0], w->cols);
  *threshold = descent.threshold;
  return steps > 0;
}

/* Summed over the output's columns. */
static double
output_variance (const MtMatrix *w, const double *variances)
{
  double sum = 0;

  for (size_t k = 0; k < w->rows; k++)
    for (size_t j = 0; j < w->cols; j++)
      sum += variances[j] * w->row[k][j] * w->row[k][j];
  return sum;
}

/* Returns FALSE if @w shrinks to nothing, as it can where classes overlap in few columns. */
static gboolean
descend (const Ddr *ddr, const MtTraining *training, const gboolean *hard, const double *variances,
         MtMatrix *w)
{
  g_autoptr (Batch) batch = batch_new (ddr, training, hard, mt_random_stream (training->seed, 1));
  MtRandom shuffling = mt_random_stream (training->seed, 0);
  float threshold = first_threshold (batch, w);
  double least = COLLAPSED * fmin (output_variance (w, variances), 1);

  for (int epoch = 1; run_epoch (ddr, batch, w, &threshold, &shuffling); epoch++) {
    if (output_variance (w, variances) < least)
      return FALSE;
    if (epoch == ddr->epochs)
      break;
    if (batch->rows->rows < training->rows) {
      batch_free (batch);
      batch = batch_new (ddr, training, hard, mt_random_stream (training->seed, 1 + epoch));
    }
  }
  return TRUE;
}

/* Turns @w so that its outputs are uncorrelated, with the largest variance first. */
static MtMatrix *
to_principal_axes (const MtMatrix *w, const double *variances, GError **error)
{
  g_autoptr (MtMatrix) weighted = mt_copy (w);

  for (size_t k = 0; k < w->rows; k++)
    for (size_t j = 0; j < w->cols; j++)
      weighted->row[k][j] *= variances[j];

  g_autoptr (MtMatrix) turn = mt_multiply_transposed (weighted, w);
  g_autofree float *values = mt_eigen (turn, error);

  return values ? mt_multiply (turn, w) : NULL;
}

/* The rows that pad it are zero, and stay so. */
static MtMatrix *
first_projection (const Ddr *ddr, const double *variances, size_t components, size_t dims)
{
  size_t padded = (dims + MT_DESCENT_PADDING - 1) / MT_DESCENT_PADDING * MT_DESCENT_PADDING;
  MtMatrix *w = mt_matrix_new (padded, components);

  for (size_t k = 0; k < dims; k++)
    w->row[k][k] = ddr->whiten ? 1 / sqrt (variances[k]) : 1;
  return w;
}

/* W over the unscaled components. */
static MtMatrix *
learn (const Ddr *ddr, const MtTraining *training, const MtComponents *components, float scale,
       size_t dims, GError **error)
{
  g_autoptr (MtMatrix) scores = mt_components_scores (components);
  MtTraining reduced = *training;
  g_autofree gboolean *hard = NULL;

  cblas_sscal (scores->rows * scores->cols, scale, scores->row[0], 1);
  reduced.x = scores;
  reduced.shape = (MtShape){ MT_VECTORS, scores->cols, NULL, training->shape.classes };
  if (ddr->constraints == BOTH || ddr->constraints == SIMILARITY) {
    hard = find_hard_rows (ddr, &reduced, error);
    if (!hard)
      return NULL;
  }

  g_autofree double *variances = g_new0 (double, scores->cols);

  for (size_t j = 0; j < scores->cols; j++)
    variances[j] = (double) components->sums[j] * scale * scale / (scores->rows - 1);

  g_autoptr (MtMatrix) start = first_projection (ddr, variances, scores->cols, dims);
  g_autoptr (MtMatrix) w = mt_copy (start);
  gboolean learned = descend (ddr, &reduced, hard, variances, w);
  MtMatrix unpadded = mt_matrix_slice (learned ? w : start, 0, dims);
  MtMatrix *turned = to_principal_axes (&unpadded, variances, error);

  if (turned)
    cblas_sscal (turned->rows * turned->cols, scale, turned->row[0], 1);
  return turned;
}

static gboolean
ddr_fit (const void *params, const MtTraining *training, MtState *state, GError **error)
{
  size_t dims = 0;

  if (!ddr_check (params, &training->shape, training->rows, &dims, error))
    return FALSE;

  g_autoptr (GBytes) shared = mt_finite_spread (training, error);

  if (!shared)
    return FALSE;

  const MtSpread *spread = g_bytes_get_data (shared, NULL);
  g_autoptr (MtComponents) components =
      mt_components_new (training, spread, MAX (dims, MOST_COMPONENTS), error);
  g_autoptr (MtMatrix) w = NULL;

  if (!components)
    return FALSE;
  if (components->count) {
    w = learn (params, training, components, unit_scale (training->x, spread),
               MIN (dims, components->count), error);
    if (!w)
      return FALSE;
  }

  g_autoptr (MtMatrix) axes = mt_components_axes (components, w, dims);

  mt_projection_store (state, axes, spread);
  return TRUE;
}

static const MtNodeClass ddr_class = {
  .size = sizeof (MtNodeClass),
  .name = "ddr",
  .kind = MT_REDUCER,
  .version = 1,
  .traits = MT_USES_LABELS | MT_WANTS_STANDARD | MT_SHOWS_SPACE,
  .summary = "Discriminative dimension reduction by similarity and representation constraints",
  .method = "Vectors were projected by discriminative dimension reduction (dimensions: {dims}; "
            "constraints: {constraints}; percentile: {percentile}; neighbours: {neighbours}).",
  .citation = "Song Y, Li Q, Huang H, Feng D, Chen M, Cai W (2016). Histopathology image "
              "categorization with discriminative dimension reduction of Fisher vectors. ECCV "
              "2016 Workshops, 306-317.",
  .params = ddr_params,
  .params_size = sizeof (Ddr),
  .check = ddr_check,
  .fit = ddr_fit,
  .open = mt_projection_open,
  .apply = mt_projection_apply,
};

MT_PLUGIN_NODES (&ddr_class);
