#include "run/view.h"
#include "plugin/node.h"

static MtImage *
load_image (const MtTraining *training, size_t row, GError **error)
{
  const MtView *view = training->host;

  if (row >= view->members->set.count) {
    mt_fail (error, "it asked for image %zu of %zu", row, view->members->set.count);
    return NULL;
  }
  return mt_branch_prepare (view->last_stage, view->channel,
                            mt_dataset_load (view->data, view->members->set.samples[row], error),
                            error);
}

static void
describe_rows (MtView *view, const guint32 *owners)
{
  const MtDataset *data = view->data;
  const MtMembers *members = view->members;
  size_t rows = view->training.rows;
  guint32 *groups = g_new (guint32, rows), *labels = g_new0 (guint32, rows), n_groups = 0;
  float *weights = g_new0 (float, rows);
  g_autofree guint32 *numbers = g_new0 (guint32, members->set.count); /* from 1 */
  g_autofree size_t *counts = g_new0 (size_t, data->n_classes + 1);

  for (size_t i = 0; i < rows; i++) {
    size_t member = owners ? owners[i] : i % members->set.count;
    guint32 *number = &numbers[members->groups[member]];

    if (!*number)
      *number = ++n_groups;
    groups[i] = *number - 1;
    labels[i] = MIN (data->samples[members->set.samples[member]].label, data->n_classes);
    counts[labels[i]]++;
  }
  for (size_t i = 0; data->n_classes && i < rows; i++)
    weights[i] = (float) ((double) rows / (double) (data->n_classes * counts[labels[i]]));
  view->training.groups = groups;
  view->training.labels = labels;
  view->training.weights = weights;
  view->training.shape.classes = data->n_classes;
}

/* The members' vectors, and then those of each of their copies. */
static MtMatrix *
pick_vectors (const MtView *view, gboolean with_copies)
{
  const MtMatrix *all = view->rows->x;
  const MtSet *set = &view->members->set;
  size_t samples = view->data->n_samples, versions = with_copies ? all->rows / samples : 1;
  MtMatrix *picked = mt_matrix_new_unplaced (versions * set->count, all->cols);

  for (size_t version = 0; version < versions; version++)
    for (size_t i = 0; i < set->count; i++)
      picked->row[version * set->count + i] = all->row[version * samples + set->samples[i]];
  return picked;
}

static void
view_rows (MtView *view, MtRows *rows, gboolean with_copies)
{
  MtTraining *training = &view->training;

  view->rows = mt_rows_ref (rows);
  training->shape = mt_rows_shape (rows);
  training->x = rows->owners ? rows->x : pick_vectors (view, with_copies);
  training->rows = training->x->rows;
  training->shared = mt_shared_new (training->x);
}

static gboolean
view_images (MtView *view, MtRun *run, const MtWork *work, GError **error)
{
  MtTraining *training = &view->training;

  view->channel = work->task->channel;
  training->shape = mt_form_shape (&run->data->form, view->channel);
  training->rows = view->members->set.count;
  training->load = load_image;
  training->host = view;
  if (!work->task->stage)
    return TRUE;

  view->tree = mt_tree_new (run);
  view->last_stage = mt_tree_grow (view->tree, work->task->stage, work->inputs, error);
  if (view->last_stage)
    training->shape = (MtShape){ MT_IMAGES, view->last_stage->node->cols };
  return view->last_stage != NULL;
}

MtView *
mt_view_new (MtRun *run, const MtWork *work, GError **error)
{
  const MtTask *task = work->task;
  MtRows *rows = task->n_inputs ? work->inputs[0]->rows : NULL;
  MtView *view = g_new (MtView, 1);

  *view = (MtView){ { sizeof (MtTraining) }, run->data, task->members };
  if (rows) {
    view_rows (view, rows, !task->count);
  } else if (!view_images (view, run, work, error)) {
    mt_view_free (view);
    return NULL;
  }
  describe_rows (view, rows ? rows->owners : NULL);
  return view;
}

void
mt_view_free (MtView *view)
{
  if (view->rows && view->training.x != view->rows->x)
    mt_matrix_free ((MtMatrix *) view->training.x);
  g_clear_pointer (&view->rows, mt_rows_unref);
  g_clear_pointer (&view->tree, mt_tree_free);
  g_clear_pointer (&view->training.shared, mt_shared_free);
  g_free ((void *) view->training.groups);
  g_free ((void *) view->training.labels);
  g_free ((void *) view->training.weights);
  g_free (view);
}

MtTraining
mt_view_training (const MtView *view, const MtNodeClass *class, int seed)
{
  MtTraining training = view->training;
  MtDigest digest = view->members->content;

  mt_digest_add_text (&digest, class->name);
  mt_digest_add_number (&digest, seed);
  training.seed = digest.low;
  return training;
}
