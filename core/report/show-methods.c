/* A methods paragraph for the user's paper, from the nodes' own sentences. */
#include "build-config.h"
#include "evaluate/bootstrap.h"
#include "report/page.h"
#include "spec/variants.h"

enum { MOST_VALUES = 8 };

#define NADEAU_BENGIO                                                                              \
  "Nadeau C, Bengio Y (2003). Inference for the generalization error. Machine Learning 52, "       \
  "239-281."
#define HOLM                                                                                       \
  "Holm S (1979). A simple sequentially rejective multiple test procedure. Scandinavian Journal "  \
  "of Statistics 6(2), 65-70."
#define TSAMARDINOS                                                                                \
  "Tsamardinos I, Greasidou E, Borboudakis G (2018). Bootstrapping the out-of-sample predictions " \
  "for efficient and accurate cross-validation. Machine Learning 107, 1895-1922."

typedef struct {
  GString *text;
  GPtrArray *references;
} Methods;

static void
cite (Methods *methods, const char *reference)
{
  g_string_append_printf (methods->text, " [%u]",
                          mt_add_distinct (methods->references, g_strdup (reference)) + 1);
}

static char *
value_words (const MtYaml *value)
{
  const MtYaml *tuned = mt_yaml_get (value, "tune"), *list = tuned ? tuned : value;
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (g_free);

  if (value->type == MT_YAML_SCALAR)
    return g_strdup (value->text);
  /* A node as a value is known by its name. */
  if (list->type == MT_YAML_MAP)
    return g_strdup (mt_yaml_key (list, 0)->text);
  GString *text = g_string_new (tuned ? "tuned among " : NULL);

  for (guint i = 0; i < mt_yaml_length (list); i++)
    g_ptr_array_add (items, value_words (mt_yaml_item (list, i)));
  mt_append_list (text, items, "and", G_MAXSIZE);
  return g_string_free (text, FALSE);
}

/* Fills in {name} with the values that the @uses of one step give it. */
static gboolean
fill_in (const GMatchInfo *match, GString *out, void *data)
{
  const GPtrArray *uses = data;
  g_autofree char *name = g_match_info_fetch (match, 1);
  g_autoptr (GPtrArray) values = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < uses->len; i++) {
    const MtYaml *value = mt_yaml_get (((MtStep *) uses->pdata[i])->values, name);

    if (value)
      mt_add_distinct (values, value_words (value));
  }
  mt_append_list (out, values, "or", MOST_VALUES);
  return FALSE;
}

static int
by_place (const void *a, const void *b)
{
  const MtStep *first = *(MtStep *const *) a, *second = *(MtStep *const *) b;

  if (first->at->line != second->at->line)
    return first->at->line < second->at->line ? -1 : 1;
  if (first->at->column != second->at->column)
    return first->at->column < second->at->column ? -1 : 1;
  return first->implied != second->implied ? second->implied - first->implied
                                           : strcmp (first->class->name, second->class->name);
}

static void
describe_step (Methods *methods, const GPtrArray *uses, GPtrArray *said)
{
  const MtNodeClass *class = ((MtStep *) uses->pdata[0])->class;
  g_autoptr (GRegex) field = g_regex_new ("\\{([\\w-]+)\\}", 0, 0, NULL);
  g_autofree char *plain = g_strdup_printf ("The step %s was applied.", class->name);
  char *sentence = g_regex_replace_eval (field, class->method ? class->method : plain, -1, 0, 0,
                                         fill_in, (void *) uses, NULL);
  guint before = said->len;

  if (!sentence || mt_add_distinct (said, sentence) < before)
    return;
  g_string_append_printf (methods->text, " %.*s",
                          (int) strlen (sentence) - g_str_has_suffix (sentence, "."), sentence);
  if (class->citation)
    cite (methods, class->citation);
  g_string_append_c (methods->text, '.');
}

