/* A cache entry, past its checksum. Packing it again reads every name and value. */
#include "fuzz/target.h"
#include "run/pack.h"

const char fuzz_name[] = "cache";

gboolean
fuzz_input (guint8 *bytes, size_t size, GError **error)
{
  const MtDigest key = { 0 };

  mt_state_seal (bytes, size, key);

  g_autoptr (GBytes) entry = g_bytes_new_static (bytes, size);
  g_autoptr (MtState) state = mt_state_unpack (entry, key);

  if (!state)
    return mt_refuse (error, "damaged");

  g_autoptr (GBytes) again = mt_state_pack (state, key);

  g_strfreev (mt_state_get_texts (state, "names"));
  g_assert_cmpuint (g_bytes_get_size (again), ==, size);
  return TRUE;
}
