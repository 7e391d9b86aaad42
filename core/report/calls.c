#include "report/calls.h"
#include "data/csv.h"
#include "score/metrics.h"

typedef struct {
  char *name;
  size_t samples;
  double sums[];
} Group;

struct MtCalls {
  const MtModel *model;
  size_t classes;
  GStrv composed; /* the classes' names, in one spelling of their accents */
  gboolean begun;
  MtTally tally;
  GPtrArray *groups;   /* in order of appearance; NULL for rows of samples */
  GHashTable *by_name; /* in one spelling of its accents */
};

static void
free_group (void *group)
{
  g_free (((Group *) group)->name);
  g_free (group);
}

MtCalls *
mt_calls_new (const MtModel *model, gboolean by_group)
{
  MtCalls calls = { model, g_strv_length (model->classes),
                    .groups = by_group ? g_ptr_array_new_with_free_func (free_group) : NULL,
                    g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };

  calls.composed = g_new0 (char *, calls.classes + 1);
  for (size_t c = 0; c < calls.classes; c++)
    calls.composed[c] = g_utf8_normalize (model->classes[c], -1, G_NORMALIZE_NFC);
  return g_memdup2 (&calls, sizeof calls);
}

void
mt_calls_free (MtCalls *calls)
{
  g_clear_pointer (&calls->groups, g_ptr_array_unref);
  g_hash_table_unref (calls->by_name);
  g_strfreev (calls->composed);
  g_free (calls);
}

static void
add_row (MtCalls *calls, const char *name, const float *probabilities, GString *out)
{
  const MtModel *model = calls->model;

  if (!calls->begun) {
    g_string_append (out, calls->groups ? "group,predicted" : "sample,predicted");
    mt_csv_add_class_headings (out, model->classes);
    g_string_append (out, calls->groups               ? ",samples\n"
                          : model->spec->data.objects ? ",x,y\n"
                                                      : "\n");
    calls->begun = TRUE;
  }
  mt_csv_append_text (out, name);
  mt_csv_add_text (out, model->classes[mt_most_probable (probabilities, calls->classes)]);
  for (size_t c = 0; c < calls->classes; c++)
    mt_csv_add_probability (out, probabilities[c]);
}

static void
add_to_group (MtCalls *calls, const char *name, const float *probabilities)
{
  g_autofree char *key = g_utf8_normalize (name, -1, G_NORMALIZE_NFC);
  Group *group = g_hash_table_lookup (calls->by_name, key);

  if (!group) {
    group = g_malloc0 (sizeof *group + calls->classes * sizeof (double));
    group->name = g_strdup (name);
    g_ptr_array_add (calls->groups, group);
    g_hash_table_insert (calls->by_name, g_steal_pointer (&key), group);
  }
  group->samples++;
  for (size_t c = 0; c < calls->classes; c++)
    group->sums[c] += probabilities[c];
}

static void
count (MtCalls *calls, const char *label, const float *probabilities)
{
  guint32 predicted = mt_most_probable (probabilities, calls->classes);

  g_autofree char *given = label ? g_utf8_normalize (label, -1, G_NORMALIZE_NFC) : NULL;

  calls->tally.samples++;
  for (size_t c = 0; label && c < calls->classes; c++)
    if (g_strcmp0 (given, calls->composed[c]) == 0) {
      calls->tally.labelled++;
      calls->tally.agreeing += c == predicted;
    }
}

void
mt_calls_add (MtCalls *calls, const MtDataset *batch, const MtMatrix *probabilities, GString *out)
{
  for (size_t i = 0; i < batch->n_samples; i++) {
    const MtSample *sample = &batch->samples[i];
    const float *row = probabilities->row[i];

    if (!row)
      continue;
    count (calls, sample->label == MT_NONE ? NULL : batch->classes[sample->label], row);
    if (calls->groups) {
      add_to_group (calls, batch->groups[sample->group], row);
      continue;
    }
    add_row (calls, sample->name, row, out);
    if (sample->object)
      mt_csv_add_point (out, sample->centroid);
    g_string_append_c (out, '\n');
  }
}

void
mt_calls_finish (MtCalls *calls, GString *out)
{
  g_autofree float *means = g_new0 (float, calls->classes);

  for (guint i = 0; calls->groups && i < calls->groups->len; i++) {
    const Group *group = calls->groups->pdata[i];

    for (size_t c = 0; c < calls->classes; c++)
      means[c] = (float) (group->sums[c] / (double) group->samples);
    add_row (calls, group->name, means, out);
    g_string_append_printf (out, ",%zu\n", group->samples);
  }
}

MtTally
mt_calls_tally (const MtCalls *calls)
{
  return calls->tally;
}
