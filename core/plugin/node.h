/* The host's side of a node. */
#pragma once

#include "plugin/config.h"

gboolean mt_class_uses_labels (const MtNodeClass *class);
MtFlow mt_class_output (const MtNodeClass *class, MtFlow in);

/* Checks the parameters against the data, then fits. */
MtState *mt_node_learn (const MtConfig *config, const MtTraining *training, GError **error);

/* Takes a reference to @state. @config must outlive the node. */
MtNode *mt_node_open (const MtConfig *config, MtState *state, const MtShape *in, GError **error);

const MtNodeClass *mt_node_class (const MtNode *node);

/* mt_node_apply() into rows that the caller has. */
gboolean mt_node_apply_into (const MtNode *node, const MtMatrix *in, MtMatrix *out, GError **error);

/* Fails on NaN or infinity, which a node must not give. */
gboolean mt_check_finite (const MtMatrix *values, GError **error);

/* The store behind mt_training_share(), for fits on @x. */
typedef struct MtShared MtShared;
MtShared *mt_shared_new (const MtMatrix *x);
void mt_shared_free (MtShared *shared);
