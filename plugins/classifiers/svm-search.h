/* The shortcut of the RBF machine in subset searches. */
#pragma once

#include <microtome.h>

/* @gamma may be MT_AUTO. */
void *mt_svm_search_new (const MtHoldout *holdout, double cost, double gamma);
void mt_svm_search_predict (void *search, const guint32 *base, size_t n_base,
                            const MtTrials *trials, guint32 *predicted);
void mt_svm_search_free (void *search);
