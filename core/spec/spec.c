#include "spec/spec.h"
#include "base/text.h"
#include "plugin/params.h"
#include "spec/override.h"
#include "spec/variants.h"
#include <math.h>

const MtParam mt_data_params[] = {
  { MT_TEXT (MtDataSpec, path),
    .help = "A folder of classes, a manifest or a feature table, relative to this file" },
  { MT_TEXT (MtDataSpec, label), .help = "The column of labels" },
  { MT_TEXT (MtDataSpec, group), .help = "What keeps a patient's samples together: a column, or in "
                                         "a folder a regular expression on the path" },
  { MT_TEXT (MtDataSpec, image), .help = "The column of image paths" },
  { MT_TEXT (MtDataSpec, mask),
    .help = "A mask's file name, such as {stem}_Mask.png; a column; or none" },
  { MT_TEXT (MtDataSpec, id), .help = "The column of identifiers" },
  { MT_TEXTS (MtDataSpec, ignore), .help = "Columns that are not features; * and ? are wildcards" },
  { MT_TEXTS (MtDataSpec, features),
    .help = "Columns that are features although they look like identifiers" },
  { MT_INT (MtDataSpec, page), .min = 1, .max = 1000000,
    .help = "The page of multi-page TIFF files" },
  { MT_BOOL (MtDataSpec, skip_unusable), "false",
    .help = "Go on without images that are too small or have an empty mask" },
  { MT_TEXT (MtDataSpec, labels), .help = "A CSV file whose labels are joined on by group or id" },
  { MT_TEXT (MtDataSpec, batch),
    .help = "The scanner, site or run of each sample, given as group is" },
  { MT_TEXTS (MtDataSpec, channels),
    .help = "Names that mark the channels as separate stains; none leaves one out" },
  { MT_TEXT (MtDataSpec, descriptors),
    .help = "The column of paths to .npy or HDF5 files of descriptors" },
  { MT_TEXT (MtDataSpec, dataset), .help = "The array to read from each HDF5 file" },
  { MT_BOOL (MtDataSpec, objects), "false", .help = "Make each object of a mask a sample" },
  { MT_INT (MtDataSpec, margin), "16", .min = 0, .max = 1024, .help = "Pixels around each object" },
  { MT_INT (MtDataSpec, mask_label), .min = 1, .max = 16777216,
    .help = "The one value of a mask that is inside" },
  { MT_REAL (MtDataSpec, resolution), G_STRINGIFY (MT_USUAL_RESOLUTION), .min = 0.05, .max = 1000,
    .words = "full", .help = "Micrometres a pixel at which slides are read" },
  { MT_CHOICE (MtDataSpec, tissue), "auto", .words = "auto find all",
    .help = "Whether to find the tissue on a slide, or to use all of it" },
  { MT_INT (MtDataSpec, tile), "auto", .min = 64, .max = 16384, .words = "auto",
    .help = "The side of the tiles in which large images are read" },
  { 0 },
};

const MtParam mt_evaluate_params[] = {
  { MT_INT (MtEvaluateSpec, folds), "5", .min = 2, .max = 100000, .words = "groups",
    .help = "Stratified folds; groups leaves one group out" },
  { MT_REALS (MtEvaluateSpec, split), .min = 0, .max = 1e9,
    .help = "Training, validation and test shares, in place of folds" },
  { MT_TEXT (MtEvaluateSpec, test), .help = "An outside test set, in place of folds" },
  { MT_REAL (MtEvaluateSpec, validation), "auto", .min = 0.001, .max = 1000, .words = "auto",
    .help = "What tuning and selection score on: a share of each training part, or a number of "
            "inner folds" },
  { MT_INT (MtEvaluateSpec, repeats), "1", .min = 1, .max = 1000,
    .help = "Draws of the folds or shares" },
  { MT_INT (MtEvaluateSpec, seed), "0", .min = 0, .max = G_MAXINT,
    .help = "Of the splits and of every fit" },
  { MT_CHOICE (MtEvaluateSpec, groups), "honour", .words = "honour ignore",
    .help = "ignore splits by sample although groups are known" },
  { MT_CHOICE (MtEvaluateSpec, metric), "mean_class_accuracy",
    .words = "mean_class_accuracy accuracy auc",
    .help = "What tuning, selection and ranking maximise" },
  { MT_CHOICE (MtEvaluateSpec, unit), "sample", .words = "sample group",
    .help = "group scores patients, by their samples' mean probabilities" },
  { MT_TEXT (MtEvaluateSpec, baseline), .help = "The variant that the paired tests compare with" },
  { 0 },
};

