#include "evaluate/selection.h"
#include "evaluate/criterion.h"
#include <math.h>

MtSearchScores
mt_search_scores (const MtResults *results, const MtVariantResult *result, size_t split)
{
  const MtCurve *curve = &result->outcomes[split].curve;
  const guint32 *tested = results->splits->at[split].test.samples;
  const MtEvaluateSpec *spec = &results->spec->evaluate;

  return (MtSearchScores){ curve->scores[curve->best],
                           (double) curve->counts[curve->best],
                           curve->scores[curve->points - 1],
                           (double) curve->counts[curve->match],
                           mt_score (results->data, spec, tested, curve->at_best),
                           mt_score (results->data, spec, tested, curve->at_match) };
}

MtSearchScores
mt_mean_search_scores (const MtResults *results, const MtVariantResult *result)
{
  double share = 1 / (double) results->splits->count;
  MtSearchScores mean = { 0 };

  for (size_t s = 0; s < results->splits->count; s++) {
    MtSearchScores one = mt_search_scores (results, result, s);

    mean.ah += share * one.ah;
    mean.nh += share * one.nh;
    mean.as += share * one.as;
    mean.ns += share * one.ns;
    mean.test_ah += share * one.test_ah;
    mean.test_as += share * one.test_as;
  }
  return mean;
}

gboolean
mt_searched (const MtResults *results, const MtVariantResult *result)
{
  for (size_t s = 0; s < results->splits->count; s++)
    if (!result->outcomes[s].curve.points)
      return FALSE;
  return TRUE;
}

static int
steadiest_first (const void *a, const void *b)
{
  const MtKeptFeature *first = a, *second = b;

  if (first->splits != second->splits)
    return first->splits > second->splits ? -1 : 1;
  return (first->rank > second->rank) - (first->rank < second->rank);
}

GArray *
mt_kept_features (const MtResults *results, const MtVariantResult *result)
{
  GArray *kept = g_array_new (FALSE, TRUE, sizeof (MtKeptFeature));
  g_autoptr (GHashTable) places = g_hash_table_new (g_str_hash, g_str_equal);

  for (size_t s = 0; s < results->splits->count; s++) {
    const MtSelection *selection = &result->outcomes[s].selection;

    for (size_t i = 0; i < selection->count; i++) {
      guint place = GPOINTER_TO_UINT (g_hash_table_lookup (places, selection->names[i]));

      if (!place) {
        place = g_array_set_size (kept, kept->len + 1)->len;
        g_hash_table_insert (places, selection->names[i], GUINT_TO_POINTER (place));
      }
      MtKeptFeature *feature = &g_array_index (kept, MtKeptFeature, place - 1);

      feature->name = selection->names[i];
      feature->splits++;
      feature->rank += ((double) i + 1 - feature->rank) / (double) feature->splits;
      feature->score += (selection->scores[i] - feature->score) / (double) feature->splits;
    }
  }
  g_array_sort (kept, steadiest_first);
  return kept;
}

double
mt_selection_stability (const GArray *kept, size_t splits)
{
  double both = 0, either = 0;

  for (guint i = 0; i < kept->len; i++) {
    double with = (double) g_array_index (kept, MtKeptFeature, i).splits;

    both += with * (with - 1) / 2;
    either += with * (with - 1) / 2 + with * ((double) splits - with);
  }
  return either > 0 ? both / either : NAN;
}
