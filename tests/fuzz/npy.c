/* A .npy file of descriptors. */
#include "fuzz/target.h"
#include "plugin/registry.h"

const char fuzz_name[] = "npy";

gboolean
fuzz_input (guint8 *bytes, size_t size, GError **error)
{
  const MtReaderClass *const *reader = mt_registry_readers (FALSE);
  MtReading reading = { sizeof reading, bytes, size };

  while (!g_str_equal ((*reader)->name, fuzz_name))
    reader++;
  if (!(*reader)->recognises (bytes, size))
    return mt_refuse (error, "not recognised");

  g_autoptr (MtImage) image = (*reader)->read (&reading, error);

  return image != NULL;
}
