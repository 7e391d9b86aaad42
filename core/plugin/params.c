#include "plugin/params.h"
#include "base/text.h"
#include "plugin/config.h"
#include "plugin/registry.h"
#include <math.h>
#include <string.h>

typedef struct {
  void *memory;
  GDestroyNotify free;
} Owned;

static void
free_owned (void *data)
{
  Owned *owned = data;

  owned->free (owned->memory);
  g_free (owned);
}

GPtrArray *
mt_params_memory (void)
{
  return g_ptr_array_new_with_free_func (free_owned);
}

static void *
own (GPtrArray *memory, void *pointer, GDestroyNotify free_function)
{
  g_ptr_array_add (memory, g_memdup2 (&(Owned){ pointer, free_function }, sizeof (Owned)));
  return pointer;
}

const MtParam *
mt_params_find (const MtParam *table, const char *name)
{
  for (const MtParam *param = table; param && param->name; param++)
    if (g_str_equal (param->name, name))
      return param;
  return NULL;
}

size_t
mt_param_size (const MtParam *param)
{
  return param->type == MT_PARAM_REAL   ? sizeof (double)
         : param->type >= MT_PARAM_TEXT ? sizeof (void *)
                                        : sizeof (int);
}

GStrv
mt_param_words (const MtParam *param)
{
  return g_strsplit (param->words ? param->words : "", " ", -1);
}

char *
mt_param_allowed (const MtParam *param)
{
  g_auto (GStrv) words = mt_param_words (param);
  g_autofree char *choices = g_strjoinv (", ", words);
  g_autofree char *min = mt_real_text (param->min);
  g_autofree char *max = mt_real_text (param->max);
  GString *text = g_string_new (param->list ? "a list, each " : "");

  if (param->type == MT_PARAM_INT || param->type == MT_PARAM_REAL)
    g_string_append_printf (text, "a %snumber from %s to %s%s%s",
                            param->type == MT_PARAM_INT ? "whole " : "", min, max,
                            *choices ? ", or " : "", choices);
  else if (param->type == MT_PARAM_CHOICE)
    g_string_append_printf (text, "one of %s", choices);
  else if (param->type == MT_PARAM_NODE)
    g_string_append_printf (text, "a node of kind %s", mt_kind_name (param->kind));
  else if (param->type == MT_PARAM_PATH)
    g_string_append (text, "text or a path");
  else
    g_string_append (text, param->type == MT_PARAM_BOOL ? "true or false" : "text");
  return g_string_free (text, FALSE);
}

char *
mt_params_path (const MtYaml *value)
{
  g_autofree char *file = g_canonicalize_filename (value->source, NULL);
  g_autofree char *folder = value->line ? g_path_get_dirname (file) : NULL;

  return g_str_has_prefix (value->text, "~/")
             ? g_canonicalize_filename (value->text + 2, g_get_home_dir ())
             : g_canonicalize_filename (value->text, folder);
}

/* Each read_ function stores a value and returns its one spelling, or NULL if it is invalid. */

static char *
read_word (const MtParam *param, const char *text, int *index)
{
  g_auto (GStrv) words = mt_param_words (param);

  for (*index = 0; words[*index]; ++*index)
    if (g_ascii_strcasecmp (text, words[*index]) == 0)
      return g_strdup (words[*index]);
  return NULL;
}

static char *
read_number (const MtParam *param, const char *text, void *field)
{
  int index = 0;
  char *spelling = read_word (param, text, &index), *end = NULL;
  double value = spelling ? -1 - index : g_ascii_strtod (text, &end);

  if (!spelling) {
    if (end == text || *end || !(value >= param->min && value <= param->max) ||
        (param->type == MT_PARAM_INT && (value != floor (value) || fabs (value) > G_MAXINT)))
      return NULL;
    spelling = mt_real_text (value);
  }
  if (param->type == MT_PARAM_INT)
    *(int *) field = (int) value;
  else
    *(double *) field = value;
  return spelling;
}

static char *
read_bool (const char *text, gboolean *field)
{
  int index = 0;
  g_autofree char *word =
      read_word (&(MtParam){ .words = "false true no yes off on" }, text, &index);

  *field = index % 2;
  return word ? g_strdup (*field ? "true" : "false") : NULL;
}

static char *
read_path (const MtYaml *value, const char **field, GPtrArray *memory)
{
  char *path = mt_params_path (value);

  if (!g_file_test (path,
                    strchr (value->text, '/') ? G_FILE_TEST_EXISTS : G_FILE_TEST_IS_REGULAR)) {
    g_free (path);
    path = g_strdup (value->text);
  }
  *field = own (memory, path, g_free);
  return g_strdup (path);
}

static char *
read_scalar (const MtParam *param, const MtYaml *value, void *field, GPtrArray *memory)
{
  const char *text = value->text;

  switch (param->type) {
  case MT_PARAM_BOOL:
    return read_bool (text, field);
  case MT_PARAM_CHOICE:
    return read_word (param, text, field);
  case MT_PARAM_TEXT:
    *(const char **) field = own (memory, g_strdup (text), g_free);
    return g_strdup (text);
  case MT_PARAM_PATH:
    return read_path (value, field, memory);
  default:
    return read_number (param, text, field);
  }
}

