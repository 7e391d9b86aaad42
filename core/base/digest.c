#include "base/digest.h"
#include <string.h>
#include <xxhash.h>

void
mt_digest_add_digest (MtDigest *digest, MtDigest other)
{
  const MtDigest both[] = { *digest, other };
  XXH128_hash_t hash = XXH3_128bits (both, sizeof both);

  *digest = (MtDigest){ hash.low64, hash.high64 };
}

void
mt_digest_add (MtDigest *digest, const void *bytes, size_t length)
{
  XXH128_hash_t hash = XXH3_128bits (bytes, length);

  mt_digest_add_digest (digest, (MtDigest){ hash.low64, hash.high64 });
}

void
mt_digest_add_text (MtDigest *digest, const char *text)
{
  mt_digest_add (digest, text, strlen (text));
}

void
mt_digest_add_number (MtDigest *digest, guint64 number)
{
  mt_digest_add_digest (digest, (MtDigest){ number, 0 });
}

char *
mt_digest_text (MtDigest digest)
{
  return g_strdup_printf ("%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", digest.high,
                          digest.low);
}

guint
mt_digest_hash (gconstpointer digest)
{
  return (guint) ((const MtDigest *) digest)->low;
}

gboolean
mt_digest_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (MtDigest)) == 0;
}
