/* What can be had from around the object alone. */
#include "audit/control.h"
#include "data/picture.h"
#include <microtome/random.h>

/* Pixels beyond the mask that still count as the object, whose edge is blurred. */
enum { RIM = 3 };

static guint8 *
widen (const MtImage *image)
{
  size_t width = image->width;
  guint8 *covered = g_malloc0_n (width, image->height);

  for (size_t i = 0; i < width * image->height; i++) {
    size_t x = i % width, y = i / width, left = x - MIN (x, RIM);

    for (size_t v = y - MIN (y, RIM);
         (!image->mask || image->mask[i]) && v < MIN (y + RIM + 1, image->height); v++)
      memset (covered + v * width + left, 1, MIN (x + RIM + 1, width) - left);
  }
  return covered;
}

/* Fills the object with pixels drawn from around it, and drops the mask, so that not even its
 * outline is left. An image with nothing around its object turns black. */
static void
hide_object (MtImage *image)
{
  size_t pixels = image->width * image->height, size = mt_picture_plane_bytes (image) / pixels,
         count = 0;
  g_autofree guint8 *covered = widen (image);
  g_autofree size_t *outside = g_new0 (size_t, pixels);
  MtRandom random = mt_random_stream (0, 0);

  for (size_t i = 0; i < pixels; i++)
    if (!covered[i])
      outside[count++] = i;
  for (size_t i = 0; i < pixels; i++) {
    size_t source = covered[i] && count ? outside[mt_random_below (&random, count)] : i;

    for (size_t c = 0; c < image->channels; c++)
      if (count)
        memmove (mt_picture_plane (image, c) + i * size,
                 mt_picture_plane (image, c) + source * size, size);
      else
        memset (mt_picture_plane (image, c) + i * size, 0, size);
  }
  g_clear_pointer (&image->mask, g_free);
}

gboolean
mt_control_background (const MtAudit *audit, MtFinding *finding, GError **error)
{
  g_auto (MtVariation) data = mt_variation_of (audit->data);
  MtMeasure measure = { "background", "the background alone" };

  gboolean possible = data.form.masked;

  data.alter = hide_object;
  for (size_t i = 0; i < data.n_samples; i++) {
    possible &= !data.samples[i].tiled;
    mt_digest_add_text (&data.samples[i].digest, "background");
  }
  if (!possible)
    return mt_refuse (error, "it needs ordinary images, each with a mask");
  if (!mt_finding_measure (finding, audit,
                           (MtTrial){ &data, &audit->evaluate, audit->splits, audit->variant },
                           &measure, error))
    return FALSE;
  g_array_append_vals (finding->measures, &audit->score, 1);
  mt_finding_say (
      finding, mt_beats_chance (&measure) ? MT_ALARM : MT_PASSED,
      "With all inside the masks painted over, it scores %s, where chance is %s. %s",
      mt_audit_word (audit, measure.score).text, mt_audit_word (audit, measure.chance).text,
      mt_beats_chance (&measure) ? "The surroundings give the class away: unless that is biology, "
                                   "part of the score is not about the objects."
                                 : "The surroundings do not clearly tell the class.");
  return TRUE;
}
