#include "model/model.h"
#include "base/json.h"
#include "build-config.h"
#include "data/source.h"
#include "model/safetensors.h"
#include "plan/flow.h"
#include "plan/route.h"
#include "plugin/registry.h"
#include "spec/variants.h"
#include <string.h>

enum { MOST_CHANNELS = 1024, MOST_VALUES = 1000000 };

static const char *const flow_names[] = {
  [MT_IMAGES] = "images", [MT_DESCRIPTORS] = "descriptors", [MT_VECTORS] = "table"
};

static void
clear_fit (void *fit)
{
  mt_state_unref (((MtFitted *) fit)->state);
}

MtModel *
mt_model_new (void)
{
  MtModel *model = g_new0 (MtModel, 1);

  model->fits = g_array_new (FALSE, FALSE, sizeof (MtFitted));
  g_array_set_clear_func (model->fits, clear_fit);
  return model;
}

void
mt_model_free (MtModel *model)
{
  if (!model)
    return;
  g_free (model->variant);
  g_free (model->pipeline);
  g_strfreev (model->classes);
  g_strfreev (model->form.names);
  g_free (model->mask_guess);
  g_array_unref (model->fits);
  mt_spec_free (model->spec);
  g_free (model);
}

/* The format's metadata holds only texts, so these two are JSON within JSON. They take the value.
 */
static void
set_node (JsonObject *metadata, const char *key, JsonNode *value)
{
  g_autofree char *text = json_to_string (value, FALSE);

  json_object_set_string_member (metadata, key, text);
  json_node_unref (value);
}

static void
set_array (JsonObject *metadata, const char *key, JsonArray *array)
{
  set_node (metadata, key, json_node_init_array (json_node_alloc (), array));
  json_array_unref (array);
}

static JsonNode *
describe_input (const MtModel *model)
{
  g_autoptr (JsonObject) input = json_object_new ();

  json_object_set_string_member (input, "kind", flow_names[model->form.flow]);
  json_object_set_int_member (input, "size", (gint64) model->form.cols);
  json_object_set_int_member (input, "colour", model->form.colour != 0);
  json_object_set_int_member (input, "masked", model->form.masked != 0);
  json_object_set_string_member (input, "mask", model->mask_guess);
  json_object_set_int_member (input, "side", (gint64) model->side);
  json_object_set_int_member (input, "samples", (gint64) model->samples);
  return json_node_init_object (json_node_alloc (), input);
}

/* Under a name with @prefix in the place of its first @skip letters. */
static void
lend_array (MtState *to, const MtState *from, size_t index, size_t skip, const char *prefix)
{
  g_autoptr (GBytes) owner = g_bytes_new_with_free_func ("", 1, (GDestroyNotify) mt_state_unref,
                                                         mt_state_ref ((MtState *) from));
  MtArray array = *mt_state_at (from, index);
  g_autofree char *name = g_strconcat (prefix, array.name + skip, NULL);

  array.name = name;
  mt_state_borrow (to, &array, owner);
}

GBytes *
mt_model_pack (const MtModel *model)
{
  g_autoptr (JsonObject) metadata = json_object_new ();
  g_autoptr (MtState) arrays = mt_state_new ();
  g_autofree char *format = g_strdup_printf ("%d", MT_MODEL_FORMAT);
  JsonArray *nodes = json_array_new ();

  for (guint i = 0; i < model->fits->len; i++) {
    const MtFitted *fit = &g_array_index (model->fits, MtFitted, i);
    g_autofree char *prefix = g_strdup_printf ("%u.%s.", i, fit->class->name);
    JsonObject *node = json_object_new ();

    json_object_set_string_member (node, "name", fit->class->name);
    json_object_set_int_member (node, "version", fit->class->version);
    json_array_add_object_element (nodes, node);
    for (size_t j = 0; j < mt_state_length (fit->state); j++)
      lend_array (arrays, fit->state, j, 0, prefix);
  }
  json_object_set_string_member (metadata, "format", PACKAGE_NAME);
  json_object_set_string_member (metadata, "format_version", format);
  json_object_set_string_member (metadata, "written_by", PACKAGE_STRING);
  json_object_set_string_member (metadata, "variant", model->variant);
  json_object_set_string_member (metadata, "pipeline", model->pipeline);
  set_array (metadata, "classes", mt_json_array_of_texts ((const char *const *) model->classes));
  set_array (metadata, "columns", mt_json_array_of_texts ((const char *const *) model->form.names));
  set_array (metadata, "nodes", nodes);
  set_node (metadata, "input", describe_input (model));
  return mt_safetensors_pack (metadata, arrays);
}

