#include "plugin/node.h"
#include "plugin/selector.h"
#include "plugin/state.h"
#include <float.h>
#include <math.h>

enum { DEFAULT_MARGIN = 64 };

typedef struct {
  MtNode public;
  const MtNodeClass *class;
  GStrv input_names;
} Node;

gboolean
mt_class_uses_labels (const MtNodeClass *class)
{
  return class->kind == MT_CLASSIFIER || (class->traits & (MT_USES_LABELS | MT_VALIDATES));
}

MtFlow
mt_class_output (const MtNodeClass *class, MtFlow in)
{
  switch (class->kind) {
  case MT_EXTRACTOR:
    return class->extract ? MT_DESCRIPTORS : MT_VECTORS;
  case MT_PREPROCESSOR:
    return MT_IMAGES;
  case MT_ENCODER:
    return MT_VECTORS;
  case MT_CLASSIFIER:
    return MT_PROBABILITIES;
  default:
    return in;
  }
}

const MtNodeClass *
mt_node_class (const MtNode *node)
{
  return ((const Node *) node)->class;
}

/* Passes on a callback's verdict, also from one that failed without saying why. */
static gboolean
explained (gboolean succeeded, GError **error)
{
  if (!succeeded && error && !*error)
    mt_fail (error, "it failed and gave no cause");
  return succeeded;
}

gboolean
mt_node_check (const MtConfig *config, const MtShape *in, size_t rows, size_t *cols, GError **error)
{
  const MtNodeClass *class = config->class;

  *cols = 0;
  if (class->check && !explained (class->check (config->params, in, rows, cols, error), error))
    return FALSE;
  return class->kind != MT_SELECTOR || mt_selector_check (config, in, cols, error);
}

MtState *
mt_node_learn (const MtConfig *config, const MtTraining *training, GError **error)
{
  const MtNodeClass *class = config->class;
  g_autoptr (MtState) state = mt_state_new ();
  MtTraining given = *training;
  size_t cols = 0;

  if (!mt_class_uses_labels (class)) {
    given.labels = NULL;
    given.weights = NULL;
    given.shape.classes = 0;
  }
  if (!mt_node_check (config, &given.shape, given.rows, &cols, error))
    return NULL;
  if ((class->traits & MT_VALIDATES) && !given.n_holdouts) {
    mt_refuse (error, "%s needs validation samples, and gets none inside another node",
               class->name);
    return NULL;
  }
  if (class->fit && !explained (class->fit (config->params, &given, state, error), error))
    return NULL;
  return g_steal_pointer (&state);
}

MtNode *
mt_node_open (const MtConfig *config, MtState *state, const MtShape *in, GError **error)
{
  const MtNodeClass *class = config->class;
  Node *whole = g_new0 (Node, 1);
  g_autoptr (MtNode) node = &whole->public;

  whole->class = class;
  whole->input_names = in->names ? g_new0 (char *, in->cols + 1) : NULL;
  for (size_t i = 0; in->names && i < in->cols; i++)
    whole->input_names[i] = g_strdup (in->names[i]);
  node->params = config->params;
  node->state = mt_state_ref (state);
  node->in = *in;
  node->in.names = (const char *const *) whole->input_names;
  node->in.classes = mt_class_uses_labels (class) ? in->classes : 0;
  node->cols = class->kind == MT_CLASSIFIER ? in->classes : in->cols;
  if (class->kind == MT_SELECTOR &&
      !mt_selector_open (node, mt_selector_keep (config)->keep, error))
    return NULL;
  if (class->open && !explained (class->open (node, error), error))
    return NULL;
  if (!node->cols || (class->kind == MT_CLASSIFIER && node->cols != in->classes) ||
      (class->kind == MT_PREPROCESSOR && node->cols != 1 && node->cols != 3)) {
    mt_fail (error, "its output cannot have %zu columns", node->cols);
    return NULL;
  }
  return g_steal_pointer (&node);
}

MtNode *
mt_node_fit (const MtConfig *config, const MtTraining *training, GError **error)
{
  g_autoptr (MtState) state = mt_node_learn (config, training, error);

  return state ? mt_node_open (config, state, &training->shape, error) : NULL;
}

void
mt_node_free (MtNode *node)
{
  if (!node)
    return;
  if (node->prepared && node->free_prepared)
    node->free_prepared (node->prepared);
  mt_state_unref ((MtState *) node->state);
  g_strfreev (node->names);
  g_strfreev (((Node *) node)->input_names);
  g_free (node);
}

char *
mt_column_name (const char *const *names, size_t column)
{
  return names ? g_strdup (names[column]) : g_strdup_printf ("f%zu", column + 1);
}

