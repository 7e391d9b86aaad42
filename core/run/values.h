/* What tasks give. */
#pragma once

#include "plan/graph.h"
#include "run/run.h"

/* A sample of descriptors; or a vector for every sample of the data, and then as many again for
 * each copy that augmentation made. */
typedef struct {
  MtFlow flow;
  MtMatrix *x;
  GStrv names;       /* of the columns, or NULL */
  guint32 *owners;   /* for descriptors: whose each is, as an index into the members */
  GPtrArray *states; /* that hold the values of x, unless x does */
} MtRows;

/* Takes @x. */
MtRows *mt_rows_new (MtFlow flow, MtMatrix *x);
/* Room for rows: in memory, or on disk if they take more than the run's memory. */
MtRows *mt_rows_make (const MtRun *run, MtFlow flow, size_t rows, size_t cols, GError **error);
MtRows *mt_rows_ref (MtRows *rows);
void mt_rows_unref (MtRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtRows, mt_rows_unref)
MtShape mt_rows_shape (const MtRows *rows);

/* A matrix whose row pointers are still to be set. */
MtMatrix *mt_matrix_new_unplaced (size_t rows, size_t cols);

/* A task in hand. It ends with an error, or with whichever result its kind gives. */
typedef struct MtWork MtWork;
struct MtWork {
  const MtTask *task;
  MtWork **inputs;
  GError *error;
  MtState *state;
  MtRows *rows;
  struct MtView *view;
};

/* Passes on a copy of any error. */
gboolean mt_work_check (const MtWork *work, GError **error);

/* The node of a finished fit. Errors name its step. */
MtNode *mt_work_open (const MtWork *fit, const MtDataset *data, MtShape in, GError **error);
