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
