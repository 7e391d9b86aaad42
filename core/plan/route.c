#include "plan/route.h"
#include "plan/flow.h"
#include "plugin/node.h"
#include "plugin/selector.h"
#include "spec/variants.h"

/* One candidate of a variant, on one set of training samples. */
typedef struct {
  MtGraph *graph;
  const MtSplit *split;
  GPtrArray *steps; /* flattened */
  size_t candidate;
  const MtMembers *outer; /* what label-free nodes are fitted on */
  const MtMembers *inner; /* and the others; the same, except in a trial */
  const MtMembers *targets;
  int keep;

  GPtrArray *reused; /* only in a trial: the label-free rows that it starts from */
  MtFinal final;

  GPtrArray *fits;      /* only for a model to be */
  MtStateSource source; /* only for a model that is there */
  const void *model;
  size_t states_taken;

  GError *error;
} Route;

/* What flows at a point of the route: rows, or a stage, or before the extractor neither. */
typedef struct {
  MtTask *rows;
  const MtStage *stage;
  int channel;
  gboolean supervised; /* a node on the way has used labels */
  MtTask *selection;   /* of the last selector on the way, or NULL */
} Cursor;

gboolean
mt_variant_decides (const MtVariant *variant)
{
  g_autoptr (GPtrArray) steps = mt_steps_flatten (variant->steps);

  for (guint i = 0; i < steps->len; i++) {
    const MtStep *step = steps->pdata[i];

    if (step->options->len > 1 || mt_selector_searches (mt_step_option (step, 0)->config))
      return TRUE;
  }
  return FALSE;
}

const MtOption *
mt_candidate_option (const GPtrArray *steps, size_t candidate, const MtStep *wanted)
{
  for (guint i = steps->len - 1; steps->pdata[i] != wanted; i--)
    candidate /= ((const MtStep *) steps->pdata[i])->options->len;
  return mt_step_option (wanted, candidate % wanted->options->len);
}

static const MtConfig *
config_of (const Route *route, const MtStep *step)
{
  return mt_candidate_option (route->steps, route->candidate, step)->config;
}

static MtTask *
add (const Route *route, MtTask draft)
{
  return mt_graph_task (route->graph, &draft);
}

static MtTask *
apply (const Route *route, MtTask *rows, MtTask *fit, int keep)
{
  return add (route, (MtTask){ MT_TASK_APPLY, MT_INPUTS (rows, fit), .keep = keep });
}

/* A draft that has the fit of every stage up to its own as its inputs. */
static MtTask *
add_staged (const Route *route, MtTask draft)
{
  g_autoptr (GPtrArray) fits = g_ptr_array_new ();

  for (const MtStage *stage = draft.stage; stage; stage = stage->previous)
    g_ptr_array_insert (fits, 0, stage->fit);
  draft.inputs = (MtTask **) fits->pdata;
  draft.n_inputs = fits->len;
  return add (route, draft);
}

static MtTask *
sample_descriptors (const Route *route, const MtStage *stage, const MtMembers *members,
                    size_t count)
{
  if (!mt_stage_gives_images (stage->previous))
    return apply (route, sample_descriptors (route, stage->previous, members, count), stage->fit,
                  0);
  return add_staged (
      route, (MtTask){ MT_TASK_SAMPLE, .members = members, .stage = stage, .count = count });
}

static MtTask *
view (const Route *route, const Cursor *at, const MtConfig *config, const MtMembers *members,
      gboolean scored)
{
  if (!at->rows && mt_stage_gives_images (at->stage))
    return add_staged (route, (MtTask){ MT_TASK_VIEW, .members = members, .stage = at->stage,
                                        .channel = at->channel });

  MtTask *rows = at->stage
                     ? sample_descriptors (route, at->stage, members, mt_config_sample (config))
                     : at->rows;

  return add (route,
              (MtTask){ MT_TASK_VIEW, MT_INPUTS (rows), .members = members, .count = scored });
}

