/* A permutation test (Ojala and Garriga 2010) on the first repeat's splits. Those stay as they are,
 * so that what was fitted without labels serves every shuffle. Where the audited variant was chosen
 * as the best, each shuffle gets the same choice. */
#include "audit/control.h"
#include "run/progress.h"
#include <math.h>
#include <microtome/random.h>

enum {
  ENOUGH_SAMPLES = 1000,
  CLUSTERS_A_FOLD = 4, /* with fewer, a fold's labels have too few orders */
  DRAWS_A_SHUFFLE = 20,
};

/* Keeps a random share of each class, all of a small one, and something for each fold to test.
 * Returns each sample's new number, or MT_NONE. */
static guint32 *
thin_out (const MtAudit *audit, MtVariation *data)
{
  const MtSplits *splits = audit->splits;
  size_t all = data->n_samples, stride = (all + ENOUGH_SAMPLES - 1) / ENOUGH_SAMPLES;
  g_autofree size_t *in_class = g_new0 (size_t, data->n_classes),
                    *seen = g_new0 (size_t, data->n_classes);
  guint32 *place = g_new (guint32, all);
  MtRandom random = mt_random_stream (audit->evaluate.seed, 0);
  g_autofree guint32 *order = mt_random_permutation (&random, all);

  for (size_t i = 0; i < all; i++)
    in_class[data->samples[i].label]++;
  for (size_t i = 0; i < all; i++) {
    guint32 label = data->samples[order[i]].label;

    place[order[i]] =
        seen[label]++ < MAX (in_class[label] / stride, 10 * splits->folds) ? 0 : MT_NONE;
  }
  for (size_t s = 0; s < splits->folds; s++) {
    const MtSet *test = &splits->at[s].test;
    size_t i = 0;

    while (i + 1 < test->count && place[test->samples[i]] == MT_NONE)
      i++;
    place[test->samples[i]] = 0;
  }
  data->n_samples = 0;
  for (size_t i = 0; i < all; i++)
    if (place[i] != MT_NONE) {
      place[i] = data->n_samples;
      data->samples[data->n_samples++] = data->samples[i];
    }
  return place;
}

static MtMatrix *
thin_table (const MtDataset *all, const guint32 *place, size_t kept)
{
  g_autofree guint32 *rows = g_new0 (guint32, kept + 1);

  for (size_t i = 0; i < all->n_samples; i++)
    rows[place[i] == MT_NONE ? kept : place[i]] = i;
  return mt_matrix_pick (all->table, rows, kept);
}

/* Labels change places between units of one stratum. */
typedef struct {
  size_t count;
  guint32 *unit_of; /* each sample */
  guint32 *labels, *strata;
  gboolean by_cluster;
} Units;

static void
clear_units (Units *units)
{
  g_free (units->unit_of);
  g_free (units->labels);
  g_free (units->strata);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Units, clear_units)

/* Clusters of one label swap within their fold, which keeps the folds stratified. In one with
 * several labels, its samples swap. */
static Units
find_units (const MtDataset *data, const MtSplits *splits)
{
  size_t samples = data->n_samples, in_mixed = 0;
  g_autofree guint32 *first = g_new0 (guint32, splits->n_clusters),
                     *folds = g_new0 (guint32, samples);
  g_autofree gboolean *mixed = g_new0 (gboolean, splits->n_clusters);
  Units units = { samples, g_new0 (guint32, samples), g_new0 (guint32, samples),
                  g_new0 (guint32, samples) };

  for (size_t i = samples; i-- > 0;)
    first[splits->clusters[i]] = i;
  for (size_t i = 0; i < samples; i++)
    mixed[splits->clusters[i]] |=
        data->samples[i].label != data->samples[first[splits->clusters[i]]].label;
  for (size_t s = 0;
       splits->n_clusters >= (size_t) CLUSTERS_A_FOLD * splits->folds && s < splits->count; s++)
    for (size_t i = 0; i < splits->at[s].test.count; i++)
      folds[splits->at[s].test.samples[i]] = s + 1;

  units.count = 0;
  for (size_t i = 0; i < samples; i++) {
    guint32 cluster = splits->clusters[i];

    in_mixed += mixed[cluster];
    units.unit_of[i] =
        mixed[cluster] || first[cluster] == i ? units.count++ : units.unit_of[first[cluster]];
    units.labels[units.unit_of[i]] = data->samples[i].label;
    units.strata[units.unit_of[i]] = mixed[cluster] ? splits->count + 1 + cluster : folds[i];
  }
  units.by_cluster = 2 * in_mixed < samples;
  return units;
}

