#include "cli/schema.h"
#include "base/json.h"
#include "plugin/params.h"
#include "plugin/registry.h"
#include "spec/spec.h"

/* JSON with single quotes, which need no escapes in C. No plugin's text goes through here. */
G_GNUC_PRINTF (1, 2) static JsonObject *parse (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autoptr (JsonNode) node = json_from_string (g_strdelimit (text, "'", '"'), NULL);

  return json_node_dup_object (node);
}

/* Takes the schemas, which NULL ends. */
static JsonObject *
any_of (JsonObject *const *schemas)
{
  JsonObject *schema = parse ("{'anyOf': []}");

  for (; *schemas; schemas++)
    json_array_add_object_element (json_object_get_array_member (schema, "anyOf"), *schemas);
  return schema;
}

#define ANY_OF(...) any_of ((JsonObject *const[]){ __VA_ARGS__, NULL })

static JsonObject *
with_member (JsonObject *schema, const char *name, JsonObject *member)
{
  json_object_set_object_member (schema, name, member);
  return schema;
}

static JsonObject *
described (JsonObject *schema, const char *description)
{
  if (description)
    json_object_set_string_member (schema, "description", description);
  return schema;
}

static JsonObject *
one_of_words (const char *const *words)
{
  JsonObject *schema = json_object_new ();

  json_object_set_array_member (schema, "enum", mt_json_array_of_texts (words));
  return schema;
}

static JsonObject *
number_schema (const MtParam *param)
{
  JsonObject *schema = parse ("{'type': '%s'}", param->type == MT_PARAM_INT ? "integer" : "number");

  json_object_set_double_member (schema, "minimum", MAX (param->min, -G_MAXDOUBLE));
  json_object_set_double_member (schema, "maximum", MIN (param->max, G_MAXDOUBLE));
  return schema;
}

static JsonObject *
item_schema (const MtParam *param)
{
  g_auto (GStrv) words = mt_param_words (param);

  switch (param->type) {
  case MT_PARAM_INT:
  case MT_PARAM_REAL:
    return *words ? ANY_OF (number_schema (param), one_of_words ((const char *const *) words))
                  : number_schema (param);
  case MT_PARAM_BOOL:
    return parse ("{'enum': [true, false, 'yes', 'no', 'on', 'off']}");
  case MT_PARAM_CHOICE:
    return one_of_words ((const char *const *) words);
  case MT_PARAM_NODE:
    return parse ("{'$ref': '#/definitions/%s'}", mt_kind_name (param->kind));
  default:
    return parse ("{'type': ['string', 'number', 'boolean']}");
  }
}

/* {compare: [...]} and {tune: [...]}; compare's alternatives may have labels. */
static JsonObject *
alternatives_of (const char *definition)
{
  return parse ("{'type': 'object', 'minProperties': 1, 'maxProperties': 1,"
                " 'additionalProperties': false, 'properties': {"
                "  'compare': {'description': 'One variant for each', 'type': ['array', 'object'],"
                "   'items': {'$ref': '#/definitions/%s'},"
                "   'additionalProperties': {'$ref': '#/definitions/%s'}},"
                "  'tune': {'description': 'Chosen inside each training part', 'type': 'array',"
                "   'items': {'$ref': '#/definitions/%s'}}}}",
                definition, definition, definition);
}

/* Takes @plain. Returns a reference to a new definition of it that also allows alternatives, which
 * may nest. */
static JsonObject *
varied (JsonObject *plain, JsonObject *definitions)
{
  g_autofree char *name = g_strdup_printf ("value%u", json_object_get_size (definitions));

  with_member (definitions, name, ANY_OF (plain, alternatives_of (name)));
  return parse ("{'$ref': '#/definitions/%s'}", name);
}

