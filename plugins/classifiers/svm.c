/* The support vector machine (Cortes and Vapnik 1995): one machine for each pair of classes, as
 * in LIBSVM (Chang and Lin 2011). All products are taken about the training mean, which changes
 * no decision value. probability.c says how probabilities depart from LIBSVM's.
 *
 * The state holds "mean", and for each machine its "bias" and "sigmoid". A linear model adds
 * "weights". Any other adds "gamma"; the centred support "vectors" with their "terms"; and the
 * machines' "support" (rows of vectors) and "coef", end to end, with the "end" of each. */
#include "classifiers/machine.h"
#include "classifiers/svm-search.h"
#include "common/gram-kernel.h"
#include <math.h>

/* Columns of weights, and support vectors, that are taken at a time to stay in cache. */
enum { WEIGHT_BLOCK = 1024, VECTOR_BLOCK = 1024 };

/* The most rows that get a whole Gram matrix. A linear machine does well without one. */
enum { GRAM_ROWS = 8192, LINEAR_GRAM_ROWS = 4096 };

typedef struct {
  int kernel;
  double cost, gamma;
  int degree;
  double coef0;
  MtList weights;
} Svm;

enum { EQUAL = -1, BALANCED = -2 };

static const MtParam params[] = {
  { MT_CHOICE (Svm, kernel), "linear", .words = "linear rbf polynomial",
    .help = "x.y, exp(-gamma |x - y|^2) or (gamma x.y + coef0)^degree" },
  { MT_REAL (Svm, cost), "10", .min = 1e-12, .max = 1e12,
    .help = "Penalty for a sample inside the margin" },
  { MT_REAL (Svm, gamma), "auto", .min = 1e-30, .max = 1e30, .words = "auto",
    .help =
        "Scale of the rbf and polynomial kernels; auto is 1 over the columns' summed variance" },
  { MT_INT (Svm, degree), "3", .min = 1, .max = 10, .help = "Power of the polynomial kernel" },
  { MT_REAL (Svm, coef0), "0", .min = -1e6, .max = 1e6,
    .help = "Constant in the polynomial kernel" },
  { MT_REALS (Svm, weights), "equal", .min = 1e-6, .max = 1e6, .words = "equal balanced",
    .help = "Factors of the cost: equal for each sample, balanced so that each class weighs the "
            "same, or a number for each class in the order of their names" },
  { 0 }
};

static MtKernelFunction
kernel_function (const Svm *svm, float gamma)
{
  return (MtKernelFunction){ svm->kernel, svm->degree, gamma, svm->coef0 };
}

/* Each row's term for mt_kernel_values(), padded. */
static float *
kernel_terms (MtKernelType type, const MtMatrix *x, const float *mean, const float *squares)
{
  float *terms = mt_alloc0 (mt_padded (x->rows), sizeof (float));

  if (type == MT_RBF)
    for (size_t i = 0; i < x->rows; i++)
      terms[i] = -squares[i] / 2;
  if (type == MT_POLYNOMIAL) {
    g_autoptr (MtMatrix) centre = mt_matrix_wrap (mean, 1, x->cols);
    g_autoptr (MtMatrix) out = mt_matrix_wrap (terms, x->rows, 1);
    g_autoptr (MtPanel) panel = mt_panel_new (centre, MT_FULL);
    double square = 0;

    for (size_t k = 0; k < x->cols; k++)
      square += (double) mean[k] * mean[k];
    mt_product (x, panel, &(float){ -square / 2 }, out);
  }
  return terms;
}

typedef struct {
  MtProblem problem;
  size_t n_machines;
  MtMachine *machines;
  float *weights;
} Fit;

static void
train_machine (size_t index, void *data)
{
  Fit *fit = data;

  mt_machine_train (&fit->machines[index], &fit->problem);
}

static void
train_machines (Fit *fit, size_t classes)
{
  MtMachine *machine = fit->machines = g_new0 (MtMachine, mt_count_pairs (classes));

  fit->n_machines = mt_count_pairs (classes);
  for (guint32 first = 0; first < classes; first++)
    for (guint32 second = first + 1; second < classes; second++)
      *machine++ = (MtMachine){ .first = first, .second = second };
  mt_parallel_for (fit->n_machines, train_machine, fit);
}

static void
sum_weights (size_t block, void *data)
{
  const Fit *fit = data;
  size_t cols = fit->problem.training->x->cols, from = block * WEIGHT_BLOCK;
  size_t count = MIN (WEIGHT_BLOCK, cols - from);

  for (size_t m = 0; m < fit->n_machines; m++) {
    const MtMachine *machine = &fit->machines[m];
    float *out = fit->weights + m * cols + from;

    if (machine->plane)
      for (size_t k = 0; k < count; k++)
        out[k] = machine->plane[from + k];
    else
      mt_linear_weights (&fit->problem, (MtRows){ machine->n_support, machine->support },
                         machine->coef, from, count, out);
  }
}

