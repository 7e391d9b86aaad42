/* What a fit has learned: named arrays, which the host owns, caches and stores. */
#pragma once

#include <microtome/base.h>

typedef enum { MT_FLOAT, MT_DOUBLE, MT_INT32 } MtType;

typedef struct {
  const char *name;
  MtType type;
  size_t rows, cols;
  const void *data; /* row-major, aligned to 64 bytes */
} MtArray;

typedef struct MtState MtState;

/* Adds a zeroed array under a new name, for the caller to fill. */
MT_API void *mt_state_add (MtState *state, const char *name, MtType type, size_t rows, size_t cols);

/* NULL if there is none of that name. */
MT_API const MtArray *mt_state_get (const MtState *state, const char *name);

/* For open(), since a model file may come from anyone: the array, if it has this type and shape.
 * A size of 0 stands for any but 0. Otherwise NULL, and an error unless one is set already, so
 * that several calls can share one check. */
MT_API const MtArray *mt_state_expect (const MtState *state, const char *name, MtType type,
                                       size_t rows, size_t cols, GError **error);

/* The same for 32-bit integers, which must also lie in 0 .. @bound - 1. */
MT_API const MtArray *mt_state_expect_indices (const MtState *state, const char *name, size_t rows,
                                               size_t cols, size_t bound, GError **error);
