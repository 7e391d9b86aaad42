#include "check/examine.h"
#include "base/text.h"
#include "check/trials.h"
#include "plugin/node.h"
#include "plugin/params.h"
#include "plugin/registry.h"
#include "plugin/selector.h"
#include "spec/override.h"
#include <math.h>
#include <stdio.h>
#include <unistd.h>

/* A range may end where no one could wait, so there a node only has to last this long. */
enum { END_CPU_SECONDS = 1 };

#define USUAL_SIZE .rows = 60, .classes = 3, .cols = 12, .width = 72, .height = 64

static const MtRecipe ordinary = { USUAL_SIZE, .channels = 3 };

static const struct {
  const char *name;
  gboolean images_only;
  MtRecipe recipe;
} awkward[] = {
  { "tiny input",
    FALSE,
    { .rows = 3, .classes = 2, .cols = 1, .width = 1, .height = 1, .channels = 3 } },
  { "small input",
    FALSE,
    { .rows = 7, .classes = 2, .cols = 9, .width = 9, .height = 7, .channels = 3 } },
  { "constant input", FALSE, { USUAL_SIZE, .channels = 3, .constant = TRUE, .level = 1 } },
  { "input of zeros", FALSE, { USUAL_SIZE, .channels = 3, .constant = TRUE } },
  { "16 bits and a mask",
    TRUE,
    { USUAL_SIZE, .channels = 1, .type = MT_PIXEL_U16, .masked = TRUE } },
  { "float pixels", TRUE, { USUAL_SIZE, .channels = 3, .type = MT_PIXEL_FLOAT } },
};

typedef struct {
  unsigned timeout;
  guint findings;
} Tally;

typedef enum { MUST_PASS, MAY_REFUSE, MAY_REFUSE_OR_LAST } Demand;

static void
print_line (const char *verdict, const char *trial, const char *detail)
{
  printf ("  %-8s %s%s%s\n", verdict, trial, detail ? ": " : "", detail ? detail : "");
}

/* Whether it is no finding. */
static gboolean
run_trial (Tally *tally, const char *name, MtIsolated trial, const void *data, Demand demand)
{
  MtLimits limits = { tally->timeout, demand == MAY_REFUSE_OR_LAST ? END_CPU_SECONDS : 0 };
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) result = mt_isolate (trial, data, limits, &error);
  gboolean refused = g_error_matches (error, MT_ERROR, MT_ERROR_INPUT);
  gboolean slow = g_error_matches (error, MT_ISOLATE_ERROR, MT_ISOLATE_TOO_SLOW);

  if (result || (refused && demand != MUST_PASS)) {
    print_line (result ? "ok" : "refused", name, result ? NULL : error->message);
    return TRUE;
  }
  if (slow && demand == MAY_REFUSE_OR_LAST) {
    print_line ("stopped", name, "no fault before its time ran out");
    return TRUE;
  }

  g_autofree char *detail =
      g_strconcat (error->message,
                   refused ? " (--set NODE.PARAMETER=VALUE tries other values)"
                   : slow  ? "; see --timeout"
                           : "",
                   NULL);

  print_line ("FAILED", name, detail);
  tally->findings++;
  return FALSE;
}

static MtYaml *
with_value (const MtYaml *settings, const char *name, const char *text)
{
  MtYaml *copy = mt_yaml_copy (settings);

  mt_yaml_set (copy, name, mt_yaml_new (MT_YAML_SCALAR, text, settings));
  return copy;
}

static GStrv
ends_of (const MtParam *param)
{
  g_autoptr (GStrvBuilder) ends = g_strv_builder_new ();
  g_auto (GStrv) words = mt_param_words (param);
  g_autofree char *min = mt_real_text (param->min), *max = mt_real_text (param->max);

  if (param->type == MT_PARAM_INT || param->type == MT_PARAM_REAL)
    g_strv_builder_add_many (ends, min, max, NULL);
  if (param->type == MT_PARAM_BOOL)
    g_strv_builder_add_many (ends, "false", "true", NULL);
  g_strv_builder_addv (ends, (const char **) words);
  return g_strv_builder_end (ends);
}

/* A node's forms are other nodes, and a selector's keep and step are the host's. */
static void
try_ends (Tally *tally, const MtNodeClass *class, const MtConfig *usual, const MtYaml *settings)
{
  for (const MtParam *param = usual->class->params; param && param->name; param++) {
    g_auto (GStrv) ends = ends_of (param);

    if ((class->forms && param == usual->class->params) || mt_selector_adds (usual->class, param))
      continue;
    for (char **end = ends; *end; end++) {
      g_autoptr (MtYaml) changed = with_value (settings, param->name, *end);
      g_autoptr (MtConfig) config = mt_config_new (class, changed, NULL);
      g_autofree char *name = g_strconcat (param->name, "=", *end, NULL);

      if (config && !mt_digest_equal (&config->digest, &usual->digest))
        run_trial (tally, name, mt_try_once, &(MtSubject){ config, &ordinary }, MAY_REFUSE_OR_LAST);
    }
  }
}

