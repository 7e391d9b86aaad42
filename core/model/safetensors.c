#include "model/safetensors.h"
#include "base/json.h"
#include <string.h>
#include <zlib.h>

#define METADATA "__metadata__"
#define CHECKSUM_KEY "\"crc32\":\""

enum { LENGTH_BYTES = 8, CHECKSUM_DIGITS = 8, MOST_HEADER_BYTES = 100000000, MOST_ARRAYS = 100000 };

G_STATIC_ASSERT (G_BYTE_ORDER == G_LITTLE_ENDIAN);

static const char *const type_names[] = {
  [MT_FLOAT] = "F32", [MT_DOUBLE] = "F64", [MT_INT32] = "I32"
};

/* Inside a JSON text the key's quotes would be escaped, so the first match is the key itself. */
static const guint8 *
find_checksum (const guint8 *file, size_t size)
{
  const guint8 *key = memmem (file, size, CHECKSUM_KEY, strlen (CHECKSUM_KEY));

  return key && (size_t) (file + size - key) >= strlen (CHECKSUM_KEY) + CHECKSUM_DIGITS
             ? key + strlen (CHECKSUM_KEY)
             : NULL;
}

/* Of all the file but the checksum's own digits. */
static char *
checksum (const guint8 *file, size_t size, const guint8 *digits)
{
  const guint8 *rest = digits + CHECKSUM_DIGITS;

  return g_strdup_printf ("%08lx",
                          crc32_z (crc32_z (0, file, digits - file), rest, file + size - rest));
}

gboolean
mt_safetensors_seal (guint8 *file, size_t size)
{
  guint8 *digits = (guint8 *) find_checksum (file, size);
  g_autofree char *sum = digits ? checksum (file, size, digits) : NULL;

  if (sum)
    memcpy (digits, sum, CHECKSUM_DIGITS); /* NOLINT(bugprone-not-null-terminated-result) */
  return sum != NULL;
}

static void
set_pair (JsonObject *object, const char *name, size_t first, size_t second)
{
  JsonArray *pair = json_array_new ();

  json_array_add_int_element (pair, (gint64) first);
  json_array_add_int_element (pair, (gint64) second);
  json_object_set_array_member (object, name, pair);
}

/* The format allows no gaps, so doubles come first, where they are aligned. */
static GPtrArray *
in_file_order (const MtState *arrays)
{
  GPtrArray *ordered = g_ptr_array_new ();

  for (int wide = TRUE; wide >= FALSE; wide--)
    for (size_t i = 0; i < mt_state_length (arrays); i++)
      if ((mt_state_at (arrays, i)->type == MT_DOUBLE) == wide)
        g_ptr_array_add (ordered, (void *) mt_state_at (arrays, i));
  return ordered;
}

GBytes *
mt_safetensors_pack (JsonObject *metadata, const MtState *arrays)
{
  g_autoptr (GPtrArray) ordered = in_file_order (arrays);
  g_autoptr (JsonObject) header = json_object_new ();
  g_autofree char *blank = g_strnfill (CHECKSUM_DIGITS, '0');
  size_t offset = 0;

  json_object_set_string_member (metadata, "crc32", blank);
  json_object_set_object_member (header, METADATA, json_object_ref (metadata));
  for (guint i = 0; i < ordered->len; i++) {
    const MtArray *array = ordered->pdata[i];
    JsonObject *about = json_object_new ();

    json_object_set_string_member (about, "dtype", type_names[array->type]);
    set_pair (about, "shape", array->rows, array->cols);
    set_pair (about, "data_offsets", offset, offset + mt_array_bytes (array));
    json_object_set_object_member (header, array->name, about);
    offset += mt_array_bytes (array);
  }

  g_autofree char *text = mt_json_object_text (header);
  guint64 length = (strlen (text) + LENGTH_BYTES - 1) / LENGTH_BYTES * LENGTH_BYTES;
  size_t size = LENGTH_BYTES + length + offset;
  guint8 *file = mt_alloc (size, 1), *end = mempcpy (file, &length, LENGTH_BYTES);

  mempcpy (memset (end, ' ', length), text, strlen (text));
  end += length;
  for (guint i = 0; i < ordered->len; i++) {
    const MtArray *array = ordered->pdata[i];

    end = mempcpy (end, array->data, mt_array_bytes (array));
  }
  mt_safetensors_seal (file, size);
  return g_bytes_new_take (file, size);
}