static gboolean
damaged (const char *what, GError **error)
{
  return mt_refuse (error, "it is damaged: its %s cannot be read; copy it or train it again", what);
}

static JsonNode *
nested (const MtSafetensors *tensors, const char *key)
{
  const char *text = mt_safetensors_text (tensors, key);

  return mt_json_parse (text, text ? strlen (text) : 0);
}

static gboolean
check_format (const MtSafetensors *tensors, GError **error)
{
  const char *version = mt_safetensors_text (tensors, "format_version");
  guint64 number = 0;

  if (g_strcmp0 (mt_safetensors_text (tensors, "format"), PACKAGE_NAME) != 0)
    return mt_refuse (error, "it is not a model of microtome's; `microtome train` writes one");
  if (!version || !g_ascii_string_to_unsigned (version, 10, 1, G_MAXUINT, &number, NULL))
    return damaged ("format version", error);
  return number <= MT_MODEL_FORMAT ||
         mt_refuse (error,
                    "it has model format version %s, and " PACKAGE_STRING
                    " reads up to version %d; install a later release",
                    version, MT_MODEL_FORMAT);
}

static gboolean
form_is_sound (const MtForm *form)
{
  if (!form->cols || (form->names && g_strv_length (form->names) != form->cols) ||
      (form->colour && (form->flow != MT_IMAGES || form->cols != 3)))
    return FALSE;
  if (form->flow == MT_IMAGES)
    return form->cols <= MOST_CHANNELS && (form->names || form->cols == 1);
  return form->flow == MT_VECTORS
             ? form->names != NULL
             : form->flow == MT_DESCRIPTORS && !form->names && form->cols <= MOST_VALUES;
}

static gboolean
read_input (MtModel *model, const MtSafetensors *tensors, GError **error)
{
  g_autoptr (JsonNode) input = nested (tensors, "input");
  g_autoptr (JsonNode) columns = nested (tensors, "columns");
  g_autoptr (JsonNode) classes = nested (tensors, "classes");
  const char *kind = mt_json_text (mt_json_member (input, "kind"));
  MtForm *form = &model->form;

  while (form->flow < G_N_ELEMENTS (flow_names) && g_strcmp0 (kind, flow_names[form->flow]) != 0)
    form->flow++;
  mt_json_size (mt_json_member (input, "size"), &form->cols);
  mt_json_size (mt_json_member (input, "side"), &model->side);
  mt_json_size (mt_json_member (input, "samples"), &model->samples);
  form->colour = mt_json_number (mt_json_member (input, "colour")) == 1;
  form->masked = mt_json_number (mt_json_member (input, "masked")) == 1;
  form->names = mt_json_texts (columns);
  model->mask_guess = g_strdup (mt_json_text (mt_json_member (input, "mask")));
  model->classes = mt_json_texts (classes);
  model->variant = g_strdup (mt_safetensors_text (tensors, "variant"));
  model->pipeline = g_strdup (mt_safetensors_text (tensors, "pipeline"));
  return (form_is_sound (form) && model->classes && model->classes[1] && model->variant &&
          (!model->mask_guess || strstr (model->mask_guess, MT_STEM)) && model->pipeline) ||
         damaged ("description", error);
}

static const MtNodeClass *
find_class (JsonNode *node, GError **error)
{
  const char *name = mt_json_text (mt_json_member (node, "name"));
  const MtNodeClass *class = name ? mt_registry_find (name, NULL) : NULL;
  size_t version;

  if (!name || !mt_json_size (mt_json_member (node, "version"), &version))
    damaged ("list of nodes", error);
  else if (!class)
    mt_refuse (error,
               "it needs the node '%.100s', which no plugin here has; install that plugin, "
               "or add its folder to MICROTOME_PLUGIN_PATH",
               name);
  else if (version > class->version ||
           version < (class->oldest_version ? class->oldest_version : class->version))
    mt_refuse (error,
               "it needs version %zu of the node %s, and the plugin here has version %u; "
               "install that version, or train the model again",
               version, name, class->version);
  else
    return class;
  return NULL;
}

