/* The host's side of a state. */
#pragma once

#include <microtome/matrix.h>
#include <microtome/state.h>

MtState *mt_state_new (void);
MtState *mt_state_ref (MtState *state);
void mt_state_unref (MtState *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtState, mt_state_unref)

size_t mt_state_length (const MtState *state);
const MtArray *mt_state_at (const MtState *state, size_t i);
size_t mt_array_bytes (const MtArray *array);

/* Texts as an array. Reading gives NULL where there is none of that name. */
void mt_state_add_texts (MtState *state, const char *name, const char *const *texts);
GStrv mt_state_get_texts (const MtState *state, const char *name);

/* A view of a float array. */
MtMatrix *mt_state_get_matrix (const MtState *state, const char *name);

/* Adds an array whose data lies in @owner, without a copy. */
void mt_state_borrow (MtState *state, const MtArray *array, GBytes *owner);
