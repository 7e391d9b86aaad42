/* Selectors that score each column by itself. A constant column scores 0. */
#include "common/citations.h"
#include "common/order.h"
#include <float.h>
#include <math.h>

typedef struct {
  int bins;
} Filter;

#define BINS(usual, kind)                                                                          \
  (const MtParam[])                                                                                \
  {                                                                                                \
    { MT_INT (Filter, bins), usual, .min = 2, .max = 1000, .help = "Bins of equal " kind },        \
    {                                                                                              \
      0                                                                                            \
    }                                                                                              \
  }

typedef struct {
  const MtTraining *training;
  size_t bins;
  const double *class_sizes;
} Scoring;

typedef enum { EQUAL_WIDTH, EQUAL_FREQUENCY } Binning;

/* Whether a value lies past the bin's upper edge. A value on an edge of equal width starts the next
 * bin, as in a histogram; one on a quantile ends its own. */
static gboolean
is_past (const Scoring *scoring, const MtOrdered *ordered, Binning binning, size_t bin,
         double value)
{
  size_t last = scoring->training->rows - 1;
  double low = ordered[0].value, high = ordered[last].value;

  if (binning == EQUAL_WIDTH)
    return (value - low) * (double) scoring->bins >= (high - low) * (double) (bin + 1);
  /* No value lies between the row below a quantile and the quantile itself. */
  return value > ordered[last * (bin + 1) / scoring->bins].value;
}

typedef struct {
  double chi_square, information;
} Association;

static Association
associate (const Scoring *scoring, const MtOrdered *ordered, Binning binning)
{
  size_t rows = scoring->training->rows, classes = scoring->training->shape.classes;
  g_autofree double *counts = g_new (double, classes);
  Association sum = { 0 };

  for (size_t bin = 0, i = 0; i < rows && ordered[0].value < ordered[rows - 1].value; bin++) {
    size_t first = i;

    memset (counts, 0, classes * sizeof *counts);
    for (; i < rows && (bin + 1 == scoring->bins ||
                        !is_past (scoring, ordered, binning, bin, ordered[i].value));
         i++)
      counts[scoring->training->labels[ordered[i].row]]++;
    for (size_t c = 0; c < classes; c++) {
      double expected = (double) (i - first) * scoring->class_sizes[c] / (double) rows;

      if (expected > 0)
        sum.chi_square += (counts[c] - expected) * (counts[c] - expected) / expected;
      if (counts[c] > 0)
        sum.information += counts[c] / (double) rows * log2 (counts[c] / expected);
    }
  }
  return sum;
}

static double
chi_square (const Scoring *scoring, const MtOrdered *ordered)
{
  return associate (scoring, ordered, EQUAL_WIDTH).chi_square;
}

static double
information_gain (const Scoring *scoring, const MtOrdered *ordered)
{
  return associate (scoring, ordered, EQUAL_FREQUENCY).information;
}

static double
dependency (const Scoring *scoring, const MtOrdered *ordered)
{
  return associate (scoring, ordered, EQUAL_FREQUENCY).chi_square /
         (double) scoring->training->rows;
}

static double
f_statistic (const Scoring *scoring, const MtOrdered *ordered)
{
  const MtTraining *training = scoring->training;
  size_t rows = training->rows, classes = training->shape.classes;
  g_autofree double *means = g_new0 (double, classes);
  double origin = ordered[0].value, mean = 0, between = 0, within = 0;

  for (size_t i = 0; i < rows; i++)
    means[training->labels[ordered[i].row]] += ordered[i].value - origin;
  for (size_t c = 0; c < classes; c++) {
    mean += means[c] / (double) rows;
    means[c] /= MAX (scoring->class_sizes[c], 1);
  }
  for (size_t c = 0; c < classes; c++)
    between += scoring->class_sizes[c] * (means[c] - mean) * (means[c] - mean);
  for (size_t i = 0; i < rows; i++) {
    double deviation = ordered[i].value - origin - means[training->labels[ordered[i].row]];

    within += deviation * deviation;
  }
  /* A column that is constant within each class gets a large score, not an infinite one. */
  within = fmax (within, between * DBL_EPSILON);
  return between > 0
             ? between / (double) (classes - 1) / (within / (double) MAX (rows - classes, 1))
             : 0;
}

typedef double (*Scorer) (const Scoring *scoring, const MtOrdered *ordered);

typedef struct {
  Scoring scoring;
  Scorer scorer;
  double *scores;
} Job;

