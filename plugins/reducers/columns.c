/* Steps that keep every column and its name. The planner adds them where they are needed. */
#include "common/limits.h"
#include "common/moments.h"
#include <math.h>
#include <string.h>

/* A new value may lie any number of deviations out; sums of its square must stay finite. */
#define FARTHEST 1e15

static gboolean
rescale_open (MtNode *node, GError **error)
{
  node->names = g_strdupv ((char **) node->in.names);
  return mt_state_expect (node->state, "mean", MT_DOUBLE, 1, node->cols, error) &&
         mt_state_expect (node->state, "scale", MT_DOUBLE, 1, node->cols, error);
}

static gboolean
impute_open (MtNode *node, GError **error)
{
  node->names = g_strdupv ((char **) node->in.names);
  return mt_state_expect (node->state, "median", MT_FLOAT, 1, node->cols, error) != NULL;
}

/* Stores the means, and returns the scales for the caller to work out from the variances that
 * they start as. */
static double *
add_moments (const MtMatrix *x, MtState *state)
{
  g_autofree double *means = mt_column_means (x);
  g_autofree double *variances = mt_column_variances (x, means);
  size_t size = x->cols * sizeof (double);

  memcpy (mt_state_add (state, "mean", MT_DOUBLE, 1, x->cols), means, size);
  return memcpy (mt_state_add (state, "scale", MT_DOUBLE, 1, x->cols), variances, size);
}

static double
scale_for (double variance)
{
  return variance > 0 ? 1 / sqrt (variance) : 0;
}

static gboolean
standardize_fit (const void *params, const MtTraining *training, MtState *state, GError **error)
{
  double *scale = add_moments (training->x, state);

  for (size_t j = 0; j < training->x->cols; j++)
    scale[j] = scale_for (scale[j]);
  return TRUE;
}

static gboolean
balance_fit (const void *params, const MtTraining *training, MtState *state, GError **error)
{
  double *scale = add_moments (training->x, state);
  double variance = 0;

  for (size_t j = 0; j < training->x->cols; j++)
    variance += scale[j];
  for (size_t j = 0; j < training->x->cols; j++)
    scale[j] = scale_for (variance);
  return TRUE;
}

static gboolean
rescale_apply (const MtNode *node, const MtMatrix *in, MtMatrix *out, GError **error)
{
  const double *mean = mt_state_get (node->state, "mean")->data;
  const double *scale = mt_state_get (node->state, "scale")->data;

  for (size_t i = 0; i < in->rows; i++)
    for (size_t j = 0; j < in->cols; j++) {
      double value = (in->row[i][j] - mean[j]) * scale[j];

      out->row[i][j] = CLAMP (value, -FARTHEST, FARTHEST);
    }
  return TRUE;
}

static gboolean
impute_fit (const void *params, const MtTraining *training, MtState *state, GError **error)
{
  const MtMatrix *x = training->x;
  float *median = mt_state_add (state, "median", MT_FLOAT, 1, x->cols);
  g_autofree float *known = g_new (float, x->rows);

  for (size_t j = 0; j < x->cols; j++) {
    size_t count = 0;

    for (size_t i = 0; i < x->rows; i++)
      if (!isnan (x->row[i][j]))
        known[count++] = x->row[i][j];
    median[j] = count ? mt_quantile (known, count, 0.5) : 0;
  }
  return TRUE;
}

static gboolean
impute_apply (const MtNode *node, const MtMatrix *in, MtMatrix *out, GError **error)
{
  const float *median = mt_state_get (node->state, "median")->data;

  for (size_t i = 0; i < in->rows; i++)
    for (size_t j = 0; j < in->cols; j++)
      out->row[i][j] = isnan (in->row[i][j]) ? median[j] : in->row[i][j];
  return TRUE;
}

static const MtNodeClass standardize_class = {
  .size = sizeof (MtNodeClass),
  .name = "standardize",
  .kind = MT_REDUCER,
  .version = 1,
  .traits = MT_STANDARDIZES,
  .summary = "Brings each column to mean 0 and variance 1",
  .method = "Each feature was standardised to mean 0 and variance 1 on the training samples.",
  .check = mt_check_same_columns,
  .fit = standardize_fit,
  .open = rescale_open,
  .apply = rescale_apply,
};

static const MtNodeClass balance_class = {
  .size = sizeof (MtNodeClass),
  .name = "balance",
  .kind = MT_REDUCER,
  .version = 1,
  .traits = MT_BALANCES,
  .summary = "Centres the columns and scales them together to a summed variance of 1",
  .method = "Before joining, each set of features was centred and scaled to a summed variance "
            "of 1 on the training samples.",
  .check = mt_check_same_columns,
  .fit = balance_fit,
  .open = rescale_open,
  .apply = rescale_apply,
};

static const MtNodeClass impute_class = {
  .size = sizeof (MtNodeClass),
  .name = "impute",
  .kind = MT_REDUCER,
  .version = 1,
  .traits = MT_IMPUTES,
  .summary = "Fills missing values with the column's median",
  .method = "Missing values were replaced by the feature's median over the training samples.",
  .check = mt_check_same_columns,
  .fit = impute_fit,
  .open = impute_open,
  .apply = impute_apply,
};

MT_PLUGIN_NODES (&standardize_class, &balance_class, &impute_class);
