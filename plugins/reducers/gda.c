/* Generalised discriminant analysis (Baudat and Anouar 2000): LDA in a kernel's space. Unlike the
 * original it has lda's ridge, and it is fitted on a stratified sample of many rows. */
#include "common/moments.h"
#include "common/sample.h"
#include "reducers/algebra.h"
#include "reducers/components.h"
#include "reducers/discriminant.h"
#include "reducers/projection.h"
#include <math.h>
#include <string.h>

enum { MOST_ROWS = 4000 };
enum { RBF, LINEAR };

typedef struct {
  int kernel;
  double gamma;
} Gda;

static const MtParam gda_params[] = {
  { MT_CHOICE (Gda, kernel), "rbf", .words = "rbf linear",
    .help = "rbf is exp(-gamma |x - y|^2); linear gives what lda gives" },
  { MT_REAL (Gda, gamma), "auto", .min = 1e-12, .max = 1e12, .words = "auto",
    .help = "Width of rbf; auto is 1 over the mean squared distance between training rows" },
  { 0 },
};

typedef struct {
  MtPanel *rows;
  MtProjection *weights;
} Prepared;

/* Turns a row's dot products with the training rows into its Gaussian kernel values, less 1:
 * centring removes that anyway, and a wide kernel keeps its digits. */
static void
gaussian_of_dots (float *dots, float square, const float *squares, size_t count, float gamma)
{
  for (size_t j = 0; j < count; j++)
    dots[j] = expm1f (-gamma * MAX (square + squares[j] - 2 * dots[j], 0));
}

static gboolean
gda_check (const void *params, const MtShape *in, size_t rows, size_t *cols, GError **error)
{
  const Gda *gda = params;

  *cols = mt_components_limit (in->classes, gda->kernel == LINEAR ? in->cols : in->classes);
  return TRUE;
}

/* Stores what apply() needs to make a row of the kernel matrix, and returns that matrix. */
static MtMatrix *
fit_kernel (const Gda *gda, const MtTraining *training, const MtSpread *spread, MtState *state)
{
  size_t n = training->rows, p = training->x->cols;
  MtMatrix *kernel = mt_gram_copy (training);
  float *rows = mt_state_add (state, "rows", MT_FLOAT, n, p);

  memcpy (mt_state_add (state, "mean", MT_FLOAT, 1, p), spread->mean, p * sizeof (float));
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < p; j++)
      rows[i * p + j] = training->x->row[i][j] - spread->mean[j];
  if (gda->kernel == LINEAR)
    return kernel;

  float *squares = mt_state_add (state, "squares", MT_FLOAT, 1, n);
  float *gamma = mt_state_add (state, "gamma", MT_FLOAT, 1, 1);
  double mean_distance = 2 * spread->variance * n / MAX (n - 1, 1);

  *gamma = gda->gamma == MT_AUTO ? 1 / MAX (mean_distance, 1e-30) : gda->gamma;
  for (size_t i = 0; i < n; i++)
    squares[i] = kernel->row[i][i];
  for (size_t i = 0; i < n; i++)
    gaussian_of_dots (kernel->row[i], squares[i], squares, n, *gamma);
  return kernel;
}

/* Centres the rows in the kernel's space, and returns the kernel's former row means. */
static float *
centre_kernel (MtMatrix *kernel)
{
  size_t n = kernel->rows;
  g_autofree double *exact = mt_column_means (kernel);
  float *means = g_new (float, n);
  double overall = 0;

  for (size_t i = 0; i < n; i++) {
    means[i] = exact[i];
    overall += exact[i] / n;
  }
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < n; j++)
      kernel->row[i][j] += overall - exact[i] - exact[j];
  return means;
}

