#include "plan/graph.h"
#include "evaluate/criterion.h"
#include "plugin/node.h"
#include "plugin/registry.h"
#include "plugin/state.h"

static void
free_task (void *data)
{
  MtTask *task = data;

  g_free (task->inputs);
  g_free ((void *) task->followers.nodes);
  g_free (task);
}

static void
free_members (void *data)
{
  MtMembers *members = data;

  g_free (members->set.samples);
  g_free (members->groups);
  g_free (members);
}

MtGraph *
mt_graph_new (const MtDataset *data, const MtEvaluateSpec *evaluate, const MtSplits *splits)
{
  MtGraph *graph = g_new (MtGraph, 1);

  *graph = (MtGraph){
    data,
    evaluate,
    splits,
    .tasks = g_hash_table_new_full (mt_digest_hash, mt_digest_equal, NULL, free_task),
    .stages = g_hash_table_new_full (mt_digest_hash, mt_digest_equal, NULL, g_free),
    .members = g_hash_table_new_full (mt_digest_hash, mt_digest_equal, g_free, free_members),
  };
  return graph;
}

void
mt_graph_free (MtGraph *graph)
{
  g_hash_table_unref (graph->tasks);
  g_hash_table_unref (graph->stages);
  g_hash_table_unref (graph->members);
  g_free (graph);
}

static size_t
cluster_of (const MtGraph *graph, guint32 sample)
{
  if (graph->splits)
    return graph->splits->clusters[sample];
  return graph->data->n_groups ? graph->data->samples[sample].group : sample;
}

static MtMembers *
describe_members (const MtGraph *graph, const MtSet *set)
{
  const MtDataset *data = graph->data;
  MtMembers *members = g_new0 (MtMembers, 1);
  g_autofree guint32 *numbers = g_new0 (guint32, data->n_samples); /* from 1 */
  g_autofree MtDigest *digests = g_new (MtDigest, set->count);
  g_autofree guint32 *labels = g_new (guint32, set->count);
  guint32 groups = 0;

  members->set = (MtSet){ g_memdup2 (set->samples, set->count * sizeof (guint32)), set->count };
  members->groups = g_new (guint32, set->count);
  for (size_t i = 0; i < set->count; i++) {
    guint32 *number = &numbers[cluster_of (graph, set->samples[i])];

    if (!*number)
      *number = ++groups;
    members->groups[i] = *number - 1;
    digests[i] = data->samples[set->samples[i]].digest;
    labels[i] = data->samples[set->samples[i]].label;
  }
  mt_digest_add (&members->content, digests, set->count * sizeof *digests);
  mt_digest_add (&members->content, members->groups, set->count * sizeof (guint32));
  members->labelled = members->content;
  mt_digest_add (&members->labelled, labels, set->count * sizeof *labels);
  mt_digest_add_number (&members->labelled, data->n_classes);
  return members;
}

const MtMembers *
mt_graph_members (MtGraph *graph, const MtSet *set)
{
  MtDigest key = { 0 };

  mt_digest_add (&key, set->samples, set->count * sizeof (guint32));

  MtMembers *members = g_hash_table_lookup (graph->members, &key);
  if (!members) {
    members = describe_members (graph, set);
    g_hash_table_insert (graph->members, g_memdup2 (&key, sizeof key), members);
  }
  return members;
}

const MtMembers *
mt_graph_everyone (MtGraph *graph)
{
  g_autofree guint32 *samples = g_new (guint32, graph->data->n_samples);
  size_t count = 0;

  for (; count < graph->data->n_samples; count++)
    samples[count] = count;
  return mt_graph_members (graph, &(MtSet){ samples, count });
}

const MtStage *
mt_graph_stage (MtGraph *graph, const MtStage *previous, MtTask *fit, int channel)
{
  MtStage draft = { fit->digest, previous, fit, channel };

  mt_digest_add_digest (&draft.digest, previous ? previous->digest : (MtDigest){ 0 });
  mt_digest_add_number (&draft.digest, channel);
  for (char **name = graph->data->form.names; !previous && name && *name; name++)
    mt_digest_add_text (&draft.digest, *name);

  MtStage *stage = g_hash_table_lookup (graph->stages, &draft.digest);
  if (!stage) {
    stage = g_memdup2 (&draft, sizeof draft);
    g_hash_table_insert (graph->stages, &stage->digest, stage);
  }
  return stage;
}

