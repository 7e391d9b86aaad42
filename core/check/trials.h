/* The trials of `microtome plugin check`. Each is work for mt_isolate(). */
#pragma once

#include "check/isolate.h"
#include "check/samples.h"
#include "plugin/config.h"

typedef struct {
  const MtConfig *config;
  const MtRecipe *recipe;
} MtSubject;

/* These take an MtSubject. The first fits and applies it once, which checks shapes and values. */
gboolean mt_try_once (const void *data, GByteArray *result, GError **error);
gboolean mt_try_twice (const void *data, GByteArray *result, GError **error);
gboolean mt_try_threads (const void *data, GByteArray *result, GError **error);
gboolean mt_try_batches (const void *data, GByteArray *result, GError **error);
gboolean mt_try_storage (const void *data, GByteArray *result, GError **error);
gboolean mt_try_merge (const void *data, GByteArray *result, GError **error);

/* Takes an MtReaderClass, and hands it files that are empty, short or noise. */
gboolean mt_try_reader (const void *data, GByteArray *result, GError **error);
