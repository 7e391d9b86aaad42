/* What tasks give. */
#pragma once

#include "plan/graph.h"
#include "run/run.h"

/* A vector for every sample of the data, or a sample of descriptors. */
typedef struct {
  MtFlow flow;
  MtMatrix *x;
  GStrv names;       /* of the columns, or NULL */
  guint32 *owners;   /* for descriptors: whose each is, as an index into the members */
  GPtrArray *states; /* that hold the values of x, unless x does */
} MtRows;

/* Takes @x. */
MtRows *mt_rows_new (MtFlow flow, MtMatrix *x);
MtRows *mt_rows_ref (MtRows *rows);
void mt_rows_unref (MtRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtRows, mt_rows_unref)
MtShape mt_rows_shape (const MtRows *rows);

/* A matrix whose row pointers are still to be set. */
MtMatrix *mt_matrix_new_unplaced (size_t rows, size_t cols);

/* The members' rows or images, and nothing of any other sample. */
typedef struct {
  MtTraining training;
  const MtDataset *data;
  const MtMembers *members;
  int channel;
  MtRows *rows; /* NULL for images */
} MtView;

MtView *mt_view_new (const MtDataset *data, const MtMembers *members, MtRows *rows, int channel);

/* For a fit of @class, with a seed from the user's, the class and the samples alone. */
MtTraining mt_view_training (const MtView *view, const MtNodeClass *class, int seed);

/* A task in hand. It ends with an error, or with whichever result its kind gives. */
typedef struct MtWork MtWork;
struct MtWork {
  const MtTask *task;
  MtWork **inputs;
  GError *error;
  MtState *state;
  MtRows *rows;
  MtView *view;
};

/* Frees the result, and leaves any error. */
void mt_work_clear (MtWork *work);

/* The node of a finished fit. Errors name its step. */
MtNode *mt_work_open (const MtWork *fit, const MtDataset *data, MtShape in, GError **error);