gboolean
mt_check_finite (const MtMatrix *values, GError **error)
{
  int finite = 1;

  for (size_t i = 0; i < values->rows; i++)
    for (size_t j = 0; j < values->cols; j++)
      finite &= fabsf (values->row[i][j]) <= FLT_MAX;
  return finite || mt_fail (error, "it gave a value that is not finite");
}

typedef struct {
  const MtNode *node;
  const MtMatrix *in;
  MtMatrix *out;
  GError **errors; /* one a block, so that the first is the same at any number of threads */
} Application;

gboolean
mt_node_apply_block (const MtNode *node, const MtMatrix *in, MtMatrix *out, GError **error)
{
  return explained (mt_node_class (node)->apply (node, in, out, error), error);
}

gboolean
mt_node_count (const MtNodeClass *class, const void *params, const MtImage *image, size_t *count,
               GError **error)
{
  return !class->count || explained (class->count (params, image, count, error), error);
}

gboolean
mt_node_extract (const MtNode *node, const MtImage *image, MtSink *sink, GError **error)
{
  return explained (mt_node_class (node)->extract (node, image, sink, error), error);
}

gboolean
mt_node_measure (const MtNode *node, const MtImage *image, float *out, GError **error)
{
  return explained (mt_node_class (node)->measure (node, image, out, error), error);
}

static MtImage *
call_preprocessor (const MtNode *node, const MtImage *image, size_t copy, guint64 seed,
                   GError **error)
{
  const MtNodeClass *class = mt_node_class (node);
  g_autoptr (MtImage) made = class->vary ? class->vary (node, image, copy - 1, seed, error)
                                         : class->transform (node, image, error);

  if (!explained (made != NULL, error))
    return NULL;
  if (made->channels != node->cols) {
    mt_fail (error, "it gave %zu channels, and not %zu", made->channels, node->cols);
    return NULL;
  }
  made->colour = made->channels == 3;
  if (!made->mask && made->width == image->width && made->height == image->height)
    made->mask = g_memdup2 (image->mask, image->width * image->height);
  if (image->mask && !made->mask) {
    mt_fail (error, "it changed the image's size, and gave no mask of that size");
    return NULL;
  }
  return g_steal_pointer (&made);
}

MtImage *
mt_node_transform (const MtNode *node, const MtImage *image, size_t copy, guint64 seed,
                   GError **error)
{
  g_autoptr (MtImage) made = call_preprocessor (node, image, copy, seed, error);
  if (!made || !image->swatch)
    return g_steal_pointer (&made);
  MtImage swatch = *image->swatch;
  double growth = mt_image_growth (made, image->width * image->height);

  made->left = (size_t) ((double) image->left * growth);
  made->top = (size_t) ((double) image->top * growth);
  swatch.scattered = TRUE;
  /* A swatch's pixels are no neighbours, so a node that looks around would only blur them. */
  made->swatch = !mt_node_class (node)->vary && mt_node_class (node)->margin &&
                         made->channels == image->channels
                     ? mt_image_crop (&swatch, (MtBox){ 0, 0, swatch.width, swatch.height },
                                      MT_ALL_CHANNELS, error)
                     : call_preprocessor (node, &swatch, copy, seed, error);
  return made->swatch ? g_steal_pointer (&made) : NULL;
}

size_t
mt_config_margin (const MtConfig *config, size_t after)
{
  if (config->class->margin)
    return config->class->margin (config->params, after);
  return config->class->extract ? DEFAULT_MARGIN : after;
}

static void
apply_block (size_t block, void *data)
{
  const Application *job = data;
  MtMatrix in = mt_matrix_slice (job->in, block * MT_BLOCK_ROWS, MT_BLOCK_ROWS);
  MtMatrix out = mt_matrix_slice (job->out, block * MT_BLOCK_ROWS, MT_BLOCK_ROWS);
  GError **error = &job->errors[block];

  if (mt_node_apply_block (job->node, &in, &out, error))
    mt_check_finite (&out, error);
}

gboolean
mt_node_apply_into (const MtNode *node, const MtMatrix *in, MtMatrix *out, GError **error)
{
  size_t blocks = (in->rows + MT_BLOCK_ROWS - 1) / MT_BLOCK_ROWS;
  g_autofree GError **errors = g_new0 (GError *, blocks);

  mt_parallel_for (blocks, apply_block, &(Application){ node, in, out, errors });
  return mt_first_error (errors, blocks, error);
}

MtMatrix *
mt_node_apply (const MtNode *node, const MtMatrix *in, GError **error)
{
  g_autoptr (MtMatrix) out = mt_matrix_new (in->rows, node->cols);

  return mt_node_apply_into (node, in, out, error) ? g_steal_pointer (&out) : NULL;
}
