/* Samples that stand in the data twice. */
#include "audit/control.h"
#include "audit/likeness.h"
#include "evaluate/clusters.h"

typedef struct {
  size_t pairs, across_groups, across_labels;
} Tally;

static Tally
tally (const MtDataset *data, const GArray *twins, guint first)
{
  Tally tally = { twins->len - first };

  for (guint i = first; i < twins->len; i++) {
    const MtTwins *pair = &g_array_index (twins, MtTwins, i);
    const MtSample *a = &data->samples[pair->first], *b = &data->samples[pair->second];

    tally.across_groups += a->group == MT_NONE || a->group != b->group;
    tally.across_labels += a->label != b->label;
  }
  return tally;
}

/* Pairs each copy with the first of its kind. Returns those firsts that are ordinary images. */
static GArray *
find_identical (const MtDataset *data, GArray *twins)
{
  g_autoptr (GHashTable) firsts = g_hash_table_new (mt_digest_hash, mt_digest_equal);
  GArray *distinct = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 i = 0; i < data->n_samples; i++) {
    MtSample *sample = &data->samples[i];
    const MtSample *first = g_hash_table_lookup (firsts, &sample->content);

    if (first)
      g_array_append_vals (twins, &(MtTwins){ first - data->samples, i, 1 }, 1);
    else if (mt_sample_is_distinctive (data, i))
      g_hash_table_insert (firsts, &sample->content, sample);
    if (!first && data->form.flow == MT_IMAGES && !sample->tiled)
      g_array_append_val (distinct, i);
  }
  return distinct;
}

static void
report (MtFinding *finding, const MtDataset *data, Tally found, const char *kind, const char *harm)
{
  if (!found.pairs) {
    mt_finding_say (finding, MT_PASSED, "No two samples are %s.", kind);
    return;
  }
  mt_finding_say (
      finding, found.across_groups || found.across_labels ? MT_ALARM : MT_NOTED,
      "%s %s %s: %zu with different labels%s. %s", mt_counted (found.pairs, "pair").text,
      found.pairs == 1 ? "is" : "are", kind, found.across_labels,
      data->n_groups ? mt_word (", and %zu in different groups", found.across_groups).text : "",
      found.across_groups ? harm : "Splits that honour groups keep them on one side.");
}

gboolean
mt_control_twins (const MtAudit *audit, MtFinding *finding, GError **error)
{
  const MtDataset *data = audit->data;
  g_autoptr (GArray) distinct = find_identical (data, finding->twins);
  Tally identical = tally (data, finding->twins, 0);

  report (
      finding, data, identical, "identical",
      "They stay on one side of every split here, but count twice, and would leak in other tools.");
  mt_finding_add_figure (finding, "identical", (double) identical.pairs);
  mt_finding_add_figure (finding, "identical_across_groups", (double) identical.across_groups);
  mt_finding_add_figure (finding, "identical_across_labels", (double) identical.across_labels);
  if (!distinct->len)
    return TRUE;
  if (!mt_find_near_twins (data, (const guint32 *) distinct->data, distinct->len, finding->twins,
                           error))
    return FALSE;

  Tally near = tally (data, finding->twins, identical.pairs);

  report (finding, data, near, "nearly identical",
          "One can be trained on while the other is tested; remove one, or give both one group.");
  mt_finding_add_figure (finding, "near_identical", (double) near.pairs);
  mt_finding_add_figure (finding, "near_identical_across_groups", (double) near.across_groups);
  mt_finding_add_figure (finding, "near_identical_across_labels", (double) near.across_labels);
  return TRUE;
}