static void
store_weights (Fit *fit, MtState *state)
{
  size_t cols = fit->problem.training->x->cols;

  fit->weights = mt_state_add (state, "weights", MT_FLOAT, fit->n_machines, cols);
  mt_parallel_for ((cols + WEIGHT_BLOCK - 1) / WEIGHT_BLOCK, sum_weights, fit);
}

/* Stores the rows that support any machine, and returns each one's place among them, from 1. */
static guint32 *
store_vectors (const Fit *fit, MtState *state)
{
  const MtMatrix *x = fit->problem.training->x;
  guint32 *place = g_new0 (guint32, x->rows);
  float *vectors, *terms;
  size_t count = 0;

  for (size_t m = 0; m < fit->n_machines; m++)
    for (size_t i = 0; i < fit->machines[m].n_support; i++)
      place[fit->machines[m].support[i]] = 1;
  for (size_t i = 0; i < x->rows; i++)
    if (place[i])
      place[i] = ++count;

  vectors = mt_state_add (state, "vectors", MT_FLOAT, count, x->cols);
  terms = mt_state_add (state, "terms", MT_FLOAT, 1, count);
  for (size_t i = 0; i < x->rows; i++)
    if (place[i]) {
      MT_CALL (mt_centre_row) (vectors, x->row[i], fit->problem.mean, x->cols);
      vectors += x->cols;
      *terms++ = fit->problem.terms[i];
    }
  return place;
}

static void
store_support (const Fit *fit, MtState *state)
{
  g_autofree guint32 *place = store_vectors (fit, state);
  gint32 *end = mt_state_add (state, "end", MT_INT32, 1, fit->n_machines), *support;
  double *coef;
  size_t total = 0;

  *(float *) mt_state_add (state, "gamma", MT_FLOAT, 1, 1) = fit->problem.function.gamma;
  for (size_t m = 0; m < fit->n_machines; m++)
    end[m] = total += fit->machines[m].n_support;
  support = mt_state_add (state, "support", MT_INT32, 1, total);
  coef = mt_state_add (state, "coef", MT_DOUBLE, 1, total);
  for (size_t m = 0; m < fit->n_machines; m++)
    for (size_t i = 0; i < fit->machines[m].n_support; i++) {
      *support++ = place[fit->machines[m].support[i]] - 1;
      *coef++ = fit->machines[m].coef[i];
    }
}

static void
store_model (Fit *fit, MtState *state)
{
  size_t cols = fit->problem.training->x->cols;
  double *bias = mt_state_add (state, "bias", MT_DOUBLE, 1, fit->n_machines);
  MtSigmoid *sigmoid = mt_state_add (state, "sigmoid", MT_DOUBLE, fit->n_machines, 2);

  memcpy (mt_state_add (state, "mean", MT_FLOAT, 1, cols), fit->problem.mean,
          cols * sizeof (float));
  for (size_t m = 0; m < fit->n_machines; m++) {
    bias[m] = fit->machines[m].bias;
    sigmoid[m] = fit->machines[m].sigmoid;
  }
  if (fit->problem.function.type == MT_LINEAR)
    store_weights (fit, state);
  else
    store_support (fit, state);
}

/* Over few columns, working a product out again is faster than fetching it from a large matrix. */
static gboolean
wants_gram (const Svm *svm, const MtMatrix *x)
{
  return x->rows <= (svm->kernel == MT_LINEAR ? LINEAR_GRAM_ROWS : GRAM_ROWS) &&
         (x->rows <= 2048 || x->cols > 192);
}

static gboolean
svm_check (const void *parameters, const MtShape *in, size_t rows, size_t *cols, GError **error)
{
  const MtList *weights = &((const Svm *) parameters)->weights;
  size_t numbers = 0;

  for (size_t i = 0; i < weights->count; i++)
    numbers += weights->reals[i] > 0;
  if (numbers ? numbers == weights->count && (!in->classes || numbers == in->classes)
              : weights->count == 1)
    return TRUE;
  return mt_refuse (error, "weights takes equal, balanced, or a number for each of the %zu classes",
                    in->classes);
}

/* Each pair of classes has its weights, and a packed copy of them. */
static double
svm_memory (const void *parameters, const MtShape *in, size_t rows)
{
  gboolean linear = ((const Svm *) parameters)->kernel == MT_LINEAR;

  return (double) mt_count_pairs (in->classes) *
         (sizeof (MtMachine) + (linear ? 2.0 * sizeof (float) * (double) in->cols : 0));
}

