#include "evaluate/cases.h"
#include "score/metrics.h"

/* For each group, one of its samples. */
static guint32 *
find_members (const MtDataset *data)
{
  guint32 *members = g_new0 (guint32, data->n_groups + 1);

  for (size_t i = 0; i < data->n_samples; i++)
    if (data->samples[i].group != MT_NONE)
      members[data->samples[i].group] = i;
  return members;
}

gboolean
mt_groups_can_be_scored (const MtDataset *data)
{
  g_autofree guint32 *members = find_members (data);

  for (size_t i = 0; i < data->n_samples; i++) {
    const MtSample *sample = &data->samples[i];

    if (sample->group == MT_NONE || data->samples[members[sample->group]].label != sample->label)
      return FALSE;
  }
  return data->n_groups < data->n_samples;
}

static void
list_cases (MtCases *cases, const MtDataset *data)
{
  const MtSplits *splits = cases->splits;
  g_autofree struct {
    guint32 repeat, number;
  } *latest = g_malloc0_n (MAX (data->n_samples, data->n_groups), sizeof *latest);
  size_t row = 0;

  for (size_t s = 0; s < splits->count; s++) {
    const MtSplit *split = &splits->at[s];

    for (size_t i = 0; i < split->test.count; i++) {
      guint32 sample = split->test.samples[i];
      guint32 id = cases->unit == MT_UNIT_GROUP ? data->samples[sample].group : sample;

      if (latest[id].repeat != split->repeat) {
        latest[id].repeat = split->repeat;
        latest[id].number = cases->count;
        cases->ids[cases->count] = id;
        cases->labels[cases->count++] = data->samples[sample].label;
      }
      cases->of_row[row++] = latest[id].number;
    }
    cases->starts[s + 1] = cases->count;
  }
}

static void
number_clusters (MtCases *cases, const MtDataset *data)
{
  g_autofree guint32 *members = find_members (data);
  g_autofree guint32 *numbers = g_new0 (guint32, cases->splits->n_clusters); /* from 1 */

  for (size_t i = 0; i < cases->count; i++) {
    guint32 sample = cases->unit == MT_UNIT_GROUP ? members[cases->ids[i]] : cases->ids[i];
    guint32 *number = &numbers[cases->splits->clusters[sample]];

    if (!*number)
      *number = ++cases->n_clusters;
    cases->clusters[i] = *number - 1;
  }
}

MtCases *
mt_cases_new (const MtDataset *data, const MtSplits *splits, MtUnit unit)
{
  MtCases *cases = g_new (MtCases, 1);

  *cases = (MtCases){ .splits = splits, .unit = unit, .classes = data->n_classes };
  for (size_t s = 0; s < splits->count; s++)
    cases->rows += splits->at[s].test.count;
  cases->ids = g_new0 (guint32, cases->rows);
  cases->labels = g_new (guint32, cases->rows);
  cases->clusters = g_new (guint32, cases->rows);
  cases->of_row = g_new (guint32, cases->rows);
  cases->starts = g_new0 (size_t, splits->count + 1);
  list_cases (cases, data);
  number_clusters (cases, data);
  return cases;
}

void
mt_cases_free (MtCases *cases)
{
  g_free (cases->ids);
  g_free (cases->labels);
  g_free (cases->clusters);
  g_free (cases->of_row);
  g_free (cases->starts);
  g_free (cases);
}

MtMatrix *
mt_cases_probabilities (const MtCases *cases, const MtOutcome *outcomes)
{
  const MtMatrix *first = outcomes[0].probabilities;
  g_autofree guint32 *zeros = g_new0 (guint32, cases->rows);
  g_autoptr (MtMatrix) rows = mt_matrix_pick (first, zeros, cases->rows);
  size_t row = 0;

  for (size_t s = 0; s < cases->splits->count; s++)
    for (size_t i = 0; i < outcomes[s].probabilities->rows; i++)
      rows->row[row++] = outcomes[s].probabilities->row[i];
  if (cases->unit == MT_UNIT_SAMPLE)
    return g_steal_pointer (&rows);
  return mt_mean_rows (rows, cases->of_row, cases->count);
}