static gboolean
check_sections (const MtYaml *root, GError **error)
{
  static const char *const sections[] = { "data", "pipeline", "evaluate", NULL };

  for (guint i = 0; root->keys && i < mt_yaml_length (root); i++) {
    const MtYaml *key = mt_yaml_key (root, i);

    if (!g_strv_contains (sections, key->text)) {
      g_autofree char *hint = mt_suggest (key->text, sections);

      return mt_yaml_refuse (key, error, "there is no section '%s'; %s", key->text, hint);
    }
  }

  const MtYaml *pipeline = mt_yaml_get (root, "pipeline");
  if (mt_yaml_is_empty (pipeline))
    return mt_yaml_refuse (pipeline ? pipeline : root, error,
                           "a pipeline file needs steps, as in pipeline: [intensity, svm]");
  return TRUE;
}

static void
set_path (MtYaml *root, const char *section_name, const char *key, const MtYaml *path)
{
  const MtYaml *section = mt_yaml_get (root, section_name);
  if (!mt_yaml_is_empty (section) && section->type != MT_YAML_MAP)
    return;

  g_autofree char *absolute = mt_params_path (path);
  MtYaml *copy =
      mt_yaml_length (section) ? mt_yaml_copy (section) : mt_yaml_new (MT_YAML_MAP, NULL, root);
  mt_yaml_set (copy, key, mt_yaml_new (MT_YAML_SCALAR, absolute, copy));
  mt_yaml_set (root, section_name, copy);
}

static void
make_absolute (MtSpec *spec, const char *section, const char *key)
{
  const MtYaml *value = mt_yaml_get (mt_yaml_get (spec->root, section), key);

  if (!mt_yaml_is_empty (value) && value->text)
    set_path (spec->root, section, key, value);
}

static gboolean
check_protocol (MtSpec *spec, const MtYaml *section, GError **error)
{
  const MtEvaluateSpec *evaluate = &spec->evaluate;
  const MtList *split = &evaluate->split;
  int protocols = !mt_yaml_is_empty (mt_yaml_get (section, "folds")) + (split->count > 0) +
                  (evaluate->test != NULL);

  if (protocols > 1)
    return mt_yaml_refuse (section, error, "evaluate takes one of folds, split and test");
  if (split->count || evaluate->test)
    mt_yaml_remove (spec->evaluate_values, "folds");
  if (split->count && (split->count < 2 || split->count > 3 || split->reals[0] == 0 ||
                       split->reals[split->count - 1] == 0))
    return mt_yaml_refuse (mt_yaml_get (section, "split"), error,
                           "evaluate.split takes the shares [training, validation, test] or "
                           "[training, test]; only validation may be 0");
  if (evaluate->validation >= 1 &&
      (evaluate->validation < 2 || evaluate->validation != floor (evaluate->validation)))
    return mt_yaml_refuse (mt_yaml_get (section, "validation"), error,
                           "evaluate.validation takes a share below 1, or a whole number of "
                           "inner folds from 2");
  return TRUE;
}

const MtVariant *
mt_spec_find_variant (const MtSpec *spec, const char *name, GError **error)
{
  g_autofree const char **names = g_new0 (const char *, spec->variants->len + 1);

  for (guint i = 0; i < spec->variants->len; i++) {
    const MtVariant *variant = g_ptr_array_index (spec->variants, i);

    if (g_str_equal (variant->name, name))
      return variant;
    names[i] = variant->name;
  }

  g_autofree char *hint = mt_suggest (name, names);
  mt_refuse (error, "there is no variant '%s'; %.2000s", name, hint);
  return NULL;
}

