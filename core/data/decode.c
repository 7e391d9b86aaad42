#include "data/decode.h"
#include "plugin/registry.h"
#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

/* Larger files are mapped, so that a reader can judge one by its header alone. */
#define LARGEST_COPIED (16 << 20)

static gboolean
has_suffix (const char *name, gboolean descriptors, gboolean lazy)
{
  size_t length = strlen (name);

  for (const MtReaderClass *const *reader = mt_registry_readers (lazy); *reader; reader++)
    for (const char *const *suffix = (*reader)->suffixes; *suffix; suffix++)
      if (!(*reader)->descriptors == !descriptors && length > strlen (*suffix) &&
          g_ascii_strcasecmp (name + length - strlen (*suffix), *suffix) == 0)
        return TRUE;
  return FALSE;
}

gboolean
mt_name_is_readable (const char *name, gboolean descriptors)
{
  return has_suffix (name, descriptors, FALSE) || has_suffix (name, descriptors, TRUE);
}

static GBytes *
read_bytes (const char *path, GError **error)
{
  g_autoptr (GError) cause = NULL;
  struct stat status;
  char *bytes;
  size_t length;

  if (stat (path, &status) != 0)
    mt_refuse (error, "%s", g_strerror (errno));
  else if (!S_ISREG (status.st_mode))
    mt_refuse (error, "not a file");
  else if (status.st_size > LARGEST_COPIED) {
    g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, &cause);

    if (file)
      return g_mapped_file_get_bytes (file);
  } else if (g_file_get_contents (path, &bytes, &length, &cause))
    return g_bytes_new_take (bytes, length);
  if (cause)
    mt_refuse (error, "%s", cause->message);
  return NULL;
}

/* Keeps the first refusal in *@refusal. */
static gboolean
try_readers (MtReading *reading, gboolean descriptors, gboolean lazy, MtImage **image,
             GError **refusal)
{
  for (const MtReaderClass *const *reader = mt_registry_readers (lazy); *reader; reader++) {
    GError *error = NULL;

    if (!(*reader)->descriptors != !descriptors ||
        !(*reader)->recognises (reading->bytes, reading->length))
      continue;
    *image = (*reader)->read (reading, &error);
    if (!mt_first_error (&error, 1, *refusal ? NULL : refusal))
      return FALSE;
    if (*image || reading->slide)
      return TRUE;
  }
  return FALSE;
}

static gboolean
refuse_format (const MtReading *reading, gboolean descriptors, GError **error)
{
  g_autoptr (GString) formats = g_string_new (NULL);

  for (int lazy = FALSE; lazy <= TRUE; lazy++)
    for (const MtReaderClass *const *reader = mt_registry_readers (lazy); *reader; reader++)
      if (!(*reader)->descriptors == !descriptors)
        g_string_append_printf (formats, "%s%s", formats->len ? ", " : "", (*reader)->name);
  return mt_refuse (error, "%s; export it as one of: %s",
                    !reading->length ? "the file is empty"
                    : descriptors    ? "not a matrix of a known format"
                                     : "not an image of a known format",
                    formats->str);
}

/* Many slide formats are TIFFs of a kind, so a suffix that no usual reader has lets the others go
 * first, and a usual reader may offer them a file before it takes it. */
static gboolean
decode_bytes (MtReading *reading, gboolean descriptors, MtImage **image, GError **error)
{
  gboolean lazy_first = !has_suffix (reading->path, descriptors, FALSE);
  g_autoptr (GError) refusal = NULL;

  if (try_readers (reading, descriptors, lazy_first, image, &refusal) ||
      (!(lazy_first && refusal) &&
       try_readers (reading, descriptors, !lazy_first, image, &refusal)))
    return TRUE;
  reading->last_resort = TRUE;
  if (!refusal && try_readers (reading, descriptors, FALSE, image, &refusal))
    return TRUE;
  return mt_first_error (&refusal, 1, error) && refuse_format (reading, descriptors, error);
}

gboolean
mt_check_pixels (MtImage *image, GError **error)
{
  for (size_t c = 0; image->type == MT_PIXEL_FLOAT && c < image->channels; c++) {
    float *values = (float *) ((char *) image->pixels + c * image->plane_size);

    for (size_t i = 0; i < image->width * image->height; i++) {
      if (!isfinite (values[i]))
        return mt_refuse (error,
                          "the value at x = %zu, y = %zu is NaN or infinite; replace such values "
                          "with a number",
                          image->left + i % image->width, image->top + i / image->width);
      values[i] += 0.0F;
    }
  }
  return TRUE;
}

gboolean
mt_decode (MtReading *reading, gboolean descriptors, MtImage **image, GError **error)
{
  g_autoptr (GBytes) bytes = read_bytes (reading->path, error);

  *image = NULL;
  reading->size = sizeof *reading;
  reading->bytes = bytes ? g_bytes_get_data (bytes, &reading->length) : NULL;
  if (bytes && decode_bytes (reading, descriptors, image, error) &&
      (!*image || mt_check_pixels (*image, error)))
    return TRUE;
  g_clear_pointer (image, mt_image_free);
  g_prefix_error (error, "%s: ", reading->path);
  return FALSE;
}
