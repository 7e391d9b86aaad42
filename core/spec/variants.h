/* The `pipeline` section, as variants of checked steps. */
#pragma once

#include "spec/spec.h"

GPtrArray *mt_variants_read (const MtYaml *pipeline, GError **error);

/* A step that the planner adds, with its defaults. */
MtStep *mt_step_new_implied (const MtNodeClass *class, const MtYaml *at, GError **error);

/* Whether a node is of the kind that the planner adds. */
gboolean mt_class_can_be_implied (const MtNodeClass *class);

/* The distinct node steps among @steps and their branches, in order. */
GPtrArray *mt_steps_flatten (const GPtrArray *steps);

/* How many combinations of settings a variant's `tune`s allow; 1 if it has none. */
double mt_variant_candidates (const MtVariant *variant);

static inline const MtOption *
mt_step_option (const MtStep *step, size_t i)
{
  return g_ptr_array_index (step->options, i);
}
