/* The host's side of a node. */
#pragma once

#include "plugin/config.h"
#include <math.h>

gboolean mt_class_uses_labels (const MtNodeClass *class);
MtFlow mt_class_output (const MtNodeClass *class, MtFlow in);

/* The class's check(). *@cols is the output's length, or 0 if that is not known yet. */
gboolean mt_node_check (const MtConfig *config, const MtShape *in, size_t rows, size_t *cols,
                        GError **error);

/* Checks the parameters against the data, then fits. */
MtState *mt_node_learn (const MtConfig *config, const MtTraining *training, GError **error);

/* Takes a reference to @state. @config must outlive the node. */
MtNode *mt_node_open (const MtConfig *config, MtState *state, const MtShape *in, GError **error);

const MtNodeClass *mt_node_class (const MtNode *node);

/* The class's callbacks, with an error also where they give none. */
gboolean mt_node_apply_block (const MtNode *node, const MtMatrix *in, MtMatrix *out,
                              GError **error);
/* Leaves *@count alone where the class has no count(). */
gboolean mt_node_count (const MtNodeClass *class, const void *params, const MtImage *image,
                        size_t *count, GError **error);
gboolean mt_node_extract (const MtNode *node, const MtImage *image, MtSink *sink, GError **error);
gboolean mt_node_measure (const MtNode *node, const MtImage *image, float *out, GError **error);

/* A preprocessor's image, with the mask and a tile's place and swatch carried over. Copy 0 is the
 * original, and then a node that only varies must not be asked. */
MtImage *mt_node_transform (const MtNode *node, const MtImage *image, size_t copy, guint64 seed,
                            GError **error);

/* The class's margin(), or what stands in for it. */
size_t mt_config_margin (const MtConfig *config, size_t after);

/* A column's name, or "f1", "f2" and so on where columns have none. */
char *mt_column_name (const char *const *names, size_t column);

/* mt_node_apply() into rows that the caller has. */
gboolean mt_node_apply_into (const MtNode *node, const MtMatrix *in, MtMatrix *out, GError **error);

/* Fails on NaN or infinity, which a node must not give. */
gboolean mt_check_finite (const MtMatrix *values, GError **error);

/* The store behind mt_training_share(), for fits on @x. */
typedef struct MtShared MtShared;
MtShared *mt_shared_new (const MtMatrix *x);
void mt_shared_free (MtShared *shared);

/* By what factor preprocessors scaled a tile that had @pixels. A tile that was turned stays in its
 * place, so its sides would not tell. */
static inline double
mt_image_growth (const MtImage *image, size_t pixels)
{
  return sqrt ((double) (image->width * image->height) / (double) pixels);
}