static gboolean
read_fits (MtModel *model, const MtSafetensors *tensors, const MtState *arrays, GError **error)
{
  g_autoptr (JsonNode) nodes = nested (tensors, "nodes");

  for (guint i = 0; i < mt_json_length (nodes); i++) {
    const MtNodeClass *class = find_class (mt_json_item (nodes, i), error);

    if (!class)
      return FALSE;
    g_array_append_vals (model->fits, &(MtFitted){ class, mt_state_new () }, 1);
  }
  for (size_t j = 0; j < mt_state_length (arrays); j++) {
    const char *name = mt_state_at (arrays, j)->name;
    guint64 place = g_ascii_strtoull (name, NULL, 10);
    const MtFitted *fit =
        place < model->fits->len ? &g_array_index (model->fits, MtFitted, place) : NULL;
    g_autofree char *prefix =
        fit ? g_strdup_printf ("%u.%s.", (guint) place, fit->class->name) : NULL;

    if (!prefix || !g_str_has_prefix (name, prefix))
      return damaged ("list of arrays", error);
    lend_array (fit->state, arrays, j, strlen (prefix), "");
  }
  return TRUE;
}

/* New files may hold the model's stains in another order, as data.channels then says. */
static gboolean
match_channels (MtModel *model, GError **error)
{
  MtDataSpec *data = &model->spec->data;
  const char *const *own = (const char *const *) model->form.names;
  size_t used = 0, known = 0;

  if (model->form.flow != MT_IMAGES || !own || model->form.colour)
    return TRUE;
  for (size_t c = 0; c < data->channels.count; c++) {
    used += !g_str_equal (data->channels.texts[c], MT_UNUSED);
    known += g_strv_contains (own, data->channels.texts[c]);
  }
  if (known == used && used == model->form.cols)
    data->channel_order = own;
  if (data->channel_order || !used || g_str_equal (*own, "channel1"))
    return TRUE;

  g_autofree char *names = g_strjoinv (", ", model->form.names);

  return mt_refuse (error,
                    "data.channels must name the model's channels (%s) in the files' order, "
                    "with " MT_UNUSED " for any other",
                    names);
}

static gboolean
read_pipeline (MtModel *model, const char *path, const char *const *overrides, GError **error)
{
  model->spec =
      mt_spec_read (mt_yaml_parse (model->pipeline, path, error), path, NULL, overrides, error);
  if (!model->spec)
    return FALSE;

  const MtVariant *variant = model->spec->variants->pdata[0];

  if (model->spec->variants->len > 1 || mt_variant_decides (variant))
    return mt_refuse (error, "%s: it is damaged: its pipeline still has choices to make", path);
  return mt_flow_check (variant, TRUE, error) && mt_flow_takes (variant, &model->form, error) &&
         match_channels (model, error);
}

MtModel *
mt_model_unpack (GBytes *file, const char *path, const char *const *overrides, GError **error)
{
  g_auto (MtSafetensors) tensors = { 0 };
  g_autoptr (MtModel) model = mt_model_new ();
  g_autoptr (MtState) arrays =
      mt_safetensors_open (&tensors, file, error) && check_format (&tensors, error)
          ? mt_safetensors_arrays (&tensors, error)
          : NULL;

  if (!arrays || !read_input (model, &tensors, error) ||
      !read_fits (model, &tensors, arrays, error)) {
    g_prefix_error (error, "%s: ", path);
    return NULL;
  }
  return read_pipeline (model, path, overrides, error) ? g_steal_pointer (&model) : NULL;
}

gboolean
mt_model_runs_nothing (const MtModel *model, GError **error)
{
  g_autoptr (GPtrArray) steps =
      mt_steps_flatten (((MtVariant *) model->spec->variants->pdata[0])->steps);

  for (guint i = 0; i < steps->len; i++) {
    const MtStep *step = steps->pdata[i];
    g_autofree char *settings = mt_yaml_text (step->values);

    if (step->class->traits & MT_RUNS_COMMANDS)
      return mt_refuse (
          error,
          "%s has a step that runs a program, %s: %.2000s; if you trust it, add --allow-commands",
          model->spec->path, step->class->name, settings);
  }
  return TRUE;
}

MtModel *
mt_model_load (const char *path, const char *const *overrides, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, &cause);

  if (!file) {
    mt_refuse (error, "%s",
               g_file_test (path, G_FILE_TEST_IS_DIR)
                   ? "the first argument is a folder; give the model before the inputs"
                   : cause->message);
    return NULL;
  }

  g_autoptr (GBytes) bytes = g_mapped_file_get_bytes (file);

  return mt_model_unpack (bytes, path, overrides, error);
}
