#include "evaluate/splits.h"
#include "base/folds.h"
#include "evaluate/clusters.h"

enum {
  /* A draw that leaves a class out of a training part is made again, this often at most. */
  MAX_DRAWS = 100,
  /* With less than this, a validation share is too noisy to choose by. */
  LEAST_VALIDATION_CLUSTERS = 50,
  LEAST_VALIDATION_PER_CLASS = 5,
  DEFAULT_INNER_FOLDS = 5,
};
#define DEFAULT_VALIDATION_SHARE 0.2

typedef struct {
  const MtDataset *data;
  const MtEvaluateSpec *spec;
  MtSplits *splits;
  MtSet all;
} Splitter;

/* The samples of @from whose entry in @parts is @part, or is not. */
static MtSet
select_part (const MtSet *from, const guint32 *parts, guint32 part, gboolean equal)
{
  MtSet set = { g_new (guint32, from->count), 0 };

  for (size_t i = 0; i < from->count; i++)
    if ((parts[i] == part) == equal)
      set.samples[set.count++] = from->samples[i];
  set.samples = g_renew (guint32, set.samples, set.count);
  return set;
}

/* Clusters are numbered within the set, so that the samples outside it change nothing. */
static guint32 *
deal (const Splitter *splitter, const MtSet *set, guint parts, const double *shares,
      MtRandom *random)
{
  g_autofree guint32 *labels = g_new (guint32, set->count);
  g_autofree guint32 *clusters = g_new (guint32, set->count);
  g_autofree guint32 *numbers = g_new0 (guint32, splitter->splits->n_clusters); /* from 1 */
  MtGroupedRows rows = { set->count, labels, splitter->data->n_classes, clusters };

  for (size_t i = 0; i < set->count; i++) {
    guint32 *number = &numbers[splitter->splits->clusters[set->samples[i]]];

    if (!*number)
      *number = ++rows.n_groups;
    labels[i] = splitter->data->samples[set->samples[i]].label;
    clusters[i] = *number - 1;
  }
  return mt_deal (&rows, parts, shares, random);
}

static size_t *
count_classes (const MtDataset *data, const MtSet *set)
{
  size_t *counts = g_new0 (size_t, data->n_classes);

  for (size_t i = 0; i < set->count; i++)
    counts[data->samples[set->samples[i]].label]++;
  return counts;
}

/* Of one class, or of all with MT_NONE. */
static size_t
count_clusters (const Splitter *splitter, const MtSet *set, guint32 label)
{
  g_autofree gboolean *seen = g_new0 (gboolean, splitter->splits->n_clusters);
  size_t count = 0;

  for (size_t i = 0; i < set->count; i++)
    if (label == MT_NONE || splitter->data->samples[set->samples[i]].label == label)
      count += !seen[splitter->splits->clusters[set->samples[i]]]++;
  return count;
}

static const char *
cluster_noun (const Splitter *splitter)
{
  return splitter->data->n_groups && splitter->spec->groups == MT_GROUPS_HONOUR ? "group(s)"
                                                                                : "distinct one(s)";
}

static gboolean
check_split (const Splitter *splitter, const MtSplit *split, GError **error)
{
  const MtDataset *data = splitter->data;
  g_autofree size_t *trained = count_classes (data, &split->train);

  for (guint32 c = 0; c < data->n_classes; c++)
    if (!trained[c]) {
      g_autofree size_t *totals = count_classes (data, &splitter->all);

      return mt_refuse (error,
                        "class '%s' has too few samples to be in every training part: %zu "
                        "sample(s) in %zu %s; add samples or groups, or leave the class out",
                        data->classes[c], totals[c], count_clusters (splitter, &splitter->all, c),
                        cluster_noun (splitter));
    }
  if (!split->test.count)
    return mt_refuse (error,
                      "too few samples to fill every test part: %zu sample(s) in %zu %s; add "
                      "samples, or ask for fewer folds or a larger test share",
                      data->n_samples, splitter->splits->n_clusters, cluster_noun (splitter));
  return TRUE;
}

/* The part of each sample, where the data fixes it. */
static guint32 *
fixed_parts (const Splitter *splitter)
{
  MtSplits *splits = splitter->splits;
  guint32 *parts = g_new (guint32, splitter->all.count);

  for (size_t i = 0; i < splitter->all.count; i++) {
    const MtSample *sample = &splitter->data->samples[i];

    parts[i] = splits->protocol == MT_BY_TEST_SET      ? !sample->outside
               : splits->protocol == MT_BY_FOLD_COLUMN ? sample->fold
                                                       : splits->clusters[i];
  }
  return parts;
}