gboolean
mt_safetensors_open (MtSafetensors *tensors, GBytes *file, GError **error)
{
  size_t size;
  const char *bytes = g_bytes_get_data (file, &size);
  guint64 length = 0;

  *tensors = (MtSafetensors){ g_bytes_ref (file) };
  if (size > LENGTH_BYTES && bytes[LENGTH_BYTES] == '{')
    memcpy (&length, bytes, LENGTH_BYTES);
  if (!length || length > MOST_HEADER_BYTES)
    return mt_refuse (error, "it is not a model; `microtome train` writes one");
  if (length > size - LENGTH_BYTES)
    return mt_refuse (error, "it is damaged: it ends within its header; copy it again");

  tensors->header_bytes = length;
  tensors->header = mt_json_parse (bytes + LENGTH_BYTES, length);
  return tensors->header ||
         mt_refuse (error, "it is damaged: its header cannot be read; copy it again");
}

void
mt_safetensors_clear (MtSafetensors *tensors)
{
  g_bytes_unref (tensors->file);
  g_clear_pointer (&tensors->header, json_node_unref);
}

const char *
mt_safetensors_text (const MtSafetensors *tensors, const char *key)
{
  return mt_json_text (mt_json_member (mt_json_member (tensors->header, METADATA), key));
}

static gboolean
read_pair (JsonNode *node, size_t *first, size_t *second)
{
  return mt_json_length (node) == 2 && mt_json_size (mt_json_item (node, 0), first) &&
         mt_json_size (mt_json_item (node, 1), second);
}

/* Each array starts at the end of the one before, so that all together take no more memory than
 * the file. */
static gboolean
copy_array (MtState *arrays, const char *name, JsonNode *about, const char *data, size_t size,
            size_t *taken)
{
  const char *type_name = mt_json_text (mt_json_member (about, "dtype"));
  size_t rows, cols, start, end, bytes, type = 0;

  while (type < G_N_ELEMENTS (type_names) && g_strcmp0 (type_name, type_names[type]) != 0)
    type++;
  if (type == G_N_ELEMENTS (type_names) ||
      !read_pair (mt_json_member (about, "shape"), &rows, &cols) ||
      !read_pair (mt_json_member (about, "data_offsets"), &start, &end) || start != *taken ||
      start > end || end > size || !g_size_checked_mul (&bytes, rows, cols) ||
      !g_size_checked_mul (&bytes, bytes, type == MT_DOUBLE ? 8 : 4) || bytes != end - start ||
      MAX (rows, cols) > MAX (size, 1))
    return FALSE;
  memcpy (mt_state_add (arrays, name, type, rows, cols), data + start, bytes);
  *taken = end;
  return TRUE;
}

MtState *
mt_safetensors_arrays (const MtSafetensors *tensors, GError **error)
{
  size_t size, start = LENGTH_BYTES + tensors->header_bytes, taken = 0;
  const guint8 *file = g_bytes_get_data (tensors->file, &size);
  const guint8 *digits = find_checksum (file, start);
  g_autofree char *sum = digits ? checksum (file, size, digits) : NULL;
  g_autoptr (MtState) arrays = mt_state_new ();
  JsonObjectIter iterator;
  const char *name;
  JsonNode *about;

  if (!sum || memcmp (sum, digits, CHECKSUM_DIGITS) != 0) {
    mt_refuse (error, "it is damaged: its checksum does not match; copy it again");
    return NULL;
  }
  json_object_iter_init_ordered (&iterator, json_node_get_object (tensors->header));
  while (json_object_iter_next_ordered (&iterator, &name, &about))
    if (!g_str_equal (name, METADATA) &&
        (mt_state_length (arrays) == MOST_ARRAYS ||
         !copy_array (arrays, name, about, (const char *) file + start, size - start, &taken))) {
      mt_refuse (error, "it is damaged: its array '%.100s' is described wrongly", name);
      return NULL;
    }
  return g_steal_pointer (&arrays);
}