static float *
row_weights (const Svm *svm, const MtTraining *training)
{
  const double *given = svm->weights.reals;
  float *weights = g_new (float, training->rows);

  for (size_t i = 0; i < training->rows; i++)
    weights[i] = *given == BALANCED ? training->weights[i]
                 : *given == EQUAL  ? 1
                                    : (float) given[training->labels[i]];
  return weights;
}

static gboolean
svm_fit (const void *parameters, const MtTraining *training, MtState *state, GError **error)
{
  const Svm *svm = parameters;
  g_autofree float *weights = row_weights (svm, training);
  g_autoptr (GBytes) spread_bytes = mt_share_spread (training);
  const MtSpread *spread = g_bytes_get_data (spread_bytes, NULL);
  g_autoptr (GBytes) gram = NULL;
  g_autofree float *terms = NULL;
  g_autofree guint32 *folds = NULL;
  Fit fit = {
    .problem = { .training = training, .cost = svm->cost, .weights = weights, .mean = spread->mean }
  };

  if (!(spread->variance < 1e30))
    return mt_refuse (error, "the values are too large to multiply; put standardize before svm");
  if (wants_gram (svm, training->x)) {
    gram = mt_share_gram (training);
    fit.problem.gram = g_bytes_get_data (gram, NULL);
  }
  if (!training->search)
    fit.problem.folds = folds = mt_training_folds (training, MT_CALIBRATION_FOLDS, training->seed);
  fit.problem.terms = terms =
      kernel_terms (svm->kernel, training->x, spread->mean, spread->squares);
  fit.problem.function = kernel_function (svm, mt_choose_gamma (svm->gamma, spread->variance));

  train_machines (&fit, training->shape.classes);
  store_model (&fit, state);
  for (size_t m = 0; m < fit.n_machines; m++)
    mt_machine_clear (&fit.machines[m]);
  g_free (fit.machines);
  return TRUE;
}

static const void *
stored (const MtNode *node, const char *name)
{
  return mt_state_get (node->state, name)->data;
}

/* Each machine's support is a rising run of the vectors. */
static gboolean
check_support (const MtNode *node, size_t machines, GError **error)
{
  const MtState *state = node->state;
  const MtArray *vectors = mt_state_expect (state, "vectors", MT_FLOAT, 0, node->in.cols, error);
  const MtArray *support =
      vectors ? mt_state_expect_indices (state, "support", 1, 0, vectors->rows, error) : NULL;

  if (!support || !mt_state_expect (state, "terms", MT_FLOAT, 1, vectors->rows, error) ||
      !mt_state_expect (state, "gamma", MT_FLOAT, 1, 1, error) ||
      !mt_state_expect (state, "coef", MT_DOUBLE, 1, support->cols, error) ||
      !mt_state_expect_indices (state, "end", 1, machines, support->cols + 1, error))
    return FALSE;

  const gint32 *end = stored (node, "end"), *rows = support->data;

  for (size_t m = 0; m < machines; m++)
    for (gint32 i = (m ? end[m - 1] : 0) + 1; i < end[m]; i++)
      if (rows[i] < rows[i - 1])
        return mt_refuse (error, "its stored support is out of order; train the model again");
  return TRUE;
}

static gboolean
svm_open (MtNode *node, GError **error)
{
  const MtState *state = node->state;
  size_t machines = mt_count_pairs (node->cols);

  if (!mt_state_expect (state, "mean", MT_FLOAT, 1, node->in.cols, error) ||
      !mt_state_expect (state, "bias", MT_DOUBLE, 1, machines, error) ||
      !mt_state_expect (state, "sigmoid", MT_DOUBLE, machines, 2, error))
    return FALSE;
  if (((const Svm *) node->params)->kernel != MT_LINEAR)
    return check_support (node, machines, error);

  const MtArray *weights =
      mt_state_expect (state, "weights", MT_FLOAT, machines, node->in.cols, error);

  if (!weights)
    return FALSE;

  g_autoptr (MtMatrix) rows = mt_matrix_wrap (weights->data, weights->rows, weights->cols);

  node->prepared = mt_panel_new (rows, MT_FULL);
  node->free_prepared = (GDestroyNotify) mt_panel_free;
  return TRUE;
}

