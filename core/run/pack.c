#include "run/pack.h"
#include "base/memory.h"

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

void
mt_state_seal (void *bytes, size_t size, MtDigest key)
{
  if (size < MT_ALIGNMENT)
    return;

  MtDigest sum = checksum (bytes, size, key);

  put (bytes, &sum, sizeof sum, MT_ALIGNMENT);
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

  mt_state_seal (bytes, size, key);
  return g_bytes_new_take (bytes, size);
}

/* FALSE unless all of it lies in the @room bytes from @at, a multiple of the alignment. */
static gboolean
read_array (MtArray *array, const char *at, size_t room)
{
  const Header *header = (const Header *) at;
  const char *name = at + sizeof *header;
  size_t bytes;

  if (header->name_bytes > room - sizeof *header ||
      strnlen (name, header->name_bytes) + 1 != header->name_bytes ||
      (header->type != MT_FLOAT && header->type != MT_DOUBLE && header->type != MT_INT32))
    return FALSE;

  size_t head = padded (sizeof *header + header->name_bytes);

  *array = (MtArray){ name, header->type, header->rows, header->cols, at + head };
  return g_size_checked_mul (&bytes, array->cols, array->type == MT_DOUBLE ? 8 : 4) &&
         g_size_checked_mul (&bytes, bytes, array->rows) && bytes <= room - head;
}

MtState *
mt_state_unpack (GBytes *bytes, MtDigest key)
{
  size_t size;
  const char *start = g_bytes_get_data (bytes, &size);

  if (!size || size % MT_ALIGNMENT)
    return NULL;

  MtDigest sum = checksum (start, size, key);
  if (!mt_digest_equal (start, &sum))
    return NULL;

  g_autoptr (MtState) state = mt_state_new ();
  for (const char *at = start + MT_ALIGNMENT; at < start + size;) {
    MtArray array;

    if (!read_array (&array, at, start + size - at))
      return NULL;
    mt_state_borrow (state, &array, bytes);
    at = (const char *) array.data + padded (mt_array_bytes (&array));
  }
  return g_steal_pointer (&state);
}
