#include "run/values.h"
#include "plan/flow.h"
#include "plugin/node.h"
#include <string.h>

MtRows *
mt_rows_new (MtFlow flow, MtMatrix *x)
{
  MtRows *rows = g_atomic_rc_box_new (MtRows);

  *rows = (MtRows){ flow, x,
                    .states = g_ptr_array_new_with_free_func ((GDestroyNotify) mt_state_unref) };
  return rows;
}

MtRows *
mt_rows_ref (MtRows *rows)
{
  return g_atomic_rc_box_acquire (rows);
}

static void
clear_rows (void *data)
{
  MtRows *rows = data;

  mt_matrix_free (rows->x);
  g_strfreev (rows->names);
  g_free (rows->owners);
  g_ptr_array_unref (rows->states);
}

void
mt_rows_unref (MtRows *rows)
{
  g_atomic_rc_box_release_full (rows, clear_rows);
}

MtShape
mt_rows_shape (const MtRows *rows)
{
  return (MtShape){ rows->flow, rows->x->cols, (const char *const *) rows->names };
}

MtMatrix *
mt_matrix_new_unplaced (size_t rows, size_t cols)
{
  MtMatrix *matrix = mt_matrix_new (rows, 0);

  matrix->cols = cols;
  return matrix;
}

static MtImage *
load_image (const MtTraining *training, size_t row, GError **error)
{
  const MtView *view = training->host;

  if (row >= view->members->set.count) {
    mt_fail (error, "it asked for image %zu of %zu", row, view->members->set.count);
    return NULL;
  }

  g_autoptr (MtImage) image = mt_dataset_load (view->data, view->members->set.samples[row], error);
  if (image && view->channel >= 0) {
    memmove (image->pixels, mt_image_channel (image, view->channel).pixels, image->plane_size);
    image->channels = 1;
  }
  return g_steal_pointer (&image);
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
    size_t member = owners ? owners[i] : i;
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

MtView *
mt_view_new (const MtDataset *data, const MtMembers *members, MtRows *rows, int channel)
{
  MtView *view = g_new (MtView, 1);
  MtTraining *training = &view->training;

  *view = (MtView){ { sizeof *training }, data, members, channel };
  if (rows) {
    view->rows = mt_rows_ref (rows);
    training->shape = mt_rows_shape (rows);
    training->x =
        rows->owners ? rows->x : mt_matrix_pick (rows->x, members->set.samples, members->set.count);
    training->rows = training->x->rows;
    training->shared = mt_shared_new (training->x);
  } else {
    training->shape = (MtShape){ MT_IMAGES, data->colour ? 3 : 1 };
    training->rows = members->set.count;
    training->load = load_image;
    training->host = view;
  }
  describe_rows (view, rows ? rows->owners : NULL);
  return view;
}

static void
free_view (MtView *view)
{
  if (view->rows && view->training.x != view->rows->x)
    mt_matrix_free ((MtMatrix *) view->training.x);
  g_clear_pointer (&view->rows, mt_rows_unref);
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

void
mt_work_clear (MtWork *work)
{
  g_clear_pointer (&work->state, mt_state_unref);
  g_clear_pointer (&work->rows, mt_rows_unref);
  g_clear_pointer (&work->view, free_view);
}

MtNode *
mt_work_open (const MtWork *fit, const MtDataset *data, MtShape in, GError **error)
{
  const MtConfig *config = fit->task->config;
  MtNode *node = NULL;
  size_t cols;

  /* A node with a fit was checked there. */
  in.classes = mt_class_uses_labels (config->class) ? data->n_classes : 0;
  if (config->class->fit || mt_node_check (config, &in, 0, &cols, error))
    node = mt_node_open (config, fit->state, &in, error);
  if (!node)
    mt_step_blame (fit->task->step, error);
  return node;
}
