#include "run/values.h"
#include "base/memory.h"
#include "plan/flow.h"
#include "plugin/node.h"

MtRows *
mt_rows_new (MtFlow flow, MtMatrix *x)
{
  MtRows *rows = g_atomic_rc_box_new (MtRows);

  *rows = (MtRows){ flow, x,
                    .states = g_ptr_array_new_with_free_func ((GDestroyNotify) mt_state_unref) };
  return rows;
}

MtRows *
mt_rows_make (const MtRun *run, MtFlow flow, size_t rows, size_t cols, GError **error)
{
  size_t size = mt_bytes (rows, cols * sizeof (float), 0);

  if (size <= run->memory)
    return mt_rows_new (flow, mt_matrix_new (rows, cols));

  g_autoptr (GBytes) room = mt_memory_on_disk (size, error);

  if (!room)
    return NULL;

  MtState *owner = mt_state_new ();

  mt_state_borrow (owner, &(MtArray){ "rows", MT_FLOAT, rows, cols, g_bytes_get_data (room, NULL) },
                   room);

  MtRows *made = mt_rows_new (flow, mt_state_get_matrix (owner, "rows"));

  g_ptr_array_add (made->states, owner);
  return made;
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

gboolean
mt_work_check (const MtWork *work, GError **error)
{
  if (work->error)
    g_propagate_error (error, g_error_copy (work->error));
  return !work->error;
}

MtNode *
mt_work_open (const MtWork *fit, const MtDataset *data, MtShape in, GError **error)
{
  const MtConfig *config = fit->task->config;
  MtNode *node = NULL;
  size_t cols;

  /* A node with a fit was checked there. */
  in.classes = mt_class_uses_labels (config->class) ? data->n_classes : 0;
  if ((config->class->fit && !fit->task->given) || mt_node_check (config, &in, 0, &cols, error))
    node = mt_node_open (config, fit->state, &in, error);
  if (!node)
    mt_step_blame (fit->task->step, error);
  return node;
}
