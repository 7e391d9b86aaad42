#include "run/pack.h"
#include "base/memory.h"
#include <glib/gstdio.h>
#include <string.h>

/* The checksum, then for each array this header, its name and its data. The checksum, the name
 * and the data are padded to the alignment. */
typedef struct {
  guint64 type, rows, cols, name_bytes;
} Header;

static size_t
padded (size_t bytes)
{
  return (bytes + MT_ALIGNMENT - 1) / MT_ALIGNMENT * MT_ALIGNMENT;
}

static MtDigest
checksum (const char *bytes, size_t size, MtDigest key)
{
  mt_digest_add (&key, bytes + MT_ALIGNMENT, size - MT_ALIGNMENT);
  return key;
}

static char *
put (char *to, const void *from, size_t bytes, size_t room)
{
  memcpy (to, from, bytes);
  memset (to + bytes, 0, room - bytes);
  return to + room;
}

GBytes *
mt_state_pack (const MtState *state, MtDigest key)
{
  size_t size = MT_ALIGNMENT;

  for (size_t i = 0; i < mt_state_length (state); i++) {
    const MtArray *array = mt_state_at (state, i);

    size += padded (sizeof (Header) + strlen (array->name) + 1) + padded (mt_array_bytes (array));
  }

  char *bytes = mt_alloc (size, 1), *end = bytes + MT_ALIGNMENT;
  for (size_t i = 0; i < mt_state_length (state); i++) {
    const MtArray *array = mt_state_at (state, i);
    Header header = { array->type, array->rows, array->cols, strlen (array->name) + 1 };

    end = put (end, &header, sizeof header, sizeof header);
    end = put (end, array->name, header.name_bytes,
               padded (sizeof header + header.name_bytes) - sizeof header);
    end = put (end, array->data, mt_array_bytes (array), padded (mt_array_bytes (array)));
  }

  MtDigest sum = checksum (bytes, size, key);
  put (bytes, &sum, sizeof sum, MT_ALIGNMENT);
  return g_bytes_new_take (bytes, size);
}

MtState *
mt_state_unpack (GBytes *bytes, MtDigest key)
{
  size_t size;
  const char *start = g_bytes_get_data (bytes, &size);

  if (size < MT_ALIGNMENT)
    return NULL;

  MtDigest sum = checksum (start, size, key);
  if (!mt_digest_equal (start, &sum))
    return NULL;

  MtState *state = mt_state_new ();
  for (const char *at = start + MT_ALIGNMENT; at < start + size;) {
    const Header *header = (const Header *) at;
    MtArray array = { at + sizeof *header, header->type, header->rows, header->cols,
                      at + padded (sizeof *header + header->name_bytes) };

    mt_state_borrow (state, &array, bytes);
    at = (const char *) array.data + padded (mt_array_bytes (&array));
  }
  return state;
}

MtState *
mt_state_spill (const MtState *state, GError **error)
{
  const MtDigest no_key = { 0 };
  g_autoptr (GBytes) bytes = mt_state_pack (state, no_key);
  g_autofree char *path = NULL;
  g_autoptr (GMappedFile) file = NULL;
  int descriptor = g_file_open_tmp ("microtome-XXXXXX", &path, error);

  if (descriptor >= 0) {
    g_close (descriptor, NULL);
    if (g_file_set_contents_full (path, g_bytes_get_data (bytes, NULL),
                                  (gssize) g_bytes_get_size (bytes), G_FILE_SET_CONTENTS_NONE, 0600,
                                  error))
      file = g_mapped_file_new (path, FALSE, error);
    g_unlink (path);
  }
  if (!file) {
    g_prefix_error (error, "the vectors need more than --memory, and do not fit in TMPDIR: ");
    return NULL;
  }

  g_autoptr (GBytes) mapped = g_mapped_file_get_bytes (file);
  MtState *spilled = mt_state_unpack (mapped, no_key);
  if (!spilled)
    mt_fail (error, "a temporary file in %s did not read back", g_get_tmp_dir ());
  return spilled;
}
