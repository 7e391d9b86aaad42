#include "evaluate/clusters.h"
#include <math.h>

/* Rows of a few flags or grades coincide by chance. Richer ones that coincide are copies. */
gboolean
mt_sample_is_distinctive (const MtDataset *data, size_t sample)
{
  float seen[4];
  size_t count = 0;

  if (!data->table)
    return TRUE;
  for (size_t j = 0; j < data->table->cols && count < G_N_ELEMENTS (seen); j++) {
    float value = data->table->row[sample][j];
    size_t k = 0;

    while (k < count && seen[k] != value)
      k++;
    if (k == count && !isnan (value))
      seen[count++] = value;
  }
  return count == G_N_ELEMENTS (seen);
}

/* For each sample, the first that is identical to it, and the first of its group. */
typedef struct {
  guint32 twin, mate;
} Ties;

static Ties *
find_ties (const MtDataset *data, const MtEvaluateSpec *spec)
{
  g_autoptr (GHashTable) by_content = g_hash_table_new (mt_digest_hash, mt_digest_equal);
  g_autofree const MtSample **by_group = g_new0 (const MtSample *, data->n_groups + 1);
  Ties *ties = g_new (Ties, data->n_samples);

  for (size_t i = 0; i < data->n_samples; i++) {
    MtSample *sample = &data->samples[i];
    const MtSample *twin = g_hash_table_lookup (by_content, &sample->content);

    ties[i] = (Ties){ twin ? (size_t) (twin - data->samples) : i, i };
    if (!twin && mt_sample_is_distinctive (data, i))
      g_hash_table_insert (by_content, &sample->content, sample);
    if (spec->groups == MT_GROUPS_IGNORE || sample->group == MT_NONE)
      continue;
    if (!by_group[sample->group])
      by_group[sample->group] = sample;
    ties[i].mate = by_group[sample->group] - data->samples;
  }
  return ties;
}

static guint32
root_of (guint32 *parents, guint32 sample)
{
  while (parents[sample] != sample)
    sample = parents[sample] = parents[parents[sample]];
  return sample;
}

static void
unite (guint32 *parents, guint32 a, guint32 b)
{
  a = root_of (parents, a);
  b = root_of (parents, b);
  parents[MAX (a, b)] = MIN (a, b);
}

void
mt_clusters_find (MtSplits *splits, const MtDataset *data, const MtEvaluateSpec *spec)
{
  g_autofree Ties *ties = find_ties (data, spec);
  g_autofree guint32 *parents = g_new0 (guint32, data->n_samples);

  for (size_t i = 0; i < data->n_samples; i++) {
    parents[i] = i;
    unite (parents, i, ties[i].twin);
    unite (parents, i, ties[i].mate);
  }
  splits->clusters = g_new0 (guint32, data->n_samples);
  for (size_t i = 0; i < data->n_samples; i++) {
    guint32 root = root_of (parents, i);

    splits->clusters[i] = root == i ? splits->n_clusters++ : splits->clusters[root];
  }
}

gboolean
mt_clusters_check_sides (const MtDataset *data, const MtEvaluateSpec *spec, const guint32 *sides,
                         const char *how, GError **error)
{
  g_autofree Ties *ties = find_ties (data, spec);

  for (size_t i = 0; i < data->n_samples; i++) {
    const MtSample *sample = &data->samples[i];

    if (sides[ties[i].twin] != sides[i])
      return mt_refuse (error,
                        "samples '%s' and '%s' are identical but are in %s, so a test sample "
                        "would be trained on; remove one of them",
                        data->samples[ties[i].twin].name, sample->name, how);
    if (sides[ties[i].mate] != sides[i])
      return mt_refuse (error,
                        "samples '%s' and '%s' of group '%s' are in %s; keep each group on one "
                        "side, or set evaluate.groups: ignore",
                        data->samples[ties[i].mate].name, sample->name, data->groups[sample->group],
                        how);
  }
  return TRUE;
}