size_t
mt_stage_copies (const MtStage *stage)
{
  size_t copies = 0;

  for (; stage; stage = stage->previous) {
    const MtConfig *config = stage->fit->config;

    if (config->class->copies)
      copies = MAX (copies, config->class->copies (config->params));
  }
  return copies;
}

static gboolean
is_seeded (const MtTask *task)
{
  return task->members || (task->kind == MT_TASK_STREAM && task->count);
}

/* Only what uses labels is computed again when they change. */
static gboolean
depends_on_labels (const MtTask *task)
{
  return task->kind == MT_TASK_DECIDE || task->kind == MT_TASK_CURVE ||
         (task->config && mt_class_uses_labels (task->config->class));
}

static void
add_scoring (MtDigest *digest, const MtGraph *graph, const MtTask *task)
{
  mt_digest_add_number (digest, graph->evaluate->metric);
  mt_digest_add_number (digest, graph->evaluate->unit);
  for (size_t i = 0; i < task->n_inputs; i++) {
    const MtTask *input = task->inputs[i];
    const MtMembers *scored = input->targets ? input->targets : input->members;

    if (scored)
      mt_digest_add_digest (digest, scored->labelled);
  }
  if (graph->evaluate->unit == MT_UNIT_GROUP)
    mt_digest_add_digest (digest, graph->data->digest);
}

static void
add_state (MtDigest *digest, const MtState *state)
{
  for (size_t i = 0; i < mt_state_length (state); i++) {
    const MtArray *array = mt_state_at (state, i);

    mt_digest_add_text (digest, array->name);
    mt_digest_add_number (digest, array->rows);
    mt_digest_add (digest, array->data, mt_array_bytes (array));
  }
}

static MtDigest
digest_task (const MtGraph *graph, const MtTask *task)
{
  const guint64 numbers[] = { task->kind,
                              task->count,
                              task->keep,
                              task->channel,
                              task->search,
                              mt_cpu_level (),
                              is_seeded (task) ? graph->evaluate->seed : 0 };
  MtDigest digest = mt_registry_runtime ();

  mt_digest_add (&digest, numbers, sizeof numbers);
  for (size_t i = 0; i < task->n_inputs; i++)
    mt_digest_add_digest (&digest, task->inputs[i]->digest);
  for (size_t i = 0; i < task->followers.count; i++)
    mt_digest_add_digest (&digest, task->followers.nodes[i]->digest);
  if (task->config)
    mt_digest_add_digest (&digest, task->config->digest);
  if (task->given)
    add_state (&digest, task->given);
  if (task->stage)
    mt_digest_add_digest (&digest, task->stage->digest);
  if (task->members)
    mt_digest_add_digest (&digest, depends_on_labels (task) ? task->members->labelled
                                                            : task->members->content);
  if (task->targets)
    mt_digest_add_digest (&digest, task->targets->content);
  if (task->kind == MT_TASK_CURVE)
    mt_digest_add_text (&digest,
                        mt_classes_suffice (graph->evaluate) ? "classes" : "probabilities");
  if (task->kind == MT_TASK_DECIDE || (task->kind == MT_TASK_FIT && task->n_inputs > 1))
    add_scoring (&digest, graph, task);
  for (size_t i = 0; task->kind == MT_TASK_TABLE && graph->data->form.names[i]; i++)
    mt_digest_add_text (&digest, graph->data->form.names[i]);
  return digest;
}

MtTask *
mt_graph_task (MtGraph *graph, const MtTask *draft)
{
  MtDigest digest = digest_task (graph, draft);
  MtTask *task = g_hash_table_lookup (graph->tasks, &digest);

  if (task)
    return task;
  task = g_memdup2 (draft, sizeof *draft);
  task->digest = digest;
  task->inputs = g_memdup2 (draft->inputs, draft->n_inputs * sizeof (MtTask *));
  task->followers.nodes =
      g_memdup2 (draft->followers.nodes, draft->followers.count * sizeof (MtConfig *));
  task->rank = graph->rank;
  task->id = g_hash_table_size (graph->tasks);
  g_hash_table_insert (graph->tasks, &task->digest, task);
  return task;
}