void
mt_split_clear (MtSplit *split)
{
  for (size_t i = 0; i < split->n_inner; i++) {
    g_free (split->inner[i].train.samples);
    g_free (split->inner[i].validation.samples);
  }
  g_free (split->inner);
  g_free (split->train.samples);
  g_free (split->validation.samples);
  g_free (split->test.samples);
  *split = (MtSplit){ 0 };
}

/* Part f is fold f's test set. */
static gboolean
cut_folds (const Splitter *splitter, guint repeat, const guint32 *parts, GError **error)
{
  for (guint fold = 0; fold < splitter->splits->folds; fold++) {
    MtSplit *split = &splitter->splits->at[repeat * splitter->splits->folds + fold];

    mt_split_clear (split);
    *split = (MtSplit){ repeat + 1, fold + 1, select_part (&splitter->all, parts, fold, FALSE),
                        select_part (&splitter->all, parts, fold, TRUE) };
    if (!check_split (splitter, split, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
draw_folds (const Splitter *splitter, guint repeat, MtRandom *random, GError **error)
{
  g_autofree guint32 *parts =
      deal (splitter, &splitter->all, splitter->splits->folds, NULL, random);

  return cut_folds (splitter, repeat, parts, error);
}

static gboolean
draw_shares (const Splitter *splitter, guint repeat, MtRandom *random, GError **error)
{
  const MtList *given = &splitter->spec->split;
  const double shares[] = { given->reals[0], given->reals[given->count - 1], given->reals[1] };
  guint count = given->count == 3 && given->reals[1] > 0 ? 3 : 2;
  g_autofree guint32 *parts = deal (splitter, &splitter->all, count, shares, random);
  MtSplit *split = &splitter->splits->at[repeat];

  mt_split_clear (split);
  *split = (MtSplit){ repeat + 1, 1, select_part (&splitter->all, parts, 0, TRUE),
                      select_part (&splitter->all, parts, 1, TRUE),
                      select_part (&splitter->all, parts, 2, TRUE) };
  if (count == 3 && !split->validation.count)
    return mt_refuse (error, "too few samples or groups to fill evaluate.split's three shares");
  return check_split (splitter, split, error);
}

static gboolean
draw_repeat (const Splitter *splitter, guint repeat, GError **error)
{
  MtRandom random = mt_random_stream (splitter->spec->seed, repeat);
  gboolean by_shares = splitter->splits->protocol == MT_BY_SHARES;

  for (int draw = 1; draw <= MAX_DRAWS; draw++)
    if ((by_shares ? draw_shares : draw_folds) (splitter, repeat, &random,
                                                draw == MAX_DRAWS ? error : NULL))
      return TRUE;
  return FALSE;
}

static gboolean
cut_outer (const Splitter *splitter, GError **error)
{
  MtProtocol protocol = splitter->splits->protocol;

  if (protocol == MT_BY_FOLDS || protocol == MT_BY_SHARES) {
    for (guint repeat = 0; repeat < splitter->splits->repeats; repeat++)
      if (!draw_repeat (splitter, repeat, error))
        return FALSE;
    return TRUE;
  }

  g_autofree guint32 *parts = fixed_parts (splitter);
  const char *how = protocol == MT_BY_TEST_SET ? "both the training data and evaluate.test"
                                               : "different folds of the fold column";
  return mt_clusters_check_sides (splitter->data, splitter->spec, parts, how, error) &&
         cut_folds (splitter, 0, parts, error);
}

/* Validates on part @part, less any cluster without which training would lack a class. */
static void
add_inner (const Splitter *splitter, MtSplit *split, const guint32 *parts, guint32 part)
{
  const MtSet *outer = &split->train;
  const guint32 *clusters = splitter->splits->clusters;
  g_autofree gboolean *trained = g_new0 (gboolean, splitter->data->n_classes);
  g_autofree gboolean *kept = g_new0 (gboolean, splitter->splits->n_clusters);
  g_autofree guint32 *validates = g_new (guint32, outer->count);

  for (size_t i = 0; i < outer->count; i++)
    trained[splitter->data->samples[outer->samples[i]].label] |= parts[i] != part;
  for (size_t i = 0; i < outer->count; i++)
    if (!trained[splitter->data->samples[outer->samples[i]].label]++)
      kept[clusters[outer->samples[i]]] = TRUE;
  for (size_t i = 0; i < outer->count; i++)
    validates[i] = parts[i] == part && !kept[clusters[outer->samples[i]]];

  MtSet validation = select_part (outer, validates, TRUE, TRUE);
  if (validation.count)
    split->inner[split->n_inner++] =
        (MtInnerSplit){ select_part (outer, validates, TRUE, FALSE), validation };
}

static double
default_validation (const Splitter *splitter, const MtSet *train)
{
  g_autofree size_t *counts = count_classes (splitter->data, train);
  gboolean enough = (double) count_clusters (splitter, train, MT_NONE) * DEFAULT_VALIDATION_SHARE >=
                    LEAST_VALIDATION_CLUSTERS;

  for (size_t c = 0; c < splitter->data->n_classes; c++)
    enough &= (double) counts[c] * DEFAULT_VALIDATION_SHARE >= LEAST_VALIDATION_PER_CLASS;
  return enough ? DEFAULT_VALIDATION_SHARE : DEFAULT_INNER_FOLDS;
}

static MtSet
copy_set (const MtSet *set)
{
  return (MtSet){ g_memdup2 (set->samples, set->count * sizeof *set->samples), set->count };
}

static gboolean
cut_inner (const Splitter *splitter, MtSplit *split, GError **error)
{
  if (split->validation.count) {
    split->inner = g_new (MtInnerSplit, 1);
    split->inner[split->n_inner++] =
        (MtInnerSplit){ copy_set (&split->train), copy_set (&split->validation) };
    return TRUE;
  }

  double amount = splitter->spec->validation > 0 ? splitter->spec->validation
                                                 : default_validation (splitter, &split->train);
  guint folds = amount < 1 ? 1 : (guint) amount;
  MtDigest members = { 0 };
  for (size_t i = 0; i < split->train.count; i++)
    mt_digest_add_digest (&members, splitter->data->samples[split->train.samples[i]].digest);
  MtRandom random = mt_random_stream (splitter->spec->seed, members.low);
  g_autofree guint32 *parts = deal (splitter, &split->train, MAX (folds, 2),
                                    amount < 1 ? (double[]){ amount, 1 - amount } : NULL, &random);

  split->inner = g_new (MtInnerSplit, folds);
  for (guint fold = 0; fold < folds; fold++)
    add_inner (splitter, split, parts, fold);
  return split->n_inner ||
         mt_refuse (
             error,
             "too few samples to validate on: a training part has %zu in %zu %s, and none can "
             "be spared for validation; give each tuned parameter one value, and use only "
             "selectors that do not search, with a number for keep",
             split->train.count, count_clusters (splitter, &split->train, MT_NONE),
             cluster_noun (splitter));
}

gboolean
mt_split_cut_inner (const MtSplits *splits, const MtDataset *data, const MtEvaluateSpec *spec,
                    const MtSet *train, const MtSet *validation, MtSplit *split, GError **error)
{
  *split = (MtSplit){ .train = copy_set (train), .validation = copy_set (validation) };
  return mt_split_add_inner (splits, data, spec, split, error);
}

gboolean
mt_split_add_inner (const MtSplits *splits, const MtDataset *data, const MtEvaluateSpec *spec,
                    MtSplit *split, GError **error)
{
  return cut_inner (&(Splitter){ data, spec, (MtSplits *) splits }, split, error);
}

static gboolean
check_groups (const MtDataset *data, const MtEvaluateSpec *spec, GError **error)
{
  gboolean by_group = spec->folds == MT_FOLDS_GROUPS;

  if ((by_group || spec->unit == MT_UNIT_GROUP) && !data->n_groups)
    return mt_refuse (error, "evaluate.%s needs groups; set data.group, or add a group column",
                      by_group ? "folds: groups" : "unit: group");
  if (by_group && spec->groups == MT_GROUPS_IGNORE)
    return mt_refuse (error, "evaluate.folds: groups contradicts groups: ignore; remove one");

  g_autofree const MtSample **firsts = g_new0 (const MtSample *, data->n_groups + 1);
  for (size_t i = 0; spec->unit == MT_UNIT_GROUP && i < data->n_samples; i++) {
    const MtSample *sample = &data->samples[i], *other = firsts[sample->group];

    if (other && other->label != sample->label)
      return mt_refuse (error,
                        "evaluate.unit: group needs one label a group, but group '%s' has '%s' "
                        "and '%s'; score by sample",
                        data->groups[sample->group], data->classes[other->label],
                        data->classes[sample->label]);
    firsts[sample->group] = sample;
  }
  return TRUE;
}

/* Fixed folds run once: repeats would be copies, which a paired test would take for evidence. */
static void
choose_protocol (MtSplits *splits, const MtDataset *data, const MtEvaluateSpec *spec)
{
  splits->repeats = splits->folds = 1;
  if (spec->test) {
    splits->protocol = MT_BY_TEST_SET;
  } else if (spec->split.count) {
    splits->protocol = MT_BY_SHARES;
    splits->repeats = spec->repeats;
  } else if (spec->folds == MT_FOLDS_GROUPS) {
    splits->protocol = MT_BY_GROUPS;
    splits->folds = splits->n_clusters;
  } else if (data->n_folds) {
    splits->protocol = MT_BY_FOLD_COLUMN;
    splits->folds = data->n_folds;
  } else {
    splits->protocol = MT_BY_FOLDS;
    splits->folds = spec->folds;
    splits->repeats = spec->repeats;
  }
}

/* With its clusters, and no split yet. */
static MtSplits *
start_splits (const MtDataset *data, const MtEvaluateSpec *spec, GError **error)
{
  if (data->n_classes < 2) {
    mt_refuse (error, "the data has only one class, '%s'; classifying needs two or more",
               data->n_classes ? data->classes[0] : "");
    return NULL;
  }
  if (!check_groups (data, spec, error))
    return NULL;

  MtSplits *splits = g_new0 (MtSplits, 1);

  mt_clusters_find (splits, data, spec);
  return splits;
}

MtSplits *
mt_splits_new_whole (const MtDataset *data, const MtEvaluateSpec *spec, gboolean with_inner,
                     GError **error)
{
  g_autoptr (MtSplits) splits = start_splits (data, spec, error);

  if (!splits)
    return NULL;
  splits->count = splits->repeats = splits->folds = 1;
  splits->at = g_new (MtSplit, 1);
  *splits->at = (MtSplit){ 1, 1, { g_new (guint32, data->n_samples) } };
  for (MtSet *train = &splits->at->train;
       train->count < data->n_samples && !data->samples[train->count].outside; train->count++)
    train->samples[train->count] = train->count;
  if (with_inner && !cut_inner (&(Splitter){ data, spec, splits }, splits->at, error))
    return NULL;
  return g_steal_pointer (&splits);
}

MtSplits *
mt_splits_new (const MtDataset *data, const MtEvaluateSpec *spec, gboolean with_inner,
               GError **error)
{
  g_autoptr (MtSplits) splits = start_splits (data, spec, error);
  g_autofree guint32 *everyone = g_new (guint32, data->n_samples);
  const Splitter splitter = { data, spec, splits, { everyone, data->n_samples } };

  if (!splits)
    return NULL;
  for (size_t i = 0; i < data->n_samples; i++)
    everyone[i] = i;
  choose_protocol (splits, data, spec);
  if (splits->protocol == MT_BY_FOLDS && splits->folds > splits->n_clusters) {
    mt_refuse (error,
               "too few samples for %u folds: %zu sample(s) in %zu %s; add some, or lower "
               "evaluate.folds",
               splits->folds, data->n_samples, splits->n_clusters, cluster_noun (&splitter));
    return NULL;
  }

  splits->count = (size_t) splits->repeats * splits->folds;
  splits->at = g_new0 (MtSplit, splits->count);
  if (!cut_outer (&splitter, error))
    return NULL;
  for (size_t i = 0; with_inner && i < splits->count; i++)
    if (!cut_inner (&splitter, &splits->at[i], error))
      return NULL;
  return g_steal_pointer (&splits);
}

void
mt_splits_free (MtSplits *splits)
{
  if (!splits)
    return;
  for (size_t i = 0; i < splits->count; i++)
    mt_split_clear (&splits->at[i]);
  g_free (splits->at);
  g_free (splits->clusters);
  g_free (splits);
}