/* Without @definitions, a value can have no alternatives. */
static JsonObject *
param_schema (const MtParam *param, JsonObject *definitions)
{
  JsonObject *value = item_schema (param);
  g_autofree char *allowed = mt_param_allowed (param);
  g_autofree char *description =
      g_strdup_printf ("%s. Takes %s. Default: %s.", param->help ? param->help : param->name,
                       allowed, param->fallback ? param->fallback : "not set");

  if (param->list) {
    JsonObject *item =
        definitions ? varied (item_schema (param), definitions) : item_schema (param);

    value = ANY_OF (value, with_member (parse ("{'type': 'array'}"), "items", item));
  }
  return described (
      ANY_OF (definitions ? varied (value, definitions) : value, parse ("{'type': 'null'}")),
      description);
}

static JsonObject *
new_settings (void)
{
  return parse ("{'type': ['object', 'null'], 'additionalProperties': false, 'properties': {}}");
}

static JsonObject *
add_table (JsonObject *settings, const MtParam *table, JsonObject *definitions)
{
  JsonObject *properties = json_object_get_object_member (settings, "properties");

  for (const MtParam *param = table; param && param->name; param++)
    if (!json_object_has_member (properties, param->name))
      with_member (properties, param->name, param_schema (param, definitions));
  return settings;
}

/* A node of @kind: its name, or its name with settings. */
static JsonObject *
kind_schema (MtKind kind, JsonObject *definitions)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (16, NULL, TRUE);
  JsonObject *nodes = json_object_new ();

  for (const MtNodeClass *const *class = mt_registry_nodes (); *class; class ++)
    for (size_t i = 0; mt_class_form (*class, i); i++) {
      const MtNodeClass *form = mt_class_form (*class, i);

      if (form->kind != kind || json_object_has_member (nodes, form->name))
        continue;
      g_ptr_array_add (names, (char *) form->name);
      with_member (
          nodes, form->name,
          described (add_table (new_settings (), form->params, definitions), form->summary));
    }
  return ANY_OF (one_of_words ((const char *const *) names->pdata),
                 with_member (parse ("{'type': 'object', 'minProperties': 1, 'maxProperties': 1,"
                                     " 'additionalProperties': false}"),
                              "properties", nodes));
}

static JsonObject *
make_definitions (void)
{
  JsonObject *step = ANY_OF (
      parse ("{'const': 'none', 'description': 'Skips the step'}"),
      parse ("{'type': 'array', 'items': {'$ref': '#/definitions/step'}}"),
      alternatives_of ("step"),
      parse ("{'type': 'object', 'required': ['concat'], 'additionalProperties': false,"
             " 'properties': {'concat': {'description': 'Branches whose vectors are joined',"
             "  'type': 'array', 'minItems': 1, 'items': {'$ref': '#/definitions/step'}}}}"));
  JsonObject *definitions = with_member (json_object_new (), "step", step);

  for (MtKind kind = MT_EXTRACTOR; kind <= MT_PREPROCESSOR; kind++) {
    with_member (definitions, mt_kind_name (kind), kind_schema (kind, definitions));
    json_array_add_object_element (json_object_get_array_member (step, "anyOf"),
                                   parse ("{'$ref': '#/definitions/%s'}", mt_kind_name (kind)));
  }
  return definitions;
}

char *
mt_schema_text (void)
{
  JsonObject *schema =
      parse ("{'$schema': 'http://json-schema.org/draft-07/schema#', 'title': 'microtome pipeline',"
             " 'type': 'object', 'required': ['pipeline'], 'additionalProperties': false,"
             " 'properties': {'pipeline': {'$ref': '#/definitions/step'}}}");
  JsonObject *sections = json_object_get_object_member (schema, "properties");
  g_autoptr (JsonNode) root = json_node_new (JSON_NODE_OBJECT);

  with_member (sections, "data", add_table (new_settings (), mt_data_params, NULL));
  with_member (sections, "evaluate", add_table (new_settings (), mt_evaluate_params, NULL));
  json_node_take_object (root, with_member (schema, "definitions", make_definitions ()));

  /* json-glib 1.6 spells 1e+30 as 1e+30.0, which is no JSON. */
  g_autoptr (GRegex) misspelt = g_regex_new ("(e[+-]\\d+)\\.0(?=,?$)", G_REGEX_MULTILINE, 0, NULL);
  g_autofree char *text = json_to_string (root, TRUE);

  return g_regex_replace (misspelt, text, -1, 0, "\\1", 0, NULL);
}
