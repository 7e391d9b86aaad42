/* Whether scanned images agree in their channels: with each other, or with a model's. */
#pragma once

#include "data/source.h"

/* Completes dataset->form, which has its flow. */
gboolean mt_form_settle (MtDataset *dataset, const GArray *entries, GError **error);

/* Against request->expected. */
gboolean mt_form_check (const MtDataRequest *request, const MtSample *sample, GError **error);

void mt_form_copy (MtForm *to, const MtForm *from);
