/* 128-bit digests of content (XXH3), which identify samples, tasks and cache entries. */
#pragma once

#include <microtome/base.h>

typedef struct {
  guint64 low, high;
} MtDigest;

/* Each folds more into a digest, which starts as zeros. Order and boundaries count. */
void mt_digest_add (MtDigest *digest, const void *bytes, size_t length);
void mt_digest_add_text (MtDigest *digest, const char *text);
void mt_digest_add_number (MtDigest *digest, guint64 number);
void mt_digest_add_digest (MtDigest *digest, MtDigest other);

/* 32 hexadecimal digits. */
char *mt_digest_text (MtDigest digest);

/* For hash tables whose keys point to digests. */
guint mt_digest_hash (gconstpointer digest);
gboolean mt_digest_equal (gconstpointer a, gconstpointer b);