static void
add_holdouts (Route *route, const Cursor *at, const MtStep *step, const MtMembers *members,
              GPtrArray *views)
{
  MtGraph *graph = route->graph;
  const MtSet *share = members == route->outer ? &route->split->validation : &(MtSet){ 0 };
  g_autoptr (GError) error = NULL;
  MtSplit cut;

  if (!mt_split_cut_inner (graph->splits, graph->data, graph->evaluate, &members->set, share, &cut,
                           &error) &&
      !route->error) {
    route->error = g_steal_pointer (&error);
    mt_step_blame (step, &route->error);
  }
  for (size_t i = 0; i < 2 * cut.n_inner; i++) {
    const MtSet *set = i % 2 ? &cut.inner[i / 2].validation : &cut.inner[i / 2].train;

    g_ptr_array_add (
        views, view (route, at, config_of (route, step), mt_graph_members (graph, set), i % 2));
  }
  mt_split_clear (&cut);
}

/* From the first node that uses labels on, a trial is fitted on its inner training part. */
static const MtMembers *
enter (Route *route, Cursor *at, const MtNodeClass *class)
{
  if (!at->supervised && mt_class_uses_labels (class)) {
    at->supervised = TRUE;
    if (route->reused && at->rows && !g_ptr_array_find (route->reused, at->rows, NULL))
      g_ptr_array_add (route->reused, at->rows);
  }
  return at->supervised ? route->inner : route->outer;
}

static size_t
columns_to_rank (const MtConfig *config)
{
  if (config->class->kind != MT_SELECTOR || !(config->class->traits & MT_FINDS_SET))
    return 0;
  return mt_selector_searches (config) ? G_MAXSIZE
                                       : (size_t) MAX (mt_selector_keep (config)->keep, 0);
}

static MtTask *
learn (Route *route, Cursor *at, const MtStep *step)
{
  const MtConfig *config = config_of (route, step);
  const MtMembers *members = enter (route, at, step->class);
  g_autoptr (GPtrArray) views = g_ptr_array_new ();

  if (!step->class->fit)
    return add (route, (MtTask){ MT_TASK_FIT, .step = step, .config = config });
  g_ptr_array_add (views, view (route, at, config, members, FALSE));
  if (step->class->traits & MT_VALIDATES)
    add_holdouts (route, at, step, members, views);

  MtTask *task = add (route, (MtTask){ MT_TASK_FIT, .inputs = (MtTask **) views->pdata,
                                       .n_inputs = views->len, .step = step, .config = config,
                                       .members = members, .count = columns_to_rank (config),
                                       .transient = members != route->outer });
  if (route->final.shown && (step->class->traits & (MT_SHOWS_FILTERS | MT_SHOWS_ERRORS)))
    g_ptr_array_add (route->final.shown, task);
  return task;
}

static MtTask *
fit (Route *route, Cursor *at, const MtStep *step)
{
  if (route->source) {
    size_t place = route->states_taken++;
    MtState *state =
        route->error ? NULL : route->source (step->class, place, route->model, &route->error);

    return add (route, (MtTask){ MT_TASK_FIT, .step = step, .config = config_of (route, step),
                                 .given = state });
  }

  MtTask *task = learn (route, at, step);

  if (route->fits)
    g_ptr_array_add (route->fits, task);
  return task;
}

static void
add_stage (Route *route, Cursor *at, const MtStep *step)
{
  at->stage = mt_graph_stage (route->graph, at->stage, fit (route, at, step), at->channel);
  if (mt_class_output (step->class, MT_DESCRIPTORS) != MT_VECTORS)
    return;
  at->rows =
      add_staged (route, (MtTask){ MT_TASK_STREAM, .stage = at->stage,
                                   .count = route->source ? 0 : mt_stage_copies (at->stage),
                                   .transient = at->supervised && route->inner != route->outer });
  at->stage = NULL;
}

static void
add_reducer (Route *route, Cursor *at, const MtStep *step)
{
  const MtConfig *config = config_of (route, step);
  MtTask *fitted = fit (route, at, step);
  int keep = 0;

  if (step->class->kind == MT_SELECTOR) {
    keep = mt_selector_searches (config) ? route->keep : mt_selector_keep (config)->keep;
    at->selection =
        add (route, (MtTask){ MT_TASK_SELECTION, MT_INPUTS (at->rows, fitted), .keep = keep });
  }
  at->rows = apply (route, at->rows, fitted, keep);
  if (route->final.shown && (step->class->traits & MT_SHOWS_SPACE))
    g_ptr_array_add (route->final.shown,
                     add (route, (MtTask){ MT_TASK_PREVIEW, MT_INPUTS (at->rows), .step = step,
                                           .targets = mt_graph_everyone (route->graph) }));
}