static void
score_column (size_t column, void *data)
{
  const Job *job = data;
  g_autofree MtOrdered *ordered = mt_order_column (job->scoring.training->x, column);

  job->scores[column] = job->scorer (&job->scoring, ordered);
}

static double *
score_columns (const Filter *filter, const MtTraining *training, Scorer scorer)
{
  g_autofree double *class_sizes = g_new0 (double, training->shape.classes);
  Job job = { { training, filter ? filter->bins : 0, class_sizes },
              scorer,
              g_new (double, training->x->cols) };

  for (size_t i = 0; i < training->rows; i++)
    class_sizes[training->labels[i]]++;
  mt_parallel_for (training->x->cols, score_column, &job);
  return job.scores;
}

static gboolean
rank (const Filter *filter, const MtTraining *training, Scorer scorer, MtState *state)
{
  g_autofree double *scores = score_columns (filter, training, scorer);

  mt_ranking_set_scores (state, scores, training->x->cols);
  return TRUE;
}

static gboolean
chi2_fit (const void *params, const MtTraining *training, MtState *state, GError **error)
{
  return rank (params, training, chi_square, state);
}

static gboolean
anova_fit (const void *params, const MtTraining *training, MtState *state, GError **error)
{
  return rank (NULL, training, f_statistic, state);
}

static gboolean
info_gain_fit (const void *params, const MtTraining *training, MtState *state, GError **error)
{
  return rank (params, training, information_gain, state);
}

static gboolean
dependency_fit (const void *params, const MtTraining *training, MtState *state, GError **error)
{
  return rank (params, training, dependency, state);
}

static gboolean
rms_hybrid_fit (const void *params, const MtTraining *training, MtState *state, GError **error)
{
  g_autofree double *chi = score_columns (params, training, chi_square);
  g_autofree double *gain = score_columns (params, training, information_gain);
  double most_chi = DBL_MIN, most_gain = DBL_MIN;

  for (size_t j = 0; j < training->x->cols; j++) {
    most_chi = MAX (most_chi, chi[j]);
    most_gain = MAX (most_gain, gain[j]);
  }
  for (size_t j = 0; j < training->x->cols; j++)
    chi[j] = hypot (chi[j] / most_chi, gain[j] / most_gain);
  mt_ranking_set_scores (state, chi, training->x->cols);
  return TRUE;
}

#define FILTER_CLASS                                                                               \
  .size = sizeof (MtNodeClass), .kind = MT_SELECTOR, .version = 1, .traits = MT_USES_LABELS,       \
  .params_size = sizeof (Filter)

static const MtNodeClass chi2_class = {
  FILTER_CLASS,
  .name = "chi2",
  .summary = "Ranks columns by the chi-square statistic of their bins against the classes",
  .method = "Features were ranked by their chi-square statistic in {bins} bins of equal width "
            "(kept: {keep}).",
  .params = BINS ("10", "width"),
  .fit = chi2_fit,
};

static const MtNodeClass anova_class = {
  FILTER_CLASS,
  .name = "anova",
  .summary = "Ranks columns by the F statistic of a one-way analysis of variance",
  .method = "Features were ranked by their ANOVA F statistic (kept: {keep}).",
  .fit = anova_fit,
};

static const MtNodeClass info_gain_class = {
  FILTER_CLASS,
  .name = "info-gain",
  .summary = "Ranks columns by the bits that their bins tell about the class",
  .method = "Features were ranked by their information gain in {bins} bins of equal frequency "
            "(kept: {keep}).",
  .params = BINS ("10", "frequency"),
  .fit = info_gain_fit,
};

static const MtNodeClass dependency_class = {
  FILTER_CLASS,
  .name = "dependency",
  .summary = "Ranks columns by the statistical dependency of their bins and the classes",
  .method = "Features were ranked by their statistical dependency in {bins} bins of equal "
            "frequency (kept: {keep}).",
  .citation = MT_POHJALAINEN_CITATION,
  .params = BINS ("12", "frequency"),
  .fit = dependency_fit,
};

static const MtNodeClass rms_hybrid_class = {
  FILTER_CLASS,
  .name = "rms-hybrid",
  .summary = "Ranks columns by chi2 and info-gain together",
  .method = "Features were ranked by the root sum of squares of their chi-square statistic and "
            "information gain, each divided by its maximum (kept: {keep}).",
  .params = BINS ("10", "width for chi2, and of equal frequency for info-gain"),
  .fit = rms_hybrid_fit,
};

MT_PLUGIN_NODES (&chi2_class, &anova_class, &info_gain_class, &dependency_class, &rms_hybrid_class);