static int
by_stratum (const void *a, const void *b, void *strata)
{
  return (int) ((const guint32 *) strata)[*(const guint32 *) a] -
         (int) ((const guint32 *) strata)[*(const guint32 *) b];
}

static void
shuffle (const Units *units, MtRandom *random, MtVariation *data)
{
  g_autofree guint32 *from = mt_random_permutation (random, units->count);
  g_autofree guint32 *to = mt_random_permutation (random, units->count);
  g_autofree guint32 *labels = g_new0 (guint32, units->count);

  g_qsort_with_data (from, (int) units->count, sizeof *from, by_stratum,
                     units->strata); /* stable */
  g_qsort_with_data (to, (int) units->count, sizeof *to, by_stratum, units->strata);
  for (size_t i = 0; i < units->count; i++)
    labels[to[i]] = units->labels[from[i]];
  for (size_t i = 0; i < data->n_samples; i++)
    data->samples[i].label = labels[units->unit_of[i]];
}

static double
score_labels (const MtAudit *audit, const MtDataset *data, const guint32 *place, GError **error)
{
  g_autoptr (MtSplits) splits =
      mt_splits_derive (audit, data, audit->splits->folds, place, NULL, NULL, error);

  return splits ? mt_trial_score (audit, (MtTrial){ data, &audit->evaluate, splits, NULL }, error)
                : NAN;
}

static void
give_verdict (const MtAudit *audit, MtFinding *finding, const Units *units, double real,
              const GArray *scores)
{
  double mean = 0, as_good = 0;

  for (guint i = 0; i < scores->len; i++) {
    mean += g_array_index (scores, double, i) / scores->len;
    as_good += g_array_index (scores, double, i) >= real - MT_SAME_SCORE;
  }

  double p = (as_good + 1) / (scores->len + 1);

  mt_finding_add_figure (finding, "p", p);
  mt_finding_add_figure (finding, "shuffles", scores->len);
  mt_finding_add_figure (finding, "real_score", real);
  mt_finding_add_figure (finding, "shuffled_score", mean);
  mt_finding_say (finding, p <= MT_SIGNIFICANCE ? MT_PASSED : MT_ALARM,
                  "With labels shuffled%s, %s scores %s on average against %s, and %.0f of %u "
                  "shuffles do as well (p = %s). %s",
                  !audit->data->n_groups ? ""
                  : units->by_cluster    ? " between groups"
                                         : " within groups",
                  audit->spec->variants->len > 1 ? "the best variant" : "it",
                  mt_audit_word (audit, mean).text, mt_audit_word (audit, real).text, as_good,
                  scores->len, mt_decimal (p).text,
                  p <= MT_SIGNIFICANCE ? "The score is not luck." : "The score could be luck.");
}

gboolean
mt_control_shuffles (const MtAudit *audit, MtFinding *finding, GError **error)
{
  g_auto (MtVariation) data = mt_variation_of (audit->data);
  g_autofree guint32 *place = thin_out (audit, &data);
  g_autoptr (MtMatrix) table = data.table =
      data.table ? thin_table (audit->data, place, data.n_samples) : NULL;
  g_autoptr (GArray) scores = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (GError) cause = NULL;

  g_autoptr (MtSplits) splits =
      mt_splits_derive (audit, &data, audit->splits->folds, place, NULL, NULL, &cause);
  if (!splits)
    return mt_first_error (&cause, 1, error);

  double real = score_labels (audit, &data, place, &cause);
  g_auto (Units) units = cause ? (Units){ 0 } : find_units (&data, splits);
  MtRandom random = mt_random_stream (audit->evaluate.seed, 1);

  for (int draw = 0; units.count && (int) scores->len < audit->shuffles &&
                     draw < DRAWS_A_SHUFFLE * audit->shuffles;
       draw++) {
    g_clear_error (&cause);
    mt_progress ("shuffles", scores->len, audit->shuffles);
    shuffle (&units, &random, &data);

    double score = score_labels (audit, &data, place, &cause);

    if (!cause)
      g_array_append_val (scores, score);
    else if (!g_error_matches (cause, MT_ERROR, MT_ERROR_INPUT))
      break;
  }
  if (cause)
    return mt_first_error (&cause, 1, error);
  give_verdict (audit, finding, &units, real, scores);
  mt_finding_add_figure (finding, "samples", (double) data.n_samples);
  if (data.n_samples < audit->data->n_samples)
    mt_finding_say (finding, MT_PASSED, "Both are from %s, drawn at random.",
                    mt_counted (data.n_samples, "sample").text);
  return TRUE;
}
