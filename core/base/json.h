/* Reading JSON that may come from anyone. These take any node, or NULL, and give NULL, NaN or 0
 * where it is not what was asked for. */
#pragma once

#include <json-glib/json-glib.h>

/* NULL unless it is valid, and nested no deeper than our own files. */
JsonNode *mt_json_parse (const char *text, size_t length);

JsonNode *mt_json_member (JsonNode *node, const char *name);
guint mt_json_length (JsonNode *node);
JsonNode *mt_json_item (JsonNode *node, guint index);
const char *mt_json_text (JsonNode *node);
double mt_json_number (JsonNode *node);
gboolean mt_json_size (JsonNode *node, size_t *size);
GStrv mt_json_texts (JsonNode *node);

JsonArray *mt_json_array_of_texts (const char *const *texts);
/* Without spaces. */
char *mt_json_object_text (JsonObject *object);

/* Writing. Each adds a member called @name or, where that is NULL, an element. What is NULL or
 * not finite becomes null. */
JsonBuilder *mt_json_named (JsonBuilder *json, const char *name);
void mt_json_add_text (JsonBuilder *json, const char *name, const char *text);
void mt_json_add_count (JsonBuilder *json, const char *name, size_t count);
void mt_json_add_real (JsonBuilder *json, const char *name, double value);
void mt_json_add_texts (JsonBuilder *json, const char *name, char *const *texts, size_t count);

/* Ends the outermost object, and gives the file's text. */
GString *mt_json_finish (JsonBuilder *json);