gboolean
mt_spec_keep_variant (MtSpec *spec, const char *name, GError **error)
{
  const MtVariant *chosen = mt_spec_find_variant (spec, name, error);

  for (guint i = spec->variants->len; chosen && i-- > 0;)
    if (spec->variants->pdata[i] != chosen)
      g_ptr_array_remove_index (spec->variants, i);
  return chosen != NULL;
}

static gboolean
check_data (const MtSpec *spec, GError **error)
{
  const MtYaml *section = mt_yaml_get (spec->root, "data");
  const MtList *channels = &spec->data.channels;
  size_t used = 0;

  if (spec->data.objects && spec->data.mask_label)
    return mt_yaml_refuse (section, error, "data takes one of objects and mask_label");
  for (size_t i = 0; i < channels->count; i++) {
    if (g_str_equal (channels->texts[i], MT_UNUSED))
      continue;
    used++;
    if (g_strv_contains (channels->texts + i + 1, channels->texts[i]))
      return mt_yaml_refuse (mt_yaml_get (section, "channels"), error,
                             "data.channels has '%s' twice; give each its own name",
                             channels->texts[i]);
  }
  return used || !channels->count ||
         mt_yaml_refuse (mt_yaml_get (section, "channels"), error,
                         "data.channels leaves no channel; name at least one");
}

static gboolean
read_sections (MtSpec *spec, GError **error)
{
  const MtYaml *evaluate = mt_yaml_get (spec->root, "evaluate");
  g_autoptr (GError) cause = NULL;

  spec->data_values = mt_params_read (mt_data_params, "data", mt_yaml_get (spec->root, "data"),
                                      &spec->data, spec->memory, error);
  if (!spec->data_values || !check_data (spec, error))
    return FALSE;
  spec->evaluate_values = mt_params_read (mt_evaluate_params, "evaluate", evaluate, &spec->evaluate,
                                          spec->memory, error);
  if (!spec->evaluate_values || !check_protocol (spec, evaluate, error))
    return FALSE;
  spec->variants = mt_variants_read (mt_yaml_get (spec->root, "pipeline"), error);
  if (!spec->variants)
    return FALSE;
  if (spec->evaluate.baseline && !mt_spec_find_variant (spec, spec->evaluate.baseline, &cause))
    return mt_yaml_refuse (mt_yaml_get (evaluate, "baseline"), error, "%s", cause->message);
  return TRUE;
}

MtSpec *
mt_spec_load (const char *path, const char *data_path, const char *const *overrides, GError **error)
{
  return mt_spec_read (mt_yaml_load (path, error), path, data_path, overrides, error);
}

MtSpec *
mt_spec_read (MtYaml *root, const char *path, const char *data_path, const char *const *overrides,
              GError **error)
{
  g_autoptr (MtSpec) spec = g_new0 (MtSpec, 1);

  spec->path = g_strdup (path);
  spec->memory = mt_params_memory ();
  spec->root = root;
  if (!spec->root || !check_sections (spec->root, error))
    return NULL;
  for (size_t i = 0; overrides && overrides[i]; i++)
    if (!mt_override (spec->root, overrides[i], error))
      return NULL;
  if (data_path)
    set_path (spec->root, "data", "path", &(MtYaml){ .source = "", .text = (char *) data_path });
  make_absolute (spec, "data", "path");
  make_absolute (spec, "data", "labels");
  make_absolute (spec, "evaluate", "test");
  return read_sections (spec, error) ? g_steal_pointer (&spec) : NULL;
}

void
mt_spec_free (MtSpec *spec)
{
  if (!spec)
    return;
  g_clear_pointer (&spec->variants, g_ptr_array_unref);
  g_ptr_array_unref (spec->memory);
  mt_yaml_unref (spec->root);
  mt_yaml_unref (spec->data_values);
  mt_yaml_unref (spec->evaluate_values);
  g_free (spec->path);
  g_free (spec);
}
