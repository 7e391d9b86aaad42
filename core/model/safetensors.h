/* The safetensors format: a header's length, that header in JSON, and little-endian arrays. The
 * metadata also has a checksum of the whole file. */
#pragma once

#include "plugin/state.h"
#include <json-glib/json-glib.h>

/* Adds "crc32" to @metadata, whose members are texts. */
GBytes *mt_safetensors_pack (JsonObject *metadata, const MtState *arrays);

typedef struct {
  GBytes *file;
  size_t header_bytes;
  JsonNode *header;
} MtSafetensors;

/* Reads the header alone, so that its metadata can be judged before anything else. */
gboolean mt_safetensors_open (MtSafetensors *tensors, GBytes *file, GError **error);
void mt_safetensors_clear (MtSafetensors *tensors);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MtSafetensors, mt_safetensors_clear)

/* NULL if there is no such text. */
const char *mt_safetensors_text (const MtSafetensors *tensors, const char *key);

/* Checks the checksum, and copies out every array. */
MtState *mt_safetensors_arrays (const MtSafetensors *tensors, GError **error);

/* Makes the checksum of a file right. FALSE if it has no place for one. */
gboolean mt_safetensors_seal (guint8 *file, size_t size);
