/* A pipeline file. What is accepted must be accepted again in its resolved form. */
#include "fuzz/target.h"
#include "plan/flow.h"
#include <string.h>

const char fuzz_name[] = "pipeline";

/* More of them could spell out to a file past the limits. */
enum { MOST_VARIANTS = 50 };

gboolean
fuzz_input (guint8 *bytes, size_t size, GError **error)
{
  g_autoptr (MtSpec) spec = mt_spec_load (fuzz_file (bytes, size), NULL, NULL, error);

  for (guint i = 0; spec && i < spec->variants->len; i++)
    if (!mt_flow_check (spec->variants->pdata[i], TRUE, error))
      return FALSE;
  if (!spec || spec->variants->len > MOST_VARIANTS)
    return spec != NULL;

  g_autofree char *text = mt_spec_resolved (spec);
  g_autoptr (MtSpec) again =
      mt_spec_load (fuzz_file ((guint8 *) text, strlen (text)), NULL, NULL, error);

  if (!again)
    g_error ("%s in:\n%s", (*error)->message, text);
  g_assert_cmpuint (again->variants->len, ==, spec->variants->len);
  return TRUE;
}