/* These two add to @values, which has a padded row of samples for each machine. */
static void
add_linear (const MtNode *node, const MtMatrix *centred, double *values)
{
  g_autoptr (MtMatrix) dots = mt_matrix_new (centred->rows, mt_count_pairs (node->cols));

  mt_product (centred, node->prepared, NULL, dots);
  for (size_t m = 0; m < dots->cols; m++)
    for (size_t i = 0; i < dots->rows; i++)
      values[m * mt_padded (dots->rows) + i] += dots->row[i][m];
}

/* The samples are packed, not the support vectors: they are fewer, and a model that is applied
 * once, as in a search, then costs nothing to open. */
static void
add_support (const MtNode *node, const MtMatrix *centred, const float *terms, double *values)
{
  const MtArray *array = mt_state_get (node->state, "vectors");
  const gint32 *support = stored (node, "support"), *end = stored (node, "end");
  const double *coef = stored (node, "coef");
  const float *vector_terms = stored (node, "terms"), *gamma = stored (node, "gamma");
  MtKernelFunction function = kernel_function (node->params, *gamma);
  size_t machines = mt_count_pairs (node->cols), stride = mt_padded (centred->rows);
  g_autoptr (MtMatrix) vectors = mt_matrix_wrap (array->data, array->rows, array->cols);
  g_autoptr (MtMatrix) kernel = mt_matrix_new (MIN (VECTOR_BLOCK, array->rows), stride);
  g_autoptr (MtPanel) samples = mt_panel_new (centred, MT_FULL);
  g_autofree gint32 *next = g_new0 (gint32, machines);

  memcpy (next + 1, end, (machines - 1) * sizeof (gint32));
  for (size_t from = 0; from < vectors->rows; from += VECTOR_BLOCK) {
    MtMatrix block = mt_matrix_slice (vectors, from, VECTOR_BLOCK);
    MtMatrix dots = { block.rows, centred->rows, kernel->row };

    mt_product (&block, samples, NULL, &dots);
    for (size_t i = 0; i < block.rows; i++)
      MT_CALL (mt_kernel_values) (&function, dots.row[i], vector_terms[from + i], terms, stride);
    for (size_t m = 0; m < machines; m++)
      for (; next[m] < end[m] && (size_t) support[next[m]] < from + block.rows; next[m]++) {
        const float *row = dots.row[support[next[m]] - from];

        MT_CALL (mt_add_scaled) (values + m * stride, coef[next[m]], row, stride);
      }
  }
}

static gboolean
svm_apply (const MtNode *node, const MtMatrix *in, MtMatrix *out, GError **error)
{
  const Svm *svm = node->params;
  const float *mean = stored (node, "mean");
  const double *bias = stored (node, "bias");
  size_t machines = mt_count_pairs (node->cols), stride = mt_padded (in->rows);
  g_autofree double *values = mt_alloc (machines * stride, sizeof (double));
  g_autofree float *squares = g_new (float, in->rows);
  g_autoptr (MtMatrix) centred = mt_centred (in, mean, squares);

  for (size_t m = 0; m < machines; m++)
    for (size_t i = 0; i < stride; i++)
      values[m * stride + i] = bias[m];
  if (svm->kernel == MT_LINEAR)
    add_linear (node, centred, values);
  else {
    g_autofree float *terms = kernel_terms (svm->kernel, in, mean, squares);

    add_support (node, centred, terms, values);
  }
  mt_class_probabilities (values, stride, stored (node, "sigmoid"), out);
  return TRUE;
}

static void *
open_search (const void *parameters, const MtHoldout *holdout)
{
  const Svm *svm = parameters;

  return svm->kernel == MT_RBF && *svm->weights.reals == EQUAL
             ? mt_svm_search_new (holdout, svm->cost, svm->gamma)
             : NULL;
}

static const MtShortcut shortcut = { open_search, mt_svm_search_predict, mt_svm_search_free };

static const MtNodeClass svm_class = {
  .size = sizeof (MtNodeClass),
  .name = "svm",
  .kind = MT_CLASSIFIER,
  .version = 1,
  .traits = MT_USES_LABELS | MT_WANTS_STANDARD,
  .summary = "Support vector machine with a linear, RBF or polynomial kernel",
  .method = "Samples were classified by the vote of one support vector machine for each pair of "
            "classes ({kernel} kernel, cost {cost}), with probabilities from Platt scaling and "
            "pairwise coupling.",
  .citation = "Cortes C, Vapnik V (1995). Support-vector networks. Machine Learning 20, 273-297.",
  .params = params,
  .params_size = sizeof (Svm),
  .check = svm_check,
  .memory = svm_memory,
  .fit = svm_fit,
  .open = svm_open,
  .apply = svm_apply,
  .shortcut = &shortcut,
};

MT_PLUGIN_NODES (&svm_class);