static void
add_classifier (Route *route, Cursor *at, const MtStep *step)
{
  const MtConfig *config = config_of (route, step);
  const MtMembers *members = enter (route, at, step->class);
  MtTask *training = view (route, at, config, members, FALSE);
  gboolean trial = route->reused != NULL;

  route->final.classify =
      add (route, (MtTask){ MT_TASK_CLASSIFY, MT_INPUTS (training, at->rows), .step = step,
                            .config = config, .members = members, .targets = route->targets,
                            .search = trial, .transient = trial });
  if (route->final.shown && (step->class->traits & MT_SHOWS_ERRORS))
    g_ptr_array_add (route->final.shown, route->final.classify);
}

/* A trial of the selector at @first with all the steps after it. */
static void
add_curve (Route *route, Cursor *at, const GPtrArray *steps, guint first)
{
  const MtStep *selector = steps->pdata[first], *last = steps->pdata[steps->len - 1];
  const MtConfig *config = config_of (route, selector);
  MtTask *ranking = fit (route, at, selector);
  const MtMembers *members = enter (route, at, last->class);
  MtTask *training = view (route, at, config, members, FALSE);
  g_autofree const MtConfig **followers = g_new (const MtConfig *, steps->len);
  size_t count = 0;

  for (guint i = first + 1; i < steps->len; i++)
    followers[count++] = config_of (route, steps->pdata[i]);
  route->final.classify =
      add (route, (MtTask){ MT_TASK_CURVE, MT_INPUTS (training, at->rows, ranking), .step = last,
                            .followers = { count, .nodes = followers }, .members = members,
                            .targets = route->targets, .count = mt_selector_keep (config)->step,
                            .transient = TRUE });
}

static guint add_steps (Route *route, Cursor *at, const GPtrArray *steps, guint first,
                        gboolean until_vectors);

/* Joins the branches of the concat at @first or, with @channels, what the steps from there make
 * of each channel. Returns the next step's index. */
static guint
add_join (Route *route, Cursor *at, const GPtrArray *steps, guint first, gboolean channels)
{
  const MtStep *step = steps->pdata[first];
  size_t count = channels ? route->graph->data->form.cols : step->branches->len;
  g_autofree MtTask **parts = g_new (MtTask *, count);
  g_autoptr (GPtrArray) selections = g_ptr_array_new ();
  gboolean supervised = FALSE;
  guint next = first + 1;

  for (size_t i = 0; i < count; i++) {
    Cursor branch = *at;

    if (channels) {
      branch.channel = (int) i;
      next = add_steps (route, &branch, steps, first, TRUE);
    } else {
      add_steps (route, &branch, step->branches->pdata[i], 0, FALSE);
    }
    parts[i] = branch.rows;
    supervised |= branch.supervised;
    if (branch.selection != at->selection)
      g_ptr_array_add (selections, branch.selection);
  }
  if (selections->len)
    at->selection =
        add (route, (MtTask){ MT_TASK_SELECTIONS, .inputs = (MtTask **) selections->pdata,
                              .n_inputs = selections->len });
  *at = (Cursor){ add (route, (MtTask){ MT_TASK_JOIN, .inputs = parts, .n_inputs = count,
                                        .count = channels }),
                  .channel = at->channel, .supervised = supervised, .selection = at->selection };
  return next;
}

static guint
add_steps (Route *route, Cursor *at, const GPtrArray *steps, guint first, gboolean until_vectors)
{
  const MtDataset *data = route->graph->data;
  guint i = first;

  while (i < steps->len && !(until_vectors && at->rows)) {
    const MtStep *step = steps->pdata[i];
    gboolean by_channel = step->class && !at->rows && !at->stage &&
                          at->channel == MT_ALL_CHANNELS && mt_form_is_separate (&data->form) &&
                          !(step->class->traits & MT_PICKS_CHANNELS);

    if (!step->class || by_channel) {
      i = add_join (route, at, steps, i, by_channel);
      continue;
    }
    if (route->reused && mt_selector_searches (config_of (route, step))) {
      add_curve (route, at, steps, i);
      break;
    }
    if (!at->rows)
      add_stage (route, at, step);
    else if (step->class->kind == MT_CLASSIFIER && !route->fits && !route->source)
      add_classifier (route, at, step);
    else
      add_reducer (route, at, step);
    i++;
  }
  return i;
}

