#include "evaluate/classes.h"
#include "score/roc.h"

/* Adds the true-positive rate at each step. Ties make a slope. */
static void
add_curve (const MtRoc *roc, double *curve)
{
  double found = 0, mistaken = 0;
  size_t b = roc->bands;

  for (size_t step = 0; step <= MT_ROC_STEPS; step++) {
    double allowed = (double) (step * roc->negatives) / MT_ROC_STEPS;

    for (; b > 0 && mistaken + roc->negative[b - 1] <= allowed; b--) {
      found += roc->positive[b - 1];
      mistaken += roc->negative[b - 1];
    }
    double partly = b ? roc->positive[b - 1] * (allowed - mistaken) / roc->negative[b - 1] : 0;

    curve[step] += (found + partly) / (double) roc->positives;
  }
}

static void
average_curves (MtClassScores *scores, const MtCases *cases, const MtMatrix *probabilities,
                guint32 class)
{
  double defined = 0;

  for (size_t r = 0; r < cases->splits->repeats; r++) {
    MtSpan span = mt_cases_of_repeat (cases, r);
    MtMatrix rows = mt_matrix_slice (probabilities, span.first, span.count);
    g_autoptr (MtRoc) roc = mt_roc_new (cases->labels + span.first, &rows, class);

    if (mt_roc_is_defined (roc)) {
      scores->auc += mt_roc_area (roc);
      add_curve (roc, scores->curve);
      defined++;
    }
  }
  scores->auc /= defined;
  for (size_t step = 0; step <= MT_ROC_STEPS; step++)
    scores->curve[step] /= defined;
}

MtClassScores *
mt_class_scores (const MtCases *cases, const MtMatrix *probabilities, const guint32 *confusion)
{
  size_t classes = cases->classes;
  MtClassScores *scores = g_new0 (MtClassScores, classes);

  for (guint32 c = 0; c < classes; c++) {
    double found = confusion[c * classes + c], predicted = 0;

    for (size_t other = 0; other < classes; other++) {
      scores[c].tested += confusion[c * classes + other];
      predicted += confusion[other * classes + c];
    }
    scores[c].precision = found / predicted;
    scores[c].recall = found / (double) scores[c].tested;
    average_curves (&scores[c], cases, probabilities, c);
  }
  return scores;
}
