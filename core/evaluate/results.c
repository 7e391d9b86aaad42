#include "evaluate/results.h"

static void
clear_outcome (MtOutcome *outcome)
{
  mt_matrix_free (outcome->probabilities);
  g_strfreev (outcome->tuned_names);
  g_strfreev (outcome->tuned_values);
  g_strfreev (outcome->selection.names);
  g_free (outcome->selection.scores);
  g_free (outcome->curve.counts);
  g_free (outcome->curve.scores);
  mt_matrix_free (outcome->curve.at_best);
  mt_matrix_free (outcome->curve.at_match);
}

static void
clear_variant (MtVariantResult *variant, size_t splits)
{
  for (size_t i = 0; variant->outcomes && i < splits; i++)
    clear_outcome (&variant->outcomes[i]);
  for (guint i = 0; i < variant->exhibits->len; i++)
    mt_matrix_free (g_array_index (variant->exhibits, MtExhibit, i).values);
  g_array_unref (variant->exhibits);
  g_free (variant->outcomes);
  g_clear_error (&variant->error);
}

void
mt_results_free (MtResults *results)
{
  if (!results)
    return;
  for (size_t i = 0; i < results->n_variants; i++)
    clear_variant (&results->variants[i], results->splits->count);
  g_free (results->variants);
  g_array_unref (results->times);
  g_free (results);
}