static Cursor
walk (Route *route, const MtVariant *variant)
{
  Cursor at = { .channel = MT_ALL_CHANNELS };

  if (route->graph->data->table)
    at.rows = add (route, (MtTask){ MT_TASK_TABLE });
  add_steps (route, &at, variant->steps, 0, FALSE);
  return at;
}

MtTask *
mt_plan_decision (MtGraph *graph, const MtVariant *variant, const MtSplit *split, GError **error)
{
  g_autoptr (GPtrArray) steps = mt_steps_flatten (variant->steps);
  g_autoptr (GPtrArray) inputs = g_ptr_array_new ();
  g_autoptr (GPtrArray) reused = g_ptr_array_new ();
  size_t candidates = (size_t) mt_variant_candidates (variant);
  Route route = { graph, split, steps, .outer = mt_graph_members (graph, &split->train),
                  .reused = reused };

  /* One inner split's trials come together, so that what they share is not kept for long. */
  for (size_t i = 0; i < split->n_inner; i++) {
    route.inner = mt_graph_members (graph, &split->inner[i].train);
    route.targets = mt_graph_members (graph, &split->inner[i].validation);
    for (route.candidate = 0; route.candidate < candidates; route.candidate++) {
      walk (&route, variant);
      g_ptr_array_add (inputs, route.final.classify);
    }
  }
  g_ptr_array_extend (inputs, reused, NULL, NULL);
  if (!mt_first_error (&route.error, 1, error))
    return NULL;
  return add (&route, (MtTask){ MT_TASK_DECIDE, .inputs = (MtTask **) inputs->pdata,
                                .n_inputs = inputs->len, .count = candidates });
}

gboolean
mt_plan_final (MtGraph *graph, const MtVariant *variant, const MtSplit *split, size_t candidate,
               int keep, MtFinal *final, GError **error)
{
  g_autoptr (GPtrArray) steps = mt_steps_flatten (variant->steps);
  const MtMembers *train = mt_graph_members (graph, &split->train);
  Route route = { graph,
                  split,
                  steps,
                  candidate,
                  train,
                  train,
                  mt_graph_members (graph, &split->test),
                  keep,
                  .final.shown = g_ptr_array_new () };

  route.final.selection = walk (&route, variant).selection;
  *final = route.final;
  return mt_first_error (&route.error, 1, error);
}

MtTask *
mt_plan_features (MtGraph *graph, const MtVariant *variant, const MtStage **stage)
{
  g_autoptr (GPtrArray) steps = mt_steps_flatten (variant->steps);
  const MtMembers *all = mt_graph_everyone (graph);
  Route route = { graph, .steps = steps, .outer = all, .inner = all };
  Cursor end = walk (&route, variant);

  *stage = end.stage;
  return end.rows;
}

GPtrArray *
mt_plan_training (MtGraph *graph, const MtVariant *variant, const MtSplit *split, size_t candidate,
                  int keep, GError **error)
{
  g_autoptr (GPtrArray) steps = mt_steps_flatten (variant->steps);
  g_autoptr (GPtrArray) fits = g_ptr_array_new ();
  const MtMembers *train = mt_graph_members (graph, &split->train);
  Route route = { graph, split, steps, candidate, train, train, .keep = keep, .fits = fits };

  walk (&route, variant);
  return mt_first_error (&route.error, 1, error) ? g_steal_pointer (&fits) : NULL;
}

MtTask *
mt_plan_prediction (MtGraph *graph, const MtVariant *variant, MtStateSource source,
                    const void *data, GError **error)
{
  g_autoptr (GPtrArray) steps = mt_steps_flatten (variant->steps);
  Route route = { graph, .steps = steps, .source = source, .model = data };
  MtTask *rows = walk (&route, variant).rows;

  return mt_first_error (&route.error, 1, error) ? rows : NULL;
}

gboolean
mt_spec_decides (const MtSpec *spec)
{
  gboolean decides = FALSE;

  for (guint i = 0; i < spec->variants->len; i++)
    decides |= mt_variant_decides (spec->variants->pdata[i]);
  return decides;
}