/* Returns whether anything was chosen on validation samples. */
static gboolean
describe_steps (Methods *methods, const MtAnalysis *analysis)
{
  g_autoptr (GPtrArray) steps = g_ptr_array_new (), uses = g_ptr_array_new ();
  g_autoptr (GPtrArray) said = g_ptr_array_new_with_free_func (g_free);
  gboolean validated = FALSE;

  for (size_t v = 0; v < analysis->results->n_variants; v++) {
    const MtVariantResult *result = &analysis->results->variants[v];

    if (result->error)
      continue;
    g_ptr_array_extend_and_steal (steps, mt_steps_flatten (result->variant->steps));
    validated |= result->outcomes[0].tuned_names || result->outcomes[0].curve.points;
  }
  g_ptr_array_sort (steps, by_place);
  for (guint i = 0; i < steps->len; i++) {
    g_ptr_array_add (uses, steps->pdata[i]);
    validated |= (((MtStep *) steps->pdata[i])->class->traits & MT_VALIDATES) != 0;
    if (i + 1 == steps->len || by_place (&steps->pdata[i], &steps->pdata[i + 1]) != 0) {
      describe_step (methods, uses, said);
      g_ptr_array_set_size (uses, 0);
    }
  }
  return validated;
}

static void
describe_evaluation (Methods *methods, const MtAnalysis *analysis, gboolean validated)
{
  const MtResults *results = analysis->results;
  gboolean known = results->data->n_groups > 0;
  gboolean grouped = known && results->spec->evaluate.groups == MT_GROUPS_HONOUR;

  g_string_append_printf (methods->text, " The %s was estimated by ",
                          mt_metric_words (analysis->metric));
  mt_append_protocol_words (methods->text, results);
  g_string_append_printf (methods->text, " (seed %d)%s. Every step was fitted without test samples",
                          results->spec->evaluate.seed,
                          grouped ? ", with no group on both sides of a split"
                          : known ? ", without regard to groups"
                                  : "");
  g_string_append (methods->text,
                   validated ? ", and settings were chosen on validation samples alone." : ".");
  if (analysis->unit == MT_UNIT_GROUP)
    g_string_append (methods->text, " Each group was scored by its samples' mean probabilities.");
  g_string_append_printf (methods->text, " Intervals are 95%% percentile intervals from %s of %s.",
                          mt_counted (MT_DRAWS, "bootstrap draw").text,
                          grouped || analysis->unit == MT_UNIT_GROUP ? "groups" : "samples");
}

static void
describe_tests (Methods *methods, const MtAnalysis *analysis)
{
  if (analysis->test == MT_NO_TEST)
    return;
  g_string_append_printf (methods->text,
                          " All variants shared their splits, and were compared with %s by ",
                          analysis->baseline ? analysis->baseline->name : "the best");
  if (analysis->test == MT_CORRECTED_T_TEST) {
    g_string_append (methods->text, "the corrected resampled t-test");
    cite (methods, NADEAU_BENGIO);
  } else {
    g_string_append (methods->text, "a paired bootstrap test");
  }
  g_string_append (methods->text, analysis->baseline ? ", with Holm's correction"
                                                     : ", with Holm's correction over all pairs");
  cite (methods, HOLM);
  g_string_append (methods->text, ". The best score was corrected for selection by the bootstrap");
  cite (methods, TSAMARDINOS);
  g_string_append_c (methods->text, '.');
}

void
mt_show_methods (MtPage *page)
{
  const MtAnalysis *analysis = page->analysis;
  g_autoptr (GString) text = g_string_new ("We analysed ");
  g_autoptr (GPtrArray) references = g_ptr_array_new_with_free_func (g_free);
  Methods methods = { text, references };

  mt_append_data_words (text, analysis->results->data);
  g_string_append (text, " with microtome " PACKAGE_VERSION ".");
  if (analysis->n_ranked > 1)
    g_string_append_printf (text, " We compared %zu variants, each made of some of these steps.",
                            analysis->n_ranked);
  describe_evaluation (&methods, analysis, describe_steps (&methods, analysis));
  describe_tests (&methods, analysis);

  mt_page_section (page, "Methods");
  mt_page_element (page, "p", "%s", text->str);
  g_string_append (page->body, "<ol>\n");
  for (guint i = 0; i < references->len; i++)
    mt_page_element (page, "li", "%s", (char *) references->pdata[i]);
  g_string_append (page->body, "</ol>\n");
}
