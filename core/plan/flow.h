/* Whether steps fit each other and the data, and the steps that follow from that. */
#pragma once

#include "data/dataset.h"

/* Before any data is read. Unless @classifies, the steps end in features. */
gboolean mt_flow_check (const MtVariant *variant, gboolean classifies, GError **error);

/* What a checked variant's last step gives. */
MtFlow mt_flow_output (const MtVariant *variant);

/* Refuses a variant for the other kind of data, and adds the steps that it implies. */
gboolean mt_flow_complete (MtVariant *variant, const MtDataset *data, GError **error);

/* For a model of a table, which must cope with gaps that its training data did not have. */
gboolean mt_flow_expect_gaps (MtVariant *variant, GError **error);

/* Whether a model's steps, to which nothing is added, take data of this form. */
gboolean mt_flow_takes (const MtVariant *variant, const MtForm *form, GError **error);

/* Asks each node whether its parameters suit @rows training rows of this data. */
gboolean mt_flow_feasible (const MtVariant *variant, const MtDataset *data, size_t rows,
                           GError **error);

/* Puts a step's place and name in front of its node's error. Returns FALSE. */
gboolean mt_step_blame (const MtStep *step, GError **error);