static gboolean
fit_all_rows (const Gda *gda, const MtTraining *training, MtState *state, GError **error)
{
  g_autoptr (GBytes) shared = mt_finite_spread (training, error);
  size_t n = training->rows, dims = 0;

  if (!shared || !gda_check (gda, &training->shape, n, &dims, error))
    return FALSE;

  g_autoptr (MtMatrix) kernel = fit_kernel (gda, training, g_bytes_get_data (shared, NULL), state);
  g_autofree float *means = centre_kernel (kernel);
  size_t rank = mt_components_limit (n, gda->kernel == LINEAR ? training->x->cols : n);
  g_autoptr (MtMatrix) weights = mt_discriminants_of_gram (kernel, rank, training->labels,
                                                           training->shape.classes, dims, error);

  if (!weights)
    return FALSE;
  mt_projection_store (state, weights, &(MtSpread){ .mean = means });
  return TRUE;
}

static gboolean
gda_fit (const void *params, const MtTraining *training, MtState *state, GError **error)
{
  if (training->rows <= MOST_ROWS)
    return fit_all_rows (params, training, state, error);

  MtRandom random = mt_random_stream (training->seed, 0);
  g_autoptr (MtSample) sample = mt_sample_new (training, MOST_ROWS, &random);

  return fit_all_rows (params, &sample->training, state, error);
}

static void
prepared_free (void *data)
{
  Prepared *prepared = data;

  mt_panel_free (prepared->rows);
  mt_projection_free (prepared->weights);
  g_free (prepared);
}

static gboolean
gda_open (MtNode *node, GError **error)
{
  const MtState *state = node->state;
  const MtArray *stored = mt_state_expect (state, "rows", MT_FLOAT, 0, node->in.cols, error);

  if (!stored || !mt_state_expect (state, "mean", MT_FLOAT, 1, node->in.cols, error) ||
      !mt_projection_check (state, stored->rows, error) ||
      (((const Gda *) node->params)->kernel == RBF &&
       !(mt_state_expect (state, "squares", MT_FLOAT, 1, stored->rows, error) &&
         mt_state_expect (state, "gamma", MT_FLOAT, 1, 1, error))))
    return FALSE;
  g_autoptr (MtMatrix) rows = mt_matrix_wrap (stored->data, stored->rows, stored->cols);
  Prepared *prepared = g_new (Prepared, 1);

  prepared->rows = mt_panel_new (rows, mt_gram_precision (rows));
  prepared->weights = mt_projection_new (node->state, MT_FULL);
  node->cols = mt_state_get (node->state, "axes")->rows;
  node->prepared = prepared;
  node->free_prepared = prepared_free;
  return TRUE;
}

static gboolean
gda_apply (const MtNode *node, const MtMatrix *in, MtMatrix *out, GError **error)
{
  const Gda *gda = node->params;
  const Prepared *prepared = node->prepared;
  g_autofree float *squares = g_new (float, in->rows);
  g_autoptr (MtMatrix) centred = mt_centred (in, mt_state_get (node->state, "mean")->data, squares);
  g_autoptr (MtMatrix) kernel = mt_matrix_new (in->rows, mt_state_get (node->state, "rows")->rows);

  mt_product (centred, prepared->rows, NULL, kernel);
  if (gda->kernel == RBF) {
    const float *trained = mt_state_get (node->state, "squares")->data;
    const float *gamma = mt_state_get (node->state, "gamma")->data;

    for (size_t i = 0; i < in->rows; i++)
      gaussian_of_dots (kernel->row[i], squares[i], trained, kernel->cols, *gamma);
  }
  mt_projection_map (prepared->weights, kernel, out);
  return TRUE;
}

static const MtNodeClass gda_class = {
  .size = sizeof (MtNodeClass),
  .name = "gda",
  .kind = MT_REDUCER,
  .version = 1,
  .traits = MT_USES_LABELS | MT_WANTS_STANDARD | MT_SHOWS_SPACE,
  .summary = "Generalised discriminant analysis: LDA in a kernel's space",
  .method = "Vectors were reduced by generalised discriminant analysis (kernel: {kernel}), with a "
            "ridge of 1% of the centred kernel matrix's mean eigenvalue.",
  .citation = "Baudat G, Anouar F (2000). Generalized discriminant analysis using a kernel "
              "approach. Neural Computation 12(10), 2385-2404.",
  .params = gda_params,
  .params_size = sizeof (Gda),
  .check = gda_check,
  .fit = gda_fit,
  .open = gda_open,
  .apply = gda_apply,
};

MT_PLUGIN_NODES (&gda_class);