static MtYaml *
refuse_value (const MtParam *param, const char *owner, const MtYaml *value, GError **error)
{
  g_autofree char *allowed = mt_param_allowed (param);
  g_autofree char *text = value->text ? g_strdup (value->text) : mt_yaml_text (value);
  const char *hint = "";

  if (value->type == MT_YAML_LIST && !param->list && mt_registry_find (owner, NULL))
    hint = "; for several values write {compare: [...]} or {tune: [...]}";
  else if (value->items && param->type == MT_PARAM_TEXT)
    hint = "; put it in quotes";
  mt_yaml_refuse (value, error, "%s.%s cannot be '%.200s'; it takes %s%s", owner, param->name, text,
                  allowed, hint);
  return NULL;
}

static MtYaml *
read_node (const MtParam *param, const char *owner, const MtYaml *value, const MtConfig **field,
           GPtrArray *memory, GError **error)
{
  const MtYaml *settings = NULL;
  const MtNodeClass *class = mt_config_read_step (value, &settings, error);
  MtConfig *config = class ? mt_config_new (class, settings, error) : NULL;
  if (!config)
    return NULL;
  *field = own (memory, config, (GDestroyNotify) mt_config_free);
  if ((int) config->class->kind != param->kind)
    return refuse_value (param, owner, value, error);

  MtYaml *spelled = mt_yaml_new (MT_YAML_MAP, NULL, value);
  mt_yaml_set (spelled, class->name, mt_yaml_ref (config->values));
  return spelled;
}

static MtYaml *
read_one (const MtParam *param, const char *owner, const MtYaml *value, void *field,
          GPtrArray *memory, GError **error)
{
  if (param->type == MT_PARAM_NODE)
    return read_node (param, owner, value, field, memory, error);

  g_autofree char *spelling = value->text ? read_scalar (param, value, field, memory) : NULL;
  if (!spelling)
    return refuse_value (param, owner, value, error);
  MtYaml *spelled = mt_yaml_new (MT_YAML_SCALAR, spelling, value);
  spelled->quoted = TRUE;
  return spelled;
}

static MtYaml *
read_list (const MtParam *param, const char *owner, const MtYaml *value, MtList *list,
           GPtrArray *memory, GError **error)
{
  gboolean lone = value->type != MT_YAML_LIST;
  size_t size = mt_param_size (param);
  g_autoptr (MtYaml) spelled = mt_yaml_new (MT_YAML_LIST, NULL, value);

  list->count = lone ? 1 : mt_yaml_length (value);
  if (!list->count && param->type != MT_PARAM_TEXT && param->type != MT_PARAM_PATH)
    return refuse_value (param, owner, value, error);
  char *fields = own (memory, g_malloc0_n (list->count + 1, size), g_free);
  list->ints = (const int *) fields;
  for (size_t i = 0; i < list->count; i++) {
    const MtYaml *given = lone ? value : mt_yaml_item (value, i);
    MtYaml *item = read_one (param, owner, given, fields + i * size, memory, error);

    if (!item)
      return NULL;
    g_ptr_array_add (spelled->items, item);
  }
  return g_steal_pointer (&spelled);
}

static gboolean
check_keys (const MtParam *table, const char *owner, const MtYaml *settings, GError **error)
{
  if (!mt_yaml_is_empty (settings) && settings->type != MT_YAML_MAP)
    return mt_yaml_refuse (settings, error, "%s takes named values, as in %s: {%s: ...}", owner,
                           owner, table && table->name ? table->name : "name");

  for (guint i = 0; i < mt_yaml_length (settings); i++) {
    const MtYaml *key = mt_yaml_key (settings, i);
    if (mt_params_find (table, key->text))
      continue;

    g_autoptr (GPtrArray) known = g_ptr_array_new ();
    for (const MtParam *param = table; param && param->name; param++)
      g_ptr_array_add (known, (char *) param->name);
    g_ptr_array_add (known, NULL);
    g_autofree char *hint = strpbrk (key->text, ":=")
                                ? g_strdup ("write `name: value`, with a space after the colon")
                                : mt_suggest (key->text, (const char *const *) known->pdata);
    return mt_yaml_refuse (key, error, "%s has no parameter '%s'; %s", owner, key->text, hint);
  }
  return TRUE;
}

MtYaml *
mt_params_read (const MtParam *table, const char *owner, const MtYaml *settings, void *fields,
                GPtrArray *memory, GError **error)
{
  if (!check_keys (table, owner, settings, error))
    return NULL;

  g_autoptr (MtYaml) values = mt_yaml_new (MT_YAML_MAP, NULL, &(MtYaml){ .source = "" });
  for (const MtParam *param = table; param && param->name; param++) {
    const MtYaml *value = mt_yaml_get (settings, param->name);
    g_autoptr (MtYaml) fallback = NULL;
    void *field = (char *) fields + param->offset;

    if (mt_yaml_is_empty (value)) {
      if (!param->fallback)
        continue;
      value = fallback = mt_yaml_parse (param->fallback, "a default", error);
    }
    MtYaml *spelled = !value        ? NULL
                      : param->list ? read_list (param, owner, value, field, memory, error)
                                    : read_one (param, owner, value, field, memory, error);
    if (!spelled)
      return NULL;
    mt_yaml_set (values, param->name, spelled);
  }
  return g_steal_pointer (&values);
}