static void
try_config (Tally *tally, const MtNodeClass *class, const MtConfig *config, const MtYaml *settings)
{
  const MtSubject subject = { config, &ordinary };
  MtKind kind = config->class->kind;

  /* Each of these faults would show again in the trials after it, under a wrong name. */
  if (!run_trial (tally, "shapes and values", mt_try_once, &subject, MUST_PASS))
    return;
  if (run_trial (tally, "the same twice", mt_try_twice, &subject, MUST_PASS)) {
    run_trial (tally, "threads", mt_try_threads, &subject, MUST_PASS);
    run_trial (tally, "batches", mt_try_batches, &subject, MUST_PASS);
    run_trial (tally, "save and load", mt_try_storage, &subject, MUST_PASS);
  }
  if (kind == MT_ENCODER && config->class->merge)
    run_trial (tally, "merge", mt_try_merge, &subject, MUST_PASS);
  for (size_t i = 0; i < G_N_ELEMENTS (awkward); i++)
    if (!awkward[i].images_only || kind == MT_EXTRACTOR || kind == MT_PREPROCESSOR)
      run_trial (tally, awkward[i].name, mt_try_once, &(MtSubject){ config, &awkward[i].recipe },
                 MAY_REFUSE);
  try_ends (tally, class, config, settings);
}

static gboolean
ask_check (const void *config, GByteArray *result, GError **error)
{
  size_t cols = 0;

  return mt_node_check (config, &(MtShape){ 0 }, 0, &cols, error);
}

/* Whether it refuses these parameters whatever the data. */
static gboolean
wants_settings (const Tally *tally, const MtConfig *config, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (GBytes) result = mt_isolate (ask_check, config, (MtLimits){ tally->timeout }, &cause);

  if (result || !g_error_matches (cause, MT_ERROR, MT_ERROR_INPUT))
    return FALSE;
  g_propagate_error (error, g_steal_pointer (&cause));
  return TRUE;
}

/* For a node that wants settings: the first number without a default, inside its range. */
static MtYaml *
with_a_guess (const MtNodeClass *class, const MtYaml *settings)
{
  for (const MtParam *param = class->params; param && param->name; param++)
    if (!param->fallback && (param->type == MT_PARAM_INT || param->type == MT_PARAM_REAL)) {
      double middle =
          param->min > 0 ? sqrt (param->min * param->max) : (param->min + param->max) / 2;
      g_autofree char *text = mt_real_text (param->type == MT_PARAM_INT ? round (middle) : middle);

      return with_value (settings, param->name, text);
    }
  return mt_yaml_ref (settings);
}

static void
try_node (Tally *tally, const MtNodeClass *class, const MtYaml *given)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (MtConfig) first = mt_config_new (class, given, NULL);
  g_autoptr (MtYaml) settings = first && wants_settings (tally, first, NULL)
                                    ? with_a_guess (class, given)
                                    : mt_yaml_ref (given);
  g_autoptr (MtConfig) config = mt_config_new (class, settings, &error);

  printf ("%s (%s)\n", class->name, mt_kind_name (config ? config->class->kind : class->kind));
  if (!config) {
    print_line ("FAILED", "parameters", error->message);
    tally->findings++;
  } else if (wants_settings (tally, config, &error)) {
    print_line ("untried", "give it parameters with --set NODE.PARAMETER=VALUE", error->message);
  } else {
    try_config (tally, class, config, settings);
  }
}

/* A pipeline with a step for each node, which --set can then change. */
static MtYaml *
read_settings (const GPtrArray *nodes, const char *const *overrides, GError **error)
{
  const MtYaml at = { .source = "plugin check" };
  g_autoptr (MtYaml) root = mt_yaml_new (MT_YAML_MAP, NULL, &at);
  MtYaml *steps = mt_yaml_new (MT_YAML_MAP, NULL, &at);

  mt_yaml_set (root, "pipeline", steps);
  for (guint i = 0; i < nodes->len; i++)
    mt_yaml_set (steps, ((const MtNodeClass *) nodes->pdata[i])->name,
                 mt_yaml_new (MT_YAML_MAP, NULL, &at));
  for (size_t i = 0; overrides && overrides[i]; i++)
    if (!mt_override (root, overrides[i], error))
      return NULL;
  return mt_yaml_ref (mt_yaml_get (root, "pipeline"));
}

static gboolean
load_and_try (const void *data, GByteArray *result, GError **error)
{
  const MtExamination *examination = data;
  g_autofree char *path = g_canonicalize_filename (examination->path, NULL);
  const MtOffer *offer = mt_registry_inspect (path);
  g_autoptr (MtYaml) settings = read_settings (offer->nodes, examination->overrides, error);
  Tally tally = { examination->timeout, offer->faults->len };

  alarm (0); /* that limit was for loading, and each trial has its own */
  if (!settings)
    return FALSE;
  for (guint i = 0; i < offer->faults->len; i++)
    print_line ("FAILED", "loading", offer->faults->pdata[i]);
  for (guint i = 0; i < offer->nodes->len; i++)
    try_node (&tally, offer->nodes->pdata[i], mt_yaml_item (settings, i));
  for (guint i = 0; i < offer->readers->len; i++) {
    printf ("%s (reader)\n", ((const MtReaderClass *) offer->readers->pdata[i])->name);
    run_trial (&tally, "files of noise", mt_try_reader, offer->readers->pdata[i], MUST_PASS);
  }
  if (tally.findings)
    return mt_refuse (error, "%s has %u finding%s; see above", examination->path, tally.findings,
                      tally.findings == 1 ? "" : "s");
  return offer->nodes->len || offer->readers->len ||
         mt_refuse (error, "%s offers no node and no reader", examination->path);
}

gboolean
mt_examine (const MtExamination *examination, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (GBytes) result =
      mt_isolate (load_and_try, examination, (MtLimits){ examination->timeout }, &cause);

  if (result)
    printf ("%s has no findings.\n", examination->path);
  else if (cause->domain == MT_ISOLATE_ERROR)
    mt_refuse (error, "%s cannot be loaded: %s", examination->path, cause->message);
  else
    g_propagate_error (error, g_steal_pointer (&cause));
  return result != NULL;
}
